"""The row `filter` of `make bench`: rows per second of CPU time, in the library and in NumPy."""

import runpy
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import streams
from checks import Check, at_least, at_most, markdown
from libfilter import Filter
from product import Array, largest_difference
from streams import Stream
from threadpoolctl import threadpool_limits

ATOMS = 128
LAGS = 10
SIGMA = 0.5
ROUNDS = 5

# Our settings, and the prototype's class with its arguments. Each reaches its budget on mg30.
NAMED: dict[str, tuple[dict[str, Any], str, tuple[object, ...]]] = {
    "klms": ({}, "Norma", (SIGMA, 0.5, 0)),
    "norma": ({}, "Norma", (SIGMA, 0.5, 0.01)),
    "knlms": ({}, "Knlms", ([SIGMA], 0.5, 0.95, 0.01)),
    "multikernel": ({"sigma": (0.25, SIGMA)}, "Knlms", ([0.25, SIGMA], 0.5, 0.95, 0.01)),
    "krls": ({"threshold": 0.01}, "Krls", (SIGMA, 0.01)),
    "krls-t": ({}, "Krlst", (SIGMA, 0.01, 0.999)),
}

Predictor = Callable[[], Array]


def timed(predict: Predictor) -> tuple[float, Array]:
    start = time.process_time()
    predictions = predict()
    return time.process_time() - start, predictions


def longest_pause(ours: Filter, stream: Stream) -> float:
    pauses = []
    for t in range(len(stream.y)):
        start = time.process_time()
        ours.run(None if stream.x is None else stream.x[t : t + 1], stream.y[t : t + 1])
        pauses.append(time.process_time() - start)
    return max(pauses)


def compare(
    name: str, stream: Stream, ours: Callable[[], Filter], theirs: Callable[[], Any] | None
) -> tuple[list[str], list[Check]]:
    """A row of the table, and its checks. The two sides take turns, and each keeps its best."""
    is_default = name.startswith("auto")

    def our_run() -> Array:
        return np.asarray(ours().run(*stream)["prediction"])

    def their_run() -> Array:
        peer = theirs() if theirs else None
        inputs = [None] * len(stream.y) if stream.x is None else stream.x
        return np.array([peer.step(x, y) for x, y in zip(inputs, stream.y, strict=True) if peer])

    rounds = [(timed(our_run), timed(their_run)) for _ in range(1 if is_default else ROUNDS)]
    our_speed, their_speed = (len(stream.y) / min(r[side][0] for r in rounds) for side in (0, 1))
    row = [name, f"{our_speed:,.0f}", f"{1000 * longest_pause(ours(), stream):.1f} ms"]
    if not theirs:
        return [*row, "not run"], []
    least = 10 if is_default else 20
    checks = [at_least(f"{name}: speed over NumPy", our_speed / their_speed, least)]
    if not is_default:
        gap = largest_difference(rounds[0][0][1], rounds[0][1][1])
        checks.append(at_most(f"{name}: gap to NumPy's predictions", gap, 1e-8))
    return [*row, f"{their_speed:,.0f}"], checks


def comparisons(
    library: Path, data: Path, peer: dict[str, Any]
) -> Iterator[tuple[list[str], list[Check]]]:
    for name in ("mg30", "santafe", "switch"):
        stream = streams.load(name, data)
        inputs = 0 if stream.x is None else stream.x.shape[1]
        yield compare(f"auto on {name}", stream, partial(Filter, library, inputs), peer.get("Auto"))
    lagged = Stream(*streams.lagged(streams.load("mg30", data).y, LAGS))
    for name, (settings, kind, arguments) in NAMED.items():
        ours = partial(Filter, library, LAGS, name, **{"sigma": (SIGMA,), **settings}, atoms=ATOMS)
        theirs = partial(peer[kind], LAGS, *arguments, ATOMS) if peer else None
        yield compare(name, lagged, ours, theirs)


def measure(library: Path, data: Path, prototype: Path) -> tuple[str, list[Check]]:
    """The table, and the checks. Without the prototype's file it times the library alone."""
    peer = runpy.run_path(str(prototype)) if prototype.exists() else {}
    with threadpool_limits(1):
        results = list(comparisons(library, data, peer))
    header = ("filter", "rows per second", "longest pause", "NumPy's rows per second")
    table = markdown(header, (row for row, _ in results))
    return table, [check for _, checks in results for check in checks]
