"""usage: sklearn_search.py TABLE OUT

Chooses the width and d as scikit-learn's users do, by a 5-fold grid search, and saves the model.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
from numpy_method import read_table, squared_distances, standardize
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def main() -> None:
    table, out = map(Path, sys.argv[1:])
    x, y = read_table(table)
    median = np.sqrt(np.median(squared_distances(standardize(x), standardize(x))))
    grid = {
        "kernelpca__gamma": 0.5 / (median * 2.0 ** np.arange(-4, 7)) ** 2,
        "kernelpca__n_components": np.geomspace(10, len(y) // 2, 10).astype(int),
    }
    pipeline = make_pipeline(StandardScaler(), KernelPCA(kernel="rbf"), LinearRegression())
    folds = KFold(5, shuffle=True, random_state=1)
    search = GridSearchCV(pipeline, grid, scoring="neg_mean_squared_error", cv=folds, n_jobs=-1)
    search.fit(x, y)
    (out / "model.pickle").write_bytes(pickle.dumps(search.best_estimator_))
    print(json.dumps({"cv_error": np.sqrt(-search.best_score_)}))


if __name__ == "__main__":
    main()
