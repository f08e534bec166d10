"""The package as its users see it."""
import csv
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import gaitlab
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

NAME = "gaitlab/Robot-v0"


def program(*words: object) -> Any:
    return json.loads(subprocess.check_output([os.environ["GAITLAB"], *map(str, words), "--json"]))


def rollout(env: Any, seed: int = 1) -> Any:
    env.reset(seed=seed)
    actions = np.random.default_rng(0).uniform(-1, 1, (20, *env.action_space.shape))
    return np.array([env.step(action)[0] for action in actions])


@pytest.mark.parametrize("task", ["sprint", "walk", "classic", "get-up", "target"])
def test_it_passes_gymnasiums_checks(task: str) -> None:
    check_env(gymnasium.make(NAME, task=task).unwrapped, skip_render_check=True)


def test_keywords_are_flags_and_errors_are_ours() -> None:
    env = gaitlab.RobotEnv(fall_on_trunk=False, friction=(0.5, 1), sensors=["angles", "height"], reward=2,
                           terms={"half": "max(0.5, 0)"})
    env.reset()
    observation, reward, _, _, info = env.step(np.zeros(8))
    assert (len(observation), reward, info["terms"]["half"]) == (9, 2.5, 0.5)
    with pytest.raises(gaitlab.GaitlabError, match="did you mean 'backlash'"):
        gaitlab.RobotEnv(backlsh="1deg")
    with pytest.raises(ValueError, match=r"\(8,\)"):
        env.step(np.zeros(7))
    env.close()
    with pytest.raises(gaitlab.GaitlabError, match="closed"):
        env.step(np.zeros(8))
    vector = gaitlab.RobotVectorEnv(2, terms={"odd": "log(-1)"})
    vector.reset()
    with pytest.raises(gaitlab.GaitlabError, match="'odd' gave no number"):
        vector.step(np.zeros((2, 8)))


@pytest.mark.parametrize(("flags", "action", "expected"), [
    ({"episode": 1e-3}, 0, (False, True)), ({"fall_when": 1}, 0, (True, False)),
    ({"succeed_when": 1}, 0, (True, False)), ({}, np.nan, (False, True))])
def test_terminated_is_told_from_truncated(flags: dict[str, Any], action: float, expected: tuple[bool, bool]) -> None:
    one, many = gaitlab.RobotEnv(**flags), gaitlab.RobotVectorEnv(1, **flags)
    one.reset()
    many.reset()
    assert one.step(np.full(8, action))[2:4] == expected
    assert tuple(flag[0] for flag in many.step(np.full((1, 8), action))[2:4]) == expected


def test_the_native_vector_is_gymnasiums_own_made_faster() -> None:
    native, plain = (gymnasium.make_vec(NAME, 3, mode, task="walk", episode="0.3s", threads=2)
                     for mode in (None, "sync"))
    assert isinstance(native, gaitlab.RobotVectorEnv)
    np.testing.assert_array_equal(rollout(native), rollout(plain))
    listed = gymnasium.wrappers.vector.DictInfoToList(native)
    assert listed.step(native.action_space.sample())[4][2]["terms"].keys() == set(native.term_names)


def test_labels_turn_observations_into_the_state_and_the_command() -> None:
    env = gaitlab.RobotEnv(task="walk", randomise=False, ramp=0)
    env.set_command(0.1, -0.2)
    observation = rollout(env)[-1]
    seen = {label.name: label.offset + label.scale * value
            for label, value in zip(env.observation_labels, observation, strict=True)}
    assert seen["fl_knee_angle"] == pytest.approx(env.state()["fl_knee_angle"], abs=1e-5)
    assert (seen["wanted_speed"], seen["wanted_turn_rate"]) == pytest.approx((0.1, -0.2))
    assert env.state()["time"] == pytest.approx(20 * env.period)
    assert env.action_labels[0][:2] == ("fl_hip", "rad")


