"""An estimator's parameters as the library's options. The library checks how they combine."""

import ctypes
import math
import re
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from ._library import (
    ALGORITHMS,
    ESTIMATORS,
    FILTER_MAX_WIDTHS,
    KERNELS,
    SOLVERS,
    FilterOptions,
    Options,
    lib,
)

Parameters = dict[str, Any]

_LARGEST_INT = 2**31 - 1
_LARGEST_SEED = 2**53
_FILTER_COUNTS = ("horizon", "lags", "atoms")
_FILTER_NUMBERS = (
    "interval",
    "step",
    "leak",
    "coherence",
    "epsilon",
    "threshold",
    "noise_ratio",
    "forget",
)


def _refusal(name: str, value: object, wanted: str) -> ValueError:
    return ValueError(f"`{name}` is {value!r}; give {wanted}")


def _choice(name: str, value: object, words: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in words:
        raise _refusal(name, value, "one of " + ", ".join(map(repr, words)))
    return words.index(value)


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise _refusal(name, value, "True or False")
    return bool(value)


def whole(name: str, value: object, least: int, most: int = _LARGEST_INT) -> int:
    """ctypes would wrap a number that does not fit its field."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise _refusal(name, value, f"a whole number from {least} to {most}")
    return int(value)


def number(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise _refusal(name, value, "a finite number")
    return float(value)


def _positive(name: str, value: object, wanted: str = "a positive number") -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise _refusal(name, value, wanted)
    return float(value)


def _bytes(name: str, value: object) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", str(value).upper())
    count = int(float(size[1]) * 1024 ** " KMGT".index(size[2] or " ")) if size else 0
    if not 0 < count < 2**63:
        raise _refusal(name, value, "a number of bytes, or a size such as '512M'")
    return count


def threads(n_jobs: int | None) -> int:
    """None leaves the count to the library, which follows threadpoolctl's limit."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise _refusal("n_jobs", n_jobs, "None, a number of threads, or -1 for all the cores")
    return int(min(n_jobs, _LARGEST_INT) if n_jobs > 0 else effective_n_jobs(n_jobs))


def _set_kernel(options: Options, given: Parameters) -> None:
    options.kernel = _choice("kernel", given["kernel"], KERNELS)
    options.degree = whole("degree", given["degree"], 1)
    options.offset = number("offset", given["offset"])
    sigma, gamma = given["sigma"], given["gamma"]
    word = sigma if isinstance(sigma, str) else None
    if gamma is not None:
        if word != "auto" or given["kernel"] != "gaussian":
            raise ValueError(
                "`gamma` is the Gaussian kernel's width; leave out `sigma` and `kernel`"
            )
        options.sigma = math.sqrt(0.5 / _positive("gamma", gamma))
    elif word == "per-column":
        options.per_column = True
    elif word != "auto":
        options.sigma = _positive("sigma", sigma, "a positive number, 'auto' or 'per-column'")


def _set_estimator(options: Options, given: Parameters) -> None:
    if given.get("ridge") is not None:
        options.rho = _positive("ridge", given["ridge"])
        options.estimator = ESTIMATORS.index("ridge")
    if given.get("estimator") is not None:
        options.estimator = _choice("estimator", given["estimator"], ESTIMATORS)
    if given["components"] is not None:
        options.components = whole("components", given["components"], 0)


def _refuse_what_best_chooses(given: Parameters) -> None:
    """`best` is on by default here, so the remedy differs from the one that the library names."""
    left_to_best: dict[str, list[object]] = {
        "kernel": ["gaussian"],
        "sigma": ["auto"],
        "gamma": [None],
        "ridge": [None],
        "estimator": [None, "ridge"],
        "uncentered": [False],
        "standardize": [True],
    }
    for name, allowed in left_to_best.items():
        if given[name] not in allowed:
            raise ValueError(
                f"`best=True` chooses `{name}` itself; to use `{name}={given[name]!r}`, "
                "also give `best=False`"
            )


def model_options(given: Parameters) -> Options:
    options = Options()
    lib.kpca_options_init(ctypes.byref(options), ctypes.sizeof(options))
    _set_kernel(options, given)
    _set_estimator(options, given)
    options.centered = not _switch("uncentered", given["uncentered"])
    for name in ("standardize", "best", "impute", "log_target", "ordered"):
        setattr(options, name, _switch(name, given.get(name, False)))
    if options.best:
        _refuse_what_best_chooses(given)
    if given.get("folds") is not None:
        options.folds = whole("folds", given["folds"], 2)
    if given["rank"] is not None:
        options.rank = whole("rank", given["rank"], 1)
    options.solver = _choice("solver", given["solver"], SOLVERS)
    options.memory = _bytes("memory", given["memory"])
    options.seed = whole("seed", given["seed"], 0, _LARGEST_SEED)
    options.threads = threads(given["n_jobs"])
    return options


def filter_options(given: Parameters) -> FilterOptions:
    options = FilterOptions()
    lib.kpca_filter_options_init(ctypes.byref(options), ctypes.sizeof(options))
    options.algorithm = _choice("algorithm", given["algorithm"], ALGORITHMS)
    for name in _FILTER_COUNTS:
        if given[name] is not None:
            setattr(options, name, whole(name, given[name], 1))
    for name in _FILTER_NUMBERS:
        if given[name] is not None:
            setattr(options, name, number(name, given[name]))
    if given["sigma"] is not None:
        widths = np.ravel(given["sigma"]).tolist()
        if not 1 <= len(widths) <= FILTER_MAX_WIDTHS:
            raise _refusal("sigma", given["sigma"], f"from 1 to {FILTER_MAX_WIDTHS} widths")
        options.sigma[: len(widths)] = [_positive("sigma", width) for width in widths]
    return options


def filter_parameters(options: FilterOptions) -> Parameters:
    """The inverse of filter_options."""
    widths = [width for width in options.sigma if not math.isnan(width)]
    numbers = {name: getattr(options, name) for name in _FILTER_NUMBERS}
    return {
        "algorithm": ALGORITHMS[options.algorithm],
        "sigma": widths[0] if len(widths) == 1 else widths or None,
        **{name: getattr(options, name) or None for name in _FILTER_COUNTS},
        **{name: None if math.isnan(value) else value for name, value in numbers.items()},
    }
