#!/usr/bin/env python3
"""Measures gaitlab, beside its peers where they are installed, and prints Markdown tables.

Run it on an otherwise idle machine. The peers are a Python with MuJoCo, Gymnasium and
Stable-Baselines3, which this makes:

    micromamba create -y -p DIR -c conda-forge python=3.12 mujoco gymnasium stable-baselines3 pytorch-cpu imageio
"""
import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
SEEDS = range(1, 6)
STEP_SECONDS = 1  # of wall time for each reading of a simulation rate
ROUNDS = 5  # of alternating readings, of which the median counts


class Bench:
    def __init__(self, options, scratch):
        self.peers, self.walker, self.robots = options.peers, options.walker, options.robots
        self.controllers = options.controllers
        self.ant = options.ant or self.peers and self.ant_of_gymnasium()
        self.names = (scratch / str(number) for number in itertools.count())
        self.patience, self.ant_results = options.patience, {}

    def ant_of_gymnasium(self):
        return next(self.peers.glob("lib/python*/site-packages/gymnasium/envs/mujoco/assets/ant.xml"))

    def path(self, suffix=""):
        return next(self.names).with_suffix(suffix)

    def run(self, *words):
        """Returns the output, the wall seconds and the peak megabytes of a whole process."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
            peak = self.path(".kB")
            start = time.perf_counter()
            status = subprocess.call(["time", "-f", "%M", "-o", peak, *map(str, words)], stdout=out, stderr=log,
                                     cwd=peak.parent)
            seconds = time.perf_counter() - start
            out.seek(0)
            log.seek(0)
            if status:
                sys.exit(f"{' '.join(map(str, words))} failed:\n{log.read()}")
            return out.read(), seconds, int(peak.read_text()) / 1000

    def gaitlab(self, *words):
        out, seconds, megabytes = self.run(BUILD / "gaitlab", *words, "--json")
        return json.loads(out) | {"wall": seconds, "megabytes": megabytes}

    def train(self, robot, *words):
        run = self.path()
        return self.gaitlab("train", robot, "--out", run, *words) | {"run": run}

    def speed(self, run, *words):
        return self.gaitlab("eval", run, "--episodes", 10, "--replay", "off", *words)["speed"]

    def peer(self, script, *words):
        return json.loads(self.run(self.peers / "bin/python", BENCH / "peers" / script, *words)[0])

    def step(self, robot, task, *flags):
        return json.loads(self.run(BUILD / "bench_step", robot, task, STEP_SECONDS, *flags)[0])

    def ant_runs(self, *flags):
        if flags not in self.ant_results:
            self.ant_results[flags] = [self.train(self.ant, "--task", "gym-ant", "--until-speed", 2, "--time", "120s",
                                                  "--threads", 1, "--seed", seed, *flags) for seed in SEEDS]
        return self.ant_results[flags]


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) and cell < 100 else
                            f"{cell:,.0f}" if isinstance(cell, (int, float)) else cell for cell in cells) + " |",
          flush=True)


def alternate(*readings):
    """Medians of readings taken in turn, so that a drifting machine treats them alike."""
    return [median(values) for values in zip(*([read() for read in readings] for _ in range(ROUNDS)))]


def first_pass(bench: Bench, robot: Path, seed: int) -> dict[str, Any]:
    """A fresh run of the fewest decisions, from a rising list, after which the report card says that it walks."""
    run = bench.train(robot, "--steps", 0, "--seed", seed)["run"]
    for steps in (0, *(round(25000 * 1.5 ** step) for step in range(11))):
        bench.gaitlab("train", "--resume", run, "--steps", steps)
        passes = bench.gaitlab("eval", run, "--episodes", 2, "--replay", "off")["verdict"] == "walks"
        if passes:
            break
    return bench.train(robot, "--steps", steps, "--seed", seed) | {"passes": passes}


def controller(bench: Bench) -> None:
    """Time until a controller passes its report card, new and worn."""
    table("Robot", "Median s", "Each seed", "Median decisions", "MB",
          *(("Stable-Baselines3, s", "Its decisions", "Its worst miss", "Ratio") if bench.peers else ()))
    robots = list(bench.controllers)
    for kind in () if robots else ("spider", "dog", "hexapod"):
        robots.append(bench.path().with_name(f"{kind}.xml"))
        bench.gaitlab("new", kind, "--servo", "sts3215", "-o", robots[-1])
    for robot in robots:
        runs = [first_pass(bench, robot, seed) for seed in SEEDS[:3]]
        seconds, peer = median(run["wall"] for run in runs), ()
        if bench.peers:
            trace, run = bench.path(".csv"), runs[0]
            bench.gaitlab("eval", run["run"], "--episodes", 1, "--trace", trace)
            period = json.loads((run["run"] / "run.json").read_text())["settings"]["task"]["period"]
            found = bench.peer("sb3_follow.py", robot, trace, period.removesuffix("s"), *run["top_command"].values(),
                               bench.patience)
            bound = "" if found["reached"] else ">"
            peer = (f"{bound}{found['seconds']:.0f}", found["steps"], found["miss"], f"{bound}{found['seconds'] / seconds:.1f}")
        row(f"{robot.parent.name}/{robot.name}" if bench.controllers else robot.stem, seconds,
            ", ".join(f"{'' if run['passes'] else '>'}{run['wall']:.1f}" for run in runs),
            median(run["steps"] for run in runs), max(run["megabytes"] for run in runs), *peer)


def ant(bench):
    """Time until Ant runs at 2 m/s."""
    table("Ant to 2 m/s, one thread", "Median s", "Each seed", "Median decisions", "Ratio")
    ours, plain = ([{"seconds": run["wall"], "steps": run["steps"], "reached": run["speed"] >= 2}
                    for run in bench.ant_runs(*flags)] for flags in ((), ("--springs", "off")))
    stacks = {"gaitlab, whole process": ours, "The same with `--springs off`": plain}
    if bench.peers:
        stacks["Stable-Baselines3, tuned, training only"] = [bench.peer("sb3_ant.py", seed, bench.patience)
                                                             for seed in SEEDS]
    for name, runs in stacks.items():
        seconds = median(run["seconds"] for run in runs)
        row(name, seconds, ", ".join(f"{'' if run['reached'] else '>'}{run['seconds']:.1f}" for run in runs),
            median(run["steps"] for run in runs), seconds / median(run["seconds"] for run in ours))


def simulation(bench):
    """Simulated seconds per second."""
    def compare(name, robot, task, other, read):
        ours, theirs = alternate(lambda: bench.step(robot, task)["rate"], lambda: read()["rate"])
        row(name, ours, other, theirs, ours / theirs)

    def mujoco(robot, period, *options):
        return lambda: bench.peer("mujoco_step.py", robot, period, STEP_SECONDS, *options)

    table("Robot", "gaitlab, simulated s/s", "Against", "Simulated s/s", "Ratio")
    walker = (bench.walker.stem, bench.walker, "classic")
    compare(*walker, "gaitlab without backlash", lambda: bench.step(bench.walker, "classic", "backlash=0"))
    if bench.peers:
        compare(*walker, "MuJoCo, the file's settings", mujoco(bench.walker, 0.2))
        compare(*walker, "MuJoCo, pyramidal cone at 10 ms", mujoco(bench.walker, 0.2, "cone=0", "timestep=0.01"))
        compare("Ant", bench.ant, "gym-ant", "MuJoCo, RK4 as shipped", mujoco(bench.ant, 0.05))
        compare("Ant", bench.ant, "gym-ant", "MuJoCo, Euler", mujoco(bench.ant, 0.05, "integrator=0"))


def threads(bench):
    """Two threads against one."""
    table("Job", "One thread, s", "Two threads, s", "Ratio")
    jobs = {"ppo on " + bench.walker.stem: ("train", bench.walker, "--steps", 50000),
            "sweep of 8 cells": ("sweep", "quad", "--learner", "ac", "--steps", 2000, "--seeds", 8)}
    if bench.ant:
        jobs["ppo on Ant"] = ("train", bench.ant, "--task", "gym-ant", "--steps", 100000)
    for name, words in jobs.items():
        one, two = alternate(*(lambda count=count, words=words: bench.gaitlab(
            *words, "--threads", count, "--out", bench.path())["wall"] for count in (1, 2)))
        row(name, one, two, one / two)


def formulas(bench):
    """What reward formulas add to training. They are multiplied by 0, so both runs do the same."""
    def cpu_seconds(*flags):
        before = os.times().children_user
        bench.train("quad", "--task", "sprint", "--steps", 30000, "--threads", 1, *flags)
        return os.times().children_user - before

    usual = ("exp(-((forward_speed - 0.3)^2 + side_speed^2) / 0.25)", "exp(-turn_rate^2 / 0.25)", "vertical_speed^2",
             "roll_rate^2 + pitch_rate^2", "tilt^2", "(height - standing_height)^2", "power", "sum_joints(torque^2)",
             "sum_joints(rate^2)", "sum_joints((action - last_action)^2)", "sum_feet(contact * foot_speed)",
             "sum_feet((contact > 0) * (air_time - 0.2))")
    table("ppo on quad, one thread", "CPU s without", "With", "Ratio")
    for chosen in (usual[:1], usual):
        terms = "; ".join(f"t{number} = 0 * ({text})" for number, text in enumerate(chosen))
        plain, scripted = alternate(cpu_seconds, lambda terms=terms: cpu_seconds("--terms", terms))
        row(f"Terms: {len(chosen)}", plain, scripted, scripted / plain)


def python(bench):
    """16 Ants through the Python package, against Gymnasium's own."""
    if not bench.peers:
        print("The python part needs --peers.", file=sys.stderr)
        return
    site = bench.path()
    bench.run("cmake", "--build", BUILD, "--target", "libgaitlab")
    bench.run("cmake", "--install", BUILD, "--component", "python", "--prefix", site)
    table("16 Ants", "gaitlab, steps/s", "Ant-v5", "Ratio")
    for name, threads, mode, figure in (("One thread, by CPU time", 1, "sync", "cpu_rate"),
                                        ("All cores, against `sync`", 0, "sync", "rate"),
                                        ("All cores, against `async`", 0, "async", "rate")):
        ours, theirs = alternate(*(
            lambda words=words, figure=figure: bench.peer("gym_ants.py", STEP_SECONDS, *words)[figure]
            for words in ((site, bench.ant, threads), (mode,))))
        row(name, ours, theirs, ours / theirs)


