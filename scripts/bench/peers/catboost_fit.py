"""usage: catboost_fit.py TABLE OUT

Fits CatBoost at its defaults, saves the model, and prints the seconds that the fit took.
"""

import json
import os
import sys
import time
from pathlib import Path

from catboost import CatBoostRegressor
from numpy_method import read_table


def main() -> None:
    table, out = map(Path, sys.argv[1:])
    x, y = read_table(table)
    cores = len(os.sched_getaffinity(0))
    model = CatBoostRegressor(thread_count=cores, verbose=False, allow_writing_files=False)
    start = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - start
    model.save_model(str(out / "model.cbm"))
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
