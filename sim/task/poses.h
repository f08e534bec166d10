// Poses other than standing, in which an episode may start.
#ifndef GAIT_SIM_TASK_POSES_H
#define GAIT_SIM_TASK_POSES_H

#include "robots/robot.h"

// An actuator's angle when each foot is drawn up toward the trunk's level, as for lying down.
double gait_folded_angle(const gait_robot *robot, int actuator);
// Turns a free trunk about its own axes, and sets the robot down where it just meets the ground.
void gait_tip_over(const gait_robot *robot, double roll, double pitch, gait_joint_position *pose);

#endif