def online(bench):
    """Speed that `ac` and `ps` reach in few decisions."""
    counts = (2500, 5000, 10000)
    table(f"{bench.walker.stem}, median (worst) m/s", *(f"{count:,} decisions" for count in counts))
    for learner in ("ac", "ps"):
        speeds = {count: [] for count in counts}
        for seed in SEEDS:
            run = bench.train(bench.walker, "--learner", learner, "--steps", 0, "--seed", seed)["run"]
            for count in counts:
                bench.gaitlab("train", "--resume", run, "--steps", count)
                speeds[count].append(bench.speed(run))
        row(learner, *(f"{median(found):.2f} ({min(found):.2f})" for found in speeds.values()))


def transfer(bench):
    """Share of a learned policy's speed that it keeps at a finer step, and in MuJoCo."""
    def shares(robot, task, heights, run):
        speed, step = bench.speed(run), bench.step(robot, task)["timestep"]
        found = [speed, bench.speed(run, "--timestep", step / 4) / speed]
        if bench.peers:
            code, trace = bench.path(), bench.path(".csv")
            bench.gaitlab("export", run, "--c", code)
            bench.gaitlab("eval", run, "--episodes", 1, "--trace", trace)
            replay = bench.peer("mujoco_replay.py", robot, code, trace, *heights)
            found += [replay["speed"] / speed, replay["speed_while_up"] / speed]
        return found

    table("Policy, median of 5", "m/s", "Share at a quarter step",
          *(("Share in MuJoCo", "The same, until it falls") if bench.peers else ()))
    cases = [(f"ppo on {bench.walker.stem}", bench.walker, "sprint", (),
              [bench.train(bench.walker, "--task", "sprint", "--steps", 100000, "--seed", seed) for seed in SEEDS])]
    if bench.ant:
        cases.append(("ppo on Ant at 2 m/s", bench.ant, "gym-ant", (0.2, 1), bench.ant_runs()))
    for name, robot, task, heights, runs in cases:
        row(name, *map(median, zip(*(shares(robot, task, heights, run["run"]) for run in runs))))


