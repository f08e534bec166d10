#include "sim/collision/probes.h"

#include "base/memory.h"

enum {
    RIM_POINTS = 6,
    MOST_BETWEEN = 8
};

// Gathers the probes of one shape.
typedef struct {
    gait_probes *probes;
    gait_pose pose; // of the shape, from the link's centre of mass
    double friction;
    double spacing;
} outline;

static void add_probe(const outline *shape, gait_vec3 point, double radius, gait_vec3 rim_axis)
{
    gait_probes *probes = shape->probes;
    const gait_vec3 centre = gait_transform(shape->pose, point);
    *GAIT_APPEND(probes->items, probes->count) =
        (gait_probe){centre, radius, gait_rotate(shape->pose.rotation, rim_axis), shape->friction};
    probes->radius = fmax(probes->radius, gait_length(centre) + radius);
}

static void add_ball(const outline *shape, gait_vec3 point, double radius)
{
    add_probe(shape, point, radius, (gait_vec3){0});
}

// The number of parts into which probes cut an edge.
static int parts(const outline *shape, double half_length)
{
    return 1 + (int)fmin(2 * half_length / shape->spacing, MOST_BETWEEN);
}

static double along(double half_length, int index, int part_count)
{
    return half_length * (2.0 * index / part_count - 1);
}

static void add_box(const outline *shape, gait_vec3 size)
{
    const int nx = parts(shape, size.x);
    const int ny = parts(shape, size.y);
    const int nz = parts(shape, size.z);
    for (int i = 0; i <= nx; i++)
        for (int j = 0; j <= ny; j++)
            for (int k = 0; k <= nz; k++)
                if ((i % nx == 0) + (j % ny == 0) + (k % nz == 0) >= 2) // on an edge
                    add_ball(shape,
                             (gait_vec3){along(size.x, i, nx), along(size.y, j, ny),
                                         along(size.z, k, nz)},
                             0);
}

// The rims carry it on its side, and fixed points on them when it stands on end.
static void add_cylinder(const outline *shape, gait_vec3 size)
{
    const int count = parts(shape, size.z);
    for (int i = 0; i <= count; i++)
        add_probe(shape, (gait_vec3){0, 0, along(size.z, i, count)}, size.x, GAIT_Z_AXIS);
    for (int i = 0; i < 2 * RIM_POINTS; i++) {
        const double angle = 2 * GAIT_PI * i / RIM_POINTS;
        const double end = i < RIM_POINTS ? size.z : -size.z;
        add_probe(shape, (gait_vec3){size.x * cos(angle), size.x * sin(angle), end}, 0,
                  GAIT_Z_AXIS);
    }
}

void gait_probes_add(gait_probes *probes, const gait_robot *robot, const gait_pair *pair,
                     double spacing)
{
    const gait_shape *shape = &robot->shapes[pair->first];
    const gait_vec3 centre = gait_sub(shape->pose.position, robot->links[shape->link].centre);
    const outline placed = {probes, {centre, shape->pose.rotation}, pair->friction, spacing};
    const gait_vec3 size = shape->size;
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        add_ball(&placed, (gait_vec3){0}, size.x);
        break;
    case GAIT_SHAPE_CAPSULE:
        for (int i = 0, count = parts(&placed, size.z); i <= count; i++)
            add_ball(&placed, (gait_vec3){0, 0, along(size.z, i, count)}, size.x);
        break;
    case GAIT_SHAPE_CYLINDER:
        add_cylinder(&placed, size);
        break;
    case GAIT_SHAPE_BOX:
        add_box(&placed, size);
        break;
    case GAIT_SHAPE_ELLIPSOID:
    case GAIT_SHAPE_MESH:
        for (int i = 0; i < robot->meshes[shape->hull].vertex_count; i++)
            add_ball(&placed, robot->meshes[shape->hull].vertices[i], 0);
        break;
    case GAIT_SHAPE_PLANE:
    case GAIT_SHAPE_HEIGHTS:
        break;
    }
}
