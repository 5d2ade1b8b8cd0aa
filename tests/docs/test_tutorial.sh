#!/usr/bin/env bash
# Runs the tutorial's commands. The first word of each line shown must be that of a line printed;
# the figures after it may differ in their last digits.
source tests/support/tap.sh

transcript=$(code_blocks console docs/tutorial.md)
program=$(realpath "${BUILD:-build/default}/kpca-repro")
ln -s "$PWD/data" "$scratch/data"
ln -s "$program" "$scratch/kpca-repro"
cd "$scratch" || exit

first_words() {
    grep -oE '^[A-Za-z]+'
}

run_commands() {
    sed -n 's/^\$ //p' <<<"$transcript" >commands.sh
    test -s commands.sh
    bash -eo pipefail commands.sh >printed.txt 2>&1
}

shows_what_is_printed() {
    first_words <printed.txt >printed_words.txt
    first_words <<<"$transcript" >shown_words.txt
    fails grep -vxFf printed_words.txt shown_words.txt
}

check "the tutorial's commands run" run_commands
check "the tutorial shows what they print" shows_what_is_printed
finish
