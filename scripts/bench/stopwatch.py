"""Times whole processes, each command once however many comparisons use it."""

import json
import resource
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from product import Array, Product, Summary, read_csv, run_program

PEERS = Path(__file__).resolve().parent / "peers"
MOST_RUNS = 20
SECONDS_TO_REPEAT = 5  # A command is run again until it has taken this long in all.
QUICK_SHRINK = 20


class Run(NamedTuple):
    name: str
    seconds: float  # The best run's wall time.
    megabytes: float  # Its peak resident memory, in units of 10^6 bytes.
    runs: int
    output: str
    folder: Path  # Where it wrote its files.
    cpu_seconds: float  # User and system, on all threads.

    @property
    def summary(self) -> Summary:
        summary: Summary = json.loads(self.output)
        return summary

    def column(self, file: str, name: str) -> Array:
        values: Array = read_csv(self.folder / file)[name].to_numpy()
        return values


@dataclass
class Stopwatch:
    product: Product
    reader: Path  # The program that only reads a table.
    data: Path
    quick: bool
    finished: dict[tuple[str, ...], Run] = field(default_factory=dict)

    def size(self, rows: int) -> int:
        return rows // QUICK_SHRINK if self.quick else rows

    def ours(self, *arguments: object) -> Run:
        return self.time("kpca-repro", self.product.program, *arguments)

    def peer(self, name: str, script: str, *arguments: object) -> Run:
        return self.time(name, *peer_command(script), *arguments)

    def time(self, name: str, *command: object) -> Run:
        """In the command, OUT stands for a new folder."""
        key = tuple(map(str, command))
        if key not in self.finished:
            folder = self.product.scratch / f"run-{len(self.finished)}"
            folder.mkdir(exist_ok=True)
            words = [
                word.replace("OUT", str(folder)) if word[:3] == "OUT" else word for word in key
            ]
            runs = [time_once(name, words, folder)]
            most = 1 if self.quick else MOST_RUNS
            while len(runs) < most and sum(run.seconds for run in runs) < SECONDS_TO_REPEAT:
                runs.append(time_once(name, words, folder))
            self.finished[key] = min(runs, key=lambda run: run.seconds)._replace(runs=len(runs))
        return self.finished[key]


def peer_command(script: str) -> tuple[Path, Path]:
    python = Path(sys.executable)
    return (python.with_name("Rscript") if script.endswith(".R") else python), PEERS / script


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(name: str, command: list[str], folder: Path) -> Run:
    # GNU time starts the command: a child of this large process would inherit its peak memory.
    usage = folder.with_suffix(".usage")
    start, cpu_start = time.perf_counter(), children_cpu_seconds()
    output = run_program("time", "--format=%M", f"--output={usage}", *command)
    seconds, cpu_seconds = time.perf_counter() - start, children_cpu_seconds() - cpu_start
    return Run(name, seconds, int(usage.read_text()) * 1024 / 1e6, 1, output, folder, cpu_seconds)
