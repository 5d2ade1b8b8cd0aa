#!/usr/bin/env bash
# `make install-check`: installs from the source, the tarball, the Debian package and a git clone,
# each in a scratch folder, and uses the program there once the source tree is gone.
# Arguments name the routes to try: source, tarball, deb, clone.
source tests/support/tap.sh

built=${BUILD:-build/default}
unset BUILD DESTDIR MAKELEVEL MFLAGS ONLY PREFIX
MAKEFLAGS="--silent --jobs=$(nproc)"
export MAKEFLAGS
top=$PWD

# program_works PREFIX: in a folder of its own, with nothing left of the source.
program_works() {
    local prefix=$1 figure
    cd "$(mktemp -d -p "$scratch")"
    rm -r "$scratch/tree"
    cp "$top/data/reaction.csv" table.csv
    PATH=$prefix/bin:$PATH
    [[ $(command -v kpca-repro) == "$prefix/bin/kpca-repro" ]]

    kpca-repro
    kpca-repro plot results
    for figure in results/{fig1,fig2,fig3,contributions}.{png,svg,pdf}; do
        [[ -s $figure ]]
    done
    kpca-repro analyze table.csv
    grep -E -c '<svg|<img' results/table/report.html
    MANPATH=$prefix/share/man man kpca-repro | grep -c analyze
    bash -c 'source "$0" && complete -p kpca-repro' \
        "$prefix/share/bash-completion/completions/kpca-repro"
}

holds_no_file() {
    [[ -z $(find "$1" ! -type d -o -name '*kpca*') ]]
}

# installs_and_works PREFIX DESTDIR: from the tree in the scratch folder.
installs_and_works() {
    local places=(PREFIX="$1" DESTDIR="$2" LDCONFIG=true)
    make -C "$scratch/tree" install "${places[@]}"
    grep -Fx "prefix=$1" "$2$1/lib/pkgconfig/kpca.pc"
    program_works "$2$1"
    make -C "$top" uninstall "${places[@]}"
    holds_no_file "$2$1"
}

# The copy starts with the objects that are already built. The other routes compile everything.
from_source() {
    mkdir "$scratch/tree"
    git ls-files -z | xargs -0 cp --archive --parents --target-directory="$scratch/tree"
    if [[ $built != /* && -d $built ]]; then
        cp --archive --parents --target-directory="$scratch/tree" "$built"
        export BUILD=$built
    fi
    installs_and_works /opt/science "$scratch/staged files"
}

from_tarball() {
    copy_source "$scratch/tree"
    make -C "$scratch/tree" all test
    installs_and_works "$scratch/from-tarball" ""
}

from_clone() {
    git clone --quiet "file://$top" "$scratch/tree"
    installs_and_works "$scratch/from-clone" ""
}

# The package goes into an empty root, so apt checks its dependencies against this system instead.
from_deb() {
    local root=$scratch/root package depends
    local dpkg=(dpkg --root="$root" --log="$scratch/dpkg.log" --force-not-root --force-bad-path)
    copy_source "$scratch/tree"
    unset DEBFULLNAME DEBEMAIL
    export GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_CONFIG_NOSYSTEM=1
    fails make -C "$scratch/tree" deb DISTDIR="$scratch" 2>"$scratch/err"
    grep 'set DEBFULLNAME and DEBEMAIL' "$scratch/err"
    git config --global user.name "Package Test"
    DEBEMAIL=test@example.org make -C "$scratch/tree" deb DISTDIR="$scratch"
    package=$(echo "$scratch"/kpca-repro_*.deb)
    [[ $(dpkg-deb --field "$package" Maintainer) == "Package Test <test@example.org>" ]]
    lintian --allow-root --fail-on error,warning "$package"
    apt-get install --simulate "$package"
    depends=$(dpkg-deb --field "$package" Depends)
    [[ $depends == *libopenblas* && $depends == *liblapacke* && $depends == *gnuplot* ]]

    mkdir -p "$root/var/lib/dpkg"
    "${dpkg[@]}" --force-depends --path-include='*' --install "$package"
    program_works "$root/usr"
    "${dpkg[@]}" --purge kpca-repro
    [[ ! -e $root/usr ]]
}

(($# > 0)) || set -- source tarball deb clone
for route in "$@"; do
    rm -rf "$scratch/tree"
    check "installed from the $route, the program works and is removed whole" "from_$route"
done
finish
