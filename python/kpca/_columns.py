"""How a user's array or data frame becomes the library's matrix, in training and afterwards."""

import inspect
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_array

from ._library import Floats

# scikit-learn 1.6 renamed force_all_finite to ensure_all_finite.
_RENAMED = "ensure_all_finite" in inspect.signature(check_array).parameters
_ALLOW_NAN = {"ensure_all_finite" if _RENAMED else "force_all_finite": False}


@dataclass(frozen=True)
class Column:
    """An input or a target, as kpca_model_columns describes it."""

    name: str
    kind: str = "number"
    levels: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        """A category has a 0/1 column of the matrix for each level."""
        return len(self.levels) or 1

    @classmethod
    def from_json(cls, column: dict[str, Any]) -> "Column":
        return cls(column["name"], column.get("kind", "number"), tuple(column.get("levels", ())))

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "kind": self.kind} | (
            {"levels": self.levels} if self.levels else {}
        )


@dataclass(frozen=True)
class Inputs:
    columns: tuple[Column, ...]
    named: bool  # False if the names were made up.
    missing_codes: tuple[str, ...] = ()  # Of `kpca-repro fit --missing`.

    @property
    def missing_numbers(self) -> list[float]:
        numbers = []
        for code in self.missing_codes:
            with suppress(ValueError):
                numbers.append(float(code))
        return numbers

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def all_numbers(self) -> bool:
        return all(column.kind == "number" for column in self.columns)

    def column_at(self, place: int) -> Column:
        """The input behind a column of the matrix."""
        ends = np.cumsum([column.width for column in self.columns])
        return self.columns[int(np.searchsorted(ends, place, side="right"))]

    def check_count(self, count: int, owner: object) -> None:
        if count != len(self.columns):
            raise ValueError(
                f"X has {count} features, but {type(owner).__name__} is expecting "
                f"{len(self.columns)} features as input"
            )


def is_frame(X: object) -> bool:
    """Without importing pandas, which is optional."""
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


def made_up_names(count: int) -> list[str]:
    return [f"x{j + 1}" for j in range(count)]


def as_floats(values: Any, name: str, text_remedy: str, **checks: Any) -> Floats:
    """Contiguous doubles, with NaN for masked entries. `checks` are check_array's."""
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    elif hasattr(values, "iloc") and np.asarray(values).dtype.kind in "iuf":
        values = np.asarray(values)  # On a series, check_array first imports for about 30 ms.
    try:
        floats: Floats = check_array(
            values, dtype=np.float64, order="C", input_name=name, **_ALLOW_NAN, **checks
        )
    except ValueError as error:
        if str(error).startswith("could not convert string"):
            raise ValueError(f"{name} holds text ({error}); {text_remedy}") from None
        raise
    return floats


def _numbers(X: Any, owner: object) -> Floats:
    remedy = "fit on a data frame, or list its columns of text in `categorical`"
    return as_floats(X, "X", remedy, estimator=owner)


def learn_inputs(
    X: Any, categorical: Iterable[str | int] | None, owner: object
) -> tuple[Inputs, Floats]:
    """The columns of training rows, and their matrix."""
    if is_frame(X) or categorical is not None:
        from . import _frames

        frame = _frames.as_frame(X)
        inputs = _frames.describe(frame, categorical)
        return inputs, _frames.encode(frame, inputs)
    matrix = _numbers(X, owner)
    return Inputs(tuple(map(Column, made_up_names(matrix.shape[1]))), named=False), matrix


def encode(X: Any, inputs: Inputs, owner: object) -> Floats:
    """The matrix of new rows."""
    if is_frame(X) or not inputs.all_numbers:
        from . import _frames

        frame = _frames.select(_frames.as_frame(X), inputs)
        inputs.check_count(frame.shape[1], owner)
        return _frames.encode(frame, inputs)
    matrix = _numbers(X, owner)
    inputs.check_count(matrix.shape[1], owner)
    if inputs.missing_numbers:
        return np.where(np.isin(matrix, inputs.missing_numbers), np.nan, matrix)
    return matrix


def decode(matrix: Floats, inputs: Inputs, like: Any) -> Any:
    """Rows of the matrix in the form of the rows `like`."""
    if not is_frame(like) and inputs.all_numbers:
        return matrix
    from . import _frames

    frame = _frames.decode(matrix, inputs, _frames.select(_frames.as_frame(like), inputs))
    return frame if is_frame(like) else frame.to_numpy()


def check_finite(matrix: Floats, inputs: Inputs, allow_nan: bool) -> None:
    wrong = np.isinf(matrix) if allow_nan else ~np.isfinite(matrix)
    if not wrong.any():
        return
    row, place = np.argwhere(wrong)[0]
    where = f"in row {row} of the input {inputs.column_at(place).name!r}"
    if np.isinf(matrix[row, place]):
        raise ValueError(f"X contains infinity {where}; correct it, or leave out the row")
    raise ValueError(f"X contains NaN {where}; fit with `impute=True`, or leave out the row")
