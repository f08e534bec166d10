// Finds a robot's left-right symmetry, which lets a learner use each experience twice.
#ifndef GAIT_SIM_TASK_SYMMETRY_H
#define GAIT_SIM_TASK_SYMMETRY_H

#include "base/env.h"
#include "robots/robot.h"

// Per link: its twin, and the sign that relates their joints' moves from the standing pose.
// NULL if the sides differ, or if the robot is its own mirror image in every pose. Free the result.
gait_reflection *gait_find_twins(const gait_robot *robot);

#endif
