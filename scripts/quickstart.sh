#!/usr/bin/env bash
# From a fresh Debian or Ubuntu machine to the paper's figures, or to a run of the tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

usage() {
    cat <<EOF
usage: scripts/quickstart.sh [test]

Installs the missing packages with apt-get (through sudo, unless you are root) and builds
./kpca-repro. Then it runs the paper's experiment and draws its figures in results/, or, with
\`test\`, runs the tests.
EOF
}

build() {
    echo "Building ./kpca-repro."
    make --silent --jobs="$(nproc)" "$@"
}

case $* in
"")
    scripts/packaging/packages.sh install build library program figures
    build all
    echo
    ./kpca-repro --trials 200 --online
    echo
    make --silent figures
    ;;
test)
    scripts/packaging/packages.sh install build library program figures test
    build all test
    ;;
-h | --help)
    usage
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
