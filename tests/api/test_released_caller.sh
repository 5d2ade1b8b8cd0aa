#!/usr/bin/env bash
# A program compiled against release 1.0's header runs with this build's libkpca.so.1.
source tests/support/tap.sh

read -ra c_compiler <<<"${CC:-cc}"
read -ra user_flags <<<"${CFLAGS:-} ${LDFLAGS:-}"

runs_with_the_shared_library() {
    local version
    version=$(sed -n 's/^.define KPCA_VERSION "\(.*\)"/\1/p' include/kpca/kpca.h)
    cp "$BUILD/libkpca.so.$version" "$scratch/libkpca.so.1"
    "${c_compiler[@]}" -std=c99 "${user_flags[@]}" -o "$scratch/caller" \
        tests/api/released_caller.c "$scratch/libkpca.so.1" -Wl,-rpath,"$scratch" -lm
    readelf --dynamic "$scratch/caller" | grep 'NEEDED.*\[libkpca\.so\.1\]'
    "$scratch/caller" "$scratch/model"
}

check "a caller of release 1.0 runs with the shared library" runs_with_the_shared_library
finish
