#!/usr/bin/env python3
"""Applies the saved models in tests/fixtures/version2 by docs/model-file.md and docs/intervals.md.

Run it in the top folder; it needs NumPy and pandas. It shares no code with the library. For each
NAME.model it reads rows.csv, and writes what `predict` and `transform` must print to NAME.csv.
"""

import json
from math import ceil, prod
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

FIXTURES = Path("tests/fixtures/version2")
LEVEL = 0.8


class Model:
    def __init__(self, path: Path) -> None:
        _, header, rest = path.read_bytes().split(b"\n", 2)
        self.header: dict[str, Any] = json.loads(header)
        self.arrays: dict[str, Array] = {}
        values = np.frombuffer(rest[:-4], "<f8")
        for array in self.header["arrays"]:
            size = prod(array["shape"])
            self.arrays[array["name"]] = values[:size].reshape(array["shape"], order="F")
            values = values[size:]

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def has(self, name: str) -> bool:
        return name in self.arrays and self[name].size > 0


def encode(model: Model, row: dict[str, Any]) -> Array:
    values = []
    for column in model.header["columns"]["inputs"]:
        cell = row[column["name"]]
        values += [cell == level for level in column["levels"]] if "levels" in column else [cell]
    return np.array(values, dtype=float)


def fill(model: Model, x: Array) -> Array:
    missing = np.isnan(x)
    if missing.any():
        mean, sd, low, high = model["input_summary"].T
        z, precision = (x - mean) / sd, model["precision"]
        pull = precision[missing][:, ~missing] @ z[~missing]
        z[missing] = -np.linalg.solve(precision[missing][:, missing], pull)
        x = np.where(missing, np.clip(mean + sd * z, low, high), x)
    return np.append(x, missing[model["flagged"][:, 0].astype(int)]) if model.has("flagged") else x


def yeo_johnson(value: float, power: float) -> float:
    if value < 0:
        return -yeo_johnson(-value, 2 - power)
    return float(np.log1p(value) if power == 0 else ((1 + value) ** power - 1) / power)


def kernel_input(model: Model, filled: Array) -> Array:
    x: Array = (filled - model["scaling"][:, 0]) / model["scaling"][:, 1]
    if model.has("warp"):
        shift, divisor, power = model["warp"].T
        x = (np.vectorize(yeo_johnson)(x, power) - shift) / divisor
    if model.has("axes"):
        x = x @ model["axes"]
    if model.has("stretch"):
        source, u, v = model["stretch"].T
        x = np.append(u * x[source.astype(int)], v * x[source.astype(int)])
    return x


def kernel(model: Model, anchors: Array, x: Array) -> Array:
    header = model.header
    if header["kernel"] == "polynomial":
        return np.asarray((anchors @ x + header["offset"]) ** header["degree"])
    if header["kernel"] == "learned":
        smooth, rough = (np.linalg.norm(half, axis=1) for half in np.hsplit(anchors - x, 2))
        return np.asarray(np.exp(-(smooth**2) / 2) + header["rough"] * np.exp(-rough))
    r = np.linalg.norm(anchors - x, axis=1) / header["sigma"]
    radial = {"gaussian": np.exp(-(r**2) / 2), "matern32": (1 + 3**0.5 * r) * np.exp(-(3**0.5) * r)}
    return np.asarray(radial[header["kernel"]])


def features(model: Model, x: Array) -> Array:
    if model.has("anchors"):
        return kernel(model, model["anchors"], x) - model["center"][:, 0]
    return np.asarray(x[model.header["basis_columns"]] - model["center"][:, 0])


def leaf_outputs(model: Model, x: Array, node: int = 0) -> Array:
    splits = model["leaf_splits"]
    if node < len(splits):
        low, high, left, right, *direction = splits[node]
        share = np.clip((x @ direction - low) / (high - low), 0, 1)
        sides = leaf_outputs(model, x, int(left)), leaf_outputs(model, x, int(right))
        return np.asarray((1 - share) * sides[0] + share * sides[1])
    leaf = node - len(splits)
    part = slice(*model["leaf_starts"][leaf : leaf + 2, 0].astype(int))
    anchors = model["leaf_anchors"][model["leaf_members"][part, 0].astype(int)]
    outputs = kernel(model, anchors, x) @ model["leaf_weights"][part]
    return np.asarray(outputs + model["leaf_intercepts"][leaf])


