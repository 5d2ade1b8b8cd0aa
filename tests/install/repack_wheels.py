"""usage: repack_wheels.py FOLDER PACKAGE. Makes wheels of an installed pure-Python package and of
all that it needs, so that pip can install them without an index."""

import sys
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement


def repack(name, folder):
    package = distribution(name)
    stem = f"{package.name.replace('-', '_')}-{package.version}"
    with ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for file in package.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.write(file.locate(), file)
    for needed in map(Requirement, package.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            repack(needed.name, folder)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    repack(sys.argv[2], folder)
