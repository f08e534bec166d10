// The shape of the ground: a height above the robot's floor at every point, without end.
#ifndef GAIT_SIM_TERRAIN_H
#define GAIT_SIM_TERRAIN_H

#include "base/geometry.h"

typedef enum {
    GAIT_TERRAIN_FLAT,
    GAIT_TERRAIN_SLOPE, // rises along +x at `size` rad
    GAIT_TERRAIN_ROUGH, // bumps up to `size` m high on a square grid
    GAIT_TERRAIN_STEPS, // stairs along x, each `size` m high, up and down in turn
} gait_terrain_type;

// Plain data, so that a display can keep a copy.
typedef struct {
    gait_terrain_type type;
    double size;
    double spacing; // m between grid points or risers, which lie at its multiples
} gait_terrain;

double gait_terrain_height(const gait_terrain *terrain, double x, double y);

#endif
