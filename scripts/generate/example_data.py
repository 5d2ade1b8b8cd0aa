#!/usr/bin/env python3
"""Writes the generated tables: the examples in data/ and the oracle's inputs in tests/fixtures/.

Run it in the top folder. It needs only the standard library, and its seed is fixed.
"""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

CENTERS = ((0, 0), (5, 4), (-3, 2), (1, 4), (10, -5))
AMPLITUDES = (1, 2, -1, 1.5, 0.5)
CLUSTER_SD = 0.2
PSI_WIDTH = 0.2
CATALYST_GAIN = {"nickel": 0.0, "palladium": 9.0, "platinum": 5.0}


def write_table(path: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header.split(","))
        writer.writerows(rows)


def toy_row(random: Random) -> tuple[float, float, float, float]:
    """One point of the paper's five clusters: x1, x2, y and g = psi(x)."""
    x = [random.gauss(mean, CLUSTER_SD) for mean in random.choice(CENTERS)]
    g = sum(
        amplitude * math.exp(-(math.dist(x, center) ** 2) / (2 * PSI_WIDTH**2))
        for amplitude, center in zip(AMPLITUDES, CENTERS, strict=True)
    )
    return x[0], x[1], random.gauss(g, 0.1), g


def sinc_row(random: Random) -> tuple[float, float]:
    """y = sin(pi x) / (pi x) on [-4, 4], with noise of sd 0.1."""
    x = round(random.uniform(-4, 4), 4)
    signal = math.sin(math.pi * x) / (math.pi * x) if x else 1.0
    return x, round(random.gauss(signal, 0.1), 4)


def reaction_row(random: Random) -> tuple[float, int, str, int, float]:
    """A made-up yield: it peaks at 75 degrees, saturates with time and ignores humidity.

    The noise has sd 2.
    """
    temperature = round(random.uniform(40, 110), 1)
    minutes = random.randint(5, 120)
    catalyst = random.choice(list(CATALYST_GAIN))
    humidity = random.randint(30, 70)
    peak = math.exp(-((temperature - 75) ** 2) / (2 * 18**2))
    signal = 15 + 65 * peak * (1 - math.exp(-minutes / 35)) + CATALYST_GAIN[catalyst]
    return temperature, minutes, catalyst, humidity, round(random.gauss(signal, 2), 1)


def phase_row(random: Random, number: int) -> tuple[str, float, float, str]:
    """A made-up phase diagram. The temperature is read with an error of sd 4."""
    kelvin = random.uniform(150, 350)
    bar = round(random.uniform(0.5, 60), 1)
    melts, boils = 215 + 0.3 * bar, 175 + 32 * math.log(1 + bar)
    phase = "gas" if kelvin > boils else "liquid" if kelvin > melts else "solid"
    return f"S{number:03}", round(random.gauss(kelvin, 4), 1), bar, phase


def sensor_rows(random: Random, count: int) -> Iterator[tuple[float]]:
    """A made-up level with delayed feedback (Mackey and Glass), read with an error of sd 0.01."""
    delay, steps_per_row = 170, 40
    levels = [0.9] * (delay + 1)
    for _ in range(count):
        for _ in range(steps_per_row):
            past = levels[-1 - delay]
            levels.append(levels[-1] + 0.1 * (0.2 * past / (1 + past**10) - 0.1 * levels[-1]))
        yield (round(random.gauss(levels[-1], 0.01), 3),)


def main() -> None:
    random = Random(1)
    write_table(
        "tests/fixtures/oracle_train.csv", "x1,x2,y,g", (toy_row(random) for _ in range(40))
    )
    write_table(
        "tests/fixtures/oracle_test.csv", "x1,x2,y", (toy_row(random)[:3] for _ in range(40))
    )
    write_table("data/sinc.csv", "x,y", (sinc_row(random) for _ in range(400)))
    write_table(
        "data/reaction.csv",
        "temperature,minutes,catalyst,humidity,yield",
        (reaction_row(random) for _ in range(300)),
    )
    write_table(
        "data/phases.csv",
        "sample,kelvin,bar,phase",
        (phase_row(random, number) for number in range(1, 241)),
    )
    write_table("data/sensor.csv", "level", sensor_rows(random, 2000))


if __name__ == "__main__":
    main()
