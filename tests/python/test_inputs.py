"""Arrays and data frames as users have them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kpca import KernelPCA, KPCAClassifier, KPCARegressor, KPCAWarning


def quick(**parameters):
    return KPCARegressor(best=False, sigma=2, **parameters)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda a: pd.DataFrame(a).convert_dtypes(),
        lambda a: a.repeat(2, axis=0)[::2],
        *(lambda a, kind=kind: a.astype(kind) for kind in ("f2", "f4", ">f8", "g", "O")),
    ],
)
def test_order_and_type_do_not_matter(wave, convert):
    X, y = (a.astype(np.float16).astype(float) for a in wave)
    found = quick().fit(convert(X), convert(y)).predict(convert(X))
    assert_allclose(found.ravel(), quick().fit(X, y).predict(X), rtol=1e-12)


def test_columns_are_found_by_name(reaction):
    X, y = reaction
    model = quick().fit(X, y)
    assert list(model.feature_names_in_) == list(X.columns)
    assert_array_equal(model.predict(X.iloc[:, ::-1].assign(other="a")), model.predict(X))
    assert_array_equal(model.predict(X.to_numpy()), model.predict(X))
    with pytest.raises(ValueError, match=r"lacks columns.*minutes"):
        model.predict(X.drop(columns="minutes"))
    with pytest.raises(ValueError, match="2 columns named 'minutes'"):
        model.predict(pd.concat([X, X["minutes"]], axis=1))


def test_a_category_is_the_same_in_any_form(reaction):
    X, y = reaction
    model = quick().fit(X, y)
    expected = model.predict(X)
    assert_array_equal(model.predict(X.assign(catalyst=X.catalyst.str.upper())), expected)
    typed = X.astype({"catalyst": "category"})
    assert_allclose(quick().fit(typed, y).predict(typed), expected)
    coded = X.assign(catalyst=typed.catalyst.cat.codes)
    assert_allclose(quick(categorical=["catalyst"]).fit(coded, y).predict(coded), expected)
    array = coded.to_numpy(float)
    assert_allclose(quick(categorical=[2]).fit(array, y).predict(array), expected)
    with pytest.warns(KPCAWarning, match="'catalyst'.*'gold'") as caught:
        model.predict(X.assign(catalyst="gold"))
    assert [warning.message.code for warning in caught] == ["unseen_category"]


def test_missing_values_need_impute(reaction):
    X, y = reaction
    holes = X.convert_dtypes()
    holes.loc[3, "catalyst"] = holes.loc[5, "minutes"] = pd.NA
    with pytest.raises(ValueError, match=r"row 3 of the input 'catalyst'.*`impute=True`"):
        quick().fit(holes, y)
    assert quick(impute=True).fit(holes, y).score(holes, y) > 0.8


def test_masked_entries_are_missing(wave):
    X, y = wave
    masked = np.ma.masked_equal(np.where(X > 1.9, 1e20, X), 1e20)
    expected = quick(impute=True).fit(masked.filled(np.nan), y).predict(X)
    assert_array_equal(quick(impute=True).fit(masked, y).predict(X), expected)
    assert_array_equal(quick(impute=True, categorical=[]).fit(masked, y).predict(X), expected)


def test_a_target_that_cannot_be_fitted_names_the_remedy(wave):
    X, y = wave
    with pytest.raises(ValueError, match=r"y holds text.*use KPCAClassifier"):
        quick().fit(X, np.where(y > 1, "high", "low"))
    with pytest.raises(ValueError, match="NaN in row 7; leave out"):
        quick().fit(X, np.where(np.arange(len(y)) == 7, np.nan, y))


@pytest.mark.filterwarnings("ignore:the rows seem to be in")
def test_dates_are_seconds_in_any_zone(wave):
    X, y = wave
    seconds = pd.DataFrame({"when": (1.7e9 + 1e7 * X[:, 0]).round(), "x": X[:, 1]})
    dates = seconds.assign(when=pd.to_datetime(seconds.when, unit="s", utc=True))
    model = quick().fit(dates, y)
    expected = quick().fit(seconds, y).predict(seconds)
    assert_allclose(model.predict(dates.assign(when=dates.when.dt.tz_convert("+09:00"))), expected)
    assert_allclose(model.predict(dates.astype({"when": str})), expected)
    with pytest.raises(ValueError, match="'when' must hold dates"):
        model.predict(dates.assign(when="01/02/2024"))


def test_a_denoised_frame_keeps_its_form(reaction):
    X = reaction[0].assign(day=pd.date_range("2024-01-01", periods=len(reaction[0])))[5:]
    X = X.assign(damp=X.humidity > 50, batch=pd.Categorical(X.index % 2 + 10))
    denoised = KernelPCA(9, kernel="linear").fit(X).denoise(X)
    assert denoised.damp.equals(X.damp)
    assert list(denoised.batch) == list(X.batch)
    assert denoised.index.equals(X.index)
    assert list(denoised.catalyst) == list(X.catalyst)
    assert list(denoised.day.dt.round("min")) == list(X.day)
    assert_allclose(denoised.minutes, X.minutes)


def test_text_that_is_no_category_is_pointed_out(reaction):
    X, y = reaction
    with pytest.raises(ValueError, match=r"'minutes' holds numbers.*'n\.d\.'"):
        quick().fit(X.assign(minutes=["n.d.", *map(str, X.minutes[1:])]), y)
    with pytest.warns(KPCAWarning, match="'name' hardly repeats"):
        KernelPCA(2).fit(X.assign(name=[f"run {i}" for i in X.index]))


@pytest.mark.parametrize("labels", [["b", "A"], ["2", "10"], [2, 10], [True, False], [1.0, -1.0]])
def test_labels_keep_their_type(wave, labels):
    X, _ = wave
    y = np.where(X[:, 0] > 0, *labels)
    model = KPCAClassifier(best=False, sigma=2).fit(X, y)
    assert model.classes_.tolist() == sorted(labels)
    assert model.predict([[1, 0], [-1, 0]]).tolist() == labels


@pytest.mark.parametrize(("dtype", "kind"), [("boolean", "b"), ("Int64", "i"), (object, "b")])
def test_nullable_labels_keep_their_type(wave, dtype, kind):
    X, _ = wave
    model = KPCAClassifier(best=False, sigma=2).fit(X, pd.Series(X[:, 0] > 0).astype(dtype))
    assert model.predict(X).dtype.kind == kind
