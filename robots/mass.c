#include "robots/mass.h"

#include "robots/mesh.h"

#include <string.h>

static const gait_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

gait_mass gait_link_mass(const gait_link *link)
{
    gait_mass mass = {.mass = link->mass, .centre = link->centre};
    memcpy(mass.inertia, link->inertia, sizeof mass.inertia);
    return mass;
}

void gait_link_set_mass(gait_link *link, const gait_mass *mass)
{
    link->mass = mass->mass;
    link->centre = mass->centre;
    memcpy(link->inertia, mass->inertia, sizeof link->inertia);
}

void gait_link_add_mass(gait_link *link, const gait_mass *part, gait_pose pose)
{
    gait_mass total = gait_link_mass(link);
    gait_mass_add(&total, part, pose);
    gait_link_set_mass(link, &total);
}

gait_mass gait_mass_of(double mass, const double moments[6])
{
    const double *m = moments;
    return (gait_mass){.mass = mass,
                       .inertia = {{m[0], m[3], m[4]}, {m[3], m[1], m[5]}, {m[4], m[5], m[2]}}};
}

// a' I b
static double between(const gait_mass *mass, gait_vec3 a, gait_vec3 b)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double *row = mass->inertia[i];
        sum += gait_dot(a, axes[i]) * (row[0] * b.x + row[1] * b.y + row[2] * b.z);
    }
    return sum;
}

// Adds the inertia of a point mass about the origin.
static void add_point(double inertia[3][3], double mass, gait_vec3 point)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inertia[i][j] +=
                mass * gait_dot(gait_cross(point, axes[i]), gait_cross(point, axes[j]));
}

void gait_mass_add(gait_mass *total, const gait_mass *part, gait_pose pose)
{
    if (part->mass == 0)
        return;
    const gait_vec3 offset = gait_sub(gait_transform(pose, part->centre), total->centre);
    const double share = part->mass / (total->mass + part->mass);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            total->inertia[i][j] += between(part, gait_unrotate(pose.rotation, axes[i]),
                                            gait_unrotate(pose.rotation, axes[j]));
    add_point(total->inertia, total->mass * share, offset);
    total->centre = gait_add_scaled(total->centre, offset, share);
    total->mass += part->mass;
}

void gait_mass_scale(gait_mass *mass, double factor)
{
    mass->mass *= factor;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            mass->inertia[i][j] *= factor;
}

// Sums the tetrahedra between each triangle and an apex. The inertia is about the apex.
static gait_mass tetrahedra(const gait_mesh *mesh, gait_vec3 apex, bool exact)
{
    gait_mass sum = {0};
    gait_vec3 moment = {0};
    for (int i = 0; i < mesh->triangle_count; i++) {
        gait_vec3 v[4];
        for (int k = 0; k < 3; k++)
            v[k] = gait_sub(mesh->vertices[mesh->triangles[i][k]], apex);
        v[3] = gait_add(gait_add(v[0], v[1]), v[2]);
        const double oriented = gait_dot(v[0], gait_cross(v[1], v[2])) / 6;
        const double volume = exact ? oriented : fabs(oriented);
        sum.mass += volume;
        moment = gait_add_scaled(moment, v[3], volume / 4);
        for (int k = 0; k < 4; k++)
            add_point(sum.inertia, volume / 20, v[k]);
    }
    sum.centre = sum.mass > 0 ? gait_add_scaled(apex, moment, 1 / sum.mass) : apex;
    return sum;
}

static gait_vec3 surface_centre(const gait_mesh *mesh)
{
    gait_vec3 moment = {0};
    double total = 0;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const int *corners = mesh->triangles[i];
        const gait_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]],
                        c = mesh->vertices[corners[2]];
        const double area = gait_length(gait_mesh_normal(mesh, i));
        moment = gait_add_scaled(moment, gait_add(gait_add(a, b), c), area / 3);
        total += area;
    }
    return total > 0 ? gait_scale(moment, 1 / total) : moment;
}

gait_mass gait_mesh_mass(const gait_mesh *mesh, bool exact)
{
    const gait_vec3 centre = tetrahedra(mesh, surface_centre(mesh), exact).centre;
    gait_mass mass = tetrahedra(mesh, centre, exact);
    mass.centre = centre;
    return mass;
}

// `spread` is the mean square of each coordinate over the solid.
static gait_mass solid(double volume, gait_vec3 spread)
{
    const gait_vec3 s = gait_scale(spread, volume);
    return gait_mass_of(volume, (double[6]){s.y + s.z, s.x + s.z, s.x + s.y});
}

