"""Compares how gaitlab and MuJoCo read generated robots, and prints the largest differences.

Usage: mujoco_files.py BUILD_FOLDER SCHEMA_TABLE ROBOTS. It works in the current folder.
"""
import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
from generated_robots import Generator

SWING, STEP = 0.4, 0.00025  # s


def output(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.args} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def welded_masses(model: mujoco.MjModel, data: mujoco.MjData) -> dict[str, np.ndarray]:
    """Mass, centre and inertia of each moving body with all that is welded to it."""
    links = {}
    for top in set(model.body_weldid) - {0}:
        parts = np.flatnonzero(model.body_weldid == top)
        masses, axes = model.body_mass[parts], data.ximat[parts].reshape(-1, 3, 3)
        centre = masses @ data.xipos[parts] / masses.sum()
        inertia = sum(turn @ np.diag(moments) @ turn.T + mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
                      for turn, moments, mass, arm
                      in zip(axes, model.body_inertia[parts], masses, data.xipos[parts] - centre))
        links[model.body(top).name] = np.r_[masses.sum(), centre, np.ravel(inertia)]
    return links


def compare_masses(build: Path, path: Path, model: mujoco.MjModel, rng: np.random.Generator) -> dict[str, float]:
    data = mujoco.MjData(model)
    data.qpos += rng.uniform(-0.5, 0.5, model.nq)
    mujoco.mj_kinematics(model, data)
    pose = (f"{model.joint(index).name}={value}" for index, value in enumerate(data.qpos))
    ours = json.loads(output(build / "bench_describe", path, *pose))
    pairs = [(np.array(ours[name]), theirs) for name, theirs in welded_masses(model, data).items()]
    return {"mass": max(abs(a[0] / b[0] - 1) for a, b in pairs),
            "centre": max(float(np.linalg.norm(a[1:4] - b[1:4])) for a, b in pairs),
            "inertia": max(float(np.linalg.norm(a[4:] - b[4:]) / np.linalg.norm(b[4:])) for a, b in pairs)}


def compare_swing(build: Path, path: Path, model: mujoco.MjModel, controls: np.ndarray) -> tuple[float, float]:
    """The largest difference in any joint's value: until a limit is first hit, and over the whole swing."""
    gait, trace = Path("gait.csv"), Path("trace.csv")
    gait.write_text(",".join(["seconds", *(model.actuator(index).name for index in range(model.nu))]) + "\n" +
                    ",".join(map(str, [1, *controls])) + "\n")
    trace.unlink(missing_ok=True)
    output(build / "gaitlab", "play", path, "--time", SWING, "--timestep", STEP, "--trace", trace, "--json",
           *(("--gait", gait) if model.nu else ()))
    model.opt.timestep = STEP
    data = mujoco.MjData(model)
    data.ctrl = controls
    # gaitlab's filtered servos start by holding their pose, and MuJoCo's at a control of zero.
    mujoco.mj_forward(model, data)
    for index in np.flatnonzero((model.actuator_actadr >= 0) & (model.actuator_biastype > 0)):
        held = -model.actuator_biasprm[index, 1] * data.actuator_length[index]
        data.act[model.actuator_actadr[index]] = held / model.actuator_gainprm[index, 0]
    names = [model.joint(index).name for index in range(model.njnt)]
    largest, free, stopped = 0.0, 0.0, False
    with trace.open() as rows:
        for row in csv.DictReader(rows):
            largest = max(largest, np.abs([float(row[name]) for name in names] - data.qpos).max())
            mujoco.mj_step(model, data)
            stopped = stopped or data.nl > 0
            free = free if stopped else largest
    return free, largest


def unlisted_names(table: Path) -> list[str]:
    """What MuJoCo's schema has and the table of treatments lacks."""
    listed: dict[str, set[str]] = {}
    for line in table.read_text().splitlines():
        if not line.startswith("#"):
            elements, _, _, attributes = line.split("\t")
            for element in elements.split():
                listed.setdefault(element, set()).update(each.split("=")[0] for each in attributes.split("|"))
    missing, path = [], []
    for line in mujoco.mj_printSchema(False, False).replace("(world)", "").splitlines():
        start = re.match(r"( *)(\w+) \(.\)", line)
        if start:
            path[len(start[1]) // 3:] = [start[2]]
        element = "/".join(path[1:]) or "mujoco"
        whole = any("*" in listed.get("/".join(path[1:end]), ()) for end in range(2, len(path) + 1))
        # An element in a class is its namesake's, and one that only holds others has no row.
        if whole or element.startswith("default/"):
            continue
        if start and element not in listed and not any(name.startswith(element + "/") for name in listed):
            missing.append(element)
        missing += [f"{element} {name}" for name in line[start.end() if start else 0:].split()
                    if name not in listed.get(element, ())]
    return missing


def main() -> None:
    build, table, count = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    results = []
    for seed in range(count):
        path = Path(f"robot-{seed}.xml")
        path.write_text(Generator(seed).robot())
        model, rng = mujoco.MjModel.from_xml_path(str(path)), np.random.default_rng(seed)
        passive = compare_swing(build, path, model, np.zeros(model.nu))
        driven = compare_swing(build, path, model, rng.uniform(-0.3, 0.3, model.nu))
        results.append(compare_masses(build, path, model, rng) |
                       {"passive": passive[0], "driven": driven[0], "stopped": max(passive[1], driven[1])})
    print(json.dumps({"differences": {name: [each[name] for each in results] for name in results[0]},
                      "unlisted": unlisted_names(table)}))


if __name__ == "__main__":
    main()
