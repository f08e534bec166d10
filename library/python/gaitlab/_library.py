"""gaitlab.h, as ctypes sees it. Every call releases the GIL, and one that fails raises."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_float, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

RUNNING, FALLEN, AT_GOAL, OUT_OF_TIME, DIVERGED = range(5)
OBSERVATION, ACTION, TERMS, STATE = range(4)


class GaitlabError(Exception):
    """A call into the library failed. The message says why, and what to do."""


class Shape(ctypes.Structure):
    _fields_ = (("observations", c_int), ("actions", c_int), ("period", c_double))


class Outcome(ctypes.Structure):
    _fields_ = (("reward", c_float), ("ending", c_int), ("progress", c_double))


class Label(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("unit", c_char_p), ("offset", c_double), ("scale", c_double))


Actor = ctypes.CFUNCTYPE(c_bool, c_void_p, POINTER(c_float), POINTER(c_float))

_library = ctypes.CDLL(str(Path(__file__).with_name("libgaitlab.so")))


def _check(result: object, *_: object) -> Any:
    if not result:
        raise GaitlabError(error().decode(errors="replace"))
    return result


def _declare(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    function = _library[f"gaitlab_{name}"]
    function.restype, function.argtypes = result, arguments
    if result in (c_bool, c_void_p):
        function.errcheck = _check
    return function


error = _declare("error", c_char_p)
shape_of = _declare("shape_of", Shape, c_void_p)
length = _declare("length", c_int, c_void_p, c_int)
label_of = _declare("label_of", Label, c_void_p, c_int, c_int)
seed = _declare("seed", None, c_void_p, c_uint64)
state = _declare("state", None, c_void_p, c_void_p)
command = _declare("command", c_bool, c_void_p, c_void_p)
top_command = _declare("top_command", None, c_void_p, c_void_p)
render = _declare("render", c_bool, c_void_p, c_int, c_int, c_void_p)
open_many = _declare("open_many", c_void_p, c_char_p, POINTER(c_char_p), c_int)
close_many = _declare("close_many", None, c_void_p)
member = _declare("member", c_void_p, c_void_p, c_int)
reset = _declare("reset", None, c_void_p, c_void_p)
step = _declare("step", Outcome, c_void_p, c_void_p, c_void_p)
check = _declare("check", c_bool, c_void_p)
terms = _declare("terms", None, c_void_p, c_void_p)
step_many = _declare("step_many", c_bool, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p)
start_run = _declare("start_run", c_bool, c_void_p, c_char_p, c_char_p)
record = _declare("record", c_bool, c_void_p, c_int64, Actor, c_void_p, c_void_p)
load = _declare("load", c_void_p, c_char_p)
unload = _declare("unload", None, c_void_p)
policy_shape = _declare("policy_shape", Shape, c_void_p)
act = _declare("act", None, c_void_p, c_void_p, c_void_p, c_int)


class Handle:
    """Something of the library's, which is freed when it is closed or when nothing refers to it."""

    def __init__(self, address: int, free: Callable[..., None]) -> None:
        self._as_parameter_: c_void_p | None = c_void_p(address)
        self._free = free

    def close(self) -> None:
        address, self._as_parameter_ = self._as_parameter_, None
        self._free(address)

    __del__ = close


def shaped(values: ArrayLike, shape: tuple[int, ...], what: str) -> Floats:
    """The values as the library reads them, since it trusts an array's length."""
    array = np.asarray(values, np.float32)
    if array.shape != shape:
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    return array
