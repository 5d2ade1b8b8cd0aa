"""Python and kpca-repro give the same answers, and read each other's files."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kpca
from kpca import KernelPCA, KPCAClassifier, KPCARegressor


@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        ("--best", {}),
        ("--estimator ridge --sigma 2", {"best": False, "estimator": "ridge", "sigma": 2}),
        ("--components 30", {"best": False, "components": 30}),
        (
            "--kernel matern32 --sigma 3 --ridge 0.1 --log-target --folds 3",
            {"best": False, "kernel": "matern32", "sigma": 3, "ridge": 0.1}
            | {"log_target": True, "folds": 3},
        ),
    ],
)
def test_regression_is_the_same(cli, cli_table, top, reaction, flags, parameters):
    X, y = reaction
    data = top / "data" / "reaction.csv"
    summary = json.loads(cli("fit", data, "--model", "cli.model", "--json", *flags.split()))
    expected = cli_table("predict", "cli.model", data, "--interval", 0.8, "--novelty")
    ours = KPCARegressor(**parameters).fit(X, y)
    assert ours.expected_error_ == pytest.approx(summary["expected_error"], rel=1e-6)
    assert ours.n_components_ == summary["centered"]["components"]
    for model in (ours, kpca.load("cli.model")):
        found = [model.predict(X), *model.predict_interval(X, 0.8), model.novelty(X)]
        assert_allclose(np.column_stack(found), expected, rtol=1e-6)

    ours.save("python.model")
    X.iloc[:, ::-1].to_csv("reversed.csv", index=False)
    found = cli_table("predict", "python.model", "reversed.csv")
    assert_allclose(found.prediction, ours.predict(X), rtol=1e-12)
    assert kpca.load("python.model").get_params() == ours.get_params()
    assert kpca.load("cli.model").best == ours.best


@pytest.mark.parametrize("labels", [["low", "Mid", "top"], ["a", "B"], [9, 10, 11]])
def test_classes_move_both_ways(cli, cli_table, reaction, labels):
    X, y = reaction
    classes = pd.qcut(y, len(labels), labels).astype(type(labels[0]))
    X.assign(grade=classes).to_csv("data.csv", index=False)
    cli("fit", "data.csv", "--task", "classify", "--model", "cli.model")
    KPCAClassifier(best=False).fit(X, classes).save("python.model")
    for path in ("cli.model", "python.model"):
        model = kpca.load(path)
        expected = cli_table("predict", path, "data.csv", "--probabilities")
        assert list(model.classes_) == sorted(labels)
        assert_array_equal(model.predict(X), expected.prediction)
        columns = [f"probability_{label}" for label in model.classes_]
        assert_allclose(model.predict_proba(X), expected[columns], rtol=1e-9)
        scores = model.decision_function(X)
        winners = scores.argmax(axis=1) if len(labels) > 2 else (scores > 0).astype(int)
        assert_array_equal(model.classes_[winners], expected.prediction)


def test_dates_flags_gaps_and_targets_move_both_ways(cli, cli_table, reaction):
    X, y = reaction
    X = X.assign(day=pd.date_range("2024-01-01", periods=len(X)), damp=X.humidity > 50)
    X.loc[2, "catalyst"] = X.loc[4, "temperature"] = np.nan
    targets = pd.DataFrame({"made": y, "lost": 100 - y})
    X.join(targets).to_csv("data.csv", index=False)
    cli("fit", "data.csv", "--targets", "made,lost", "--impute", "--model", "cli.model")
    ours = KPCARegressor(best=False, impute=True).fit(X, targets)
    ours.save("python.model")
    for path in ("cli.model", "python.model"):
        expected = cli_table("predict", path, "data.csv")[["prediction_made", "prediction_lost"]]
        assert_allclose(ours.predict(X), expected, rtol=1e-6)
        assert_allclose(kpca.load(path).predict(pd.read_csv("data.csv")), expected, rtol=1e-9)


def test_codes_for_missing_values_come_with_the_model(cli, cli_table, reaction):
    X, y = reaction
    X = X.astype({"minutes": object})
    X.loc[2, "catalyst"] = X.loc[3, "minutes"] = "ND"
    X.loc[4, "temperature"] = -999
    numbers = X[["temperature", "humidity"]]
    for table, given in ((X, X), (numbers, numbers.to_numpy())):
        table.assign(y=y).to_csv("data.csv", index=False)
        cli("fit", "data.csv", "--missing=-999,ND", "--impute", "--sigma", 2, "--model", "m")
        expected = cli_table("predict", "m", "data.csv").prediction
        assert_allclose(kpca.load("m").predict(given), expected, rtol=1e-9)


def test_a_loaded_model_shows_how_it_was_fitted(cli, top):
    data = top / "data" / "reaction.csv"
    cli("fit", data, "--kernel", "matern32", "--estimator", "ridge", "--uncentered", "--model", "m")
    expected = KPCARegressor(best=False, kernel="matern32", estimator="ridge", uncentered=True)
    assert kpca.load("m").get_params() == expected.get_params()


def test_components_of_an_array_move_both_ways(cli, cli_table, wave):
    X, _ = wave
    np.savetxt("data.csv", X, delimiter=",")
    cli("fit", "data.csv", "--no-target", "--model", "cli.model")
    ours = KernelPCA().fit(X)
    ours.save("python.model")
    assert_allclose(kpca.load("cli.model").transform(X), ours.transform(X), atol=1e-9)
    assert_allclose(
        cli_table("transform", "python.model", "data.csv"), ours.transform(X), atol=1e-9
    )


def test_a_model_of_the_first_format_predicts(cli_table, top):
    files = [top / "tests" / "fixtures" / f"version1_classes.{end}" for end in ("model", "csv")]
    model, rows = kpca.load(files[0]), pd.read_csv(files[1], sep=";", decimal=",")
    assert_array_equal(model.predict(rows), cli_table("predict", *files).prediction)
    with pytest.raises(ValueError, match="fit it again"):
        model.novelty(rows)
