// Notices when everything in a world has come to rest, after which its steps need no solving.
#ifndef GAIT_SIM_PHYSICS_REST_H
#define GAIT_SIM_PHYSICS_REST_H

#include "sim/physics/world.h"

// Zero it whenever anything that acts on the bodies changes.
typedef struct {
    double motion; // as it was when the calm began
    int calm_steps;
    int reached;
} gait_rest;

// Takes the links as a step has left them.
void gait_rest_observe(gait_rest *rest, const gait_robot *robot, const gait_link_state *links,
                       double timestep);

#endif
