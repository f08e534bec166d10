"""A run folder, as `gaitlab train` leaves it."""

import csv
import os
import pathlib
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._library import Floats
from ._robot import Path


class Run:
    """Calling it runs the saved policy, on observations of `gymnasium.make("gaitlab/Robot-v0", robot=folder)`."""

    def __init__(self, folder: Path) -> None:
        self.folder = pathlib.Path(folder).absolute()
        metrics = self.folder / "metrics.csv"
        if not metrics.exists():
            lib.unload(lib.load(os.fsencode(folder)))  # which says what is wrong with the folder
        names, *rows = csv.reader(metrics.read_text(encoding="utf-8").splitlines())
        self.curves: dict[str, NDArray[np.float64]] = {
            name: np.array([float(row[column] or "nan") for row in rows]) for column, name in enumerate(names)}

    @cached_property
    def _policy(self) -> lib.Handle:
        """Loaded when first needed, since some runs have only curves to offer."""
        return lib.Handle(lib.load(os.fsencode(self.folder)), lib.unload)

    def __call__(self, observation: ArrayLike) -> Floats:
        """Takes one observation, or any array of them."""
        shape, rows = lib.policy_shape(self._policy), np.shape(observation)[:-1]
        inputs = lib.shaped(observation, (*rows, shape.observations), "an observation")
        actions = np.empty((*rows, shape.actions), np.float32)
        lib.act(self._policy, inputs.tobytes(), actions.ctypes.data, inputs.size // shape.observations)
        return actions

    def __reduce__(self) -> tuple[type["Run"], tuple[pathlib.Path]]:
        return Run, (self.folder,)


def load(folder: Path) -> Run:
    """Opens a run: call the result on an observation, and find the columns of metrics.csv in its `curves`."""
    return Run(folder)
