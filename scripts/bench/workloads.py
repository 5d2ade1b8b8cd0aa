"""The benchmark's rows: what each side runs, the targets, and how the answers must agree."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from checks import Check, at_least, at_most, equal
from datasets import TABLES, split
from product import Frame, largest_difference, read_csv, run_program
from stopwatch import Run, Stopwatch, peer_command

VARIANTS = ("uncentered", "centered")
TIMES = "\N{MULTIPLICATION SIGN}"


class Comparison(NamedTuple):
    work: str
    ours: Run
    peers: list[Run]
    targets: list[Check]
    agreement: list[Check]


def faster(ours: Run, peer: Run, least: float) -> Check:
    return at_least(f"speed over {peer.name}", peer.seconds / ours.seconds, least, TIMES)


def gap(what: str, ours: float, theirs: float, tolerance: float) -> Check:
    return at_most(f"{what}, relative gap", abs(ours / theirs - 1), tolerance)


def same_answers(ours: Run, peer: Run, key: str, tolerance: float) -> list[Check]:
    """Compares the spectra, and one figure of each variant."""
    checks = []
    for variant in VARIANTS:
        found, expected = (run.column("spectrum.csv", variant) for run in (ours, peer))
        found = np.pad(found, (0, len(expected) - len(found)))  # Low rank leaves out the zeros.
        spectrum_gap = largest_difference(found, expected) / expected[0]
        figures = ours.summary[variant][key], peer.summary[variant][key]
        checks.append(at_most(f"{variant} eigenvalues, gap over the largest", spectrum_gap, 1e-11))
        checks.append(gap(f"{variant} {key}", *figures, tolerance))
    return checks


def our_experiment(watch: Stopwatch, n: int, solver: str = "auto") -> Run:
    return watch.ours("--n", n, "--solver", solver, "--out", "OUT", "--json")


def numpy_experiment(watch: Stopwatch, n: int) -> Run:
    draws = our_experiment(watch, n).folder
    # Small problems are spared the cost of BLAS's threads.
    prefix = ("env", "OPENBLAS_NUM_THREADS=1") if n <= 250 else ()
    command = (*prefix, *peer_command("numpy_experiment.py"), draws, "OUT")
    return watch.time(f"NumPy, n = {n}", *command)


def within_yardstick(watch: Stopwatch, ours: Run, most: float) -> tuple[Run, Check]:
    """Work that no peer can hold is timed against NumPy's experiment at n = 4000."""
    peer = numpy_experiment(watch, watch.size(4000))
    return peer, at_most(f"time over that of {peer.name}", ours.seconds / peer.seconds, most, TIMES)


def public_table(watch: Stopwatch, name: str) -> Frame:
    return TABLES[name].read(watch.data)


def write_head(watch: Stopwatch, name: str, frame: Frame, rows: int) -> Path:
    return watch.product.write(name, frame.head(watch.size(rows)))


def protein_files(watch: Stopwatch) -> tuple[Path, Path]:
    train, test = split(public_table(watch, "protein.txt"))
    return (
        write_head(watch, "protein_train.csv", train, len(train)),
        write_head(watch, "protein_test.csv", test, len(test)),
    )


def experiment(watch: Stopwatch, n: int) -> Comparison:
    n = max(100, watch.size(n))
    ours, peer = our_experiment(watch, n), numpy_experiment(watch, n)
    agreement = same_answers(ours, peer, "best_test_error", 1e-6)
    return Comparison(f"experiment, n = {n}", ours, [peer], [faster(ours, peer, 10)], agreement)


def large_experiment(watch: Stopwatch, n: int, most_time: float, megabytes: float) -> Comparison:
    ours = our_experiment(watch, watch.size(n))
    peer, time_check = within_yardstick(watch, ours, most_time)
    summary = ours.summary
    targets = [
        time_check,
        at_most("memory", ours.megabytes, megabytes, " MB"),
        at_most("missing trace", summary.get("missing_trace") or 0, 1e-7),
    ]
    # With so many rows the fit is as good as psi itself.
    errors = summary["centered"]["best_test_error"], summary["noise_error"]
    agreement = [gap("best test error and the noise's", *errors, 0.02)]
    return Comparison(f"experiment, n = {summary['n']:,}", ours, [peer], targets, agreement)


