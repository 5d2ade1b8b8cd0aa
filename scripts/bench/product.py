"""Runs the kpca-repro binary and reads what it writes."""

import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Frame: TypeAlias = Any  # pandas has no type annotations.
Summary: TypeAlias = dict[str, Any]


class RunError(Exception):
    """A program failed; the text is what it said."""


def run_program(*command: object) -> str:
    """Returns the program's stdout."""
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RunError(f"{' '.join(words)}: status {result.returncode}: {result.stderr.strip()}")
    return result.stdout


def read_csv(source: Path | io.StringIO) -> Frame:
    return pd.read_csv(source, float_precision="round_trip")


def largest_difference(found: Array, expected: Array) -> float:
    """Infinite if the shapes differ, and NaN if an entry is."""
    if np.shape(found) != np.shape(expected):
        return np.inf
    return float(np.max(np.abs(np.asarray(found) - np.asarray(expected))))


@dataclass(frozen=True)
class Product:
    program: Path
    scratch: Path

    def analyze(self, data: Path, *options: object) -> Summary:
        out = ("--out", self.scratch / "results", "--no-figures", "--json")
        summary: Summary = json.loads(run_program(self.program, "analyze", data, *out, *options))
        return summary

    def result(self, name: str) -> Frame:
        """A CSV of the last `analyze`."""
        return read_csv(self.scratch / "results" / name)

    @property
    def model(self) -> Path:
        return self.scratch / "model.json"

    def fit(self, data: Path, *options: object) -> Summary:
        out = ("--model", self.model, "--json")
        summary: Summary = json.loads(run_program(self.program, "fit", data, *out, *options))
        return summary

    def apply(self, command: str, data: Path, *options: object) -> Frame:
        """`predict`, `transform` or `denoise`, with the model of the last `fit`."""
        return read_csv(io.StringIO(run_program(self.program, command, self.model, data, *options)))

    def write(self, name: str, frame: Frame) -> Path:
        """Saves a table as plain CSV, with every digit."""
        path = self.scratch / name
        frame.to_csv(path, index=False)
        return path
