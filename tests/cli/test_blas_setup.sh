#!/usr/bin/env bash
# The program as it starts: OpenBLAS's core, the thread variables, and memory limits. OPENBLAS_
# variables that are already set stay as they are, and the tests that need them unset are skipped.
source tests/support/tap.sh

read -ra c_compiler <<<"${CC:-cc}"
fit=("$KPCA_PROGRAM" fit data/reaction.csv --sigma 2 --model "$scratch/model")

# posing_as VERSION CORE COMMAND...: OpenBLAS claims that version, and to have chosen that core.
posing_as() {
    "${c_compiler[@]}" -shared -fPIC -o "$scratch/pose.so" -x c - <<EOF
#include <stdlib.h>
const char *openblas_get_config(void) { return "OpenBLAS $1 DYNAMIC_ARCH"; }
const char *openblas_get_corename(void)
{
    return getenv("OPENBLAS_CORETYPE") && !getenv("STUCK") ? getenv("OPENBLAS_CORETYPE") : "$2";
}
EOF
    ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$scratch/pose.so "${@:3}"
}

# The figures that a fit prints, which are rounded far above the differences between cores.
expected=$("${fit[@]}" --threads 1)

replaces_core() {
    posing_as "$1" "$2" "$KPCA_PROGRAM" --version >"$scratch/version"
    grep -Ex 'BLAS core: (Haswell|SkylakeX)' "$scratch/version"
    grep "chosen by: kpca-repro, .*$2, $3" "$scratch/version"
    [[ $(posing_as "$1" "$2" "${fit[@]}") == "$expected" ]]
}

keeps_a_core_that_the_user_set() {
    OPENBLAS_CORETYPE=Prescott posing_as 0.3.21 Prescott "$KPCA_PROGRAM" --version >"$scratch/version"
    grep -x 'BLAS core: Prescott' "$scratch/version"
    grep -x 'BLAS core chosen by: OPENBLAS_CORETYPE' "$scratch/version"
}

refuses_a_core_that_stays_wrong() {
    STUCK=1 fails posing_as 0.3.20 Cooperlake "${fit[@]}" 2>"$scratch/err"
    grep 'multiplies matrices wrongly.*OPENBLAS_CORETYPE=SkylakeX' "$scratch/err"
    STUCK=1 posing_as 0.3.20 Cooperlake "$KPCA_PROGRAM" --version | grep '^cannot compute'
}

limits_threads() {
    env "$1" "$KPCA_PROGRAM" --version | grep -x 'threads: 1'
}

# runs_or_refuses FLAG: whatever the limit, the right result or a message, and at last the result.
runs_or_refuses() {
    local megabytes status
    for megabytes in 120 200 280 360 500 700 1200 $((600 * $(nproc --all) + 1000)); do
        status=0
        (ulimit "$1" $((1000 * megabytes)) && timeout --signal KILL 60 "${fit[@]}" --threads 4) \
            >"$scratch/out" 2>"$scratch/err" || status=$?
        if ((status == 0)); then
            [[ $(<"$scratch/out") == "$expected" ]]
        else
            ((status == 1))
            grep '^kpca-repro: .*memory' "$scratch/err"
        fi
    done
    ((status == 0))
}

runs_on_one_thread_in_400_mb() {
    ulimit -v 400000
    timeout --signal KILL 60 "$KPCA_PROGRAM" --version | grep -x 'threads: 1'
    [[ $(timeout --signal KILL 60 "${fit[@]}") == "$expected" ]]
}

# The first matrices fit the limit, and would leave OpenBLAS no room for its buffer.
data_cannot_crowd_out_the_buffers() {
    ulimit -v 400000
    fails timeout --signal KILL 60 "$KPCA_PROGRAM" --n 3100 --solver dsyevd --out "$scratch/out.d" \
        2>"$scratch/err"
    grep '^kpca-repro: .*memory' "$scratch/err"
}

if [[ -v OPENBLAS_CORETYPE ]] || ! grep -qw avx2 /proc/cpuinfo; then
    skip "the choice of a core: OPENBLAS_CORETYPE is set, or there is no AVX2"
else
    check "a slow core is replaced" replaces_core 0.3.21 Prescott "is slow"
    check "a core that miscomputes is replaced" replaces_core 0.3.20 Cooperlake miscomputes
    check "a core that the user set is kept" keeps_a_core_that_the_user_set
fi
check "a core that miscomputes and stays is refused" refuses_a_core_that_stays_wrong

check "OMP_NUM_THREADS limits the threads" limits_threads OMP_NUM_THREADS=1,4
if [[ -v OPENBLAS_NUM_THREADS ]]; then
    skip "OPENBLAS_NUM_THREADS: it is already set"
else
    check "OPENBLAS_NUM_THREADS limits the threads" limits_threads OPENBLAS_NUM_THREADS=1
fi

if [[ ${CFLAGS:-} == *-fsanitize=* ]]; then
    skip "memory limits: the sanitizers map terabytes"
else
    check "under ulimit -v it runs or refuses" runs_or_refuses -v
    check "under ulimit -d it runs or refuses" runs_or_refuses -d
    check "large data cannot take the room of OpenBLAS's buffers" data_cannot_crowd_out_the_buffers
    [[ -v OPENBLAS_NUM_THREADS ]] || check "it runs in 400 MB" runs_on_one_thread_in_400_mb
fi
finish
