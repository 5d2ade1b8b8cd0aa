"""OnlineRegressor."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kpca
from kpca import OnlineRegressor


@pytest.fixture
def series():
    return np.sin(0.3 * np.arange(700)) + np.random.default_rng(6).normal(0, 0.05, 700)


def test_klms_follows_its_recursion(wave):
    X, y = wave
    expected, weights = np.zeros(len(y)), np.zeros(len(y))
    for t in range(len(y)):
        expected[t] = weights @ np.exp(-((X - X[t]) ** 2).sum(axis=1) / 2)
        weights[t] = 0.4 * (y[t] - expected[t])
    assert_allclose(OnlineRegressor("klms", sigma=1, step=0.4).filter(X, y), expected, atol=1e-12)


def test_batches_pickles_and_files_go_on_alike(series, tmp_path):
    expected = OnlineRegressor().filter(series, return_interval=True)
    model = OnlineRegressor().partial_fit(series[:100]).partial_fit(None, series[100:300])
    model.save(tmp_path / "state")
    for copy in (pickle.loads(pickle.dumps(model)), kpca.load(tmp_path / "state"), model):
        found = copy.filter(series[300:], return_interval=True)
        assert_array_equal(found, np.array(expected)[:, 300:])
    assert model.summary_["recent"]["filter"] < 0.08
    assert_allclose(model.forecast(3), np.sin(0.3 * np.arange(700, 703)), atol=0.12)
    assert model.fit(series[:50]).summary_["rows"] == 50


def test_a_table_keeps_its_columns_and_parameters(reaction, tmp_path):
    X, y = reaction
    model = OnlineRegressor("multikernel", sigma=[20, 50], interval=0.8).fit(X, y)
    model.save(tmp_path / "state")
    loaded = kpca.load(tmp_path / "state")
    assert (loaded.algorithm, loaded.sigma) == ("multikernel", [20, 50])
    assert_array_equal(loaded.predict_interval(X.iloc[:, ::-1], 0.8), model.predict_interval(X))
    assert_array_equal(model.predict(X[:1]), model.filter(X[:1], y[:1]))
    with pytest.raises(ValueError, match=r"`interval=0\.9`"):
        model.predict_interval(X, 0.9)


def test_a_refused_call_changes_nothing(wave, series):
    X, y = wave
    table, lone = OnlineRegressor().fit(X, y), OnlineRegressor().fit(series)
    for call, message in [
        (lambda: lone.filter([*series, np.inf]), "row 700"),
        (lambda: lone.filter(X, y), "reads a series"),
        (lambda: table.filter(y), "reads a table"),
        (lambda: table.filter(X), "requires y"),
        (lambda: table.filter(X[:, :1], y), "1 features"),
        (lambda: table.filter(X, y[1:]), "inconsistent"),
        (lambda: OnlineRegressor("klms", forget=0.9).fit(X, y), "`forget`"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert (table.summary_["rows"], lone.summary_["rows"]) == (200, 700)
