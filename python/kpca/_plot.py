"""The figure of the contributions."""

from typing import TYPE_CHECKING

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ._supervised import KPCAClassifier, KPCARegressor

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_contributions(model: KPCARegressor | KPCAClassifier, ax: "Axes | None" = None) -> "Axes":
    """Draws each component's contribution, the noise floor and the relevant dimension.

    Returns the axes, which are new unless `ax` is given. Needs matplotlib.
    """
    check_is_fitted(model)
    if len(getattr(model, "contributions_", ())) == 0:
        raise ValueError("the model has no contributions; fit one that has a target")
    if ax is None:
        try:
            import matplotlib.pyplot as plt
        except ImportError:
            raise ImportError("plot_contributions needs matplotlib; install it") from None
        ax = plt.subplots(layout="constrained")[1]

    contributions = model.contributions_.reshape(len(model.contributions_), -1)
    components = np.arange(1, len(contributions) + 1)
    noise = np.broadcast_to(model.noise_sd_, contributions.shape[1])
    handles, labels = [], []
    names = model._names_of_targets()
    for name, values, noise_sd in zip(names, contributions.T, noise, strict=True):
        (dots,) = ax.plot(components, values, ".", markersize=4)
        handles.append(dots)
        labels.append(name.replace("$", r"\$"))  # Else matplotlib reads it as a formula.
        if noise_sd > 0:
            handles.append(ax.axhline(noise_sd, color=dots.get_color(), linestyle=":"))
            labels.append(f"noise floor: {noise_sd:.3g}")
    handles.append(ax.axvline(model.n_components_ + 0.5, color="gray", linestyle="--"))
    labels.append(f"relevant dimension: {model.n_components_}")
    ax.set(xscale="log", yscale="log", xlabel="component", ylabel="contribution to the target")
    ax.legend(handles, labels)
    return ax
