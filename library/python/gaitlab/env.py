"""The Gymnasium environments. Keywords other than those named here are flags of `gaitlab train`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _library as lib
from ._library import Floats
from ._robot import Path, Robots

Info = dict[str, Any]
Flags = NDArray[np.bool_]


def _check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode is None or 'rgb_array', not {mode!r}")
    return mode


class RobotEnv(Robots, gymnasium.Env[Floats, Floats], EzPickle):
    """One robot. A fall or a success terminates an episode; its time limit or a failed simulation truncates it."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012  Gymnasium declares it so.

    def __init__(self, robot: Path = "quad", render_mode: str | None = None, width: int = 640, height: int = 480,
                 **flags: object) -> None:
        EzPickle.__init__(self, robot, render_mode, width, height, **flags)
        self.render_mode = _check_render_mode(render_mode)
        Robots.__init__(self, robot, 1, flags, (width, height))
        self.metadata = self.metadata | {"render_fps": 1 / self.period if self.period else 1}
        self.observation_space, self.action_space = self._spaces()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        observation = self._reset(0, seed, self.np_random)
        self._needs_seed = False
        return observation, {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        env = self._member()
        observation = np.empty(len(self.observation_labels), np.float32)
        terms = np.empty(len(self.term_names), np.float32)
        outcome = lib.step(env, lib.shaped(action, (len(self.action_labels),), "an action").tobytes(),
                           observation.ctypes.data)
        lib.check(env)
        lib.terms(env, terms.ctypes.data)
        ending = outcome.ending
        info = {"progress": outcome.progress, "is_success": ending == lib.AT_GOAL, "diverged": ending == lib.DIVERGED,
                "terms": dict(zip(self.term_names, terms.tolist(), strict=True))}
        return observation, outcome.reward, ending in (lib.FALLEN, lib.AT_GOAL), ending >= lib.OUT_OF_TIME, info

    def render(self) -> Any:
        return self._picture(0) if self.render_mode else None

    def close(self) -> None:
        self._release()


class RobotVectorEnv(Robots, VectorEnv[Floats, Floats, NDArray[Any]], EzPickle):
    """Many robots on the library's threads. One whose episode has ended is reset by the next step."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int = 1, robot: Path = "quad", render_mode: str | None = None, width: int = 640,
                 height: int = 480, **flags: object) -> None:
        EzPickle.__init__(self, num_envs, robot, render_mode, width, height, **flags)
        self.render_mode = _check_render_mode(render_mode)
        Robots.__init__(self, robot, num_envs, flags, (width, height))
        self.metadata = self.metadata | {"render_fps": 1 / self.period if self.period else 1}
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._observations = np.zeros((num_envs, len(self.observation_labels)), np.float32)
        self._outcomes: NDArray[np.void] = np.zeros(num_envs, np.dtype(lib.Outcome))
        self._terms = np.zeros((num_envs, len(self.term_names)), np.float32)
        self._results = [array.ctypes.data for array in (self._observations, self._outcomes, self._terms)]

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: Info | None = None) -> tuple[Floats, Info]:
        """Robot i gets `seed + i`, or its own from a list. The option `reset_mask` picks the robots to reset."""
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + index for index in range(self.num_envs)]
        mask = (options or {}).get("reset_mask", [True] * self.num_envs)
        for index, own, wanted in zip(range(self.num_envs), seeds, mask, strict=True):
            if wanted:
                self._observations[index] = self._reset(index, own, self.np_random)
        self._needs_seed = False
        return self._observations.copy(), {}

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Info]:
        self._member()
        chosen = lib.shaped(actions, (self.num_envs, len(self.action_labels)), "the actions")
        lib.step_many(self._many, chosen.tobytes(), *self._results)
        endings = self._outcomes["ending"]
        succeeded = endings == lib.AT_GOAL
        info: Info = {"progress": self._outcomes["progress"].copy(), "is_success": succeeded,
                      "diverged": endings == lib.DIVERGED,
                      "terms": dict(zip(self.term_names, self._terms.T.copy(), strict=True))}
        return (self._observations.copy(), self._outcomes["reward"].astype(np.float64),
                succeeded | (endings == lib.FALLEN), endings >= lib.OUT_OF_TIME, self._with_masks(info))

    def _with_masks(self, info: Info) -> Info:
        """Beside each entry, Gymnasium wants to be told which environments have it."""
        everyone = np.ones(self.num_envs, np.bool_)
        for entries in (info["terms"], info):
            entries |= {f"_{key}": everyone for key in entries}
        return info

    def render(self) -> Any:
        return tuple(map(self._picture, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._release()
