#!/usr/bin/env bash
# The list of warnings and notes in docs/outputs.md agrees with the source.
source tests/support/tap.sh

# shellcheck disable=SC2016 # The backquotes are Markdown's.
listed=$(sed -n '/^## Warnings and notes/,/^## How/s/^| \(`[^|]*\)|.*/\1/p' docs/outputs.md |
    grep -oE '[a-z_]+' | sort)

every_code_is_listed() {
    grep -rhPzo '(kpca_notes_add|kpca_note_on_target)\([^";]*KPCA_[^";]*"\K[a-z_]+(?=")' src |
        tr '\0' '\n' | sort -u >"$scratch/used"
    grep -qx no_signal "$scratch/used"
    fails grep -vxF "$listed" "$scratch/used"
}

check "every code in the source is listed" every_code_is_listed
finish
