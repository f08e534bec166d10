#include "sim/collision/terrain.h"

#include "base/random.h"

enum {
    STAIRS_IN_FLIGHT = 3
};

static double bump(const gait_terrain *terrain, double column, double row)
{
    gait_rng rng = gait_rng_seeded((uint64_t)(int64_t)column, (uint64_t)(int64_t)row);
    return gait_rng_uniform(&rng, 0, terrain->size);
}

// Treads -1 and 0 are level with the floor, so that a robot starts on flat ground.
static double tread_height(const gait_terrain *terrain, double tread)
{
    const double from_start = tread < 0 ? -1 - tread : tread;
    return terrain->size * fabs(remainder(from_start, 2 * STAIRS_IN_FLIGHT));
}

// The height at a point, in z, and its slope along x and y.
static gait_vec3 sample(const gait_terrain *terrain, double x, double y)
{
    switch (terrain->type) {
    case GAIT_TERRAIN_SLOPE:
        return (gait_vec3){tan(terrain->size), 0, x * tan(terrain->size)};
    case GAIT_TERRAIN_STEPS:
        return (gait_vec3){0, 0, tread_height(terrain, floor(x / terrain->spacing))};
    case GAIT_TERRAIN_ROUGH: {
        const double column = floor(x / terrain->spacing);
        const double row = floor(y / terrain->spacing);
        const double u = x / terrain->spacing - column;
        const double v = y / terrain->spacing - row;
        const double corner = bump(terrain, column, row);
        const double along_x = bump(terrain, column + 1, row) - corner;
        const double along_y = bump(terrain, column, row + 1) - corner;
        const double twist = bump(terrain, column + 1, row + 1) - corner - along_x - along_y;
        return (gait_vec3){(along_x + twist * v) / terrain->spacing,
                           (along_y + twist * u) / terrain->spacing,
                           corner + along_x * u + along_y * v + twist * u * v};
    }
    case GAIT_TERRAIN_FLAT:
        break;
    }
    return (gait_vec3){0};
}

double gait_terrain_height(const gait_terrain *terrain, double x, double y)
{
    return sample(terrain, x, y).z;
}

// Beside a riser, the lower tread is one surface and the block of the higher tread the other.
static int stair_surfaces(const gait_terrain *terrain, gait_vec3 point, gait_surface *surfaces)
{
    const double riser = round(point.x / terrain->spacing);
    const double before = tread_height(terrain, riser - 1);
    const double after = tread_height(terrain, riser);
    const double outward = after > before ? -1 : 1;
    const double beside = outward * (point.x - riser * terrain->spacing);
    const double above = point.z - fmax(before, after);
    surfaces[0] = (gait_surface){GAIT_Z_AXIS, point.z - fmin(before, after)};
    if (before == after)
        return 1;
    if (beside > 0 && above > 0)
        surfaces[1] = (gait_surface){gait_normalize((gait_vec3){outward * beside, 0, above}),
                                     hypot(beside, above)};
    else if (beside > above)
        surfaces[1] = (gait_surface){{outward, 0, 0}, beside};
    else
        surfaces[1] = (gait_surface){GAIT_Z_AXIS, above};
    return 2;
}

int gait_terrain_surfaces(const gait_terrain *terrain, gait_vec3 point,
                          gait_surface surfaces[GAIT_TERRAIN_SURFACES])
{
    if (terrain->type == GAIT_TERRAIN_STEPS)
        return stair_surfaces(terrain, point, surfaces);
    const gait_vec3 ground = sample(terrain, point.x, point.y);
    const gait_vec3 normal = gait_normalize((gait_vec3){-ground.x, -ground.y, 1});
    surfaces[0] = (gait_surface){normal, (point.z - ground.z) * normal.z};
    return 1;
}
