"""Steps 16 Ants under random actions through Gymnasium's vector interface, and prints the rates as JSON.

    gym_ants.py SECONDS sync|async
    gym_ants.py SECONDS PACKAGE_FOLDER ANT.xml THREADS
"""
import importlib
import json
import sys
import time

import gymnasium
import numpy as np

ANTS = 16


def make(where: str, ant: str = "", threads: str = "") -> gymnasium.vector.VectorEnv:
    if not ant:
        return gymnasium.make_vec("Ant-v5", ANTS, where, include_cfrc_ext_in_observation=False)
    sys.path.insert(0, where)
    importlib.import_module("gaitlab")
    return gymnasium.make_vec("gaitlab/Robot-v0", ANTS, robot=ant, task="gym-ant", threads=threads)


def main() -> None:
    ants = make(*sys.argv[2:])
    ants.reset(seed=0)
    actions = np.random.default_rng(0).uniform(-1, 1, (1000, ANTS, 8)).astype(np.float32)
    steps, start, cpu_start = 0, time.perf_counter(), time.process_time()
    while time.perf_counter() - start < float(sys.argv[1]):
        ants.step(actions[steps % len(actions)])
        steps += 1
    print(json.dumps({"rate": ANTS * steps / (time.perf_counter() - start),
                      "cpu_rate": ANTS * steps / (time.process_time() - cpu_start)}))
    ants.close()


if __name__ == "__main__":
    main()
