#!/usr/bin/env bash
# usage: scripts/check/check_layers.sh BUILD
# Checks that includes go one way, and, from the objects in BUILD, that only src/cli prints or exits.
set -euo pipefail
build=$1

# The folders that each one stands on. It may include their headers, and whatever they may include.
# A sub-folder counts as its folder, and kpca is include/kpca.
declare -A below=(
    [kpca]=""
    [base]=kpca
    [kernel]=base
    [spectrum]=kernel
    [regression]=spectrum
    [model]=regression
    [select]=model
    [diagnose]="select"
    [online]=model
    [api]="diagnose online"
    [csv]=base
    [dataset]=csv
    [experiment]=api
    [report]="experiment dataset"
    [cli]=report
)
printing='stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|v?(err|warn)x?|error'
exiting='exit|_exit|_Exit|quick_exit|abort|__assert_fail'

may_include() {
    local folder=$1 used=$2 lower
    [[ $used != "$folder" ]] || return 0
    for lower in ${below[$folder]}; do
        if may_include "$lower" "$used"; then
            return 0
        fi
    done
    return 1
}

check_includes() {
    local file=$1 folder=$2 used
    while read -r used; do
        may_include "$folder" "$used" || echo "$file: $folder must not include from $used/"
    done < <(sed -n 's|^ *# *include *"\([^/"]*\)/.*|\1|p' "$file")
}

check_symbols() {
    local file=$1
    nm --undefined-only "$build/${file%.c}.o" | sed -En \
        "s,.* ($printing|$exiting)\$,$file: uses \\1; only src/cli may print or exit,p"
}

problems() {
    local file folder
    while read -r file; do
        IFS=/ read -r _ folder _ <<<"$file"
        if [[ ! -v below[$folder] ]]; then
            echo "$file: $folder has no layer; give it one in $0"
            continue
        fi
        check_includes "$file" "$folder"
        if [[ $file == *.c && $folder != cli ]]; then
            check_symbols "$file" || echo "$file: has no object in $build"
        fi
    done < <(find include src -name '*.[ch]' | sort)
}

found=$(problems)
if [[ -n $found ]]; then
    echo "$found" >&2
    exit 1
fi
echo "Includes go one way, and only src/cli prints or exits."
