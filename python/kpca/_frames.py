"""Data frames, with their names, categories, dates and missing values. Only this needs pandas."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._calls import warn
from ._columns import Column, Inputs, made_up_names
from ._library import Floats

MOST_LEVELS = 1000  # Unless `categorical` names the column.
_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "timedelta64", "empty"}
_DATES = {"datetime64", "datetime", "date", "period"}
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_SECOND = pd.Timedelta(1, unit="s")


def as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame | np.ma.MaskedArray):
        X = np.asarray(X, dtype=None if isinstance(X, np.ndarray) else object)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X has the shape {X.shape}; give at least one row and one column")
    return pd.DataFrame(X)


def _has_names(frame: pd.DataFrame) -> bool:
    return any(isinstance(name, str) for name in frame.columns)


def _refuse_repeats(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"X has {count} columns named {name!r}; rename them")


def _spell(value: object) -> str:
    """A missing value turns a column's integers into floats, so 1 and 1.0 are one level."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def _loosely(level: str) -> float | str:
    """What is left of a level when case, and the spelling of a number, do not count."""
    try:
        return float(level)
    except ValueError:
        return level.strip().casefold()


def _is_number(value: object) -> bool:
    return isinstance(_loosely(str(value)), float)


def _positions(frame: pd.DataFrame, categorical: Iterable[str | int] | None) -> set[int]:
    names = list(frame.columns)
    wanted = [categorical] if isinstance(categorical, str | int) else categorical
    positions = set()
    for column in () if wanted is None else wanted:
        if column in names:
            positions.add(names.index(column))
        elif isinstance(column, int | np.integer) and 0 <= column < len(names):
            positions.add(int(column))
        else:
            raise ValueError(
                f"`categorical` lists {column!r}, which is not in X; give names or positions from 0"
            )
    return positions


def _check_text(name: str, cells: pd.Series, levels: list[str]) -> None:
    """Text that is unlikely to be meant as categories."""
    remedy = "or list the column in `categorical`"
    words = [level for level in levels if not _is_number(level)]
    if len(levels) > 20 and len(words) < len(levels) / 2:
        such_as = f", such as {words[0]!r}" if words else ""
        raise ValueError(
            f"the input {name!r} holds numbers as or among text{such_as}; "
            f"convert it with pandas.to_numeric, {remedy}"
        )
    advice = f"drop it if it identifies rows, convert it if it holds dates, {remedy}"
    if len(levels) > MOST_LEVELS:
        raise ValueError(f"the input {name!r} has {len(levels)} different texts; {advice}")
    if len(levels) > max(20, len(cells) / 2):
        warn("identifier_columns", f"the text of the input {name!r} hardly repeats; {advice}")


def _describe_column(name: str, cells: pd.Series, is_category: bool) -> Column:
    content = pd.api.types.infer_dtype(cells)
    if content == "complex":
        raise ValueError(f"the input {name!r} is complex; give its two parts as two columns")
    if content in _NUMERIC and not is_category:
        return Column(name)
    if content in _DATES and not is_category:
        return Column(name, "date")
    levels = sorted({_spell(value) for value in cells.dropna().unique()})
    if not is_category and content != "categorical":
        _check_text(name, cells, levels)
    return Column(name, "category", tuple(levels)) if levels else Column(name)


def describe(frame: pd.DataFrame, categorical: Iterable[str | int] | None) -> Inputs:
    named = _has_names(frame)
    names = [str(name) for name in frame.columns] if named else made_up_names(frame.shape[1])
    _refuse_repeats(names)
    categories = _positions(frame, categorical)
    columns = (
        _describe_column(names[j], cells, j in categories)
        for j, (_, cells) in enumerate(frame.items())
    )
    return Inputs(tuple(columns), named)


def select(frame: pd.DataFrame, inputs: Inputs) -> pd.DataFrame:
    """Finds the inputs by name, if both sides have names."""
    names = [str(name) for name in frame.columns]
    if not (inputs.named and _has_names(frame)) or names == inputs.names:
        return frame
    places = {name: j for j, name in enumerate(names)}
    absent = [name for name in inputs.names if name not in places]
    if absent:
        raise ValueError(f"X lacks columns that the model was fitted on: {absent[:10]}; add them")
    wanted = set(inputs.names)
    _refuse_repeats(name for name in names if name in wanted)
    return frame.iloc[:, [places[name] for name in inputs.names]]


