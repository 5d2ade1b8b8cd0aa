#!/usr/bin/env python3
"""`make validate`: runs kpca-repro on public data, prints a table, and fails on any miss."""

import argparse
import sys
import tempfile
from pathlib import Path

import accuracy
import any_target
import best_accuracy
import best_kinds
import filtering
import honesty
import interval_kinds
import intervals
import reading
import versus_sklearn
from checks import Check, checks_table
from product import Product, RunError

PARTS = {
    "regression": accuracy.regression,
    "banana": accuracy.banana,
    "nist": accuracy.nist,
    "sklearn": versus_sklearn.kernel_pca,
    "targets": any_target.targets,
    "digits": any_target.digits,
    "scores": any_target.scores,
    "denoise": any_target.denoise,
    "best": best_accuracy.regression,
    "best-kinds": best_kinds.kinds,
    "best-mcycle": best_accuracy.mcycle,
    "best-classes": best_accuracy.classes,
    "best-million": best_accuracy.million_rows,
    "intervals": intervals.intervals,
    "interval-kinds": interval_kinds.every_kind,
    "model-growth": interval_kinds.growth,
    "named-filters": filtering.named,
    "streams": filtering.accuracy,
    "other-streams": filtering.other_streams,
    "damage": filtering.damage,
    "long-stream": filtering.long_run,
    "expected": honesty.expected_errors,
    "alarms": honesty.false_alarms,
    "tables": reading.tables,
    "copies": reading.copies,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("data", type=Path, help="the folder of public tables")
    parser.add_argument("--rows", default=",".join(PARTS), help="default: %(default)s")
    arguments = parser.parse_args()
    names = arguments.rows.split(",")
    if not set(names) <= set(PARTS):
        parser.error(f"the rows are {', '.join(PARTS)}")

    checks: list[Check] = []
    with tempfile.TemporaryDirectory() as scratch:
        product = Product(arguments.program.resolve(), Path(scratch))
        for name in names:
            try:
                checks.extend(PARTS[name](product, arguments.data))
            except RunError as error:
                print(error, file=sys.stderr)
                checks.append(Check(name, "failed to run", "runs", met=False))
    print(checks_table(checks))
    missed = sum(not check.met for check in checks)
    print(f"{len(checks) - missed} met, {missed} missed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
