#!/usr/bin/env bash
# Runs the given test programs, which report in TAP, and adds up their results. A program's output
# is shown only if it fails.
set -uo pipefail

export CMOCKA_MESSAGE_OUTPUT=TAP
# A test that runs make starts afresh; variables given to the outer make are in the environment.
unset MAKEFLAGS MAKELEVEL MFLAGS

log=$(mktemp)
trap 'rm -f "$log"' EXIT
total_passed=0
total_failed=0

count_results() {
    grep -a "^$1 [0-9]" "$log" | grep -acv '# SKIP'
}

for program in "$@"; do
    "$program" >"$log" 2>&1 </dev/null
    status=$?
    passed=$(count_results ok)
    failed=$(count_results 'not ok')
    skips=$(grep -a '# SKIP' "$log")
    # A crash, a sanitizer's report at exit and a program that ran no test are failures too.
    if ((failed == 0)) && [[ $status != 0 || ($passed == 0 && -z $skips) ]]; then
        failed=1
    fi

    name=tests/${program##*tests/}
    if ((failed > 0)); then
        echo "FAIL  $name (exit status $status)"
        grep -av '^ok [0-9]' "$log" | sed 's/^/      /'
    else
        echo "ok    $name ($passed)"
        sed -n 's/.*# SKIP/      skipped:/p' <<<"$skips"
    fi
    ((total_passed += passed, total_failed += failed))
done

echo "$total_passed passed, $total_failed failed"
((total_failed == 0 && total_passed > 0))
