#!/usr/bin/env bash
# Runs each line of the README's sh blocks, in order, in a scratch copy of the source.
source tests/support/tap.sh

# Lines that fetch or install something, run these tests again, or take minutes.
not_run='sudo |apt(-get)? |quickstart\.sh|git clone|^cd kpca-repro'
not_run+='|make .*\b(test|bench|validate|(un)?install|deb|lint|coverage|sanitize|fuzz)\b'

if [[ ! -f README.md ]]; then
    skip "there is no README.md"
    finish
    exit
fi

# Without -r, read joins the lines that end in a backslash; any other backslash is doubled first.
commands=()
# shellcheck disable=SC2162
while read line; do
    [[ -z $line || $line == \#* || $line =~ $not_run ]] || commands+=("$line")
done < <(code_blocks sh README.md | sed 's/\\\(.\)/\\\\\1/g')

# The copy shares this build, so that `make` has nothing to compile.
BUILD=${BUILD:-build/default}
copy=$scratch/copy
copy_source "$copy"
if [[ $BUILD != /* ]]; then
    mkdir -p "$(dirname "$copy/$BUILD")"
    ln -s "$PWD/$BUILD" "$copy/$BUILD"
fi
cd "$copy" || exit
PATH=$copy:$PATH
check "the copy builds" make kpca-repro
check "the README has commands" test "${#commands[@]}" -gt 0

for line in "${commands[@]}"; do
    eval "$line" >"$scratch/line.log" 2>&1
    report "$line" $? "$scratch/line.log"
done
finish
