#!/usr/bin/env bash
# Runs test programs, which report in TAP, for `make test`.
#
#   run_tests.sh run PROGRAM RESULT   run one, and write its counts to the file RESULT
#   run_tests.sh total RESULT...      add up the counts, and fail if any test failed
set -uo pipefail

export CMOCKA_MESSAGE_OUTPUT=TAP
# A test that runs make starts afresh; variables given to the outer make are in the environment.
unset MAKEFLAGS MAKELEVEL MFLAGS

count_results() {
    grep -a "^$1 [0-9]" "$2" | grep -acv '# SKIP'
}

# A program's output is shown only if it fails.
run() {
    local program=$1 result=$2 log=${2%.result}.log name=tests/${1##*tests/}
    local status passed failed skips
    "$program" >"$log" 2>&1 </dev/null
    status=$?
    passed=$(count_results ok "$log")
    failed=$(count_results 'not ok' "$log")
    skips=$(grep -a '# SKIP' "$log")
    # A crash, a sanitizer's report at exit and a program that ran no test are failures too.
    if ((failed == 0)) && [[ $status != 0 || ($passed == 0 && -z $skips) ]]; then
        failed=1
    fi

    if ((failed > 0)); then
        echo "FAIL  $name (exit status $status)"
        grep -av '^ok [0-9]' "$log" | sed 's/^/      /'
    else
        echo "ok    $name ($passed in $SECONDS s)"
        sed -n 's/.*# SKIP/      skipped:/p' <<<"$skips"
    fi
    echo "$passed $failed $name" >"$result"
}

total() {
    awk '{ passed += $1; failed += $2 }
        $2 > 0 { print "Failed: " $3 }
        END { printf "%d passed, %d failed\n", passed, failed; exit !(failed == 0 && passed > 0) }' \
        "$@" </dev/null
}

case ${1:-} in
# Printed in one piece, since other tests are running too.
run) printf '%s\n' "$(run "${@:2}")" ;;
total) total "${@:2}" ;;
*)
    echo "usage: $0 run PROGRAM RESULT, or $0 total RESULT..." >&2
    exit 2
    ;;
esac
