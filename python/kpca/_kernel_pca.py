"""Kernel PCA with no target."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from . import _columns
from ._base import ModelEstimator, keep_parameters
from ._model import Model


class KernelPCA(ModelEstimator):
    """Kernel principal components, with novelty and denoising.

    Its parameters are those of KPCARegressor. Here sigma="auto" is the median distance between
    rows, and components=None keeps 95% of the variance, in at most 100 components.

    Attributes
    ----------
    explained_variance_ratio_ : each kept component's share of the variance.
    n_components_, eigenvalues_, sigma_, report_ : as in KPCARegressor.
    """

    def __init__(
        self,
        components: int | None = None,
        *,
        kernel: str = "gaussian",
        sigma: float | str = "auto",
        gamma: float | None = None,
        degree: int = 3,
        offset: float = 1.0,
        uncentered: bool = False,
        standardize: bool = True,
        categorical: Sequence[str | int] | None = None,
        impute: bool = False,
        solver: str = "auto",
        rank: int | None = None,
        memory: int | str = "2G",
        seed: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        keep_parameters(self, locals())

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the components of X. y is ignored."""
        return self._fit(X, y, None)

    def _read_targets(self, y: Any) -> tuple[None, dict[str, Any]]:
        return None, {}

    def _adopt(self, model: Model, report: dict[str, Any]) -> None:
        super()._adopt(model, report)
        shares = report.get("explained_variance", [np.nan] * self.n_components_)
        self.explained_variance_ratio_ = np.array(shares, dtype=np.float64)

    def denoise(self, X: Any) -> Any:
        """Each row's pre-image from the kept components: an array, or a frame if X is one."""
        return _columns.decode(self._apply(X, "denoised")[0], self._inputs, X)
