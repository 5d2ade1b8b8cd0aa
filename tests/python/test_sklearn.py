"""The estimators among scikit-learn's tools, and against its own results."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.datasets import load_iris
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from kpca import KernelPCA, KPCAClassifier, KPCARegressor


@pytest.mark.filterwarnings("ignore::kpca.KPCAWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        KPCARegressor(),
        KPCAClassifier(),
        KernelPCA(),
        KPCARegressor(best=False),
        KPCAClassifier(best=False),
    ],
    ids=repr,
)
def test_every_check_of_scikit_learn_passes(estimator):
    with threadpool_limits(1):  # On these tiny tables, threads only wait for each other.
        results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] != "passed"] == []


def test_scores_are_those_of_scikit_learn(wave):
    X, _ = wave
    ours = KernelPCA(5, gamma=0.3, standardize=False).fit(X[:150])
    theirs = decomposition.KernelPCA(5, kernel="rbf", gamma=0.3).fit(X[:150])
    assert_allclose(ours.eigenvalues_[:5], theirs.eigenvalues_, rtol=1e-10)
    assert_allclose(abs(ours.transform(X[150:])), abs(theirs.transform(X[150:])), atol=1e-9)
    trace = 150 * (1 - rbf_kernel(X[:150], gamma=0.3).mean())
    assert_allclose(ours.explained_variance_ratio_, theirs.eigenvalues_ / trace, rtol=1e-9)


def test_ridge_is_that_of_scikit_learn_for_each_target(wave):
    X, y = wave
    targets = np.column_stack([y, X[:, 0] - y])
    ours = KPCARegressor(best=False, gamma=0.3, ridge=0.1, uncentered=True, standardize=False)
    theirs = KernelRidge(kernel="rbf", gamma=0.3, alpha=0.1).fit(X[:150], targets[:150])
    assert_allclose(ours.fit(X[:150], targets[:150]).predict(X), theirs.predict(X), atol=1e-7)
    vectors = np.linalg.eigh(rbf_kernel(X[:150], gamma=0.3))[1][:, ::-1]
    assert_allclose(ours.contributions_[:8], abs(vectors[:, :8].T @ targets[:150]), atol=1e-9)
    assert ours.expected_error_.shape == ours.noise_sd_.shape == (2,)


def test_a_precomputed_kernel_is_split_both_ways(wave):
    X, y = wave
    given = KPCARegressor(best=False, kernel="precomputed", components=20)
    computed = KPCARegressor(best=False, gamma=0.3, standardize=False, components=20)
    assert_allclose(
        cross_val_score(given, rbf_kernel(X, gamma=0.3), y), cross_val_score(computed, X, y)
    )


def test_searches_spread_over_processes(wave):
    pipeline = make_pipeline(KernelPCA(2, kernel="linear"), KPCARegressor(best=False))
    search = GridSearchCV(pipeline, {"kpcaregressor__sigma": [0.02, 1.5]}, cv=3, n_jobs=2)
    assert search.fit(*wave).best_params_ == {"kpcaregressor__sigma": 1.5}
    assert search.best_score_ > 0.97

    iris = load_iris(return_X_y=True)
    scores = cross_val_score(KPCAClassifier(), *iris, n_jobs=2)
    assert scores.mean() > 0.93
    assert_array_equal(scores, cross_val_score(KPCAClassifier(), *iris))


def test_a_pickle_keeps_the_model_and_its_report(reaction):
    X, y = reaction
    model = KPCARegressor().fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.report_ == model.report_
    assert_array_equal(copy.predict_interval(X), model.predict_interval(X))


def test_scores_can_be_a_frame(reaction):
    X, _ = reaction
    scores = KernelPCA(2).set_output(transform="pandas").fit_transform(X)
    assert list(scores.columns) == ["pc1", "pc2"]