def analyze_kin8nm(watch: Stopwatch) -> Comparison:
    table = write_head(watch, "kin8nm.csv", public_table(watch, "kin8nm.txt"), 4000)
    ours = watch.ours("analyze", table, "--sigma", 2.5, "--no-figures", "--out", "OUT", "--json")
    peer = watch.peer("NumPy", "numpy_analyze.py", table, 2.5, "OUT")
    targets = [
        faster(ours, peer, 1.4),
        at_most("memory over NumPy's", ours.megabytes / peer.megabytes, 1, TIMES),
    ]
    agreement = same_answers(ours, peer, "loo_error", 1e-6)
    ridge_errors = ours.summary["ridge"]["loo_error"], peer.summary["ridge"]["loo_error"]
    agreement.append(gap("ridge loo_error", *ridge_errors, 1e-2))  # The grids differ.
    work = f"`analyze --sigma 2.5`, {ours.summary['n']} rows of kin8nm"
    return Comparison(work, ours, [peer], targets, agreement)


def fit_concrete(watch: Stopwatch) -> Comparison:
    frame = public_table(watch, "concrete.csv")
    table = watch.product.write("concrete.csv", frame.head(200) if watch.quick else frame)
    ours = watch.ours("fit", table, "--model", "OUT/model.json", "--json")
    search = watch.peer("GridSearchCV", "sklearn_search.py", table, "OUT")
    script = watch.peer("NumPy", "numpy_fit.py", table, "OUT")
    chosen = ours.summary["centered"]
    agreement = [
        gap("width and NumPy's", ours.summary["sigma"], script.summary["sigma"], 1e-9),
        equal("d and NumPy's", chosen["components"], script.summary["components"]),
        gap("loo_error and NumPy's", chosen["loo_error"], script.summary["loo_error"], 1e-4),
        # Five folds train on fewer rows, and the grid is coarser.
        gap("loo_error and the 5-fold RMSE", chosen["loo_error"], search.summary["cv_error"], 0.25),
    ]
    targets = [faster(ours, search, 10), faster(ours, script, 1)]
    work = "`fit` on concrete, width and d chosen"
    return Comparison(work, ours, [search, script], targets, agreement)


def fit_fixed(watch: Stopwatch) -> Comparison:
    train, test = split(public_table(watch, "kin8nm.txt"))
    files = write_head(watch, "train.csv", train, 2000), write_head(watch, "test.csv", test, 1000)
    sigma, d = 2.5, watch.size(400)
    options = ("--test", files[1], "--sigma", sigma, "--components", d)
    ours = watch.ours("fit", files[0], *options, "--model", "OUT/model.json", "--json")
    peers = [
        watch.peer("KernelPCA", "sklearn_fixed.py", *files, sigma, d),
        watch.peer("kernlab", "kernlab_fixed.R", *files, sigma, d),
    ]
    error = ours.summary["centered"]["test_error"]
    agreement = [
        gap(f"test RMSE and {p.name}'s", error, p.summary["test_error"], 1e-8) for p in peers
    ]
    work = f"`fit` at a given width and d = {d}, {ours.summary['n']} rows of kin8nm"
    return Comparison(work, ours, peers, [], agreement)


def analyze_protein(watch: Stopwatch) -> Comparison:
    train, test = protein_files(watch)
    ours = watch.ours("analyze", train, "--test", test, "--out", "OUT", "--json")
    peer, time_check = within_yardstick(watch, ours, 6)
    targets = [
        time_check,
        at_most("memory", ours.megabytes, 1000, " MB"),
        at_most("test RMSE, truncated", ours.summary["centered"]["test_error"], 4.35),
        at_most("test RMSE, ridge", ours.summary["ridge"]["test_error"], 4.20),
    ]
    return Comparison(
        f"`analyze`, {ours.summary['n']:,} rows of protein", ours, [peer], targets, []
    )


def low_rank_protein(watch: Stopwatch) -> Comparison:
    train, test = protein_files(watch)
    sigma, d, rank = 1.2, watch.size(1000), watch.size(1500)
    options = ("--sigma", sigma, "--components", d, "--solver", "low-rank", "--rank", rank)
    ours = watch.ours("fit", train, "--test", test, *options, "--model", "OUT/model.json", "--json")
    peer = watch.peer("Nystroem", "sklearn_fixed.py", train, test, sigma, d, rank)
    targets = [
        faster(ours, peer, 1),
        at_most("memory over Nystroem's", ours.megabytes / peer.megabytes, 1 / 3, TIMES),
    ]
    errors = ours.summary["centered"]["test_error"], peer.summary["test_error"]
    agreement = [gap("test RMSE", *errors, 0.05)]  # The two choose different rows as anchors.
    work = f"`fit` on protein at rank {rank}, width {sigma}, d = {d}"
    return Comparison(work, ours, [peer], targets, agreement)


def random_table(watch: Stopwatch, rows: int, columns: int) -> Path:
    """Values in kin8nm's range, with its eight digits."""
    values = np.random.default_rng(1).uniform(-1.5, 1.5, (watch.size(rows), columns)).round(7)
    frame = pd.DataFrame(values, columns=[f"x{j + 1}" for j in range(columns)])
    return watch.product.write(f"random_{rows}_{columns}.csv", frame)


