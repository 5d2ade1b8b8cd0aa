# shellcheck shell=bash
# For tests written in bash, which run in the top folder: a scratch folder, and results in TAP.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tests_run=0
tests_failed=0

# check NAME COMMAND...: the command is one test, and ends at its first failing step. Its output is
# shown only if it fails.
check() {
    local status
    # Not in a condition, where bash would ignore `set -e`.
    (
        set -exo pipefail
        "${@:2}"
    ) >"$scratch/check.log" 2>&1
    status=$?
    report "$1" "$status" "$scratch/check.log"
}

# report NAME STATUS LOG
report() {
    ((tests_run += 1))
    if (($2 == 0)); then
        echo "ok $tests_run - $1"
    else
        ((tests_failed += 1))
        echo "not ok $tests_run - $1"
        tail -n 40 "$3" | sed 's/^/# /'
    fi
}

skip() {
    ((tests_run += 1))
    echo "ok $tests_run # SKIP $1"
}

# The script's last command.
finish() {
    echo "1..$tests_run"
    ((tests_failed == 0))
}

# fails COMMAND...: like `!`, which `set -e` ignores.
fails() {
    if "$@"; then
        return 1
    fi
}

# code_blocks LANGUAGE FILE [N]: prints the Markdown file's fenced blocks in that language, or the Nth.
code_blocks() {
    awk -v fence="\`\`\`$1" -v wanted="${3:-0}" '
        /^```/ { inside = ($0 == fence); count += inside; next }
        inside && (!wanted || count == wanted)' "$2"
}

# copy_source DIR: the files of the tarball, with their times, in a new folder.
copy_source() {
    mkdir "$1"
    make --silent dist DISTDIR="$scratch"
    tar --extract --file "$scratch"/kpca-repro-*.tar.gz --directory "$1" --strip-components=1
}
