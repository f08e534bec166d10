"""Seconds for tuned Stable-Baselines3 PPO to run Gymnasium's Ant at 2 m/s, on one thread.

Usage: sb3_ant.py SEED LONGEST_SECONDS. Speed is the mean, over 10 episodes without noise, of x displacement over
20 s. Imports, set-up and evaluation are left out of the clock.
"""
import json
import sys
import time

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

TARGET = 2.0  # m/s
EPISODE = 20.0  # s
EVALUATE_EVERY = 10240  # decisions
LANES = 16
# Chosen for wall time: small initial noise, large minibatches, short horizon.
TUNED = {"n_steps": 128, "batch_size": 256, "n_epochs": 5, "learning_rate": 5e-4, "gamma": 0.98, "gae_lambda": 0.9,
         "policy_kwargs": {"log_std_init": -1.0, "net_arch": [64, 64]}}


def make_env():
    return gym.make("Ant-v5", include_cfrc_ext_in_observation=False)


def speed_of(model, envs):
    observations = np.array([env.reset(seed=1000 + i)[0] for i, env in enumerate(envs)])
    start = np.array([env.unwrapped.data.qpos[0] for env in envs])
    alive = set(range(len(envs)))
    for _ in range(round(EPISODE / envs[0].unwrapped.dt)):
        normalised = model.get_vec_normalize_env().normalize_obs(observations)
        actions, _ = model.predict(normalised, deterministic=True)
        for i in list(alive):
            observations[i], _, fallen, _, _ = envs[i].step(actions[i])
            if fallen:
                alive.remove(i)
    return np.mean([env.unwrapped.data.qpos[0] for env in envs] - start) / EPISODE


class UntilItRuns(BaseCallback):
    def __init__(self, longest):
        super().__init__()
        self.envs = [make_env() for _ in range(10)]
        self.longest = longest
        self.due, self.reached, self.start = EVALUATE_EVERY, False, 0.0

    def seconds(self):
        return time.perf_counter() - self.start

    def _on_training_start(self):
        self.start = time.perf_counter()

    def _on_rollout_start(self):  # just after an update
        if self.num_timesteps >= self.due:
            self.due += EVALUATE_EVERY
            before = time.perf_counter()
            self.reached = bool(speed_of(self.model, self.envs) >= TARGET)
            self.start += time.perf_counter() - before

    def _on_step(self):
        return not self.reached and self.seconds() < self.longest


def main():
    torch.set_num_threads(1)
    envs = VecNormalize(DummyVecEnv([make_env] * LANES), gamma=TUNED["gamma"])
    watch = UntilItRuns(float(sys.argv[2]))
    PPO("MlpPolicy", envs, seed=int(sys.argv[1]), device="cpu", **TUNED).learn(10**9, callback=watch)
    print(json.dumps({"seconds": watch.seconds(), "steps": watch.num_timesteps, "reached": watch.reached}))


if __name__ == "__main__":
    main()
