"""Seconds for Stable-Baselines3 PPO with MuJoCo to follow commands, on two threads.

Usage: sb3_follow.py ROBOT.xml TRACE.csv PERIOD TOP_SPEED TOP_TURN TOP_SIDE LONGEST_SECONDS. The trace's first row is
the standing pose. It reads what gaitlab's controller reads and has the same period and commands, but no stepping
reference, and an easier test: a world that is never randomised, and a tour judged by its misses alone. Imports, set-up
and evaluation are left out of the clock.
"""
import csv
import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
import torch
from mujoco import rollout
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

Array = NDArray[np.floating]
LANES = 64
THREADS = 2
REACH = 0.5  # rad of target for an action of 1
ALLOWED_MISS = 0.15  # of the top command
TOUR = ((1, 0, 0), (0, 0, 0), (-0.6, 0, 0), (0, 1, 0), (0.5, -0.75, 0), (0, 0, 1))
TUNED = {"n_steps": 32, "batch_size": 512, "n_epochs": 5, "learning_rate": 5e-4, "gamma": 0.97, "gae_lambda": 0.9,
         "policy_kwargs": {"log_std_init": -1.0, "net_arch": [64, 64]}}


def load(path: str) -> mujoco.MjModel:
    """Without what is only drawn, since public robots often come without those files."""
    spec = mujoco.MjSpec.from_file(path)
    for geom in spec.geoms:
        geom.material = ""
        if geom.meshname and not (geom.contype or geom.conaffinity) and geom.parent.explicitinertial:
            spec.delete(geom)
    for site in spec.sites:
        site.material = ""
    used = {geom.meshname for geom in spec.geoms}
    for item in (*spec.materials, *spec.textures, *(m for m in spec.meshes if (m.name or Path(m.file).stem) not in used)):
        spec.delete(item)
    return spec.compile()


def in_trunk(quaternions: Array, vectors: Array) -> Array:
    w, axis = quaternions[:, :1], -quaternions[:, 1:]
    twice = 2 * np.cross(axis, vectors)
    return vectors + w * twice + np.cross(axis, twice)


class Follow(VecEnv):
    """All lanes are stepped by one call, so that Python costs the peer as little as it can."""

    def __init__(self, path: str, start: dict[str, float], period: float, top: Array, lanes: int) -> None:
        self.model = model = load(path)
        self.substeps = math.ceil(period / max(model.opt.timestep, 0.005) - 1e-9)
        model.opt.timestep = period / self.substeps
        self.period, self.top, self.rng = period, top, np.random.default_rng(1)
        self.pool, self.workers = rollout.Rollout(nthread=THREADS), [mujoco.MjData(model) for _ in range(THREADS)]
        data = mujoco.MjData(model)
        data.qpos[:7] = [start[key] for key in ("x", "y", "z", "qw", "qx", "qy", "qz")]
        for joint in range(1, model.njnt):
            data.joint(joint).qpos = start.get(model.joint(joint).name, 0)
        self.standing = np.concatenate(([0], data.qpos, data.qvel))
        self.angles = 1 + model.jnt_qposadr[model.actuator_trnid[:, 0]]
        self.rates = 1 + model.nq + model.jnt_dofadr[model.actuator_trnid[:, 0]]
        self.states = np.tile(self.standing, (lanes, 1))
        self.actions, self.last = np.zeros((2, lanes, model.nu))
        self.commands, self.velocity = np.zeros((2, lanes, 3))
        self.training = True
        self.render_mode = None
        super().__init__(lanes, gym.spaces.Box(-np.inf, np.inf, (3 * model.nu + 11,)), gym.spaces.Box(-1, 1, (model.nu,)))

    def observe(self) -> Array:
        states, spin = self.states, 4 + self.model.nq
        phase = 2 * np.pi * states[:, :1] / (12 * self.period)
        return np.hstack((states[:, self.angles], states[:, self.rates], self.sky(), states[:, spin:spin + 3], self.last,
                          np.sin(phase), np.cos(phase), self.commands))

    def sky(self) -> Array:
        return in_trunk(self.states[:, 4:8], np.array([[0.0, 0, 1]]))

    def reset(self) -> Array:
        self.states[:] = self.standing
        return self.observe()

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, NDArray[np.bool_], list[dict[str, Any]]]:
        targets = np.repeat((self.standing[self.angles] + REACH * self.actions)[:, None], self.substeps, 1)
        self.states = self.pool.rollout(self.model, self.workers, self.states, targets)[0][:, -1].copy()
        moving = self.states[:, 1 + self.model.nq:]
        ahead, left, _ = in_trunk(self.states[:, 4:8], moving[:, :3]).T
        self.velocity = np.stack((ahead, moving[:, 5], left), 1)
        miss = np.abs(self.velocity - self.commands) / np.where(self.top > 0, self.top, self.top[0])
        upright = self.sky()[:, 2]
        fallen = (upright < 0.5) | (self.states[:, 3] < self.standing[3] / 2)
        rewards = (0.5 + 2 * np.exp(-4 * miss ** 2) @ (0.5, 0.3, 0.2) - 10 * (1 - upright)
                   - 0.2 * ((self.actions - self.last) ** 2).mean(1))
        self.last = self.actions.copy()
        if self.training:
            due = self.rng.random(self.num_envs) < self.period / 3
            shares = self.rng.uniform((-0.6, -1, -1), 1, (self.num_envs, 3))
            self.commands[due] = (self.top * shares * (self.rng.random(shares.shape) < (0.8, 0.55, 0.4)))[due]
            self.states[fallen] = self.standing
        return self.observe(), np.maximum(rewards, 0), fallen, [{} for _ in fallen]

    def close(self) -> None:
        self.pool.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        return []

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs


def worst_miss(learner: PPO, course: Follow) -> float:
    """Each lane holds one stage of the tour for 4 s, of which the last 2.5 count."""
    course.training, course.commands = False, np.array(TOUR) * course.top
    observations, made, steps = course.reset(), [], round(4 / course.period)
    for _ in range(steps):
        actions, _ = learner.predict(learner.get_vec_normalize_env().normalize_obs(observations), deterministic=True)
        observations, _, fallen, _ = course.step(actions)
        made.append(course.velocity * ~fallen[:, None])
    error = np.abs(np.mean(made[steps * 3 // 8:], 0) - course.commands)
    return float((error[:, course.top > 0] / course.top[course.top > 0]).max())


def main() -> None:
    torch.set_num_threads(THREADS)
    robot, trace = sys.argv[1:3]
    period, *top, longest = map(float, sys.argv[3:])
    with open(trace, newline="") as rows:
        start = {name: float(value) for name, value in next(csv.DictReader(rows)).items()}
    lanes, course = (Follow(robot, start, period, np.array(top), count) for count in (LANES, len(TOUR)))
    learner = PPO("MlpPolicy", VecNormalize(lanes, gamma=TUNED["gamma"]), seed=1, device="cpu", **TUNED)
    seconds, miss = 0.0, math.inf
    while seconds < longest and miss > ALLOWED_MISS:
        began = time.perf_counter()
        learner.learn(10 * LANES * TUNED["n_steps"], reset_num_timesteps=False)
        seconds += time.perf_counter() - began
        miss = worst_miss(learner, course)
    print(json.dumps({"seconds": seconds, "steps": learner.num_timesteps, "miss": miss, "reached": miss <= ALLOWED_MISS}))


if __name__ == "__main__":
    main()