def many_legs(pairs):
    """A walker with this many pairs of two-jointed legs."""
    legs = [(f"{pair}{side}", 0.1 * pair, side) for pair in range(pairs) for side in (1, -1)]
    bodies = "".join(f"""
        <body pos="{x} {0.05 * side} 0" euler="0 0 {90 * side}"><joint name="hip{name}" axis="0 0 1"/>
          <geom fromto="0 0 0 .06 0 0"/>
          <body pos=".06 0 0"><joint name="knee{name}" axis="0 1 0"/><geom fromto="0 0 0 .06 0 -.1"/></body>
        </body>""" for name, x, side in legs)
    servos = "".join(f'<position joint="{joint}{name}"/>' for name, _, _ in legs for joint in ("hip", "knee"))
    return f"""<mujoco><default><joint range="-25 25" damping=".25" armature=".005"/>
        <geom type="capsule" size=".01" conaffinity="0"/><position kp="10" forcerange="-1.5 1.5" inheritrange="1"/>
      </default><worldbody><geom type="plane" size="0 0 1" conaffinity="1"/><body pos="0 0 .11"><freejoint/>
        <geom type="box" pos="{0.05 * (pairs - 1)} 0 0" size="{0.05 * pairs} .05 .02" mass="{0.2 * pairs}"/>{bodies}
      </body></worldbody><actuator>{servos}</actuator></mujoco>"""


