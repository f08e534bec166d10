// The bench on which a servo is measured: a weight on an arm, hanging straight down at angle 0.
#ifndef GAIT_TRAIN_FIT_RIG_H
#define GAIT_TRAIN_FIT_RIG_H

#include "robots/servo_sheet.h"
#include "train/fit/log.h"

typedef struct {
    double load, arm; // kg, and m from the shaft to the middle of it
    double arm_mass;  // kg, spread along the arm
} gait_rig;

// N m that it takes to hold the arm level.
double gait_rig_torque(const gait_rig *rig);
// Sends a servo the log's targets, and gives its angle at each of the log's rows.
void gait_rig_replay(const gait_rig *rig, const gait_servo_sheet *sheet, const gait_servo_log *log,
                     double timestep, double *angles);

#endif
