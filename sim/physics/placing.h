// Sets a robot down at the start of an episode.
#ifndef GAIT_SIM_PHYSICS_PLACING_H
#define GAIT_SIM_PHYSICS_PLACING_H

#include "sim/physics/contacts.h"

// Tilts `pose` to a slope and raises it until nothing is in the ground, then fills one body per
// link, at rest in that pose.
void gait_place_on_ground(const gait_robot *robot, const gait_terrain *terrain,
                          gait_contacts *contacts, gait_joint_position *pose, gait_body *bodies);

#endif
