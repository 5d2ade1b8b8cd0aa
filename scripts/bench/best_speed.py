"""The benchmark's rows for `fit --best`."""

import sys
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
from checks import at_most
from datasets import split
from stopwatch import Run, Stopwatch
from workloads import TIMES, Comparison, faster, public_table, write_head

AGAINST_CATBOOST = (
    *("concrete.csv", "winequality-red.csv", "power_plant.txt"),
    *("california_housing.csv", "protein.txt"),
)
AGAINST_NUMPY = ("diabetes.tsv", "concrete.csv", "airfoil_self_noise.dat", "winequality-red.csv")


def fit_best(watch: Stopwatch, name: str) -> tuple[Run, Path, str]:
    """Our run, its table, and what to call the work."""
    train, _ = split(pd.get_dummies(public_table(watch, name), dtype=int))
    rows = max(len(train), 2000) if watch.quick else len(train)
    table = write_head(watch, f"best_{name}.csv", train.assign(y=train.pop("y")), rows)
    ours = watch.ours("fit", table, "--best", "--model", "OUT/model", "--json")
    return ours, table, f"`fit --best`, {ours.summary['n']:,} rows of {Path(name).stem}"


def against_catboost(watch: Stopwatch) -> list[Comparison]:
    comparisons = []
    ratios = []
    for name in AGAINST_CATBOOST:
        ours, table, work = fit_best(watch, name)
        peer = watch.peer("CatBoost", "catboost_fit.py", table, "OUT")
        # Starting Python takes longer than the small fits, so it is not held against CatBoost.
        call = peer._replace(name="its `fit` call alone", seconds=peer.summary["seconds"])
        ratios.append(ours.seconds / call.seconds)
        comparisons.append(Comparison(work, ours, [peer, call], [], []))
    what = "time over CatBoost's `fit` call, geometric mean of the five tables"
    comparisons[-1].targets.append(at_most(what, geometric_mean(ratios), 1.5, TIMES))
    return comparisons


def against_numpy(watch: Stopwatch) -> list[Comparison]:
    prototype = watch.data.resolve().parent / "prototypes" / "best.py"
    if not prototype.exists():
        print(f"Skipped, since there is no {prototype}.", file=sys.stderr)
        return []
    comparisons = []
    for name in AGAINST_NUMPY:
        ours, table, work = fit_best(watch, name)
        peer = watch.peer("NumPy and L-BFGS", "numpy_best.py", table, prototype)
        call = peer._replace(name="its fit alone", seconds=peer.summary["seconds"])
        comparisons.append(Comparison(work, ours, [peer, call], [faster(ours, call, 2)], []))
    return comparisons


ROWS = {"best": against_catboost, "best-numpy": against_numpy}