gait_mass gait_shape_mass(const gait_robot *robot, const gait_shape *shape)
{
    const gait_vec3 size = shape->size;
    const gait_vec3 square = gait_scale_axes(size, size);
    const double ball = 4 * GAIT_PI / 3 * square.x * size.x, rod = 2 * GAIT_PI * square.x * size.z;
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        return solid(ball, (gait_vec3){square.x / 5, square.x / 5, square.x / 5});
    case GAIT_SHAPE_CYLINDER:
        return solid(rod, (gait_vec3){square.x / 4, square.x / 4, square.z / 3});
    case GAIT_SHAPE_CAPSULE: {
        const double across = (rod / 4 + ball / 5) * square.x;
        const double along =
            rod * square.z / 3 + ball * (square.x / 5 + square.z + 0.75 * size.x * size.z);
        return solid(rod + ball, gait_scale((gait_vec3){across, across, along}, 1 / (rod + ball)));
    }
    case GAIT_SHAPE_BOX:
        return solid(8 * size.x * size.y * size.z, gait_scale(square, 1.0 / 3));
    case GAIT_SHAPE_ELLIPSOID:
        return solid(4 * GAIT_PI / 3 * size.x * size.y * size.z, gait_scale(square, 1.0 / 5));
    case GAIT_SHAPE_MESH:
        return gait_mesh_mass(&robot->meshes[shape->mesh], false);
    case GAIT_SHAPE_PLANE:
    case GAIT_SHAPE_HEIGHTS:
        break;
    }
    return (gait_mass){0};
}

double gait_mass_moment(const gait_mass *mass, gait_vec3 point, gait_vec3 unit_axis)
{
    const gait_vec3 arm = gait_across(gait_sub(mass->centre, point), unit_axis);
    return between(mass, unit_axis, unit_axis) + mass->mass * gait_dot(arm, arm);
}

gait_quat gait_mass_principal(const gait_mass *mass, double moments[3])
{
    // Jacobi's method. Each turn clears one product of inertia and puts the larger moment first.
    static const int planes[3][2] = {{0, 1}, {0, 2}, {1, 2}};
    gait_quat frame = GAIT_NO_ROTATION;
    for (int turn = 0; turn < 24; turn++) {
        const gait_vec3 a = gait_rotate(frame, axes[planes[turn % 3][0]]);
        const gait_vec3 b = gait_rotate(frame, axes[planes[turn % 3][1]]);
        const double angle =
            atan2(2 * between(mass, a, b), between(mass, a, a) - between(mass, b, b)) / 2;
        frame = gait_quat_normalize(gait_quat_mul(gait_quat_about(gait_cross(a, b), angle), frame));
    }
    for (int i = 0; i < 3; i++)
        moments[i] = gait_mass_moment(mass, mass->centre, gait_rotate(frame, axes[i]));
    return frame;
}

gait_mass gait_subtree_mass(const gait_robot *robot, const gait_pose *poses, int link)
{
    gait_mass total = {0};
    for (int i = link; i < robot->link_count; i++)
        if (gait_link_descends(robot, i, link)) {
            const gait_mass part = gait_link_mass(&robot->links[i]);
            gait_mass_add(&total, &part, poses[i]);
        }
    return total;
}

double gait_joint_inertia(const gait_robot *robot, const gait_pose *poses, int link)
{
    const gait_joint *joint = &robot->links[link].joint;
    const gait_mass moved = gait_subtree_mass(robot, poses, link);
    if (joint->type == GAIT_JOINT_SLIDE)
        return joint->armature + moved.mass;
    return joint->armature + gait_mass_moment(&moved, gait_transform(poses[link], joint->anchor),
                                              gait_rotate(poses[link].rotation, joint->axis));
}

double gait_mass_spread(const gait_mass *mass)
{
    return sqrt((mass->inertia[0][0] + mass->inertia[1][1] + mass->inertia[2][2]) /
                (2 * mass->mass));
}

double gait_link_extent(const gait_robot *robot, int index)
{
    const gait_link *link = &robot->links[index];
    double extent = 0;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link == index && shape->solid)
            extent = fmax(extent, gait_length(gait_sub(shape->pose.position, link->centre)) +
                                      gait_shape_radius(robot, shape));
    }
    for (int i = index + 1; i < robot->link_count; i++) {
        const gait_link *child = &robot->links[i];
        const gait_vec3 anchor = gait_transform(child->rest, child->joint.anchor);
        if (child->parent == index)
            extent = fmax(extent, gait_length(gait_sub(anchor, link->centre)));
    }
    return extent;
}
