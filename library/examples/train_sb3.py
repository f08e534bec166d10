"""Trains Stable-Baselines3's PPO on a bundled robot, and keeps a run folder for `gaitlab report`.

    python train_sb3.py [FOLDER [STEPS]]
"""
import sys

import gaitlab
import gymnasium
from stable_baselines3 import PPO

folder = sys.argv[1] if len(sys.argv) > 1 else "quad-sb3"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000

env = gymnasium.make("gaitlab/Robot-v0", robot="quad", task="sprint")
robot = env.unwrapped
assert isinstance(robot, gaitlab.RobotEnv)
robot.start_run(folder, "sb3-ppo")

model = PPO("MlpPolicy", env, gamma=0.96, gae_lambda=0.8, batch_size=256, learning_rate=1e-3,
            policy_kwargs={"log_std_init": -1.2}, seed=1, device="cpu")
while model.num_timesteps < steps:
    model.learn(10_240, reset_num_timesteps=False)
    score = robot.record(model.num_timesteps, lambda observation: model.predict(observation, deterministic=True)[0])
    print(f"{model.num_timesteps} steps: {score.speed:.3f} m/s")
model.save(f"{folder}/sb3.zip")
print(f"Compare it with ours: gaitlab report {folder} runs/*")
