"""Calling libkpca: its errors, its warnings, Ctrl-C, and the objects that it owns."""

import ctypes
import inspect
import os
import re
import threading
import warnings
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar, Self, TypeVar

from ._library import Error, Progress, lib

PathLike = str | os.PathLike[str]
Result = TypeVar("Result")

_EXCEPTIONS = {3: MemoryError, 5: OSError}  # KPCA_ERR_MEMORY and KPCA_ERR_IO

# The library's options that have another spelling here.
_SPELLINGS = {
    "rho": "ridge",
    "threads": "n_jobs",
    "group": "groups",
    "per_column": "sigma='per-column'",
    "centered": "uncentered",
    "centered=0": "uncentered=True",
    "standardize=0": "standardize=False",
}
_SWITCHES = ("best", "impute", "log_target", "ordered", "uncentered")


class KPCAWarning(UserWarning):
    """A reason to doubt a result. `code` is stable, and is the one that kpca-repro gives."""

    code = ""


def _respell_option(match: re.Match[str]) -> str:
    if match[1] in _SPELLINGS:
        return f"`{_SPELLINGS[match[1]]}`"
    name, equals, value = match[1].partition("=")
    name = _SPELLINGS.get(name, name)
    if not equals:
        return f"`{name}=True`" if name in _SWITCHES else f"`{name}`"
    return f"`{name}={value!r}`" if value[:1].islower() else f"`{name}={value}`"


def respell(message: str) -> str:
    """Writes the library's backquoted options as Python's parameters."""
    return re.sub(r"`([a-z_]+(?:=[^`]+)?)`", _respell_option, message)


def warn(code: str, message: str) -> None:
    """Warns at the first caller outside this package."""
    warning = KPCAWarning(message)
    warning.code = code
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


def call(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function whose last argument is a kpca_error, and raises its failure."""
    error = Error()
    status = function(*arguments, ctypes.byref(error))
    if status != 0:
        raise _EXCEPTIONS.get(status, ValueError)(respell(error.message.decode(errors="replace")))


def interruptibly(work: Callable[[Any], Result]) -> Result:
    """Runs work(progress), where the callback `progress` cancels it after Ctrl-C.

    The work gets a thread of its own, because Python raises KeyboardInterrupt in the main thread,
    and ctypes would discard one that was raised inside the callback.
    """
    stop = threading.Event()
    progress = Progress(lambda _listener, _stage, _done: stop.is_set())
    with ThreadPoolExecutor(1, "kpca") as pool:
        try:
            return pool.submit(work, progress).result()
        finally:
            stop.set()


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character; remove it")
    return text.encode()


def _c_path(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} holds a null character; remove it")
    return encoded


class Handle:
    """Owns a kpca_model or a kpca_filter, which are saved, loaded and freed alike."""

    kind: ClassVar[str]

    def __init__(self, pointer: ctypes.c_void_p) -> None:
        self.pointer = pointer
        # Not at exit, when an abandoned thread may still be using it.
        finalizer: Any = weakref.finalize(self, self._function("free"), pointer)
        finalizer.atexit = False

    @classmethod
    def _function(cls, name: str) -> Any:
        return getattr(lib, f"kpca_{cls.kind}_{name}")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        pointer = ctypes.c_void_p()
        call(cls._function("load"), _c_path(path), ctypes.byref(pointer))
        return cls(pointer)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        pointer = ctypes.c_void_p()
        call(cls._function("from_bytes"), content, len(content), ctypes.byref(pointer))
        return cls(pointer)

    def save(self, path: PathLike) -> None:
        call(self._function("save"), self.pointer, _c_path(path))

    def to_bytes(self) -> bytes:
        length = ctypes.c_size_t()
        call(self._function("to_bytes"), self.pointer, None, 0, ctypes.byref(length))
        buffer = ctypes.create_string_buffer(length.value)
        call(self._function("to_bytes"), self.pointer, buffer, len(buffer), ctypes.byref(length))
        return buffer.raw

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)
