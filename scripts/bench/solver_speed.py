"""The benchmark's rows for the solvers, the vector paths and the Python package.

A share of dgemm's rate is a job's operations per second of CPU time, over dgemm's on one thread.
"""

import sys
from collections.abc import Callable

import numpy as np
from checks import Check, at_least, at_most
from product import run_program
from stopwatch import PEERS, Run, Stopwatch
from workloads import TIMES, Comparison, gap, public_table, write_head

EXP_OPERATIONS = 30  # About what one exp takes.
FIT_OUTPUT = ("--model", "OUT/model", "--json")


def rates(watch: Stopwatch) -> Run:
    return watch.time("kernel blocks", watch.reader.with_name("kernel_blocks"))


def share_of_dgemm(watch: Stopwatch, what: str, operations: float, seconds: float) -> Check:
    share = operations / seconds / rates(watch).summary["dgemm"]
    return Check(f"share of dgemm's rate, {what}", f"{share:.1%}", "none", share > 0)


def decomposition_operations(run: Run) -> float:
    """One reduction, and transforming back the k components of each variant that the fit uses."""
    summary = run.summary
    n = summary["n"]
    used = summary["centered"]["rank"], summary["uncentered"]["components_cap"]
    return float(4 / 3 * n**3 + sum(2 * n * k**2 - 2 / 3 * k**3 for k in used))


def search_wide_table(watch: Stopwatch) -> Comparison:
    """Spectra: three hidden numbers, seen through 5000 noisy channels."""
    rows, inputs = 300, watch.size(5000)
    random = np.random.default_rng(1)
    hidden = random.normal(size=(rows, 3))
    x = hidden @ random.normal(size=(3, inputs)) + random.normal(0, 0.1, (rows, inputs))
    y = np.sin(2 * hidden[:, 0]) + hidden[:, 1] + random.normal(0, 0.1, rows)
    table = watch.product.scratch / "wide.csv"
    np.savetxt(table, np.column_stack([x, y]), "%.6g", ",")

    ours = watch.ours("fit", table, *FIT_OUTPUT)
    fixed = watch.ours("fit", table, "--sigma", ours.summary["sigma"], *FIT_OUTPUT)
    fixed = fixed._replace(name="our fit at that width")
    operations = 3 * inputs * rows**2 / 2 + decomposition_operations(ours)
    targets = [
        at_most(f"time over {fixed.name}", ours.seconds / fixed.seconds, 2, TIMES),
        at_most("the same by CPU time", ours.cpu_seconds / fixed.cpu_seconds, 2, TIMES),
        share_of_dgemm(watch, "distances and last decomposition", operations, ours.cpu_seconds),
    ]
    errors = (run.summary["centered"]["loo_error"] for run in (ours, fixed))
    agreement = [gap("loo_error", next(errors), next(errors), 1e-6)]
    work = f"`fit` on {rows} rows of {inputs} inputs, width chosen"
    return Comparison(work, ours, [fixed], targets, agreement)


def kernel_blocks(watch: Stopwatch) -> Comparison:
    run = rates(watch)
    figures = [
        Check("dgemm, one thread", f"{run.summary['dgemm'] / 1e9:.3g} GFlop/s", "none", True)
    ]
    for inputs, seconds in run.summary["inputs"].items():
        best, *others = seconds
        for other in others:
            what = f"{inputs} inputs, speed of {best} over {other}"
            figures.append(at_least(what, seconds[other] / seconds[best], 1, TIMES))
        what = f"{inputs} inputs, {best} at {1e9 * seconds[best]:.2g} ns a value"
        figures.append(share_of_dgemm(watch, what, 3 * int(inputs) + EXP_OPERATIONS, seconds[best]))
    return Comparison("blocks of the Gaussian kernel", run, [], figures, [])


def python_package(watch: Stopwatch) -> Comparison:
    table = write_head(watch, "all_concrete.csv", public_table(watch, "concrete.csv"), 1030)
    site = watch.product.scratch / "site"
    (wheel,) = watch.reader.parents[2].glob("wheel/*.whl")
    run_program(sys.executable, "-m", "zipfile", "--extract", wheel, site)
    command = ("env", f"PYTHONPATH={site}", sys.executable, PEERS / "kpca_fit.py", table)
    python = watch.time("our Python package, with its start", *command)
    ours = watch.ours("fit", table, "--best", *FIT_OUTPUT)
    targets = [at_most("Python's overhead", 100 * python.summary["overhead"], 5, "%")]
    errors = python.summary["expected_error"], ours.summary["expected_error"]
    agreement = [gap("expected_error", *errors, 1e-4)]
    return Comparison("`fit --best` on concrete", ours, [python], targets, agreement)


WORKLOADS: dict[str, Callable[[Stopwatch], Comparison]] = {
    "wide": search_wide_table,
    "blocks": kernel_blocks,
    "python": python_package,
}