def joints(bench):
    """Step time against the number of joints."""
    table("Joints", "gaitlab, µs a step", "MuJoCo, Euler, at the same step")
    for pairs in (1, 2, 3, 4, 6, 8):
        robot = bench.path(".xml")
        robot.write_text(many_legs(pairs))
        ours = bench.step(robot, "classic")
        theirs = bench.peers and bench.peer("mujoco_step.py", robot, 0.2, STEP_SECONDS, f"timestep={ours['timestep']}")
        row(4 * pairs, *(1e6 * found["timestep"] / found["rate"] if found else "" for found in (ours, theirs)))


def commands(bench):
    """Every command as users call it."""
    table("Robot", "Joints", "check, s", "Start-up and first save, s", "ppo, decisions/s", "MB", "eval, s",
          "play 10 s, s", "record 2 s GIF, s", "export, s")
    for robot in ("crawler-a", "quad", "caterpillar", *bench.robots):
        check, start = bench.gaitlab("check", robot), bench.train(robot, "--steps", 0)
        trained = bench.train(robot, "--time", "3s")
        run = trained["run"]
        row(Path(robot).stem, len(check["actuators"]), check["wall"], start["wall"], trained["steps"] / trained["wall"],
            trained["megabytes"], bench.gaitlab("eval", run)["wall"], bench.gaitlab("play", robot)["wall"],
            bench.gaitlab("record", run, "--time", "2s", "-o", bench.path(".gif"))["wall"],
            bench.gaitlab("export", run, "--c", bench.path())["wall"])


def saving(bench):
    """Opening a run, training for one round and saving it again, against doing only the first."""
    table("Run of 10,000 decisions", "Checkpoint, kB", "Resume, s", "Resume, one round and save, s")
    for robot, learner in (("crawler-a", "q"), ("crawler-a", "dqn"), ("quad", "ac"), ("quad", "ps"), ("quad", "ppo")):
        trained = bench.train(robot, "--learner", learner, "--steps", 10000)
        resume = ("train", "--resume", trained["run"], "--steps")
        row(f"{learner} on {robot}", (trained["run"] / "checkpoint.bin").stat().st_size // 1000,
            *(bench.gaitlab(*resume, trained["steps"] + more)["wall"] for more in (0, 1)))


