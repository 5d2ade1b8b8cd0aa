"""`make python-test` runs these tests on an installed wheel, and sets KPCA_PROGRAM."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def top():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def reaction(top):
    """The inputs, one of which is a category, and the target."""
    table = pd.read_csv(top / "data" / "reaction.csv")
    return table, table.pop("yield")


@pytest.fixture
def wave():
    """Two inputs, and a smooth function of them with noise of sd 0.1."""
    random = np.random.default_rng(1)
    X = random.uniform(-2, 2, (200, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + random.normal(0, 0.1, 200)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs kpca-repro in a scratch folder, which is also the test's, and returns its stdout."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        command = [os.environ["KPCA_PROGRAM"], *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture
def cli_table(cli):
    return lambda *words: pd.read_csv(io.StringIO(cli(*words)), float_precision="round_trip")
