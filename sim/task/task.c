#include "sim/task/task.h"

#include "base/geometry.h"

#include <stdlib.h>

#define FIELD(name) offsetof(gait_task_def, name)
#define WEIGHT(flag, name, initial, help)                                                          \
    {                                                                                              \
        flag, GAIT_PARAM_REAL, GAIT_UNIT_NONE, FIELD(weights.name), initial, 0, 1000, help, NULL   \
    }

static const char *const GOALS[] = {"forward",   "backward",   "left",   "right",
                                    "turn-left", "turn-right", "follow", NULL};
static const char *const ACTIONS[] = {"range", "standing", "control", NULL};
static const char *const COURSES[] = {"body", "world", NULL};

const gait_param gait_task_params[] = {
    {"goal", GAIT_PARAM_CHOICE, GAIT_UNIT_NONE, FIELD(goal), "forward", 0, 0,
     "what counts as progress; follow is a commanded speed and turn rate", GOALS},
    {"priors", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, FIELD(priors), "on", 0, 0,
     "off takes from any learner all that it assumes about legs, swinging and symmetry", NULL},
    {"sensors", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, FIELD(sensors), "auto", 0, 0,
     "what the policy reads: any of angles, rates, attitude, spin, heading, velocity, height, "
     "commands, clock, positions and velocities, with commas",
     NULL},
    {"usual-sensors", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, FIELD(usual_sensors), "angles", 0, 0,
     "what auto sensors are, when the servos report their position", NULL},
    {"history", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(history), "1", 1, 16,
     "past decisions that the commands sensor holds", NULL},
    {"noise", GAIT_PARAM_REAL, GAIT_UNIT_NONE, FIELD(noise), "0", 0, 10,
     "deviation of the noise on each measured input, as a share of its full scale", NULL},
    {"period", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(period), "auto", 0.001, 10,
     "time between decisions; auto is the usual period", NULL},
    {"usual-period", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(usual_period), "auto", 0.001, 10,
     "what an auto period is before any --scale; auto chooses by the robot's size", NULL},
    {"longest-step", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(longest_step), "auto", 5e-5, 0.1,
     "most that an auto time step may be before any --scale; auto sets no limit", NULL},
    {"stride", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(stride), "auto", 0.002, 100,
     "time that the clock sensor takes to go round; auto chooses by the robot's size", NULL},
    {"action", GAIT_PARAM_CHOICE, GAIT_UNIT_NONE, FIELD(action), "range", 0, 0,
     "target angles across the joint's range or about the standing pose, or raw controls", ACTIONS},
    {"reach", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(reach), "180deg", 0.001, 100,
     "furthest that a target angle lies from the standing pose", NULL},
    {"action-gain", GAIT_PARAM_REAL, GAIT_UNIT_NONE, FIELD(gain), "1", 0.01, 100,
     "how far an action of 1 would go, in half-widths of the joint's band; more explores more "
     "boldly",
     NULL},
    {"episode", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(episode), "20s", 0, 1e6,
     "length of a training episode; 0 goes on until a fall", NULL},
    {"jitter", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(jitter), "3deg", 0, 1,
     "most that a joint starts away from the standing pose", NULL},
    {"course", GAIT_PARAM_CHOICE, GAIT_UNIT_NONE, FIELD(course), "body", 0, 0,
     "whether the goal's direction turns with the body or is fixed in the world", COURSES},
    {"by-size", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, FIELD(by_size), "on", 0, 0,
     "measure reward terms in the robot's own leg length and weight, not in SI units", NULL},
    {"pace", GAIT_PARAM_REAL, GAIT_UNIT_NONE, FIELD(pace), "auto", 0.001, 1000,
     "speed, in the reward's units, past which more does not pay; auto sets no limit", NULL},
    WEIGHT("progress-reward", progress, "1", "reward for speed toward the goal"),
    WEIGHT("alive-reward", alive, "0", "reward for each decision without a fall"),
    WEIGHT("turning-cost", turning, "0", "cost of turning that the goal does not ask for"),
    WEIGHT("drift-cost", drift, "0", "cost of turning the way that it has lately been turning"),
    WEIGHT("slip-cost", slip, "0", "cost of feet sliding under load"),
    WEIGHT("shake-cost", shake, "0", "cost of actions that jerk from one decision to the next"),
    WEIGHT("effort-cost", effort, "0", "cost of the motors' work"),
    WEIGHT("control-cost", control, "0", "cost of the sum of squared actions"),
    WEIGHT("tilt-cost", tilt, "0", "cost of a trunk that is not level"),
    WEIGHT("bounce-cost", bounce, "0", "cost of a trunk away from its standing height"),
    WEIGHT("stumble-cost", stumble, "0", "cost of touching the ground with more than the feet"),
    WEIGHT("fall-cost", fall, "0", "cost of a fall"),
    {"fall-tilt", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(fall_tilt), "60deg", 0, GAIT_PI,
     "tilt that counts as a fall", NULL},
    {"fall-on-trunk", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, FIELD(fall_on_trunk), "off", 0, 0,
     "whether a robot that stands on legs has fallen when its trunk touches the ground", NULL},
    {"fall-outside", GAIT_PARAM_RANGE, GAIT_UNIT_LENGTH, FIELD(fall_heights), "auto", 0, 1000,
     "trunk heights outside which it has fallen; auto allows any", NULL},
    {0},
};

const gait_asset_kind gait_task_assets = {"tasks", ".task", "task"};

bool gait_task_read(const char *name_or_path, gait_task_def *task, gait_error *error)
{
    gait_params_reset(gait_task_params, task);
    char *path = gait_asset_find(gait_task_assets, name_or_path, error);
    const bool read = path && gait_params_read(gait_task_params, task, path, error);
    free(path);
    return read;
}
