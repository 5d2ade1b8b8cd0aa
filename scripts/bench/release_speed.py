"""The benchmark's rows that compare this build with the first release, on the same commands."""

import io
import os
from collections.abc import Callable
from pathlib import Path

from checks import Check, at_least, at_most, equal
from datasets import split
from product import largest_difference, read_csv, run_program
from solver_speed import FIT_OUTPUT, decomposition_operations, share_of_dgemm
from stopwatch import Run, Stopwatch
from workloads import (
    TIMES,
    Comparison,
    faster,
    gap,
    protein_files,
    public_table,
    random_table,
    write_head,
)

RELEASE_COMMIT = "0b8a3fc"
RELEASE_NAME = "the first release"
MOST_SLOWDOWN = 1.1
RESULTS = ("--out", "OUT", "--json")


def built_release(watch: Stopwatch, target: str = "kpca-repro") -> Path:
    """One of the release's programs. Its source comes from git, and stays beside this build."""
    tree = watch.product.program.parents[1] / "first-release"
    if not tree.exists():
        archive = watch.product.scratch / "first-release.tar"
        top = Path(__file__).resolve().parents[2]
        run_program("git", "-C", top, "archive", "--output", archive, RELEASE_COMMIT)
        tree.mkdir()
        run_program("tar", "--extract", "--file", archive, "--directory", tree)
    jobs = f"--jobs={len(os.sched_getaffinity(0))}"
    run_program("env", "MAKEFLAGS=", "make", "-C", tree, jobs, "BUILD=build", f"build/{target}")
    return tree / "build" / target


def run_both(watch: Stopwatch, *arguments: object) -> tuple[Run, Run]:
    release = built_release(watch)
    return watch.ours(*arguments), watch.time(RELEASE_NAME, release, *arguments)


def no_slower(work: str, ours: Run, earlier: Run, agreement: list[Check]) -> Comparison:
    targets = [
        at_most(f"time over {RELEASE_NAME}", ours.seconds / earlier.seconds, MOST_SLOWDOWN, TIMES),
        at_most(
            "the same by CPU time", ours.cpu_seconds / earlier.cpu_seconds, MOST_SLOWDOWN, TIMES
        ),
    ]
    return Comparison(work, ours, [earlier], targets, agreement)


def same_figure(ours: Run, earlier: Run, key: str, tolerance: float) -> Check:
    return gap(key, ours.summary["centered"][key], earlier.summary["centered"][key], tolerance)


def compare_command(watch: Stopwatch, work: str, key: str, *arguments: object) -> Comparison:
    """The last bits of a kernel value can change which pivots a low rank draws."""
    ours, earlier = run_both(watch, *arguments)
    exact = (ours.summary.get("missing_trace") or 0) < 1e-12
    return no_slower(
        work, ours, earlier, [same_figure(ours, earlier, key, 1e-5 if exact else 0.02)]
    )


def experiment(watch: Stopwatch, n: int) -> Comparison:
    n = max(100, watch.size(n))
    command = ("--n", n, "--solver", "auto", *RESULTS)
    return compare_command(watch, f"experiment, n = {n:,}", "best_test_error", *command)


def predict(watch: Stopwatch) -> Comparison:
    """Each reads a model of its own format."""
    train = write_head(watch, "train.csv", public_table(watch, "kin8nm.txt"), 3000)
    rows = random_table(watch, 100_000, 8)
    ridge = ("--sigma", 2, "--uncentered", "--estimator", "ridge", "--ridge", 0.1)
    fits = run_both(watch, "fit", train, *ridge, *FIT_OUTPUT)
    ours = watch.ours("predict", fits[0].folder / "model", rows)
    earlier = watch.time(
        RELEASE_NAME, built_release(watch), "predict", fits[1].folder / "model", rows
    )
    found, expected = (read_csv(io.StringIO(run.output)).to_numpy() for run in (ours, earlier))
    agreement = [at_most("predictions, largest gap", largest_difference(found, expected), 1e-9)]
    return no_slower(f"`predict`, {len(found):,} rows", ours, earlier, agreement)


def read(watch: Stopwatch) -> Comparison:
    table = random_table(watch, 1_000_000, 10)
    ours = watch.time("kpca-repro's reader", watch.reader, table)
    earlier = watch.time(RELEASE_NAME, built_release(watch, "tests/bench/read_table"), table)
    agreement = [equal("checksum", ours.summary["checksum"], earlier.summary["checksum"])]
    return no_slower(f"read {ours.summary['rows']:,} rows", ours, earlier, agreement)


def short_jobs(watch: Stopwatch) -> list[Comparison]:
    kin8nm = public_table(watch, "kin8nm.txt")
    concrete = public_table(watch, "concrete.csv")
    fit = ("fit", watch.product.write("concrete.csv", concrete), *FIT_OUTPUT)
    table = write_head(watch, "kin8nm.csv", kin8nm, 4000)
    analyze = ("analyze", table, "--sigma", 2.5, "--no-figures", *RESULTS)
    table = write_head(watch, "kin8nm_2000.csv", kin8nm, 2000)
    fixed = ("fit", table, "--sigma", 2.5, "--components", watch.size(400), *FIT_OUTPUT)
    return [
        experiment(watch, 100),
        experiment(watch, 4000),
        compare_command(watch, "`fit` on concrete", "loo_error", *fit),
        compare_command(watch, "`analyze --sigma 2.5` on kin8nm", "loo_error", *analyze),
        compare_command(watch, "`fit` at a given width and d on kin8nm", "loo_error", *fixed),
        predict(watch),
        read(watch),
    ]


def long_jobs(watch: Stopwatch) -> list[Comparison]:
    train, test = protein_files(watch)
    analyze = ("analyze", train, "--test", test, *RESULTS)
    low_rank = ("--solver", "low-rank", "--rank", watch.size(1500))
    settings = ("--sigma", 1.2, "--components", watch.size(1000))
    fit = ("fit", train, "--test", test, *settings, *low_rank, *FIT_OUTPUT)
    return [
        experiment(watch, 100_000),
        compare_command(watch, "`fit` on protein at a given rank", "test_error", *fit),
        compare_command(watch, "`analyze` on protein", "test_error", *analyze),
    ]


def fit_power_plant(watch: Stopwatch) -> list[Comparison]:
    train, _ = split(public_table(watch, "power_plant.txt"))
    table = write_head(watch, "power_plant.csv", train, len(train))
    ours, earlier = run_both(watch, "fit", table, *FIT_OUTPUT)
    operations = decomposition_operations(ours)
    targets = [
        faster(ours, earlier, 1.5),
        at_least("the same by CPU time", earlier.cpu_seconds / ours.cpu_seconds, 1.5, TIMES),
        share_of_dgemm(watch, "last decomposition only", operations, ours.cpu_seconds),
    ]
    agreement = [
        gap("width", ours.summary["sigma"], earlier.summary["sigma"], 1e-12),
        equal("d", *(run.summary["centered"]["components"] for run in (ours, earlier))),
        same_figure(ours, earlier, "loo_error", 1e-6),
    ]
    work = f"`fit` on {ours.summary['n']} rows of power plant, width and d chosen"
    return [Comparison(work, ours, [earlier], targets, agreement)]


ROWS: dict[str, Callable[[Stopwatch], list[Comparison]]] = {
    "power": fit_power_plant,
    "release": short_jobs,
    "release-long": long_jobs,
}
