#!/usr/bin/env bash
# usage: scripts/check_layers.sh BUILD
# Checks that includes go one way, and, from the objects in BUILD, that only src/cli prints or exits.
set -euo pipefail
build=$1

# A folder may include its own headers and those of lower layers.
declare -A layer=([kpca]=0 [base]=1 [table]=2 [kernel]=3 [spectrum]=4 [regression]=5 [analysis]=6
    [model]=7 [experiment]=7 [report]=8 [cli]=9)
printing='stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|v?(err|warn)x?|error'
exiting='exit|_exit|_Exit|quick_exit|abort|__assert_fail'

check_includes() {
    local file=$1 folder=$2 used
    while read -r used; do
        # A folder with no layer, such as "..", counts as the highest.
        if [[ $used != "$folder" ]] && ((${layer[$used]:-99} >= ${layer[$folder]:-0})); then
            echo "$file: $folder must not include from $used/"
        fi
    done < <(sed -n 's|^ *# *include *"\([^/"]*\)/.*|\1|p' "$file")
}

check_symbols() {
    local file=$1
    nm --undefined-only "$build/${file%.c}.o" | sed -En \
        "s,.* ($printing|$exiting)\$,$file: uses \\1; only src/cli may print or exit,p"
}

problems() {
    local file folder
    for file in include/*/*.h src/*/*.[ch]; do
        folder=$(basename "$(dirname "$file")")
        check_includes "$file" "$folder"
        if [[ $file == *.c && $folder != cli ]]; then
            check_symbols "$file" || echo "$file: has no object in $build"
        fi
    done
}

found=$(problems)
if [[ -n $found ]]; then
    echo "$found" >&2
    exit 1
fi
echo "Includes go one way, and only src/cli prints or exits."
