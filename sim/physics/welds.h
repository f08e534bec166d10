// A link whose joint is held moves with its parent, so one of ODE's bodies carries them both.
#ifndef GAIT_SIM_PHYSICS_WELDS_H
#define GAIT_SIM_PHYSICS_WELDS_H

#include "robots/robot.h"

#include <ode/ode.h>

// A link as a part of a body. The body has its first link's axes, and the centre of mass of all.
typedef struct {
    bool shared;      // the body has other links too
    gait_pose offset; // of the link's centre of mass and axes, in the body's frame
    dMass mass;       // of the whole body, in SI units; only on its first link
} gait_weld;

// Takes the value at which each link's joint is held, or NAN, and the kg added to the trunk.
// Gives each link's weld and its carrier, which is the first link of its body.
void gait_weld_links(const gait_robot *robot, const double *held_at, double payload,
                     gait_weld *welds, int *carriers);

#endif
