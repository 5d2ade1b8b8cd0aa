#!/usr/bin/env bash
# `make pip-check`: pip builds the Python package from nothing, and the README's example runs on it.
# Arguments name the routes to try: folder, git, conda.
source tests/support/tap.sh

unset BUILD MAKEFLAGS MAKELEVEL MFLAGS
top=$PWD

# installs_and_works SOURCE: with the back end that $PYTHON has, so that pip downloads nothing.
installs_and_works() {
    local site
    site=$(mktemp -d -p "$scratch")
    "$PYTHON" -m pip install --no-build-isolation --no-index --no-deps --target "$site" "$1"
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
    scripts/packaging/packages.sh environment "$CONDA_PREFIX" rootless python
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

(($# > 0)) || set -- folder git conda
for route in "$@"; do
    rm -rf "$scratch/tree"
    check "pip installs by the $route route, and the README's example runs" "from_$route"
done
finish