def interval(model: Model, z: Array, target: int, output: float) -> Array:
    """For a complete row, on the scale that was fitted."""
    gaps = np.linalg.norm((model["reference_rows"] - z) * model["reference_units"][:, 2], axis=1)
    values = [gaps.min(), output, *z]
    scale = prod(
        np.interp(values[int(factor[1])], factor[2:7], factor[7:])
        for factor in model["noise_factors"]
        if factor[0] == target
    )
    residuals = model["scaled_residuals"][:, target]
    half = max(scale, 0.1) * residuals[ceil((len(residuals) + 1) * LEVEL - 1e-9) - 1]
    edge, radius = model["reference_levels"][4:, 0]
    excess = max(gaps.min() - edge, 0)
    half += 1.5 * excess / radius * model["target_sd"][target, 0]
    back = min(1, 2 * excess / edge) * (model["reference_targets"][gaps.argmin(), target] - output)
    return np.array([output - half + min(back, 0), output + half + max(back, 0)])


def novelty(model: Model, z: Array) -> float:
    """For a row within the training range."""
    squares = np.sort(np.sum((model["reference_rows"] - z) ** 2, axis=1))
    distance = np.sqrt(squares[:3].mean())
    extreme = np.max(np.abs(z) * model["reference_units"][:, 3])
    usual_distance, high_distance, usual_extreme, high_extreme = model["reference_levels"][:4, 0]
    score = max(
        (distance - usual_distance) / max(high_distance - usual_distance, 0.01),
        (extreme - usual_extreme) / max(high_extreme - usual_extreme, 0.5),
    )
    scores = model["novelty_scores"]
    return float((1 + np.sum(scores >= score - 1e-9)) / (1 + len(scores)))


def class_answers(model: Model, outputs: Array, labels: list[str]) -> dict[str, float]:
    scores = np.array([-outputs[0], outputs[0]]) if len(labels) == 2 else outputs
    odds = np.exp(model.header["sharpness"] * scores)
    return {f"probability_{label}": p for label, p in zip(labels, odds / odds.sum(), strict=True)}


def answers(model: Model, row: dict[str, Any]) -> dict[str, float]:
    given = encode(model, row)
    filled = fill(model, given)
    x = kernel_input(model, filled)
    z = (filled - model["reference_units"][:, 0]) / model["reference_units"][:, 1]
    found = {"pc1": float(features(model, x) @ model["score_weights"][:, 0])}
    found["novelty_p"] = novelty(model, z)
    targets = model.header["columns"]["targets"]
    if not targets:
        return found
    if model.has("leaf_anchors"):
        outputs = leaf_outputs(model, x)
    else:
        outputs = features(model, x) @ model["weights"] + model["intercepts"][:, 0]
    if "levels" in targets[0]:
        return found | class_answers(model, outputs, targets[0]["levels"])
    decode = np.exp if model.header["log_target"] else np.asarray
    for t, target in enumerate(targets):
        suffix = f"_{target['name']}" if len(targets) > 1 else ""
        found[f"prediction{suffix}"] = model["mean_factors"][t, 0] * decode(outputs[t])
        if not np.isnan(given).any():
            ends = decode(interval(model, z, t, outputs[t]))
            found[f"lower{suffix}"], found[f"upper{suffix}"] = ends
    return found


def main() -> None:
    rows = pd.read_csv(FIXTURES / "rows.csv", float_precision="round_trip").to_dict("records")
    for path in sorted(FIXTURES.glob("*.model")):
        model = Model(path)
        usable = [model.header["imputes"] or not np.isnan(encode(model, row)).any() for row in rows]
        found = [answers(model, row) if ok else {} for row, ok in zip(rows, usable, strict=True)]
        pd.DataFrame(found).to_csv(path.with_suffix(".csv"), index=False, na_rep="NA")


if __name__ == "__main__":
    main()
