#!/usr/bin/env bash
# `make blas-check`: the tests that depend on OpenBLAS's threads, with each of Debian's three builds.
# Their packages are unpacked in build/openblas, so the machine's own choice stays as it is.
source tests/support/tap.sh

unpacked=$PWD/build/openblas

passes_with() {
    local build=$1 folder
    if [[ ! -d $unpacked/$build ]]; then
        (cd "$scratch" && apt-get download "libopenblas0-$build")
        mkdir -p "$unpacked"
        dpkg-deb --extract "$scratch/libopenblas0-$build"_*.deb "$unpacked/$build"
    fi
    folder=$(echo "$unpacked/$build"/usr/lib/*/"openblas-$build")
    export LD_LIBRARY_PATH=$folder
    "$KPCA_PROGRAM" --version | grep -ix "BLAS build: $build"
    make test ONLY='base/test_blas_threads base/test_runtime cli/test_blas_setup spectrum'
}

for build in pthread serial openmp; do
    check "right with the $build build of OpenBLAS" passes_with "$build"
done
finish
