"""Regression and classification."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _columns, _options
from ._base import ModelEstimator, figure, keep_parameters
from ._library import Floats
from ._model import Model, Targets


def _target_names(y: Any) -> list[str]:
    names = list(getattr(y, "columns", [getattr(y, "name", None)]))
    usable = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    return names if usable else []


def _check_targets_are_finite(values: Floats) -> None:
    wrong = np.argwhere(~np.isfinite(values))
    if len(wrong) > 0:
        what = "NaN" if np.isnan(values[tuple(wrong[0])]) else "infinity"
        raise ValueError(f"Input y contains {what} in row {wrong[0][0]}; leave out such rows")


def _plain_labels(y: Any) -> Any:
    """NumPy would turn pandas's nullable flags and integers into floats or objects."""
    if getattr(y, "ndim", 0) == 1 and hasattr(y, "isna") and not y.isna().any():
        plain = np.array(y.tolist())
        return plain if plain.dtype.kind in "biu" else y
    return y


class _Predictor(ModelEstimator):
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fits y on X. Rows with one value in `groups` are left out together."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        return self._fit(X, y, groups)

    def _adopt(self, model: Model, report: dict[str, Any]) -> None:
        super()._adopt(model, report)
        self.contributions_ = model.contributions()
        sections = list(report.get("targets", {"": report}).values())
        variant = "uncentered" if self.get_params()["uncentered"] else "centered"
        errors = [figure(section, "expected_error") for section in sections]
        noise = [figure(section.get(variant), "noise_sd") for section in sections]
        self.expected_error_ = errors[0] if len(sections) == 1 else np.array(errors)
        self.noise_sd_ = noise[0] if len(sections) == 1 else np.array(noise)

    def _names_of_targets(self) -> list[str]:
        return [target.name for target in self._model.columns()[1]]


