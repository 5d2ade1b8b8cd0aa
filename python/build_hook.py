"""Builds libkpca with the Makefile, and puts it into the wheel.

CC, CFLAGS and LDFLAGS apply as they do for make. KPCA_BUILD names the folder for the objects.
"""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("make"):
            raise SystemExit(
                "Missing package: make. On Debian or Ubuntu: sudo apt-get install make"
            )
        build = os.environ.get("KPCA_BUILD", "build/python")
        jobs = len(os.sched_getaffinity(0))
        make = ["make", "--silent", f"--jobs={jobs}", f"BUILD={build}", "shared-library"]
        if subprocess.run(make, cwd=self.root, check=False).returncode != 0:
            raise SystemExit("The C library could not be built; the lines above say why.")

        library = Path(self.root, build, f"libkpca.so.{self.metadata.version}")
        if version == "editable":
            shutil.copy(library, Path(self.root, "python", "kpca", "libkpca.so"))
        else:
            build_data["force_include"][str(library)] = "kpca/libkpca.so"
        # The library does not use Python's C API, so one wheel serves every version of Python.
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
        build_data["pure_python"] = False
