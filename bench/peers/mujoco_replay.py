"""Runs an exported policy, closed loop, in MuJoCo, and prints its speed along x.

Usage: mujoco_replay.py ROBOT EXPORT_FOLDER TRACE [LOWEST HIGHEST]. Episodes start near the first
row of the trace. As in `gaitlab eval`, each lasts 20 s and time lost to a fall counts as standing
still. A fall is a tilt past 60 degrees, or with the two heights a trunk outside them.
"""
import csv
import ctypes
import json
import math
import re
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np

EPISODE, EPISODES = 20.0, 10
JITTER = 0.03  # rad


class Policy:
    def __init__(self, folder):
        header = (folder / "policy.h").read_text()
        self.inputs = re.findall(r"POLICY_IN_\w+, /\* (\S+):", header)
        self.period = int(re.search(r"POLICY_PERIOD_US (\d+)", header)[1]) / 1e6
        self.outputs = np.zeros(len(re.findall(r"POLICY_OUT_\w+,", header)), np.float32)
        self.state = ctypes.create_string_buffer(1 << 16)
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "policy.c", "-o", "policy.so", "-lm"],
                       cwd=folder, check=True)
        self.library = ctypes.CDLL(str(folder / "policy.so"))

    def reset(self):
        self.library.policy_reset(self.state)

    def step(self, readings):
        inputs = np.array([readings[name] for name in self.inputs], np.float32)
        self.library.policy_step(self.state, inputs.ctypes, self.outputs.ctypes)
        return self.outputs


def read_sensors(model, data):
    """By gaitlab's input names, for a free trunk whose x is ahead and whose z is up."""
    axes = np.zeros(9)
    mujoco.mju_quat2Mat(axes, data.qpos[3:7])
    forward, left, _ = axes = axes.reshape(3, 3).T
    heading = math.atan2(forward[1] - left[0], forward[0] + left[1])
    readings = {"trunk_height": data.qpos[2], "heading_sin": math.sin(heading), "heading_cos": math.cos(heading)}
    for name, values in (("sky", axes[:, 2]), ("spin", data.qvel[3:6]), ("velocity", axes @ data.qvel[:3])):
        readings.update(zip((f"{name}_{part}" for part in ("forward", "left", "up")), values))
    readings.update(zip((f"orientation_{part}" for part in "wxyz"), data.qpos[3:7]))
    readings.update(zip((f"velocity_{part}" for part in "xyz"), data.qvel[:3]))
    for index, driven in enumerate(model.actuator_trnid[:, 0]):
        # The link's angle is the sum over its hinges, which takes in the backlash.
        hinges = model.jnt_bodyid == model.jnt_bodyid[driven]
        angle, rate = data.qpos[model.jnt_qposadr[hinges]].sum(), data.qvel[model.jnt_dofadr[hinges]].sum()
        joint, actuator = model.joint(driven).name, model.actuator(index).name
        readings.update({f"{joint}_position": angle, f"{joint}_velocity": rate,
                         f"{actuator}_angle": angle, f"{actuator}_rate": rate})
    return readings


def run_episode(model, policy, start, heights, rng):
    """Returns the distance covered and how long it lasted."""
    data = mujoco.MjData(model)
    data.qpos[:7] = [start[name] for name in ("x", "y", "z", "qw", "qx", "qy", "qz")]
    for driven in model.actuator_trnid[:, 0]:
        data.joint(driven).qpos = start[model.joint(driven).name] + rng.uniform(-JITTER, JITTER)
    policy.reset()
    for _ in range(round(EPISODE / policy.period)):
        readings = read_sensors(model, data)
        if not (heights[0] <= data.qpos[2] <= heights[1] if heights else readings["sky_up"] > 0.5):
            break
        data.ctrl[:] = policy.step(readings)
        mujoco.mj_step(model, data, round(policy.period / model.opt.timestep))
    return data.qpos[0] - start["x"], data.time


def main():
    model = mujoco.MjModel.from_xml_path(sys.argv[1])
    policy = Policy(Path(sys.argv[2]))
    with open(sys.argv[3], newline="") as rows:
        start = {name: float(value) for name, value in next(csv.DictReader(rows)).items()}
    heights, rng = [float(word) for word in sys.argv[4:]], np.random.default_rng(1)
    distance, lasted = np.sum([run_episode(model, policy, start, heights, rng) for _ in range(EPISODES)], axis=0)
    print(json.dumps({"speed": distance / (EPISODES * EPISODE), "speed_while_up": distance / lasted}))


if __name__ == "__main__":
    main()
