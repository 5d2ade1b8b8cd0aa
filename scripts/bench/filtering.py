"""The rows of `make validate` for `filter`. Errors are mean squares in dB: lower is better."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import streams
from checks import Check, at_most
from product import Array, Frame, Product, largest_difference, read_csv, run_program
from stopwatch import time_once
from streams import UNSCORED, Stream, decibels

# For each stream: the NumPy prototype of the default filter, and the best filter of KAFBOX with
# its parameters tuned on the scored rows.
REFERENCES = {
    "lorenz": (-89.11, -60.68),
    "mg30": (-47.58, -43.27),
    "santafe": (9.11, 8.34),
    "switch": (-26.05, -23.65),
    "drift": (-28.93, -27.42),
    "clusters": (-19.90, -19.79),
    "wander": (-23.48, -22.40),
    "mg30+noise": (-30.54, -30.63),
    "kin8nm": (-20.42, -18.53),
    "power_plant": (12.30, 12.23),
}

# Predictions 10, 100 and 1000 of mg30, on which NumPy and KAFBOX agree to 2e-11.
NAMED = {
    "klms": (0.8051563651, 0.6254827503, 0.5161822285),
    "norma --leak 0.01 --atoms 100": (0.8038355180, 0.6164759108, 0.5431677355),
    "knlms --coherence 0.9": (0.7643892501, 0.6342168109, 0.5190519120),
    "multikernel --coherence 0.9 --sigma 0.25,0.5": (0.6340172695, 0.6724001863, 0.5235979811),
    "krls --threshold 0.01": (1.1160591738, 0.6075361261, 0.5316131579),
    "krls-t --noise-ratio 0.001 --atoms 30": (1.1139690105, 0.5965132121, 0.5252942953),
}


def write_stream(product: Product, stream: Stream) -> Path:
    path = product.scratch / "stream.csv"
    pd.DataFrame(stream.x).assign(y=stream.y).to_csv(path, index=False, na_rep="NA")
    return path


def run_filter(product: Product, stream: Stream, *options: str) -> Frame:
    file = write_stream(product, stream)
    return read_csv(io.StringIO(run_program(product.program, "filter", file, *options)))


def errors_of(rows: Frame) -> Array:
    return np.asarray(rows["target"] - rows["prediction"])


def coverage(what: str, rows: Frame) -> Check:
    share = 100 * rows["target"].between(rows["lower"], rows["upper"]).mean()
    return Check(f"{what}: coverage", f"{share:.1f}%", "88% to 92%", 88 <= share <= 92)


def named(product: Product, data: Path) -> Iterator[Check]:
    series = Stream(None, streams.load("mg30", data).y[:1001])
    for settings, expected in NAMED.items():
        options = f"--lags 6 --sigma 0.5 --algorithm {settings}".split()
        found = run_filter(product, series, *options)["prediction"][[10, 100, 1000]]
        gap = largest_difference(found, np.array(expected))
        yield at_most(f"{settings.split()[0]}: gap to the reference values", gap, 1e-8)


def accuracy(product: Product, data: Path) -> Iterator[Check]:
    gaps = []
    for name, (prototype, kafbox) in REFERENCES.items():
        stream = streams.load(name, data)
        rows = run_filter(product, stream)[UNSCORED + (stream.x is None) :]
        error = decibels(errors_of(rows))
        gaps.append(error - prototype)
        yield at_most(f"{name}: error (tuned KAFBOX: {kafbox})", error, kafbox + 1.3, " dB")
        yield coverage(name, rows)
    yield at_most("mean error over the prototype's", float(np.mean(gaps)), 0.5, " dB")


def other_streams(product: Product, _: Path) -> Iterator[Check]:
    for name, stream, noise in streams.other_kinds():
        rows = run_filter(product, stream)[UNSCORED:]
        yield at_most(
            f"{name}: error over the noise", decibels(errors_of(rows) / noise), 1.5, " dB"
        )
        yield coverage(name, rows)


def damaged_copies(clean: Array) -> Iterator[tuple[str, Array, float]]:
    """Each kind of damage, with what it costs the prototype in dB."""
    random = np.random.default_rng(2)
    t = np.arange(len(clean))
    spikes = (random.random(len(t)) < 0.01) * random.choice([-1, 1], len(t)) * clean.std()
    late_spikes = spikes * (t > 32)
    yield "1% spikes of 10 sd", clean + 10 * late_spikes, 0
    yield "1% spikes of 1 sd", clean + late_spikes, 1.9
    yield "5% missing", np.where(random.random(len(t)) < 0.05, np.nan, clean), -0.7
    yield "a gap of 300", np.where((t >= 2000) & (t < 2300), np.nan, clean), 0.4
    yield "1000 at row 11", np.where(t == 10, 1000, clean), 0
    yield "1000 at row 4", np.where(t == 3, 1000, clean), 0.9
    yield "1000 at row 11, and spikes", np.where(t == 10, 1000, clean + 10 * spikes), 6.3


def damage(product: Product, data: Path) -> Iterator[Check]:
    """The rise of the error on the undamaged rows may exceed the prototype's by 1 dB."""
    clean = streams.load("mg30+noise", data).y
    scored = np.arange(len(clean)) > UNSCORED

    def errors(series: Array) -> Array:
        return errors_of(run_filter(product, Stream(None, series)))

    def cost(what: str, rows: Array, prototype: float) -> Check:
        return at_most(f"cost of {what}", decibels(rows) - undamaged, prototype + 1, " dB")

    undamaged = decibels(errors(clean)[scored])
    for what, series, prototype in damaged_copies(clean):
        yield cost(what, errors(series)[scored & (series == clean)], prototype)
    for factor, offset in ((1e9, 0), (1e-9, 0), (1, 1e6)):
        moved = errors(factor * clean + offset)[scored] / factor
        yield cost(f"times {factor:g}, plus {offset:g}", moved, 0)
    jump = errors(np.r_[clean[:3000], clean[3000:3200] + 5])
    yield cost("a jump by 5, in rows 50 to 200 after it", jump[-150:], 2.9)
    stuck = errors(np.r_[clean[:3000], np.full(20_000, clean[2999]), clean[3000:4000]])
    yield cost("20,000 stuck rows, in rows 100 to 1000 after them", stuck[-900:], 0.5)


def long_run(product: Product, _: Path) -> Iterator[Check]:
    """A million rows, against their first tenth."""

    def run(series: Array) -> tuple[Frame, float]:
        command = [product.program, "filter", write_stream(product, Stream(None, series))]
        result = time_once("filter", list(map(str, command)), product.scratch / "long")
        return read_csv(io.StringIO(result.output))[UNSCORED:], result.megabytes

    def tenths(rows: Frame) -> list[float]:
        return [decibels(part) for part in np.array_split(errors_of(rows), 10)]

    henon = streams.noisy_henon(1_000_000)
    rows, megabytes = run(henon)
    yield at_most("10^6 rows of a noisy map: range of the tenths", np.ptp(tenths(rows)), 0.5, " dB")
    yield coverage("10^6 rows of a noisy map", rows)
    yield at_most("peak memory, against 10^5 rows", megabytes, run(henon[:100_000])[1] + 1, " MB")
    rows, _megabytes = run(np.sin(0.1 * np.arange(1_000_000)))
    yield at_most("10^6 rows of a sine: the worst tenth", max(tenths(rows)), -190, " dB")
