#!/usr/bin/env bash
# `make cpu-check`: the kernels' tests under qemu, on processors that this machine is not.
# Debian's ARM libraries are unpacked in build/arm64, so the machine's own packages stay as they are.
source tests/support/tap.sh

unset OPENBLAS_CORETYPE # OpenBLAS would obey it on a processor that lacks its instructions.
sysroot=$PWD/build/arm64/root
test_kernel=tests/kernel/test_kernel

# x86_takes CPU PATH
x86_takes() {
    qemu-x86_64 -cpu "$1" "$BUILD/kpca-repro" --version | grep -x "vector path: $2"
    qemu-x86_64 -cpu "$1" "$BUILD/$test_kernel"
}

# The packages that the program and its tests link, with all that they depend on.
unpack_arm_libraries() {
    local state=$scratch/apt package
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state")
    mkdir -p "$state"/{lists,archives}/partial "$scratch/root"
    touch "$state/status"
    "${apt[@]}" update
    awk '$1 ~ /^(library|program|test)$/ { print $2 }' scripts/packaging/packages.txt |
        xargs "${apt[@]}" install --download-only --no-install-recommends
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$scratch/root"
    done
    mkdir -p "$(dirname "$sysroot")"
    mv "$scratch/root" "$sysroot"
}

arm_takes_neon() {
    local arm=build/arm64 lib=$sysroot/usr/lib/aarch64-linux-gnu
    local folders=$lib/openblas-pthread:$lib:$sysroot/lib/aarch64-linux-gnu
    local qemu=(qemu-aarch64 -cpu cortex-a72 -L "$sysroot" -E LD_LIBRARY_PATH="$folders")
    [[ -d $sysroot ]] || unpack_arm_libraries
    export PKG_CONFIG_SYSROOT_DIR=$sysroot
    export PKG_CONFIG_LIBDIR=$lib/pkgconfig:$lib/openblas-pthread/pkgconfig
    make "$arm/kpca-repro" "$arm/$test_kernel" BUILD=$arm CC="$CROSS_CC" CFLAGS='-O2 -Werror' \
        CPPFLAGS="-isystem $sysroot/usr/include -isystem $sysroot/usr/include/aarch64-linux-gnu" \
        LDFLAGS="--sysroot=$sysroot -L$lib -Wl,-rpath-link,$folders" LAPACKE="$lib/liblapacke.a"
    "${qemu[@]}" "$arm/kpca-repro" --version | grep -x "vector path: neon"
    "${qemu[@]}" "$arm/$test_kernel"

    # A model that this machine fitted predicts the same there.
    "$BUILD/kpca-repro" fit data/reaction.csv --best --model "$scratch/model"
    "$BUILD/kpca-repro" predict "$scratch/model" data/reaction.csv >"$scratch/here"
    "${qemu[@]}" "$arm/kpca-repro" predict "$scratch/model" data/reaction.csv |
        paste "$scratch/here" - |
        awk 'NR > 1 && $2 > 0 && ($1 - $2) ^ 2 < 1e-14 { same++ } END { exit same != NR - 1 || !same }'
}

check "without AVX-512, the AVX2 path runs" x86_takes Haswell avx2
check "without AVX2, the scalar path runs" x86_takes Nehalem scalar
check "on 64-bit ARM, the NEON path runs" arm_takes_neon
finish
