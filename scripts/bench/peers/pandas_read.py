"""usage: pandas_read.py TABLE

Reads a table with every digit, and prints its rows, a checksum, and the seconds that reading took.
"""

import json
import sys
import time

import numpy as np
import pandas as pd


def main() -> None:
    start = time.perf_counter()
    frame = pd.read_csv(sys.argv[1], float_precision="round_trip")
    seconds = time.perf_counter() - start
    sums = [int(frame[name].to_numpy().view(np.uint64).sum()) for name in frame]
    checksum = f"{sum(sums) % 2**64:016x}"  # Of the values' bits.
    print(json.dumps({"rows": len(frame), "checksum": checksum, "seconds": seconds}))


if __name__ == "__main__":
    main()