def length(bench):
    """Cost per decision and memory in a run ten times as long."""
    table("crawler-a, one thread", "Decisions", "µs each", "MB", "Ten times as many: µs each", "MB")
    for learner, steps in (("ac", 5000), ("ps", 5000), ("q", 5000), ("dqn", 5000), ("ppo", 20000)):
        runs = [bench.train("crawler-a", "--learner", learner, "--steps", count, "--threads", 1)
                for count in (steps, 10 * steps)]
        row(learner, steps, *(cell for run in runs for cell in (1e6 * run["wall"] / run["steps"], run["megabytes"])))


def lessons(bench):
    """Each lesson, on all cores."""
    table("Lesson", "s")
    for name in ("same-learner", "backward", "written-vs-learned", "backlash", "damage", "all-learners",
                 "few-trials", "confusion", "td", "priors"):
        row(name, bench.gaitlab("lesson", name)["wall"])


def files(bench):
    """How generated robot files are read, beside MuJoCo."""
    if not bench.peers:
        print("The files part needs --peers.", file=sys.stderr)
        return
    result = bench.peer("mujoco_files.py", BUILD, BENCH.parent / "tests/robots/fixtures/mjcf-schema.tsv", 40)
    table("Difference from MuJoCo, 40 robots", "Median", "Largest", "Its seed", "Allowed")
    faults = [f"the schema table lacks {name}" for name in result["unlisted"]]
    for key, name, allowed in (("mass", "A link's mass, relative", 1e-5), ("centre", "Its centre in a pose, m", 1e-6),
                               ("inertia", "Its inertia in that pose, relative", 1e-5),
                               ("passive", "A joint in a passive swing until a stop is hit, rad", 0.005),
                               ("driven", "The same under steady controls", 0.005),
                               ("stopped", "Either for all of 0.4 s, with rebounds from stops", None)):
        values = result["differences"][key]
        row(name, median(values), max(values), values.index(max(values)), allowed or "")
        faults += [f"{key} differs by {max(values):.3g}"] if allowed and max(values) > allowed else []
    if faults:
        sys.exit("\n".join(faults))


def viewer(_):
    """Frames per second while learning."""
    print(flush=True)
    subprocess.run([BENCH / "viewer_fps.sh", BUILD / "gaitlab"], check=True)


PARTS = {part.__name__: part for part in (controller, ant, simulation, threads, formulas, python, online, transfer, joints,
                                          commands, saving, length, lessons, files, viewer)}


def main():
    def path(text):
        return Path(text).resolve()

    parts = "".join(f"\n  {name:12}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__, epilog="parts:" + parts,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--peers", type=path, default=os.environ.get("GAITLAB_PEERS"), metavar="DIR",
                        help="where the peers are installed (default: $GAITLAB_PEERS)")
    parser.add_argument("--ant", type=path, help="Gymnasium's ant.xml (default: the peers' copy)")
    parser.add_argument("--walker", type=path, default=BENCH.parent / "assets/robots/quad.xml",
                        help="an MJCF walker with servos and backlash (default: the bundled quad)")
    parser.add_argument("--robot", type=path, action="append", default=[], dest="robots",
                        help="one more robot for `commands`; may be repeated")
    parser.add_argument("--controller", type=path, action="append", default=[], dest="controllers", metavar="ROBOT",
                        help="an MJCF robot with servos for `controller`; may be repeated (default: three from `new`)")
    parser.add_argument("--patience", type=float, default=300, metavar="SECONDS",
                        help="longest that a peer may train for one seed (default: 300)")
    options = parser.parse_args()
    for name in set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'; choose from {', '.join(PARTS)}")
    if not options.peers:
        print("No peers are given, so gaitlab is measured alone; see --help.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in options.parts or PARTS:
            if name == "ant" and not bench.ant:
                print("The ant part needs --peers or --ant.", file=sys.stderr)
            else:
                PARTS[name](bench)


if __name__ == "__main__":
    main()
