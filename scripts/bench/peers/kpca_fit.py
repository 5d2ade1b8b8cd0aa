"""usage: kpca_fit.py TABLE. Fits and predicts from Python, and prints what the package adds to the
CPU time of the C library's own calls."""

import json
import sys
import time
from collections.abc import Callable

import pandas as pd

from kpca import KPCARegressor
from kpca._library import lib

seconds_in_c: list[float] = []


def timed(function: Callable[..., int]) -> Callable[..., int]:
    def call(*arguments: object) -> int:
        start = time.process_time()
        status = function(*arguments)
        seconds_in_c.append(time.process_time() - start)
        return status

    return call


def main() -> None:
    for name in ("kpca_train", "kpca_apply"):
        setattr(lib, name, timed(getattr(lib, name)))
    inputs = pd.read_csv(sys.argv[1], float_precision="round_trip")
    target = inputs.pop("y")
    start = time.process_time()
    model = KPCARegressor().fit(inputs, target)
    model.predict(inputs)
    overhead = (time.process_time() - start) / sum(seconds_in_c) - 1
    print(json.dumps({"overhead": overhead, "expected_error": model.expected_error_}))


if __name__ == "__main__":
    main()
