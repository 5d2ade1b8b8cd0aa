"""usage: numpy_best.py TABLE PROTOTYPE

Times the class Regressor of the file PROTOTYPE, which is the method of `--best` in NumPy.
"""

import json
import runpy
import sys
import time
from pathlib import Path

from numpy_method import read_table


def main() -> None:
    table, prototype = map(Path, sys.argv[1:])
    x, y = read_table(table)
    regressor = runpy.run_path(str(prototype))["Regressor"]
    start = time.perf_counter()
    regressor(x, y)
    print(json.dumps({"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
