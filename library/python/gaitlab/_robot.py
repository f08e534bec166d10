"""What a single environment and a vector of them have in common."""

import ctypes
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._library import Floats, GaitlabError

Path = str | os.PathLike[str]
Policy = Callable[[Floats], ArrayLike]


class Label(NamedTuple):
    """One element of a vector. In `unit`, it stands for `offset + scale * value`."""

    name: str
    unit: str
    offset: float
    scale: float


class Score(NamedTuple):
    """Means over evaluation episodes: m/s, reward per step, and the share that ended in a fall."""

    speed: float
    reward: float
    fall_rate: float


def _spell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return "; ".join(f"{name} = {formula}" for name, formula in value.items())
    if isinstance(value, tuple):
        return "..".join(map(_spell, value))
    if isinstance(value, list):
        return ",".join(map(_spell, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


class Robots:
    """One or more copies of a robot with its world and task."""

    def __init__(self, robot: Path, count: int, flags: Mapping[str, object], size: tuple[int, int]) -> None:
        words = [os.fsencode(f"{name.replace('_', '-')}={_spell(value)}")
                 for name, value in flags.items() if value is not None]
        many = lib.open_many(os.fsencode(robot), (ctypes.c_char_p * (len(words) + 1))(*words), count)
        self._many = lib.Handle(many, lib.close_many)
        self._members = [lib.member(self._many, index) for index in range(count)]
        self._size = size
        self._needs_seed = flags.get("seed") is None
        self.period: float = lib.shape_of(self._member()).period
        self.observation_labels = self._labels(lib.OBSERVATION)
        self.action_labels = self._labels(lib.ACTION)
        self.state_labels = self._labels(lib.STATE)
        self.term_names = [label.name for label in self._labels(lib.TERMS)]

    def _member(self, index: int = 0) -> Any:
        if not self._members:
            raise GaitlabError("the environment is closed")
        return self._members[index]

    def _labels(self, vector: int) -> list[Label]:
        found = (lib.label_of(self._member(), vector, index) for index in range(lib.length(self._member(), vector)))
        return [Label(one.name.decode(errors="replace"), one.unit.decode(), one.offset, one.scale) for one in found]

    def _spaces(self) -> tuple[Box, Box]:
        largest = float(np.finfo(np.float32).max)
        return Box(-largest, largest, (len(self.observation_labels),)), Box(-1, 1, (len(self.action_labels),))

    def _reset(self, index: int, seed: int | None, random: np.random.Generator) -> Floats:
        if seed is None and self._needs_seed:
            seed = int(random.integers(2**63))
        if seed is not None:
            lib.seed(self._member(index), int(seed))
        observation = np.empty(len(self.observation_labels), np.float32)
        lib.reset(self._member(index), observation.ctypes.data)
        return observation

    def _picture(self, index: int) -> NDArray[np.uint8]:
        width, height = self._size
        pixels = np.empty((height, width, 3), np.uint8)
        lib.render(self._member(index), width, height, pixels.ctypes.data)
        return pixels

    def _release(self) -> None:
        self._members = []
        self._many.close()

    def state(self, index: int = 0) -> dict[str, float]:
        """The robot as it truly is, by the names of `state_labels`."""
        values = np.empty(len(self.state_labels))
        lib.state(self._member(index), values.ctypes.data)
        return {label.name: float(value) for label, value in zip(self.state_labels, values, strict=True)}

    @property
    def top_command(self) -> tuple[float, ...]:
        """The largest speed, turn rate and side speed that may be asked for; 0 without such a command."""
        top = (ctypes.c_double * 3)()
        lib.top_command(self._member(), top)
        return tuple(top)

    def _chosen(self, index: int | None) -> list[Any]:
        return self._members if index is None else [self._member(index)]

    def set_command(self, speed: float, turn_rate: float = 0, side_speed: float = 0, index: int | None = None) -> None:
        """Holds a command in m/s, rad/s and m/s in place of the task's random ones, for one robot or all."""
        for member in self._chosen(index):
            lib.command(member, (ctypes.c_double * 3)(speed, turn_rate, side_speed))

    def release_command(self, index: int | None = None) -> None:
        """Goes back to the task's own commands."""
        for member in self._chosen(index):
            lib.command(member, None)

    def start_run(self, folder: Path, name: str) -> None:
        """Makes a run folder for your learner, which `gaitlab report` shows under `name`."""
        lib.start_run(self._member(), os.fsencode(folder), name.encode())

    def record(self, steps: int, policy: Policy) -> Score:
        """Evaluates a policy after `steps` of training, and adds that to the run's curves."""
        inputs, outputs = len(self.observation_labels), len(self.action_labels)
        raised: list[BaseException] = []

        def act(_: object, observation: Any, action: Any) -> bool:
            try:
                chosen = policy(np.array(observation[:inputs], np.float32))
                ctypes.memmove(action, lib.shaped(chosen, (outputs,), "an action").tobytes(), 4 * outputs)
            except BaseException as reason:  # noqa: BLE001  It cannot pass through C, so it is raised below.
                raised.append(reason)
                return False
            return True

        score = (ctypes.c_double * 3)()
        try:
            lib.record(self._member(), steps, lib.Actor(act), None, score)
        except GaitlabError:
            if not raised:
                raise
        if raised:
            raise raised[0]
        return Score(*score)
