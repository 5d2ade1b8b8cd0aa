"""The streams on which the filters are measured. A series has no inputs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from product import Array

UNSCORED = 1000  # Predictions at the start of a stream.
ROWS = 6000

# The two channels of Van Vaerenbergh, Lazaro-Gredilla and Santamaria (2012).
CHANNELS = np.array([[1, -0.3817, -0.1411, 0.5789, 0.191], [1, -0.087, 0.9852, -0.2826, -0.1711]])
CENTERS = np.array([[0, 0], [5, 4], [-3, 2], [1, 4], [10, -5.0]])
HEIGHTS = np.array([1, 2, -1, 1.5, 0.5])


class Stream(NamedTuple):
    x: Array | None
    y: Array


def decibels(errors: Array) -> float:
    return float(10 * np.log10(np.mean(errors**2)))


def lagged(series: Array, lags: int) -> tuple[Array, Array]:
    """Rows of past values, newest first and with zeros before the start, and the next values."""
    padded = np.r_[np.zeros(lags - 1), series[:-1]]
    windows = np.lib.stride_tricks.sliding_window_view(padded, lags)
    return np.ascontiguousarray(windows[:, ::-1]), series[1:]


def channel(random: np.random.Generator, blend: Array) -> Stream:
    x, _ = lagged(0.5 * random.standard_normal(ROWS + 1), 5)
    mixed = (1 - blend) * (x @ CHANNELS[0]) + blend * (x @ CHANNELS[1])
    return Stream(x, np.tanh(mixed) + 0.02 * random.standard_normal(ROWS))


def clusters(random: np.random.Generator) -> Stream:
    x = CENTERS[random.integers(5, size=ROWS)] + 0.2 * random.standard_normal((ROWS, 2))
    bumps = np.exp(-((x[:, None] - CENTERS) ** 2).sum(axis=2) / 0.08)
    return Stream(x, bumps @ HEIGHTS + 0.1 * random.standard_normal(ROWS))


def wander(random: np.random.Generator) -> Stream:
    """The inputs leave their early range for good."""
    x = random.standard_normal((ROWS, 2)) + np.c_[np.arange(ROWS) / 300, np.zeros(ROWS)]
    signal = np.sin(x[:, 0]) * np.cos(x[:, 1]) + 0.1 * x[:, 0]
    return Stream(x, signal + 0.05 * random.standard_normal(ROWS))


def noisy_henon(rows: int) -> Array:
    """The Henon map, observed with noise."""
    values = np.empty(rows)
    now, before = 0.1, 0.1
    for t in range(rows):
        now, before = 1 - 1.4 * now * now + 0.3 * before, now
        values[t] = now
    return values + 0.01 * np.random.default_rng(1).standard_normal(rows)


def other_kinds() -> Iterator[tuple[str, Stream, float]]:
    """Streams of further kinds, each with the sd of its noise, which no predictor can beat."""
    random = np.random.default_rng(3)
    t = np.arange(3000)
    noise = 0.1 * random.standard_normal(len(t))
    x = random.standard_normal((len(t), 50))
    wave, bend = np.sin(0.3 * t), np.sin(2 * x[:, 0])
    rare = random.random(len(t)) < 0.02
    yield "white noise", Stream(None, noise), 0.1
    yield "a random walk", Stream(None, np.cumsum(noise)), 0.1
    yield "a season on a trend", Stream(None, np.sin(t * np.pi / 12) + t / 200 + noise), 0.1
    yield "a pulse every 20 rows", Stream(None, 10.0 * (t % 20 == 0) + noise), 0.1
    yield "counts", Stream(None, random.poisson(5 + 4 * np.sin(t / 8)).astype(float)), 5**0.5
    yield "a wave on 1e12", Stream(None, 1e12 + wave + noise), 0.1
    yield "a wave of 1e-30", Stream(None, 1e-30 * (wave + noise)), 1e-31
    yield "a constant start", Stream(None, (wave + noise) * (t > 700)), 0.1
    yield "1 useful input of 50", Stream(x, bend + noise), 0.1
    yield "a clock as an input", Stream(np.c_[1.7e9 + 60 * t, x[:, 0]], bend + noise), 0.1
    yield "a rare, strong input", Stream(np.c_[rare, x[:, 0]], bend + 10 * rare + noise), 0.1


def load(name: str, data: Path, seed: int = 1) -> Stream:
    random = np.random.default_rng(seed)
    t = np.arange(ROWS, dtype=float)
    match name:
        case "kin8nm" | "power_plant":
            table = np.loadtxt(data / f"regression/{name}.txt")
            return Stream(table[:, :-1], table[:, -1])
        case "mg30+noise":
            clean = load("mg30", data).y
            return Stream(None, clean + 0.02 * random.standard_normal(len(clean)))
        case "switch":
            return channel(random, t // 2000 % 2)
        case "drift":
            return channel(random, 0.5 - 0.5 * np.cos(2 * np.pi * t / 4000))
        case "clusters":
            return clusters(random)
        case "wander":
            return wander(random)
        case _:
            return Stream(None, np.loadtxt(data / f"series/{name}.dat"))
