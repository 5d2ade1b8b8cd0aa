"""The filters of libkpca, through ctypes."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from product import Array, RunError

ALGORITHMS = ("auto", "klms", "norma", "knlms", "multikernel", "krls", "krls-t")
PARAMETERS = (
    *("step", "leak", "coherence", "epsilon"),
    *("threshold", "noise_ratio", "forget", "jitter"),
)
RESULT = np.dtype(
    [("prediction", "f8"), ("lower", "f8"), ("upper", "f8"), ("learned", "i4"), ("spike", "i4")]
)


class Options(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("algorithm", ctypes.c_int),
        ("interval", ctypes.c_double),
        *((name, ctypes.c_size_t) for name in ("horizon", "lags", "atoms")),
        ("sigma", ctypes.c_double * 8),
        *((name, ctypes.c_double) for name in PARAMETERS),
    )


def address(array: NDArray[Any] | None) -> ctypes.c_void_p:
    return ctypes.c_void_p(None if array is None else array.ctypes.data)


class Filter:
    """A filter for a table of `inputs` inputs, or for a series if that is 0."""

    def __init__(
        self,
        library: Path,
        inputs: int = 0,
        algorithm: str = "auto",
        sigma: tuple[float, ...] = (),
        **settings: float,
    ) -> None:
        self.library = ctypes.CDLL(str(library))
        self.handle = ctypes.c_void_p()
        options = Options()
        self.library.kpca_filter_options_init(
            ctypes.byref(options), ctypes.c_size_t(ctypes.sizeof(options))
        )
        options.algorithm = ALGORITHMS.index(algorithm)
        options.sigma[: len(sigma)] = sigma
        for name, value in settings.items():
            setattr(options, name, value)
        arguments = ctypes.c_size_t(inputs), ctypes.byref(options), ctypes.byref(self.handle)
        self.call("create", *arguments)

    def __del__(self) -> None:
        self.library.kpca_filter_free(self.handle)

    def call(self, function: str, *arguments: object) -> None:
        message = ctypes.create_string_buffer(1024)
        if getattr(self.library, f"kpca_filter_{function}")(*arguments, message) != 0:
            raise RunError(message.value.decode())

    def run(self, x: Array | None, y: Array) -> NDArray[np.void]:
        """One RESULT for each row."""
        x = None if x is None else np.ascontiguousarray(x, dtype=float)
        y = np.ascontiguousarray(y, dtype=float)
        results = np.empty(len(y), RESULT)
        rows = ctypes.c_size_t(len(y))
        self.call("run", self.handle, address(x), address(y), rows, address(results))
        return results
