"""Kernel principal components with scikit-learn's interface, computed by libkpca."""

from ._calls import KPCAWarning, PathLike
from ._kernel_pca import KernelPCA
from ._library import lib
from ._model import Model
from ._online import Filter, OnlineRegressor
from ._plot import plot_contributions
from ._supervised import KPCAClassifier, KPCARegressor

__all__ = [
    "KPCAClassifier",
    "KPCARegressor",
    "KPCAWarning",
    "KernelPCA",
    "OnlineRegressor",
    "load",
    "plot_contributions",
]

__version__: str = lib.kpca_version().decode()


def load(path: PathLike) -> KPCARegressor | KPCAClassifier | KernelPCA | OnlineRegressor:
    """The fitted estimator in a model or a filter's state, saved from Python or by kpca-repro."""
    if Filter.is_saved_in(path):
        return OnlineRegressor._from_filter(Filter.load(path))
    model = Model.load(path)
    if model.count("classes") > 0:
        return KPCAClassifier._from_model(model)
    if model.count("targets") > 0:
        return KPCARegressor._from_model(model)
    return KernelPCA._from_model(model)
