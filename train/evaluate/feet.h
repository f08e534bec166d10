// The parts of a robot that may meet the ground. Each shape with a name of its own is one, since a
// link may carry several feet; the other shapes of a link count together, under its name.
#ifndef GAIT_TRAIN_EVALUATE_FEET_H
#define GAIT_TRAIN_EVALUATE_FEET_H

#include "sim/physics/world.h"

typedef struct {
    const char *name;
    int link;
    bool expected; // it is on the ground when the robot stands
} gait_foot;

typedef struct {
    const gait_robot *robot;
    gait_foot *items;
    int count;
    int *of_shape; // GAIT_NO_INDEX for a shape that never meets the ground
} gait_feet;

gait_feet gait_feet_of(const gait_robot *robot); // borrows the robot
void gait_feet_free(gait_feet *feet);
// The foot that makes a contact, or GAIT_NO_INDEX. `pose` is that of the contact's link.
int gait_feet_find(const gait_feet *feet, const gait_contact *contact, gait_pose pose);

#endif
