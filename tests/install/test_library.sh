#!/usr/bin/env bash
# Installs in a temporary prefix, and builds the examples of docs/library.md against it.
source tests/support/tap.sh

prefix=$scratch/prefix
places=(PREFIX="$prefix" DESTDIR= LDCONFIG=true)
read -ra c_compiler <<<"${CC:-cc}"
read -ra pkg_config <<<"${PKG_CONFIG:-pkg-config}"
read -ra user_flags <<<"${CFLAGS:-} ${LDFLAGS:-}"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

exports_only_the_api() {
    sed -n 's/^KPCA_API .*\b\(kpca_[a-z_]*\)(.*/\1/p' include/kpca/*.h | sort >"$scratch/api"
    grep -x kpca_fit "$scratch/api"
    # Names with a leading underscore belong to the compiler and its sanitizers.
    nm --defined-only "$@" | awk 'NF == 3 && $3 !~ /^_/ { print $3 }' | sort | diff "$scratch/api" -
}

# A name in Libs.private that the library does not use would burden everyone who links it.
lists_only_libraries_in_use() {
    local flag
    readelf --dynamic "$prefix/lib/libkpca.so" >"$scratch/needed"
    for flag in $("${pkg_config[@]}" --static --libs-only-l kpca); do
        [[ $flag == -l@(kpca|m|dl) ]] || grep "NEEDED.*\[lib${flag#-l}\." "$scratch/needed"
    done
}

has_soname() {
    readelf --dynamic "$prefix/lib/libkpca.so" | grep 'SONAME.*\[libkpca\.so\.1\]'
}

# example_runs NUMBER LANGUAGE STANDARD LINK_FLAG...: builds that example, and compares what it
# prints with the page's text.
example_runs() {
    local number=$1 language=$2 standard=$3 compile_flags
    read -ra compile_flags < <("${pkg_config[@]}" --cflags kpca)
    code_blocks c docs/library.md "$number" >"$scratch/example"
    code_blocks text docs/library.md "$number" >"$scratch/expected"
    cd "$scratch"
    # The C driver links both: the example needs no C++ runtime, and must share libkpca's sanitizers.
    "${c_compiler[@]}" -std="$standard" -Wall -Wextra -Wpedantic -Werror "${user_flags[@]}" \
        "${compile_flags[@]}" -x "$language" example -x none -o program "${@:4}"
    ./program | diff expected -
}

uninstall_leaves_nothing() {
    [[ -x $prefix/bin/kpca-repro ]]
    make uninstall "${places[@]}"
    [[ -z $(find "$prefix" ! -type d -o -name '*kpca*') ]]
}

check "make install" make install "${places[@]}"
check "the shared library exports only the API" exports_only_the_api -D "$prefix/lib/libkpca.so"
check "the static library exports only the API" exports_only_the_api -g "$prefix/lib/libkpca.a"
check "the shared library has a soname" has_soname
check "every header is installed" diff -r include/kpca "$prefix/include/kpca"
check "the library lists only the libraries that it uses" lists_only_libraries_in_use

read -ra shared < <("${pkg_config[@]}" --libs kpca)
read -ra static < <("${pkg_config[@]}" --static --libs kpca | sed 's/-lkpca/-l:libkpca.a/')
shared+=("-Wl,-rpath,$prefix/lib" -lm)
check "the example runs as C" example_runs 1 c c99 "${shared[@]}"
check "the example with intervals runs" example_runs 2 c c99 "${shared[@]}"
check "the example runs with the static library" example_runs 1 c c99 "${static[@]}"
if "${c_compiler[@]}" -E -x c++ - <<<'#include <cmath>' >/dev/null 2>&1; then
    check "the example runs as C++" example_runs 1 c++ c++11 "${shared[@]}"
else
    skip "the example as C++: there is no C++ compiler"
fi
check "make uninstall leaves nothing" uninstall_leaves_nothing
finish
