"""What the estimators on a kpca_model share."""

import json
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _columns, _options
from ._calls import PathLike, respell, warn
from ._columns import Inputs
from ._library import Floats
from ._model import Model, Targets, train


def keep_parameters(estimator: Any, arguments: dict[str, Any]) -> None:
    """Stores each argument of __init__ untouched, as scikit-learn requires."""
    vars(estimator).update({name: arguments[name] for name in arguments if name != "self"})


def set_feature_attributes(estimator: Any, inputs: Inputs) -> None:
    estimator.n_features_in_ = len(inputs.columns)
    vars(estimator).pop("feature_names_in_", None)
    if inputs.named:
        estimator.feature_names_in_ = np.array(inputs.names, dtype=object)


def figure(section: dict[str, Any] | None, key: str) -> float:
    """A number of the report, or NaN."""
    value = (section or {}).get(key)
    return np.nan if value is None else float(value)


def _group_numbers(groups: Any, x: Floats) -> NDArray[np.uintp] | None:
    if groups is None:
        return None
    check_consistent_length(x, groups)
    numbers: dict[str, int] = {}
    labels = map(str, column_or_1d(np.asarray(groups)))
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.uintp)


def _as_json(parameters: dict[str, Any]) -> Any:
    """NumPy's numbers and arrays become Python's."""
    return json.loads(json.dumps(parameters, default=lambda value: np.array(value).tolist()))


def _warn_of_far_rows(outside: NDArray[np.uintp], inputs: Inputs) -> None:
    """`outside` is kpca_query's. New categories have had their own warning."""
    has_range = np.array([False, *(not column.levels for column in inputs.columns)])
    far = np.flatnonzero(has_range[outside])
    if len(far) > 0:
        name = inputs.names[int(outside[far[0]]) - 1]
        warn(
            "outside_training",
            f"{len(far)} of {len(outside)} rows lie far outside the training range, such as row "
            f"{far[0]} in the input {name!r}; do not trust the results there",
        )


class ModelEstimator(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        for name, value in ModelEstimator._more_tags(self).items():
            setattr(tags.input_tags, name, value)
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The tags of the inputs, as scikit-learn asks for them before 1.6."""
        parameters = self.get_params(deep=False)
        return {
            "allow_nan": bool(parameters["impute"] or parameters.get("best")),
            "pairwise": parameters["kernel"] == "precomputed",
        }

    def _read_targets(self, y: Any) -> tuple[Targets | None, dict[str, Any]]:
        """The targets, and what a saved model must remember to give them back."""
        raise NotImplementedError

    def _fit(self, X: Any, y: Any, groups: Any) -> Self:
        parameters = self.get_params(deep=False)
        options = _options.model_options(parameters)
        inputs, x = _columns.learn_inputs(X, parameters["categorical"], self)
        _columns.check_finite(x, inputs, allow_nan=bool(options.impute or options.best))
        if len(x) == 1:
            raise ValueError("X has 1 sample; give more rows")
        targets, metadata = self._read_targets(y)
        if targets:
            check_consistent_length(x, targets.values)
        del parameters["n_jobs"]
        metadata["parameters"] = _as_json(parameters)
        model, report = train(x, inputs, targets, _group_numbers(groups, x), options, metadata)
        for remark in report["warnings"] + report["notes"]:
            remark["message"] = respell(remark["message"])
        self._adopt(model, report)
        for warning in report["warnings"]:
            warn(warning["code"], warning["message"])
        return self

    def _adopt(self, model: Model, report: dict[str, Any]) -> None:
        """Sets the fitted attributes. A model from a file has an empty report."""
        self._model = model
        self._inputs = model.columns()[0]
        set_feature_attributes(self, self._inputs)
        self.report_ = report
        self.eigenvalues_ = model.eigenvalues()
        self.n_components_ = model.count("components")
        self.sigma_ = model.sigma()

    @classmethod
    def _from_model(cls, model: Model) -> Self:
        estimator = cls()
        known = estimator.get_params(deep=False)
        stored = model.parameters()
        estimator.set_params(**{name: stored[name] for name in stored if name in known})
        estimator._adopt(model, {})
        return estimator

    def _apply(self, X: Any, *wanted: str, level: float = 0) -> list[NDArray[Any]]:
        check_is_fitted(self)
        x = _columns.encode(X, self._inputs, self)
        _columns.check_finite(x, self._inputs, allow_nan=bool(self._model.count("imputes")))
        threads = _options.threads(self.n_jobs)
        *outputs, outside = self._model.apply(x, (*wanted, "outside"), threads, level)
        if "novelty" not in wanted:
            _warn_of_far_rows(outside, self._inputs)
        return outputs

    def transform(self, X: Any) -> Floats:
        """The rows' scores on the kept components: max(n_components_, 1) columns."""
        return self._apply(X, "scores")[0]

    def novelty(self, X: Any) -> Floats:
        """A p-value for each row: small means unlike the training rows."""
        return self._apply(X, "novelty")[0]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """pc1, pc2, ...: the names of transform's columns."""
        check_is_fitted(self)
        if input_features is not None:
            self._inputs.check_count(len(input_features), self)
        return np.array([f"pc{i + 1}" for i in range(self._model.count("scores"))], dtype=object)

    def save(self, path: PathLike) -> None:
        """Writes the model for kpca.load and for `kpca-repro predict`."""
        check_is_fitted(self)
        self._model.save(path)