def _level_numbers(cells: pd.Series, column: Column) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each cell's level, or -1 if it is new; and which cells are missing."""
    codes, values = pd.factorize(cells)
    exact = {level: k for k, level in enumerate(column.levels)}
    loose: dict[float | str, int] = {}
    for level, k in exact.items():
        loose[_loosely(level)] = -1 if _loosely(level) in loose else k
    texts = [_spell(value) for value in values]
    numbers = [exact.get(text, loose.get(_loosely(text), -1)) for text in texts]
    unseen = [text for text, number in zip(texts, numbers, strict=True) if number < 0]
    if unseen:
        warn(
            "unseen_category",
            f"the input {column.name!r} has categories that training never saw, such as "
            f"{unseen[0]!r}; results for such rows are guesses",
        )
    return np.array([*numbers, -1])[codes], codes < 0


def _one_hot(cells: pd.Series, column: Column) -> Floats:
    numbers, missing = _level_numbers(cells, column)
    block: Floats = (numbers[:, None] == np.arange(column.width)).astype(np.float64)
    block[missing] = np.nan
    return block


def _read_iso_date(cell: object) -> object:
    """pandas would also guess at text such as 01/02/2024."""
    return datetime.fromisoformat(cell) if isinstance(cell, str) else cell


def _as_numbers(cells: pd.Series, column: Column) -> Floats:
    """Dates count seconds since 1970, in UTC if they have no zone, and durations seconds."""
    try:
        if isinstance(cells.dtype, pd.PeriodDtype):
            cells = cells.dt.to_timestamp()
        if column.kind == "date" and cells.dtype.kind not in "iuf":
            dates = cells if cells.dtype.kind == "M" else cells.astype(object).map(_read_iso_date)
            cells = pd.to_datetime(dates, utc=True) - _EPOCH
        if cells.dtype.kind == "m":
            cells = cells / _SECOND
        if cells.dtype.kind in "Mc":
            raise TypeError(f"it has the type {cells.dtype}")
        numbers: Floats = cells.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        converter = "to_datetime" if column.kind == "date" else "to_numeric"
        raise ValueError(
            f"the input {column.name!r} must hold {column.kind}s; "
            f"convert it with pandas.{converter}"
        ) from error
    return numbers[:, None]


def encode(frame: pd.DataFrame, inputs: Inputs) -> Floats:
    if inputs.missing_codes:
        frame = frame.mask(frame.isin([*inputs.missing_codes, *inputs.missing_numbers]))
    if inputs.all_numbers and all(dtype.kind in "iuf" for dtype in frame.dtypes):
        return np.ascontiguousarray(frame.to_numpy(np.float64, na_value=np.nan))
    blocks = [
        _one_hot(cells, column) if column.levels else _as_numbers(cells, column)
        for column, (_, cells) in zip(inputs.columns, frame.items(), strict=True)
    ]
    return np.ascontiguousarray(np.hstack(blocks))


def _levels_like(levels: tuple[str, ...], like: pd.Series) -> Any:
    """Levels are kept as text. Flags and numbers get their type back."""
    values = np.asarray(like.dropna())
    if pd.api.types.infer_dtype(values) == "boolean":
        return np.array([level.lower() == "true" for level in levels])
    if pd.api.types.infer_dtype(values) in _NUMERIC and all(map(_is_number, levels)):
        return pd.to_numeric(list(levels))
    return pd.Categorical(levels)


def decode(matrix: Floats, inputs: Inputs, like: pd.DataFrame) -> pd.DataFrame:
    """A category becomes the level with the largest entry, and a date a date in UTC."""
    cells: list[Any] = []
    ends = np.cumsum([column.width for column in inputs.columns])
    blocks = np.hsplit(matrix, ends[:-1])
    for column, block, (_, given) in zip(inputs.columns, blocks, like.items(), strict=True):
        if column.levels:
            cells.append(_levels_like(column.levels, given)[block.argmax(axis=1)])
        elif column.kind == "date":
            cells.append(pd.to_datetime(block[:, 0], unit="s"))
        else:
            cells.append(block[:, 0])
    return pd.DataFrame(dict(enumerate(cells)), index=like.index).set_axis(like.columns, axis=1)
