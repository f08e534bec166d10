// Tells which of a robot's feet makes a contact.
#ifndef GAIT_TRAIN_EVALUATE_FEET_H
#define GAIT_TRAIN_EVALUATE_FEET_H

#include "sim/physics/world.h"

// An index of robot->feet, or GAIT_NO_INDEX. `pose` is that of the contact's link.
int gait_contact_foot(const gait_robot *robot, const gait_contact *contact, gait_pose pose);

#endif
