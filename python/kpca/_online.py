"""Kernel adaptive filters, which predict each row of a stream and then learn from it."""

import ctypes
import json
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _columns, _options
from ._base import keep_parameters, set_feature_attributes
from ._calls import Handle, PathLike, call
from ._columns import Column, Inputs
from ._library import FILTER_MAX_VALUE, FilterOptions, FilterResult, FilterSummary, Floats, lib

_STATE_MAGIC = b"kpca-repro filter "
_ROWS_PER_CALL = 256  # Python sees Ctrl-C between calls.
_NO_INPUTS = Inputs((), named=False)

Results = NDArray[np.void]  # Of kpca_filter_result.


def _as_dict(struct: ctypes.Structure) -> dict[str, Any]:
    values = {field[0]: getattr(struct, field[0]) for field in struct._fields_}
    return {
        name: _as_dict(value) if isinstance(value, ctypes.Structure) else value
        for name, value in values.items()
    }


def _new_results(rows: int) -> Results:
    return np.zeros(rows, np.dtype(FilterResult))


class Filter(Handle):
    kind = "filter"

    def __init__(self, pointer: ctypes.c_void_p) -> None:
        super().__init__(pointer)
        self._lock = threading.Lock()  # A filter changes as it learns, and calls release the GIL.

    @staticmethod
    def is_saved_in(path: PathLike) -> bool:
        with Path(os.fsdecode(path)).open("rb") as file:
            return file.read(len(_STATE_MAGIC)) == _STATE_MAGIC

    @classmethod
    def create(cls, inputs: Inputs, options: FilterOptions) -> Self:
        pointer = ctypes.c_void_p()
        width = sum(column.width for column in inputs.columns)
        call(lib.kpca_filter_create, width, ctypes.byref(options), ctypes.byref(pointer))
        created = cls(pointer)
        columns = [column.to_json() for column in inputs.columns]
        metadata = json.dumps({"inputs": columns, "named": inputs.named})
        call(lib.kpca_filter_set_metadata, pointer, metadata.encode())
        return created

    def inputs(self) -> Inputs:
        """As the metadata describes them, if it does."""
        width = self.summary()["inputs"]
        try:
            metadata = json.loads(lib.kpca_filter_metadata(self.pointer))
            columns = tuple(map(Column.from_json, metadata["inputs"]))
            if sum(column.width for column in columns) == width:
                return Inputs(columns, bool(metadata.get("named", True)))
        except (KeyError, TypeError, ValueError):
            pass
        return Inputs(tuple(map(Column, _columns.made_up_names(width))), named=False)

    def options(self) -> FilterOptions:
        options = FilterOptions()
        lib.kpca_filter_get_options(self.pointer, ctypes.byref(options), ctypes.sizeof(options))
        return options

    def summary(self) -> dict[str, Any]:
        summary = FilterSummary()
        with self._lock:
            lib.kpca_filter_summarize(self.pointer, ctypes.byref(summary), ctypes.sizeof(summary))
        return _as_dict(summary)

    def run(self, x: Floats, y: Floats | None) -> Results:
        """Predicts each row, and then learns from it if there is a y."""
        results = _new_results(len(x))
        for first in range(0, len(x), _ROWS_PER_CALL):
            rows, out = x[first : first + _ROWS_PER_CALL], results[first:].ctypes
            with self._lock:
                if y is None:
                    call(lib.kpca_filter_predict, self.pointer, rows.ctypes, len(rows), out)
                else:
                    targets = y[first:].ctypes
                    call(lib.kpca_filter_run, self.pointer, rows.ctypes, targets, len(rows), out)
        return results

    def forecast(self, rows: int) -> Results:
        results = _new_results(rows)
        with self._lock:
            call(lib.kpca_filter_forecast, self.pointer, rows, results.ctypes)
        return results

    def save(self, path: PathLike) -> None:
        with self._lock:
            super().save(path)

    def to_bytes(self) -> bytes:
        with self._lock:
            return super().to_bytes()


def _check_magnitude(name: str, values: Floats) -> None:
    """Before any row is learned, so that a refused call changes nothing."""
    wrong = np.argwhere(np.abs(values) > FILTER_MAX_VALUE)
    if len(wrong) > 0:
        raise ValueError(
            f"{name} contains infinity or a value beyond {FILTER_MAX_VALUE:g} in row "
            f"{wrong[0][0]}; correct it, or mark it as missing with NaN"
        )


def _read_target(y: Any) -> Floats:
    values = _columns.as_floats(y, "y", "give numbers", ensure_2d=False)
    target = np.ascontiguousarray(column_or_1d(values), dtype=np.float64)
    _check_magnitude("y", target)
    return target


def _unpack(results: Results, return_interval: bool) -> Any:
    columns = tuple(results[name].copy() for name in ("prediction", "lower", "upper"))
    return columns if return_interval else columns[0]


class OnlineRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A kernel adaptive filter, for a table (X and y) or for a series (y alone).

    NaN marks a missing value. A row with no target is predicted, and not learned.

    Parameters
    ----------
    algorithm : "auto", "klms", "norma", "knlms", "multikernel", "krls" or "krls-t".
    interval : the share of rows that the interval should cover.
    horizon : for a series, how many rows ahead to predict.
    lags : for a series, how many past values are inputs.
    atoms : the most rows that the kernel expansion may hold.
    sigma : a named filter's width; for multikernel, a list.
    step, leak, coherence, epsilon, threshold, noise_ratio, forget : the named filters'
        parameters. None is the algorithm's default.

    Attributes
    ----------
    summary_ : the error so far beside those of a linear filter and of "same as before", the
        interval's coverage, and counts of rows, spikes and atoms.
    """

    def __init__(
        self,
        algorithm: str = "auto",
        *,
        interval: float = 0.9,
        horizon: int | None = None,
        lags: int | None = None,
        atoms: int | None = None,
        sigma: float | Sequence[float] | None = None,
        step: float | None = None,
        leak: float | None = None,
        coherence: float | None = None,
        epsilon: float | None = None,
        threshold: float | None = None,
        noise_ratio: float | None = None,
        forget: float | None = None,
    ) -> None:
        keep_parameters(self, locals())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn before 1.6."""
        return {"allow_nan": True}

    def _adopt(self, state: Filter) -> None:
        self._filter = state
        self._inputs = state.inputs()
        set_feature_attributes(self, self._inputs)

    @classmethod
    def _from_filter(cls, state: Filter) -> Self:
        estimator = cls(**_options.filter_parameters(state.options()))
        estimator._adopt(state)
        return estimator

    @property
    def summary_(self) -> dict[str, Any]:
        check_is_fitted(self)
        return self._filter.summary()

    def _read_rows(self, X: Any) -> Floats:
        if not self._inputs.columns:
            raise ValueError("this filter reads a series; give y alone, or use forecast")
        return _columns.encode(X, self._inputs, self)

    def _run(self, X: Any, y: Any, afresh: bool) -> Results:
        if y is None:
            if np.shape(X)[1:] not in ((), (1,)) or X is None:
                raise ValueError("a table requires y to be passed, but the target y is None")
            X, y = None, X
        target = _read_target(y)
        afresh = afresh or not hasattr(self, "_filter")
        inputs, x = _NO_INPUTS, np.empty((len(target), 0))
        if X is not None and afresh:
            inputs, x = _columns.learn_inputs(X, None, self)
        elif X is not None:
            x = self._read_rows(X)
        elif not afresh and self._inputs.columns:
            raise ValueError("this filter reads a table; give X and y")
        check_consistent_length(x, target)
        _check_magnitude("X", x)
        if afresh:
            self._adopt(Filter.create(inputs, _options.filter_options(self.get_params())))
        return self._filter.run(x, target)

    def filter(self, X: Any, y: Any = None, *, return_interval: bool = False) -> Any:
        """Predicts each row from the earlier rows alone, and then learns from it.

        Goes on from earlier calls. For a series, give it as the only argument. Returns the
        predictions, or (predictions, lower, upper); what is not known yet is NaN.
        """
        return _unpack(self._run(X, y, afresh=False), return_interval)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Learns from more rows, as filter does."""
        self._run(X, y, afresh=False)
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        """Forgets all earlier rows, and learns from these in their order."""
        self._run(X, y, afresh=True)
        return self

    def _predict(self, X: Any) -> Results:
        check_is_fitted(self)
        x = self._read_rows(X)
        _check_magnitude("X", x)
        return self._filter.run(x, None)

    def predict(self, X: Any) -> Floats:
        """For a table: a prediction for each row. Nothing is learned."""
        return self._predict(X)["prediction"].copy()

    def predict_interval(self, X: Any, level: float | None = None) -> tuple[Floats, Floats]:
        """For a table: (lower, upper), at the one level that `interval` has set."""
        _, lower, upper = _unpack(self._predict(X), return_interval=True)
        if level not in (None, self._filter.options().interval):
            raise ValueError(f"a filter tracks one level; fit it with `interval={level}`")
        return lower, upper

    def forecast(self, rows: int = 1, *, return_interval: bool = False) -> Any:
        """For a series: the next values. The first `horizon` of them have intervals."""
        check_is_fitted(self)
        return _unpack(self._filter.forecast(_options.whole("rows", rows, 1)), return_interval)

    def save(self, path: PathLike) -> None:
        """Writes the state for kpca.load and for `kpca-repro filter --state`."""
        check_is_fitted(self)
        self._filter.save(path)
