#!/usr/bin/env python3
"""`make bench`: times kpca-repro beside its peers, as whole processes on the same cores.

It fails if a program does, or if answers disagree. A missed target is only reported.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

import best_speed
import filter_speed
import pandas as pd
import release_speed
import solver_speed
from checks import Check, checks_table, markdown
from product import Product, RunError, run_program
from stopwatch import MOST_RUNS, SECONDS_TO_REPEAT, Run, Stopwatch
from workloads import TIMES, WORKLOADS, Comparison, numpy_experiment, our_experiment

ROWS_OF_SEVERAL = best_speed.ROWS | release_speed.ROWS
ROWS = [*WORKLOADS, *solver_speed.WORKLOADS, *ROWS_OF_SEVERAL, "filter", "scaling"]
DENSE_SIZES = (100, 250, 500, 1000, 2000, 4000)
LARGE_SIZES = (10_000, 30_000, 100_000, 1_000_000)
PEER_PACKAGES = (
    "python",
    "numpy",
    "scipy",
    "scikit-learn",
    "pandas",
    "libopenblas",
    "r-kernlab",
    "catboost",
)


def measure_scaling(watch: Stopwatch, out: Path) -> None:
    """Writes and draws the experiment's time against n."""
    seconds: dict[int, dict[str, float]] = {}
    for n in map(watch.size, DENSE_SIZES):
        seconds[n] = {"numpy": numpy_experiment(watch, n).seconds}
        for solver in ("dsyevd", "tridiagonal", "low-rank", "auto"):
            seconds[n][solver.replace("-", "_")] = our_experiment(watch, n, solver).seconds
    for n in map(watch.size, LARGE_SIZES):
        seconds[n] = {"auto": our_experiment(watch, n).seconds}
    table = pd.DataFrame.from_dict(seconds, orient="index").sort_index()
    table.to_csv(out / "scaling.csv", index_label="n", float_format="%.4g")
    script = Path(__file__).with_name("scaling.gp")
    run_program("gnuplot", "-d", "-c", script, out / "scaling.csv", out / "scaling.png")


def describe_setting(watch: Stopwatch) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    ours = "; ".join(run_program(watch.product.program, "--version").splitlines())
    peers = [
        " ".join(record.name.rsplit("-", 2)[:2])
        for package in PEER_PACKAGES
        for record in Path(sys.prefix, "conda-meta").glob(f"{package}-[0-9]*.json")
    ]
    method = f"the best of up to {MOST_RUNS} runs, repeated for {SECONDS_TO_REPEAT} s"
    if watch.quick:
        method = "**a quick trial at small sizes, to which the targets do not apply**"
    return (
        f"- Hardware: {len(os.sched_getaffinity(0))} cores of {model[1] if model else 'a CPU'} "
        f"({platform.machine()}), {memory:.0f} GiB; "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}.\n"
        f"- Ours: {ours}.\n"
        f"- Peers, from conda-forge: {', '.join(peers)}.\n"
        f"- Wall time and peak resident memory of whole processes: {method}.\n"
    )


def cost(run: Run) -> str:
    return f"{run.seconds:.3g} s, {run.megabytes:.0f} MB"


def timing_rows(comparison: Comparison) -> list[list[str]]:
    ours = comparison.ours
    rows = []
    for peer in comparison.peers:
        ratio = f"{peer.seconds / ours.seconds:.3g}{TIMES}"
        rows.append([comparison.work, cost(ours), peer.name, cost(peer), ratio])
    return rows


def report(comparisons: list[Comparison]) -> str:
    timings = [row for comparison in comparisons for row in timing_rows(comparison)]
    targets = [[c.work, *check.cells()] for c in comparisons for check in c.targets]
    answers = [[c.work, *check.cells()] for c in comparisons for check in c.agreement]
    return "\n".join(
        [
            markdown(("work", "kpca-repro", "peer", "peer's cost", "its time over ours"), timings),
            markdown(("work", "figure", "measured", "target", "met"), targets),
            markdown(("work", "answer", "measured", "allowed", "agrees"), answers),
        ]
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("reader", type=Path, help="built from tests/bench/read_table.c")
    parser.add_argument("data", type=Path, help="the folder of public tables")
    parser.add_argument("out", type=Path, help="for table.md, scaling.csv and scaling.png")
    parser.add_argument("--rows", default=",".join(ROWS), help="default: %(default)s")
    parser.add_argument("--library", type=Path, help="libkpca.so, for the row filter")
    parser.add_argument("--prototype", type=Path, help="the filters in NumPy, likewise")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--quick", action="store_true", help="try the rows at small sizes")
    arguments = parser.parse_args()
    arguments.rows = arguments.rows.split(",")
    if not set(arguments.rows) <= set(ROWS):
        parser.error(f"the rows are {', '.join(ROWS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.cores])
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    comparisons = []
    filter_text = ""
    filter_checks: list[Check] = []
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        product = Product(arguments.program.resolve(), Path(scratch))
        watch = Stopwatch(product, arguments.reader.resolve(), arguments.data, arguments.quick)
        for row in arguments.rows:
            print(f"Running {row}.", file=sys.stderr)
            try:
                if row == "scaling":
                    measure_scaling(watch, out)
                elif row in ROWS_OF_SEVERAL:
                    comparisons.extend(ROWS_OF_SEVERAL[row](watch))
                elif row == "filter":
                    table, filter_checks = filter_speed.measure(
                        arguments.library.resolve(), arguments.data, arguments.prototype
                    )
                    filter_text = f"\n{table}\n{checks_table(filter_checks)}"
                elif row in solver_speed.WORKLOADS:
                    comparisons.append(solver_speed.WORKLOADS[row](watch))
                else:
                    comparisons.append(WORKLOADS[row](watch))
            except (RunError, FileNotFoundError) as error:
                print(error, file=sys.stderr)
                failed = True
        text = describe_setting(watch) + "\n" + report(comparisons) + filter_text

    (out / "table.md").write_text(text, encoding="utf-8")
    print(f"\n{text}\nThe results are in {arguments.out}.")
    agreed = all(check.met for comparison in comparisons for check in comparison.agreement)
    agreed &= all(check.met for check in filter_checks if "gap" in check.what)
    return 0 if agreed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
