"""libkpca as ctypes sees it: the structs and functions of kpca.h and filter.h."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The enums, each in the order of its values.
KERNELS = ("gaussian", "linear", "polynomial", "laplacian", "matern32", "matern52", "precomputed")
SOLVERS = ("auto", "dsyevd", "tridiagonal", "low-rank")
ESTIMATORS = ("truncate", "ridge")
INPUT_KINDS = ("number", "date", "category")
ALGORITHMS = ("auto", "klms", "norma", "knlms", "multikernel", "krls", "krls-t")

FILTER_MAX_WIDTHS = 8
FILTER_MAX_VALUE = 1e100

Progress = ctypes.CFUNCTYPE(c_int, c_void_p, c_char_p, c_double)


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Error(ctypes.Structure):
    _fields_ = _fields(ctypes.c_char * 1024, "message")


class Options(ctypes.Structure):
    _fields_ = (
        *_fields(c_size_t, "size"),
        *_fields(c_int, "kernel solver estimator centered standardize per_column threads degree"),
        *_fields(c_double, "offset sigma rho"),
        *_fields(c_int64, "components"),
        *_fields(c_uint64, "rank memory seed"),
        *_fields(c_int, "best impute log_target folds ordered"),
        *_fields(Progress, "progress"),
        *_fields(c_void_p, "listener"),
    )


class Input(ctypes.Structure):
    _fields_ = (
        *_fields(c_char_p, "name"),
        *_fields(c_int, "kind"),
        *_fields(c_size_t, "level_count"),
        *_fields(POINTER(c_char_p), "levels"),
    )


class Data(ctypes.Structure):
    _fields_ = (
        *_fields(c_size_t, "size"),
        *_fields(c_void_p, "x"),
        *_fields(c_size_t, "rows cols"),
        *_fields(c_void_p, "y"),
        *_fields(c_size_t, "targets classes"),
        *_fields(c_int, "column_major"),
        *_fields(c_void_p, "groups signal lines"),
        *_fields(POINTER(Input), "inputs"),
        *_fields(c_size_t, "input_count"),
        *_fields(POINTER(c_char_p), "target_names labels"),
        *_fields(c_char_p, "metadata"),
    )


class Query(ctypes.Structure):
    _fields_ = (
        *_fields(c_size_t, "size"),
        *_fields(c_void_p, "x"),
        *_fields(c_size_t, "rows cols"),
        *_fields(c_int, "column_major threads"),
        *_fields(c_double, "level"),
        *_fields(c_void_p, "predictions labels probabilities lower upper"),
        *_fields(c_void_p, "novelty outside scores denoised"),
        *_fields(Progress, "progress"),
        *_fields(c_void_p, "listener"),
    )


class FilterOptions(ctypes.Structure):
    _fields_ = (
        *_fields(c_size_t, "size"),
        *_fields(c_int, "algorithm"),
        *_fields(c_double, "interval"),
        *_fields(c_size_t, "horizon lags atoms"),
        *_fields(c_double * FILTER_MAX_WIDTHS, "sigma"),
        *_fields(c_double, "step leak coherence epsilon threshold noise_ratio forget jitter"),
    )


class FilterResult(ctypes.Structure):
    _fields_ = (*_fields(c_double, "prediction lower upper"), *_fields(c_int, "learned spike"))


class FilterErrors(ctypes.Structure):
    _fields_ = (*_fields(c_uint64, "rows"), *_fields(c_double, "filter linear previous"))


class FilterSummary(ctypes.Structure):
    _fields_ = (
        *_fields(c_uint64, "rows missing_targets missing_inputs spikes switches"),
        *_fields(FilterErrors, "errors recent"),
        *_fields(c_uint64, "intervals"),
        *_fields(c_double, "coverage"),
        *_fields(c_size_t, "inputs lags atoms components"),
    )


# Name: (result, arguments).
_P = c_void_p
_PROTOTYPES: dict[str, tuple[Any, list[Any]]] = {
    "version": (c_char_p, []),
    "options_init": (None, [_P, c_size_t]),
    "train": (c_int, [_P, _P, _P, _P, _P, _P]),
    "report_json": (c_char_p, [_P]),
    "report_free": (None, [_P]),
    "apply": (c_int, [_P, _P, _P]),
    "model_save": (c_int, [_P, c_char_p, _P]),
    "model_load": (c_int, [c_char_p, _P, _P]),
    "model_to_bytes": (c_int, [_P, _P, c_size_t, _P, _P]),
    "model_from_bytes": (c_int, [c_char_p, c_size_t, _P, _P]),
    "model_free": (None, [_P]),
    "model_inputs": (c_size_t, [_P]),
    "model_targets": (c_size_t, [_P]),
    "model_classes": (c_size_t, [_P]),
    "model_outputs": (c_size_t, [_P]),
    "model_components": (c_size_t, [_P]),
    "model_scores": (c_size_t, [_P]),
    "model_imputes": (c_int, [_P]),
    "model_columns": (c_char_p, [_P]),
    "model_metadata": (c_char_p, [_P]),
    "model_sigma": (c_double, [_P]),
    "model_eigenvalues": (POINTER(c_double), [_P, _P]),
    "model_contributions": (POINTER(c_double), [_P, _P]),
    "filter_options_init": (None, [_P, c_size_t]),
    "filter_create": (c_int, [c_size_t, _P, _P, _P]),
    "filter_run": (c_int, [_P, _P, _P, c_size_t, _P, _P]),
    "filter_predict": (c_int, [_P, _P, c_size_t, _P, _P]),
    "filter_forecast": (c_int, [_P, c_size_t, _P, _P]),
    "filter_summarize": (None, [_P, _P, c_size_t]),
    "filter_get_options": (None, [_P, _P, c_size_t]),
    "filter_set_metadata": (c_int, [_P, c_char_p, _P]),
    "filter_metadata": (c_char_p, [_P]),
    "filter_save": (c_int, [_P, c_char_p, _P]),
    "filter_load": (c_int, [c_char_p, _P, _P]),
    "filter_to_bytes": (c_int, [_P, _P, c_size_t, _P, _P]),
    "filter_from_bytes": (c_int, [c_char_p, c_size_t, _P, _P]),
    "filter_free": (None, [_P]),
}


def _open_library() -> ctypes.CDLL:
    """CDLL releases the GIL in each call, and keeps our BLAS's symbols apart from NumPy's."""
    try:
        library = ctypes.CDLL(str(Path(__file__).with_name("libkpca.so")))
    except OSError as error:
        raise ImportError(
            f"kpca cannot load its C library ({error}); install the library that is missing, "
            "or build the package on this machine with `pip install .`"
        ) from None
    for name, (result, arguments) in _PROTOTYPES.items():
        function = getattr(library, f"kpca_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _open_library()
