// Keeps a pose within what the robot's joints, servos and ties allow.
#ifndef GAIT_ROBOTS_PREPARE_RANGES_H
#define GAIT_ROBOTS_PREPARE_RANGES_H

#include "robots/robot.h"

// Narrows a range of angles to those that a servo can be told.
void gait_narrow_to_controls(const gait_actuator *actuator, double *low, double *high);
// The values that a link's joint can take and be driven to.
void gait_legal_range(const gait_robot *robot, int link, double *low, double *high);
// The same, less a twentieth at each end.
void gait_roomy_range(const gait_robot *robot, int link, double *low, double *high);
// Brings every joint into its legal range, and then does and returns as gait_robot_follow.
bool gait_make_legal(const gait_robot *robot, gait_joint_position *positions);

#endif
