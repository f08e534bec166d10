// The shape of the ground: a height above the robot's floor at every point, without end.
#ifndef GAIT_SIM_COLLISION_TERRAIN_H
#define GAIT_SIM_COLLISION_TERRAIN_H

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

enum {
    GAIT_TERRAIN_SURFACES = 2
};

// A piece of ground as seen from a point.
typedef struct {
    gait_vec3 normal;
    double distance; // m; negative inside
} gait_surface;

// The ground under a point, and on stairs the nearest higher step too. Returns how many.
int gait_terrain_surfaces(const gait_terrain *terrain, gait_vec3 point,
                          gait_surface surfaces[GAIT_TERRAIN_SURFACES]);

#endif
