// Figures in a robot that are legal, but look like slips of unit or inertia.
#ifndef GAIT_ROBOTS_DOCTOR_H
#define GAIT_ROBOTS_DOCTOR_H

#include "robots/robot.h"

// Receives one line, which names the link or joint and the fix.
typedef void gait_suspicion_handler(void *context, const char *suspicion);

void gait_robot_examine(const gait_robot *robot, gait_suspicion_handler *handle, void *context);

#endif