def predict(watch: Stopwatch) -> Comparison:
    train = write_head(watch, "train.csv", public_table(watch, "kin8nm.txt"), 3000)
    rows = random_table(watch, 100_000, 8)
    sigma, rho, pickled = 2, 0.1, watch.product.scratch / "model.pickle"
    ridge = ("--uncentered", "--estimator", "ridge", "--ridge", rho)
    watch.product.fit(train, "--sigma", sigma, *ridge)
    run_program(*peer_command("sklearn_ridge.py"), "fit", pickled, train, sigma, rho)

    ours = watch.ours("predict", watch.product.model, rows)
    peer = watch.peer("KernelRidge", "sklearn_ridge.py", "predict", pickled, rows)
    found, expected = (read_csv(io.StringIO(run.output)).to_numpy() for run in (ours, peer))
    agreement = [at_most("predictions, largest gap", largest_difference(found, expected), 1e-9)]
    work = f"`predict`, {len(found):,} rows against {watch.size(3000)}"
    return Comparison(work, ours, [peer], [faster(ours, peer, 3)], agreement)


def predict_intervals(watch: Stopwatch) -> Comparison:
    train, _ = protein_files(watch)
    rows = write_head(watch, "protein.csv", public_table(watch, "protein.txt"), 45_730)
    model = watch.ours("fit", train, "--best", "--model", "OUT/model").folder / "model"
    ours = watch.ours("predict", model, rows, "--interval", 0.9)
    bare = watch.ours("predict", model, rows)._replace(name="our bare `predict`")
    found, expected = (read_csv(io.StringIO(run.output))["prediction"] for run in (ours, bare))
    targets = [at_most(f"time over {bare.name}", ours.seconds / bare.seconds, 2, TIMES)]
    agreement = [at_most("predictions, largest gap", largest_difference(found, expected), 0)]
    work = f"`predict --interval`, {len(found):,} rows of protein, a `--best` model"
    return Comparison(work, ours, [bare], targets, agreement)


def ten_targets(watch: Stopwatch) -> Comparison:
    frame = public_table(watch, "kin8nm.txt")
    targets = {f"y{k}": frame["y"] + np.sin(k * frame[f"x{k % 8 + 1}"] / 3) for k in range(10)}
    table = write_head(watch, "targets.csv", frame.drop(columns="y").assign(**targets), 2000)
    names = list(targets)
    fit = ("fit", table, "--sigma", 2.5, "--estimator", "ridge", "--model", "OUT/model", "--json")
    ours = watch.ours(*fit, "--targets", ",".join(names))
    one = watch.ours(*fit, "--target", names[-1], "--ignore", ",".join(names[:-1]))
    one = one._replace(name="our fit of one target")
    errors = ours.summary["targets"][names[-1]]["expected_error"], one.summary["expected_error"]
    cost = [at_most(f"time over {one.name}", ours.seconds / one.seconds, 2, TIMES)]
    agreement = [gap("expected_error", *errors, 1e-9)]
    work = f"`fit` of ten targets by ridge at a given width, {ours.summary['n']} rows"
    return Comparison(work, ours, [one], cost, agreement)


def read(watch: Stopwatch, rows: int) -> Comparison:
    table = random_table(watch, rows, 10)
    ours = watch.time("kpca-repro's reader", watch.reader, table)
    peer = watch.peer("pandas", "pandas_read.py", table)
    # Starting Python takes longer than reading 100,000 rows, so it is not held against pandas.
    call = peer._replace(name="its `read_csv` call alone", seconds=peer.summary["seconds"])
    agreement = [equal(key, ours.summary[key], peer.summary[key]) for key in ("rows", "checksum")]
    work = f"read {watch.size(rows):,} rows of 10 numbers"
    return Comparison(work, ours, [peer, call], [faster(ours, call, 1)], agreement)


WORKLOADS: dict[str, Callable[[Stopwatch], Comparison]] = {
    "default": partial(experiment, n=100),
    "n4000": partial(experiment, n=4000),
    "n100k": partial(large_experiment, n=100_000, most_time=3, megabytes=600),
    "n1m": partial(large_experiment, n=1_000_000, most_time=30, megabytes=1000),
    "kin8nm": analyze_kin8nm,
    "concrete": fit_concrete,
    "kernlab": fit_fixed,
    "protein": analyze_protein,
    "nystroem": low_rank_protein,
    "predict": predict,
    "intervals": predict_intervals,
    "targets": ten_targets,
    "read100k": partial(read, rows=100_000),
    "read1m": partial(read, rows=1_000_000),
}
