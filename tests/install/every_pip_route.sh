#!/usr/bin/env bash
# `make pip-check`: pip builds the Python package from nothing, and the README's example runs on it.
# Arguments name the routes to try: folder, git, isolated, debian, conda.
source tests/support/tap.sh

unset BUILD MAKEFLAGS MAKELEVEL MFLAGS
top=$PWD

# pip downloads nothing: unless a route says otherwise, it builds with the back end of $PYTHON.
back_end=(--no-build-isolation)

# installs_and_works SOURCE
installs_and_works() {
    local site
    site=$(mktemp -d -p "$scratch")
    "$PYTHON" -m pip install "${back_end[@]}" --no-index --no-deps --target "$site" "$1"
    rm -rf "$scratch/tree"
    cd "$site"
    code_blocks python "$top/README.md" | "$PYTHON" - | grep '[0-9]'
}

from_folder() {
    copy_source "$scratch/tree"
    PKG_CONFIG_LIBDIR=$scratch fails "$PYTHON" -m pip wheel --no-build-isolation --no-index \
        --no-deps "$scratch/tree" >"$scratch/err" 2>&1
    grep 'apt-get install libopenblas-dev' "$scratch/err"
    installs_and_works "$scratch/tree"
}

from_git() {
    installs_and_works "git+file://$top"
}

# pip's default: it installs the back end for this build alone, here from wheels of $PYTHON's copy.
from_isolated() {
    "$PYTHON" tests/install/repack_wheels.py "$scratch/wheels" hatchling
    back_end=(--find-links "$scratch/wheels")
    copy_source "$scratch/tree"
    installs_and_works "$scratch/tree"
}

# On Debian's own Python packages, which are the oldest that we support.
from_debian() {
    scripts/packaging/packages.sh require debian-python
    /usr/bin/python3 -m venv --system-site-packages "$scratch/venv"
    copy_source "$scratch/tree"
    "$scratch/venv/bin/pip" install --no-build-isolation --no-index "$scratch/tree[frames,plot]"
    make --silent --jobs="$(nproc)" -C "$scratch/tree" BUILD=build/python kpca-repro
    KPCA_PROGRAM=$scratch/tree/kpca-repro "$scratch/venv/bin/python" -B -m pytest -q \
        -k 'not every_check_of_scikit_learn'
}

# Nothing but glibc may come from the system.
uses_only() {
    ldd "$2" | grep '=>' >"$scratch/libraries"
    grep "libopenblas.* => $1/" "$scratch/libraries"
    fails grep -Ev "=> $1/|lib(c|m|dl|rt|pthread)\.so" "$scratch/libraries"
}

# As a user without root would, in the environment that docs/development.md describes.
from_conda() {
    local hook
    export CONDA_PREFIX=$top/build/rootless
    scripts/packaging/packages.sh environment "$CONDA_PREFIX" rootless
    copy_source "$scratch/tree"
    PATH=$CONDA_PREFIX/bin:$PATH
    PYTHON=$CONDA_PREFIX/bin/python
    export PKG_CONFIG_LIBDIR=$CONDA_PREFIX/lib/pkgconfig
    set +e
    for hook in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do
        # shellcheck source=/dev/null
        source "$hook"
    done
    set -e
    cd "$scratch/tree"
    make --silent --jobs="$(nproc)"
    uses_only "$CONDA_PREFIX" ./kpca-repro
    ./kpca-repro --n 100 --sigma 0.2
    ./kpca-repro fit data/reaction.csv --best --model reaction.model
    KPCA_BUILD=build/conda installs_and_works .
    uses_only "$CONDA_PREFIX" kpca/libkpca.so
}

(($# > 0)) || set -- folder git isolated debian conda
for route in "$@"; do
    rm -rf "$scratch/tree"
    check "pip installs by the $route route, and the README's example runs" "from_$route"
done
finish
