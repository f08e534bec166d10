// Finds where solid shapes overlap: the robot with itself, with props and with scenery.
#ifndef GAIT_SIM_COLLISION_SOLIDS_H
#define GAIT_SIM_COLLISION_SOLIDS_H

#include "sim/collision/touch.h"
#include "sim/physics/engine.h"

typedef struct gait_solids gait_solids;

gait_solids *gait_solids_create(const gait_robot *robot); // borrows the robot
void gait_solids_destroy(gait_solids *solids);            // accepts NULL
// The features of these touches are negative. Links with one carrier are not tried.
void gait_solids_find(gait_solids *solids, const gait_body *bodies, const int *carriers,
                      gait_touches *touches);

#endif
