"""The public tables: where each lies in the data folder, its size, and how pandas reads it."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from product import Frame
from sklearn.datasets import load_svmlight_file

SPACES: dict[str, object] = {"sep": r"\s+"}
NO_HEADER: dict[str, object] = {"header": None}
BARE = SPACES | NO_HEADER


@dataclass(frozen=True)
class Table:
    path: str
    rows: int
    columns: int
    dialect: dict[str, object] = field(default_factory=dict)  # For pandas.read_csv.
    target: int = 0  # The column's number from 1; 0 for the last.
    not_inputs: tuple[str, ...] = ()  # kpca-repro must leave these out unasked.
    options: tuple[str, ...] = ()  # What else kpca-repro has to be told.

    def read(self, data: Path) -> Frame:
        """Every row, with the inputs first and the target last, as "y"."""
        if self.path.startswith("libsvm/"):
            x, y = load_svmlight_file(str(data / self.path))
            frame = pd.DataFrame(x.toarray()).assign(y=y)
        else:
            frame = pd.read_csv(data / self.path, float_precision="round_trip", **self.dialect)
        if frame.shape != (self.rows, self.columns):
            raise ValueError(f"{self.path} is {frame.shape}, not {self.rows} by {self.columns}")
        target = frame.pop(frame.columns[self.target - 1])
        inputs = frame.drop(columns=list(self.not_inputs))
        return inputs.set_axis([f"x{j + 1}" for j in range(inputs.shape[1])], axis=1).assign(
            y=target
        )


def split(frame: Frame) -> tuple[Frame, Frame]:
    """The baselines' split: every fifth row is a test row."""
    is_test = frame.index % 5 == 4
    return frame[~is_test].dropna(), frame[is_test].dropna()


def ida_pair(name: str, suffix: str, train: int, test: int, columns: int) -> list[Table]:
    return [
        Table(f"ida/{name}_train{suffix}.csv", train, columns),
        Table(f"ida/{name}_test{suffix}.csv", test, columns),
    ]


def nist_pair(name: str, rows: int, columns: int = 2) -> list[Table]:
    return [
        Table(f"nist/{name}.csv", rows, columns, target=1),
        Table(f"nist/{name}.dat", rows, columns, BARE | {"skiprows": 60}, 1, (), ("--skip", "60")),
    ]


_TABLES = [
    Table("regression/concrete.csv", 1030, 9),
    Table("regression/airfoil_self_noise.dat", 1503, 6, SPACES),
    Table("regression/yacht_hydrodynamics.data", 308, 7, {**SPACES, "comment": "#"}),
    Table("regression/energy.txt", 768, 9, BARE),
    Table("regression/power_plant.txt", 9568, 5, BARE),
    Table("regression/power_plant_bom.csv", 9568, 5),
    Table("regression/power_plant_cr.csv", 9568, 5),
    Table("regression/kin8nm.txt", 8192, 9, BARE),
    Table("regression/protein.txt", 45730, 10, BARE),
    Table("regression/winequality-red.csv", 1599, 12, {"sep": ";"}),
    Table(
        "regression/winequality-red_decimal_comma.csv",
        1599,
        13,
        {"sep": ";", "decimal": ","},
        not_inputs=("Id",),
    ),
    Table("regression/abalone.csv", 4177, 9, NO_HEADER),
    Table("regression/auto-mpg.data", 398, 9, {**SPACES, "na_values": "?"}, 1, ("car_name",)),
    Table("regression/california_housing.csv", 20640, 10, target=9),
    Table("regression/mcycle.csv", 133, 3, not_inputs=("rownames",)),
    Table("regression/diabetes.tsv", 442, 11, {"sep": "\t"}),
    Table("series/santafe.dat", 10093, 1, BARE),
    Table("series/mg30.dat", 5000, 1, BARE),
    Table("series/lorenz.dat", 10001, 1, BARE),
    *(table for k in range(1, 6) for table in ida_pair("banana", f"_{k}", 400, 4900, 3)),
    *ida_pair("breast-cancer", "_1", 200, 77, 10),
    *ida_pair("german", "_1", 700, 300, 21),
    *ida_pair("titanic", "_1", 150, 2051, 4),
    *ida_pair("waveform", "_1", 400, 4600, 22),
    *ida_pair("diabetis", "", 468, 300, 9),
    Table("ida/banana_train_data_1.asc", 400, 2, BARE),
    Table("ida/banana_train_labels_1.asc", 400, 1, BARE),
    Table("ida/banana_keel.dat", 5300, 3, {**NO_HEADER, "comment": "@"}, options=("--skip", "14")),
    Table("ida/twonorm_first1400.csv", 1400, 21),
    Table("ida/ringnorm_first1400.csv", 1400, 21),
    Table("ida/new-thyroid.csv", 215, 6, NO_HEADER),
    Table("ida/pima-indians-diabetes.csv", 768, 9, NO_HEADER),
    *nist_pair("Longley", 16, 7),
    *nist_pair("Norris", 36),
    *nist_pair("NoInt1", 11),
    *nist_pair("NoInt2", 3),
    *nist_pair("Pontius", 40),
    *nist_pair("Filip", 82),
    *(table for k in range(1, 6) for table in nist_pair(f"Wampler{k}", 21)),
    Table("libsvm/housing_scale", 506, 14),
    Table("libsvm/heart_scale", 270, 14),
    Table("rdatasets/mtcars.csv", 32, 12, target=2, not_inputs=("rownames",)),
    Table("rdatasets/mtcars_write_csv.csv", 32, 12, target=2, not_inputs=("Unnamed: 0",)),
    Table("rdatasets/airquality.csv", 153, 7, target=2, not_inputs=("rownames",)),
]

TABLES = {Path(table.path).name: table for table in _TABLES}
