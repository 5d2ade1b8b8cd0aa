"""What the estimators add to scikit-learn's interface, on data whose truth is known."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import kpca
from kpca import KernelPCA, KPCAClassifier, KPCARegressor, KPCAWarning


def test_noise_error_and_intervals_match_the_truth(wave):
    X, y = wave
    model = KPCARegressor().fit(X[:120], y[:120])
    assert 0.07 < model.noise_sd_ < 0.16
    assert 0.08 < model.expected_error_ < 0.16
    lower, upper = model.predict_interval(X[120:])
    assert 0.8 < np.mean((lower <= y[120:]) & (y[120:] <= upper)) <= 1
    narrow = model.predict_interval(X[120:], level=0.5)
    assert np.all((lower < narrow[0]) & (narrow[1] < upper))


def test_a_far_row_is_novel_and_its_prediction_warned_of(wave):
    model = KPCARegressor(best=False).fit(*wave)
    near, far = model.novelty([[0, 0], [0, 30]])
    assert far < 0.01 < 0.1 < near
    with pytest.warns(KPCAWarning, match="row 1 in the input 'x2'") as caught:
        model.predict([[0, 0], [0, 30]])
    assert (caught[0].message.code, caught[0].filename) == ("outside_training", __file__)


@pytest.mark.filterwarnings("ignore::kpca.KPCAWarning")
def test_groups_are_left_out_together():
    """The inputs name the group, and the target is the group's own random number."""
    random = np.random.default_rng(2)
    X = random.normal(size=(20, 3)).repeat(5, axis=0) + random.normal(0, 0.01, (100, 3))
    y = random.normal(size=20).repeat(5)
    model = KPCARegressor(best=False).fit(X, y, groups=[f"lab {i // 10}" for i in range(100)])
    assert (model.report_["expected_error_by"], model.report_["groups"]) == ("groups", 10)
    assert model.expected_error_ > 0.7 * y.std()
    with pytest.warns(KPCAWarning, match="repeats of 20 samples.*`groups`"):
        KPCARegressor(best=False).fit(X, y)


def test_denoising_brings_rows_back_to_a_circle():
    random = np.random.default_rng(3)
    angles = random.uniform(0, 2 * np.pi, 400)
    X = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.15, (400, 2))
    denoised = KernelPCA(4, sigma=1, standardize=False).fit(X).denoise(X)
    assert np.hypot(*denoised.T).std() < 0.4 * np.hypot(*X.T).std()


def test_the_figure_shows_contributions_noise_and_dimension(wave):
    model = KPCARegressor(best=False).fit(*wave)
    dots, floor, dimension = kpca.plot_contributions(model, Figure().subplots()).lines
    assert list(dots.get_ydata()) == list(model.contributions_)
    assert floor.get_ydata()[0] == model.noise_sd_
    assert dimension.get_xdata()[0] == model.n_components_ + 0.5
    with pytest.raises(ValueError, match="has a target"):
        kpca.plot_contributions(KernelPCA().fit(wave[0]))


def test_many_classes_have_one_contribution_for_each_component(wave):
    X, y = wave
    model = KPCAClassifier(best=False, sigma=1).fit(X, np.digitize(y, [0.5, 2]))
    assert model.contributions_.shape == model.eigenvalues_.shape
    assert np.all((model.contributions_ >= 0) & (model.contributions_ < 2 * np.sqrt(len(X))))
    dots = kpca.plot_contributions(model, Figure().subplots()).lines[0]
    assert list(dots.get_ydata()) == list(model.contributions_)
