#!/usr/bin/env bash
# Finds and installs the packages of packages.txt, by group.
#
#   packages.sh modules GROUP...          print their pkg-config modules
#   packages.sh require GROUP...          fail, with the install line, if any is missing
#   packages.sh install GROUP...          install the missing ones with apt-get
#   packages.sh environment DIR GROUP...  install the missing ones from conda-forge in DIR
set -euo pipefail

list=$(dirname "${BASH_SOURCE[0]}")/packages.txt
read -ra compiler <<<"${CC:-cc} ${CPPFLAGS:-}"
read -ra pkg_config <<<"${PKG_CONFIG:-pkg-config}"
environment=

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# Prints "package kind name" for each package of the groups.
rows_of() {
    local group row
    while read -r group row; do
        if [[ -n $group && " $* " == *" $group "* ]]; then
            echo "$row"
        fi
    done <"$list"
}

is_present() {
    local package=$1 kind=$2 name=$3
    case $kind:$name in
    command:\$CC) have "${compiler[0]}" ;;
    command:\$PKG_CONFIG) have "${pkg_config[0]}" ;;
    command:*) have "$name" ;;
    header:*) "${compiler[@]}" -E -x c - <<<"#include <$name>" ;;
    module:*) "${pkg_config[@]}" --exists "$name" ;;
    dpkg:) [[ $(dpkg-query -W -f '${db:Status-Status}' "$package") == installed ]] ;;
    conda:) compgen -G "$environment/conda-meta/$package-[0-9]*.json" ;;
    esac >/dev/null 2>&1
}

# Sets the array `missing`.
find_missing() {
    local package kind name
    missing=()
    while read -r package kind name; do
        is_present "$package" "$kind" "$name" || missing+=("$package")
    done < <(rows_of "$@")
}

require() {
    find_missing "$@"
    if ((${#missing[@]} > 0)); then
        fail "Missing packages. On Debian or Ubuntu, install them with:" \
            "    sudo apt-get install ${missing[*]}" \
            "Without root, docs/development.md shows how to take them from conda-forge."
    fi
}

install_with_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    find_missing "$@"
    ((${#missing[@]} > 0)) || return 0
    echo "Missing packages: ${missing[*]}"
    have apt-get || fail "There is no apt-get here: install your system's equivalents, then retry."
    if ((EUID != 0)); then
        have sudo || fail "There is no sudo here. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing them with apt-get."
    # One unreachable source fails the update, though the others may hold all that we need.
    "${as_root[@]}" apt-get -qq update || echo "Going on with the package lists at hand." >&2
    "${as_root[@]}" apt-get -qq install --no-install-recommends "${missing[@]}"
    require "$@"
}

install_with_conda() {
    local tool action=create
    environment=$(realpath -m "$1")
    find_missing "${@:2}"
    ((${#missing[@]} > 0)) || return 0
    if [[ -d $environment/conda-meta ]]; then
        action=install
    else
        missing+=(python=3.13) # CatBoost, which may be added later, has no build for a newer one.
    fi
    for tool in micromamba mamba conda; do
        if have "$tool"; then
            echo "Installing from conda-forge in $1: ${missing[*]}"
            "$tool" "$action" -q -y -p "$environment" --override-channels -c conda-forge \
                "${missing[@]}"
            return
        fi
    done
    fail "Install micromamba, or set PEERS to an environment that has: ${missing[*]}"
}

case ${1:-} in
modules) rows_of "${@:2}" | awk '$2 == "module" { print $3 }' ;;
require) require "${@:2}" ;;
install) install_with_apt "${@:2}" ;;
environment) install_with_conda "${@:2}" ;;
*) fail "usage: $0 modules|require|install GROUP..., or $0 environment DIR GROUP..." ;;
esac
