"""Legged robots as Gymnasium environments. Importing this registers `gaitlab/Robot-v0`."""

import gymnasium

from ._library import GaitlabError
from ._robot import Label, Policy, Score
from .env import RobotEnv, RobotVectorEnv
from .run import Run, load

__all__ = ["GaitlabError", "Label", "Policy", "RobotEnv", "RobotVectorEnv", "Run", "Score", "load"]

gymnasium.register("gaitlab/Robot-v0", entry_point="gaitlab:RobotEnv", vector_entry_point="gaitlab:RobotVectorEnv")
