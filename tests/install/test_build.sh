#!/usr/bin/env bash
# The Makefile as a newcomer meets it, and the runner of these tests.
source tests/support/tap.sh

build=$scratch/build
object=$build/src/base/status.o

# Writes a pkg-config that knows every module but one.
hide_module() {
    cat >"$scratch/pkg-config" <<EOF
#!/bin/sh
case " \$* " in *" $1 "*) exit 1 ;; esac
exec ${PKG_CONFIG:-pkg-config} "\$@"
EOF
    chmod +x "$scratch/pkg-config"
}

names_missing_package() {
    local module=$1 package=$2 goal=$3
    hide_module "$module"
    fails make "$goal" BUILD="$build" ONLY=base PKG_CONFIG="$scratch/pkg-config" 2>"$scratch/err"
    grep "apt-get install $package\$" "$scratch/err"
}

rebuilds_when_flags_change() {
    make "$object" BUILD="$build" CFLAGS="-O0 -DNAME='\"a b\"'"
    make --question "$object" BUILD="$build" CFLAGS="-O0 -DNAME='\"a b\"'"
    fails make --question "$object" BUILD="$build" CFLAGS=-O1
    make "$object" BUILD="$build" CFLAGS=-O1
    make --question "$object" BUILD="$build" CFLAGS=-O1
}

runner_counts_failure() {
    local body=$1 summary=$2
    printf '#!/bin/sh\n%s\n' "$body" >"$scratch/program"
    chmod +x "$scratch/program"
    scripts/check/run_tests.sh run "$scratch/program" "$scratch/program.result"
    fails scripts/check/run_tests.sh total "$scratch/program.result" >"$scratch/out"
    [[ $(tail -n 1 "$scratch/out") == "$summary" ]]
}

# layers_refuse FILE HEADER: in a tree of that one file, which includes that header.
layers_refuse() {
    local tree check=$PWD/scripts/check/check_layers.sh
    tree=$(mktemp -d -p "$scratch")
    mkdir -p "$tree/include" "$(dirname "$tree/$1")"
    cd "$tree"
    echo '#include "base/status.h"' >"$1"
    "$check" build
    echo "#include \"$2\"" >"$1"
    fails "$check" build
}

check "a layer cannot include a higher one" layers_refuse src/kernel/a.h model/model.h
check "a sub-folder keeps its folder's layer" layers_refuse src/csv/guess/a.h dataset/dataset.h
check "the library cannot include the reader" layers_refuse src/api/a.h csv/csv.h
check "make names a missing library" names_missing_package sleef libsleef-dev all
check "make test names cmocka" names_missing_package cmocka libcmocka-dev test
check "objects are rebuilt when the flags change, and only then" rebuilds_when_flags_change
check "the runner counts a failed test" \
    runner_counts_failure 'echo ok 1; echo not ok 2' "1 passed, 1 failed"
check "the runner counts a crash" runner_counts_failure 'echo ok 1; exit 9' "1 passed, 1 failed"
check "the runner counts a program with no test" runner_counts_failure true "0 passed, 1 failed"
finish
