// A shape meets the ground at its probes: balls, corners, or the lowest point of a rim.
#ifndef GAIT_SIM_COLLISION_PROBES_H
#define GAIT_SIM_COLLISION_PROBES_H

#include "robots/robot.h"

typedef struct {
    gait_vec3 centre; // from the link's centre of mass, along its axes
    double radius;
    gait_vec3 rim_axis; // zero for a ball; with no radius, the point counts only on end
    double friction;
} gait_probe;

// Those of one link. A zeroed set is empty; free `items`.
typedef struct {
    gait_probe *items;
    int count;
    double radius; // about the centre of mass, holding every probe
} gait_probes;

// Adds those of the pair's first shape. A long edge, which a bump could lie under, gets more of
// them about `spacing` m apart.
void gait_probes_add(gait_probes *probes, const gait_robot *robot, const gait_pair *pair,
                     double spacing);

#endif
