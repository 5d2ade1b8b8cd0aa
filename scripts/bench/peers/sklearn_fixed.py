"""usage: sklearn_fixed.py TRAIN TEST SIGMA D [RANK]

Least squares on d components at a given width: from KernelPCA or, given a rank, Nystroem and PCA.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy_method import read_table
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def main() -> None:
    (x, y), (x_test, y_test) = (read_table(Path(path)) for path in sys.argv[1:3])
    gamma, d = 0.5 / float(sys.argv[3]) ** 2, int(sys.argv[4])
    if len(sys.argv) > 5:
        steps = [
            Nystroem(gamma=gamma, n_components=int(sys.argv[5]), random_state=1),
            PCA(d, svd_solver="covariance_eigh", copy=False),
        ]
    else:
        steps = [KernelPCA(d, kernel="rbf", gamma=gamma)]
    pipeline = make_pipeline(StandardScaler(), *steps)
    scores = pipeline.fit_transform(x)

    # The scores are orthogonal, so least squares is a division, far faster than LinearRegression.
    weights = (y - y.mean()) @ scores / np.einsum("ij,ij->j", scores, scores)
    residual = y_test - y.mean() - pipeline.transform(x_test) @ weights
    print(json.dumps({"test_error": np.sqrt(np.mean(residual**2))}))


if __name__ == "__main__":
    main()
