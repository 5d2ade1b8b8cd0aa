"""A measured figure beside its target, and tables of them in Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Check(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool  # False for NaN, as every comparison is.

    def cells(self) -> list[str]:
        return [self.what, self.measured, self.target, "yes" if self.met else "**NO**"]


def at_most(what: str, value: float, limit: float, unit: str = "") -> Check:
    return Check(what, f"{value:.4g}{unit}", f"≤ {limit:.4g}{unit}", value <= limit)


def at_least(what: str, value: float, limit: float, unit: str = "") -> Check:
    return Check(what, f"{value:.4g}{unit}", f"≥ {limit:.4g}{unit}", value >= limit)


def equal(what: str, value: object, expected: object) -> Check:
    return Check(what, str(value), str(expected), value == expected)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def checks_table(checks: Iterable[Check]) -> str:
    return markdown(("check", "measured", "target", "met"), (check.cells() for check in checks))
