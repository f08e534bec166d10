// Keeps a pose within what the robot's joints, servos and ties allow.
#ifndef GAIT_ROBOTS_PREPARE_RANGES_H
#define GAIT_ROBOTS_PREPARE_RANGES_H

#include "robots/robot.h"

// The values that a link's joint can take and be driven to.
void gait_legal_range(const gait_robot *robot, int link, double *low, double *high);
// Does nothing to a joint without a leader.
void gait_follow_leader(const gait_robot *robot, gait_joint_position *positions, int link);
// Brings every joint into that range, and followers into step with their leaders.
void gait_make_legal(const gait_robot *robot, gait_joint_position *positions);

#endif