def test_two_robots_are_drawn_in_turn_with_no_display() -> None:
    envs = [gaitlab.RobotEnv(robot, "rgb_array", 96, 64) for robot in ("quad", "caterpillar")]
    try:
        first, other, again = (envs[index].render() for index in (0, 1, 0))
    except gaitlab.GaitlabError as error:
        if "GAITLAB_VIEWER" not in str(error):
            raise
        pytest.skip("built without the viewer")
    assert first.shape == (64, 96, 3)
    assert (first == again).all()
    assert (first != other).any()


def send_rollout(env: Any, results: Any) -> None:
    results.put(rollout(env))
    env.close()


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_used_environment_works_in_a_subprocess(method: str) -> None:
    env, context = gaitlab.RobotVectorEnv(2, threads=2), multiprocessing.get_context(method)
    expected, results = rollout(env), context.Queue()
    child = context.Process(target=send_rollout, args=(env, results))  # type: ignore[attr-defined]
    child.start()
    np.testing.assert_array_equal(results.get(timeout=60), expected)
    child.join()
    assert child.exitcode == 0


def test_a_loaded_policy_scores_as_in_the_program_and_a_guest_is_reported_beside_it(tmp_path: Path) -> None:
    ours, theirs, table = tmp_path / "ours", tmp_path / "theirs", tmp_path / "runs.csv"
    program("train", "crawler-a", "--learner", "ac", "--steps", 1500, "--out", ours)
    run = pickle.loads(pickle.dumps(gaitlab.load(ours)))
    assert run.curves["steps"][-1] == 1500
    assert run(np.zeros((4, 5, 2))).shape == (4, 5, 2)
    env = gaitlab.RobotEnv(ours)
    env.start_run(theirs, "copy")
    idle, score = env.record(0, lambda _: [0, 0]), env.record(1500, run)
    assert score.speed == pytest.approx(program("eval", ours, "--episodes", 5, "--replay", "off")["speed"])
    assert gaitlab.load(theirs).curves["speed"] == pytest.approx([idle.speed, score.speed], rel=1e-5)
    program("report", ours, theirs, "-o", table)
    own, guest = csv.DictReader(table.read_text().splitlines())
    assert guest["condition"].startswith("guest copy")
    assert guest["speed"] == own["speed"]
    with pytest.raises(gaitlab.GaitlabError, match="in the program that trained it"):
        gaitlab.load(theirs)([0, 0])
    with pytest.raises(gaitlab.GaitlabError, match="no such run"):
        gaitlab.load(tmp_path / "absent")


def test_a_run_does_not_hide_the_robot_of_its_name(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    program("train", "crawler-a", "--learner", "ac", "--steps", 0, "--out", "quad")
    assert len(gaitlab.RobotEnv("quad").action_labels) == 8
    assert len(gaitlab.RobotEnv("./quad").action_labels) == 2


def test_ctrl_c_gets_through_an_evaluation_and_records_nothing(tmp_path: Path) -> None:
    def interrupted(_: object) -> Any:
        signal.raise_signal(signal.SIGINT)

    env = gaitlab.RobotEnv("crawler-a")
    env.start_run(tmp_path / "run", "slow")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        env.record(1, interrupted)
    signal.signal(signal.SIGINT, handler)
    assert len(gaitlab.load(tmp_path / "run").curves["steps"]) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the GNU loader's log")
def test_ode_calls_our_presolve() -> None:
    script = "import gaitlab; env = gaitlab.RobotEnv(); env.reset(); env.step([1] * 8)"
    log = subprocess.run([sys.executable, "-c", script], env=os.environ | {"LD_DEBUG": "bindings"}, check=True,
                         capture_output=True, text=True).stderr
    assert any("dxSolveLCP" in line and "libode" in line.split(" to ")[0] and "libgaitlab" in line.split(" to ")[1]
               for line in log.splitlines())
