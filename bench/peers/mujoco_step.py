"""Simulated seconds per second of MuJoCo under random controls.

Usage: mujoco_step.py ROBOT PERIOD SECONDS [OPTION=VALUE...], such as integrator=0 timestep=0.01.
Controls are drawn beforehand and held for PERIOD, so Python costs about a microsecond a period.
"""
import json
import sys
import time

import mujoco
import numpy as np

EPISODE = 20.0  # s between resets


def main():
    model = mujoco.MjModel.from_xml_path(sys.argv[1])
    period, seconds = float(sys.argv[2]), float(sys.argv[3])
    for name, value in (word.split("=") for word in sys.argv[4:]):
        setattr(model.opt, name, json.loads(value))
    data = mujoco.MjData(model)
    controls, steps = data.ctrl, round(period / model.opt.timestep)
    draws = np.random.default_rng(1).uniform(*model.actuator_ctrlrange.T, (round(EPISODE / period), model.nu))
    start, simulated = time.perf_counter(), 0.0
    while time.perf_counter() - start < seconds:
        mujoco.mj_resetData(model, data)
        for draw in draws:
            controls[:] = draw
            mujoco.mj_step(model, data, steps)
        simulated += data.time
    print(json.dumps({"rate": simulated / (time.perf_counter() - start), "timestep": model.opt.timestep}))


if __name__ == "__main__":
    main()
