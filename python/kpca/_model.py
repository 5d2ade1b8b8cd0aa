"""A kpca_model: training it, applying it and reading it."""

import ctypes
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import Handle, c_text, call, interruptibly
from ._columns import Column, Inputs
from ._library import INPUT_KINDS, Data, Floats, Input, Options, Query, lib


@dataclass(frozen=True)
class Targets:
    values: Floats  # rows x targets; for classes, their numbers.
    names: Sequence[str] = ()
    labels: Sequence[str] = ()


def _c_texts(texts: Sequence[str]) -> Any:
    return (ctypes.c_char_p * len(texts))(*map(c_text, texts)) if texts else None


def _c_inputs(inputs: Inputs) -> Any:
    def c_input(column: Column) -> Input:
        name = c_text(column.name) if inputs.named else None
        kind = INPUT_KINDS.index(column.kind)
        return Input(name, kind, len(column.levels), _c_texts(column.levels))

    return (Input * len(inputs.columns))(*map(c_input, inputs.columns))


def _address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else array.ctypes.data


class Model(Handle):
    kind = "model"

    def count(self, what: str) -> int:
        """inputs, targets, classes, outputs, components, scores or imputes."""
        return int(self._function(what)(self.pointer))

    def sigma(self) -> float:
        return float(lib.kpca_model_sigma(self.pointer))

    def columns(self) -> tuple[Inputs, list[Column]]:
        """The inputs and the targets."""
        columns = json.loads(lib.kpca_model_columns(self.pointer))
        codes = tuple(code.strip() for code in self._stored("missing", "").split(",") if code)
        inputs = Inputs(tuple(map(Column.from_json, columns["inputs"])), columns["named"], codes)
        return inputs, [Column.from_json(target) for target in columns["targets"]]

    def _stored(self, key: str, default: Any) -> Any:
        """One entry of the metadata, which another client may have filled with any text."""
        try:
            value = json.loads(lib.kpca_model_metadata(self.pointer))[key]
        except (KeyError, TypeError, ValueError):
            return default
        return value if isinstance(value, type(default)) else default

    def metadata(self) -> dict[str, Any]:
        """What this package kept in the model; nothing if another client fitted it."""
        return dict(self._stored("python", {}))

    def parameters(self) -> dict[str, Any]:
        """Those that it was fitted with; for another client's model, those that its file shows."""
        if "parameters" in self.metadata():
            return dict(self.metadata()["parameters"])
        header = json.loads(self.to_bytes().split(b"\n", 2)[1])
        if header["kernel"] == "learned":
            return {"log_target": header["log_target"]}
        shown = {name: header[name] for name in ("kernel", "estimator", "log_target")}
        if header["kernel"] == "polynomial":
            shown |= {name: header[name] for name in ("degree", "offset")}
        return shown | {
            "best": False,
            "uncentered": not header["centered"],
            "impute": header["imputes"],
        }

    def _spectrum(self, what: str, columns: int) -> Floats:
        count = ctypes.c_size_t()
        values = self._function(what)(self.pointer, ctypes.byref(count))
        copy = np.array(values[: count.value * columns] if values else [], dtype=np.float64)
        return copy if columns == 1 else copy.reshape(columns, len(copy) // columns).T

    def eigenvalues(self) -> Floats:
        return self._spectrum("eigenvalues", 1)

    def contributions(self) -> Floats:
        """With several targets, a column for each. Classes are one target."""
        return self._spectrum("contributions", self.count("targets"))

    def _new_output(self, name: str, rows: int) -> NDArray[Any]:
        counted_by = {
            "predictions": "outputs",
            "probabilities": "classes",
            "lower": "targets",
            "upper": "targets",
            "scores": "scores",
            "denoised": "inputs",
        }
        if name in counted_by:
            return np.empty((rows, self.count(counted_by[name])))
        return np.empty(rows, np.float64 if name == "novelty" else np.uintp)

    def apply(
        self, x: Floats, wanted: Sequence[str], threads: int, level: float = 0
    ) -> list[NDArray[Any]]:
        """The outputs of a kpca_query that `wanted` names."""
        outputs = [self._new_output(name, len(x)) for name in wanted]

        def work(progress: Any) -> None:
            query = Query(ctypes.sizeof(Query), _address(x), *x.shape)
            query.threads, query.level, query.progress = threads, level, progress
            for name, output in zip(wanted, outputs, strict=True):
                setattr(query, name, _address(output))
            call(lib.kpca_apply, self.pointer, ctypes.byref(query))

        interruptibly(work)
        return outputs


def train(
    x: Floats,
    inputs: Inputs,
    targets: Targets | None,
    groups: NDArray[np.uintp] | None,
    options: Options,
    metadata: dict[str, Any],
) -> tuple[Model, dict[str, Any]]:
    """The model and its report. Arrays must be contiguous, in C's order."""

    def work(progress: Any) -> tuple[Model, dict[str, Any]]:
        data = Data(ctypes.sizeof(Data), _address(x), *x.shape)
        data.inputs, data.input_count = _c_inputs(inputs), len(inputs.columns)
        data.groups = _address(groups)
        data.metadata = json.dumps({"python": metadata}).encode()
        if targets:
            data.y, data.targets = _address(targets.values), targets.values.shape[1]
            data.target_names = _c_texts(targets.names)
            data.labels, data.classes = _c_texts(targets.labels), len(targets.labels)
        options.progress = progress
        model, report = ctypes.c_void_p(), ctypes.c_void_p()
        call(
            lib.kpca_train,
            ctypes.byref(data),
            None,
            ctypes.byref(options),
            ctypes.byref(model),
            ctypes.byref(report),
        )
        try:
            return Model(model), json.loads(lib.kpca_report_json(report))
        finally:
            lib.kpca_report_free(report)

    return interruptibly(work)
