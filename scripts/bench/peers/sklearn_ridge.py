"""usage: sklearn_ridge.py fit MODEL TABLE SIGMA RHO, or sklearn_ridge.py predict MODEL TABLE

Saves a KernelRidge model, or prints its predictions, with pandas reading and writing.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

BLOCK_ROWS = 1000  # Faster than one call, and gigabytes smaller.


def main() -> None:
    command, model_file = sys.argv[1], Path(sys.argv[2])
    table = pd.read_csv(sys.argv[3]).to_numpy()
    if command == "fit":
        sigma, rho = map(float, sys.argv[4:])
        ridge = KernelRidge(alpha=rho, kernel="rbf", gamma=0.5 / sigma**2)
        model = make_pipeline(StandardScaler(), ridge).fit(table[:, :-1], table[:, -1])
        model_file.write_bytes(pickle.dumps(model))
    else:
        model = pickle.loads(model_file.read_bytes())
        blocks = [
            model.predict(table[i : i + BLOCK_ROWS]) for i in range(0, len(table), BLOCK_ROWS)
        ]
        pd.DataFrame({"prediction": np.concatenate(blocks)}).to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    main()