class KPCARegressor(MultiOutputMixin, RegressorMixin, _Predictor):  # type: ignore[misc]
    """Regression on kernel principal components, for one numeric target or several.

    Parameters
    ----------
    best : learn the kernel for the least error, and keep rows with missing inputs. Give False to
        choose kernel, sigma, gamma, estimator, ridge, uncentered or standardize yourself.
    kernel : "gaussian", "linear", "polynomial", "laplacian", "matern32", "matern52" or
        "precomputed".
    sigma : the kernel's width in standardized units; "auto"; or "per-column".
    gamma : the Gaussian's width as scikit-learn spells it, 1 / (2 sigma^2).
    degree, offset : of the polynomial kernel (x.y + offset)^degree.
    components : how many to keep; None chooses by leave-one-out.
    estimator : "truncate" or "ridge"; None is ridge with `best` or `ridge`, and else truncate.
    ridge : the ridge penalty; None chooses by leave-one-out.
    uncentered : use uncentered components, with no intercept.
    standardize : scale each input to unit variance.
    categorical : names or positions of columns that are categories, though they hold numbers.
    impute : keep rows with missing inputs.
    log_target : fit log y. Predictions, intervals and errors stay in y's units.
    folds : measure the expected error by repeating the whole fit on this many folds.
    ordered : the rows are in time order, so measure errors forward.
    solver : "auto", "dsyevd", "tridiagonal" or "low-rank".
    rank : the most components that the low-rank solver may compute.
    memory : the memory limit for choosing a solver.
    seed : the random seed.
    n_jobs : threads. None takes all the cores, within threadpoolctl's limit.

    Attributes
    ----------
    expected_error_ : the RMSE to expect on new rows.
    noise_sd_ : the standard deviation of the target's noise.
    n_components_ : the relevant dimension: how many components carry the target.
    eigenvalues_ : the kernel matrix's spectrum, descending and not divided by n.
    contributions_ : each component's contribution to the target, |q . y|.
    sigma_ : the kernel's width, or NaN if it has no single one.
    report_ : every figure, warning and note, with the keys of kpca-repro's summary.json.
    """

    def __init__(
        self,
        *,
        best: bool = True,
        kernel: str = "gaussian",
        sigma: float | str = "auto",
        gamma: float | None = None,
        degree: int = 3,
        offset: float = 1.0,
        components: int | None = None,
        estimator: str | None = None,
        ridge: float | None = None,
        uncentered: bool = False,
        standardize: bool = True,
        categorical: Sequence[str | int] | None = None,
        impute: bool = False,
        log_target: bool = False,
        folds: int | None = None,
        ordered: bool = False,
        solver: str = "auto",
        rank: int | None = None,
        memory: int | str = "2G",
        seed: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        keep_parameters(self, locals())

    def _read_targets(self, y: Any) -> tuple[Targets, dict[str, Any]]:
        values = _columns.as_floats(y, "y", "for classes, use KPCAClassifier", ensure_2d=False)
        _check_targets_are_finite(values)
        targets = Targets(values.reshape(len(values), -1), _target_names(y))
        return targets, {"target_dimensions": values.ndim}

    def _adopt(self, model: Model, report: dict[str, Any]) -> None:
        super()._adopt(model, report)
        self._flat = model.count("targets") == 1 and model.metadata().get("target_dimensions") != 2

    def _shaped_like_y(self, values: Floats) -> Floats:
        return values[:, 0] if self._flat else values

    def predict(self, X: Any) -> Floats:
        """A prediction for each row, with a column for each target if y had columns."""
        return self._shaped_like_y(self._apply(X, "predictions")[0])

    def predict_interval(self, X: Any, level: float = 0.9) -> tuple[Floats, Floats]:
        """(lower, upper), which should hold the share `level` of new targets."""
        lower, upper = self._apply(X, "lower", "upper", level=_options.number("level", level))
        return self._shaped_like_y(lower), self._shaped_like_y(upper)


def _typed_labels(levels: Sequence[str], are_text: bool) -> NDArray[Any]:
    """A model keeps its labels as text. They get the type that pandas would read them as."""
    labels = np.array(levels, dtype=object)
    if are_text:
        return labels
    if sorted(level.lower() for level in levels) == ["false", "true"]:
        return np.array([level.lower() == "true" for level in levels])
    for number in (int, float):
        with suppress(ValueError):
            numbers = np.array([number(level) for level in levels])
            if len(set(numbers)) == len(numbers):
                return numbers
    return labels


class KPCAClassifier(ClassifierMixin, _Predictor):  # type: ignore[misc]
    """Classification on kernel principal components, for any number of classes.

    It has the parameters of KPCARegressor except log_target, and its attributes with classes_.
    Here expected_error_ is the error rate.
    """

    def __init__(
        self,
        *,
        best: bool = True,
        kernel: str = "gaussian",
        sigma: float | str = "auto",
        gamma: float | None = None,
        degree: int = 3,
        offset: float = 1.0,
        components: int | None = None,
        estimator: str | None = None,
        ridge: float | None = None,
        uncentered: bool = False,
        standardize: bool = True,
        categorical: Sequence[str | int] | None = None,
        impute: bool = False,
        folds: int | None = None,
        ordered: bool = False,
        solver: str = "auto",
        rank: int | None = None,
        memory: int | str = "2G",
        seed: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        keep_parameters(self, locals())

    def _read_targets(self, y: Any) -> tuple[Targets, dict[str, Any]]:
        labels = column_or_1d(_plain_labels(y), warn=True)
        if labels.dtype == object and not all(isinstance(label, str) for label in labels):
            raise ValueError(
                "Unknown label type: y has missing labels, or objects that are not text; "
                "leave out those rows, or convert y with astype"
            )
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has only one class; give rows of two or more")
        levels = [str(label) for label in classes]
        targets = Targets(numbers.astype(np.float64)[:, None], _target_names(y), levels)
        return targets, {"text_labels": classes.dtype.kind not in "biuf"}

    def _adopt(self, model: Model, report: dict[str, Any]) -> None:
        super()._adopt(model, report)
        levels = model.columns()[1][0].levels
        self._labels = _typed_labels(levels, model.metadata().get("text_labels", False))
        # scikit-learn's metrics expect NumPy's order, but kpca-repro sorts regardless of case.
        self._order = np.argsort(self._labels)
        self.classes_ = self._labels[self._order]

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class."""
        numbers = self._apply(X, "labels")[0]
        return self._labels.take(numbers.astype(np.intp))

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of classes_."""
        return self._apply(X, "probabilities")[0].take(self._order, axis=1)

    def decision_function(self, X: Any) -> Floats:
        """A score for each class; for two classes one score, which is positive for the second."""
        scores = self._apply(X, "predictions")[0]
        if len(self.classes_) > 2:
            return scores.take(self._order, axis=1)
        return scores[:, 0] if self._order[1] == 1 else -scores[:, 0]
