#include "robots/robot.h"

#include "robots/mesh.h"

#include <stdlib.h>
#include <string.h>

void gait_robot_destroy(gait_robot *robot)
{
    if (!robot)
        return;
    for (int i = 0; i < robot->mesh_count; i++)
        gait_mesh_free(&robot->meshes[i]);
    for (int i = 0; i < robot->note_count; i++)
        free(robot->notes[i]);
    free(robot->links);
    free(robot->shapes);
    free(robot->meshes);
    free(robot->pairs);
    free(robot->loops);
    free(robot->tendons);
    free(robot->actuators);
    free((void *)robot->notes);
    free(robot->written);
    free(robot->standing);
    free(robot->legs);
    free(robot->feet);
    free(robot->foot_of_shape);
    free(robot->twins);
    free(robot);
}

double gait_joint_sum_at(const gait_joint_sum *sum, const gait_joint_position *positions)
{
    double total = 0;
    for (int i = 0; i < sum->count; i++)
        total += sum->weights[i] * positions[sum->links[i]].value;
    return total;
}

double gait_actuator_angle(const gait_actuator *actuator, const gait_joint_position *positions)
{
    if (actuator->type == GAIT_ACTUATOR_WHEEL)
        return 0;
    return positions[actuator->link].value + gait_joint_sum_at(&actuator->others, positions);
}

double gait_control_per_aim(const gait_actuator *actuator)
{
    return actuator->type == GAIT_ACTUATOR_WHEEL ? actuator->drag / actuator->gear : actuator->gear;
}

bool gait_link_descends(const gait_robot *robot, int link, int ancestor)
{
    while (link > ancestor)
        link = robot->links[link].parent;
    return link == ancestor;
}

int gait_link_actuator(const gait_robot *robot, int link)
{
    for (int i = 0; i < robot->actuator_count; i++)
        if (robot->actuators[i].link == link)
            return i;
    return GAIT_NO_INDEX;
}

static gait_pose turn_about(gait_vec3 anchor, gait_quat rotation)
{
    return (gait_pose){gait_sub(anchor, gait_rotate(rotation, anchor)), rotation};
}

gait_pose gait_link_pose(const gait_link *link, gait_pose parent,
                         const gait_joint_position *position)
{
    const gait_joint *joint = &link->joint;
    const gait_pose rest = gait_compose(parent, link->rest);
    const double travel = position->value - joint->reference;
    switch (joint->type) {
    case GAIT_JOINT_FREE:
        return position->pose;
    case GAIT_JOINT_HINGE:
        return gait_compose(rest, turn_about(joint->anchor, gait_quat_about(joint->axis, travel)));
    case GAIT_JOINT_SLIDE:
        return gait_compose(rest, (gait_pose){gait_scale(joint->axis, travel), GAIT_NO_ROTATION});
    case GAIT_JOINT_BALL:
        return gait_compose(rest, turn_about(joint->anchor, position->pose.rotation));
    case GAIT_JOINT_FIXED:
        break;
    }
    return rest;
}

void gait_robot_poses(const gait_robot *robot, const gait_joint_position *positions,
                      gait_pose *poses)
{
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const gait_pose parent = link->parent == GAIT_WORLD ? GAIT_ORIGIN : poses[link->parent];
        poses[i] = gait_link_pose(link, parent, &positions[i]);
    }
}

// 0 for 0, so that a face or an edge that is square to a direction is met at its middle.
static double sign(double value)
{
    return (value > 0) - (value < 0);
}

static const gait_mesh *outline(const gait_robot *robot, const gait_shape *shape)
{
    return &robot->meshes[shape->hull != GAIT_NO_INDEX ? shape->hull : shape->mesh];
}

gait_vec3 gait_shape_support(const gait_robot *robot, const gait_shape *shape, gait_vec3 direction)
{
    const gait_vec3 size = shape->size, end = {0, 0, sign(direction.z) * size.z};
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        return gait_scale(gait_normalize(direction), size.x);
    case GAIT_SHAPE_CAPSULE:
        return gait_add_scaled(end, gait_normalize(direction), size.x);
    case GAIT_SHAPE_CYLINDER:
        return gait_add_scaled(end, gait_normalize(gait_across(direction, GAIT_Z_AXIS)), size.x);
    case GAIT_SHAPE_BOX:
        return (gait_vec3){sign(direction.x) * size.x, sign(direction.y) * size.y, end.z};
    case GAIT_SHAPE_ELLIPSOID:
        if (shape->hull == GAIT_NO_INDEX)
            return gait_scale_axes(gait_normalize(gait_scale_axes(direction, size)), size);
        return gait_mesh_support(outline(robot, shape), direction);
    case GAIT_SHAPE_MESH:
    case GAIT_SHAPE_HEIGHTS:
        return gait_mesh_support(outline(robot, shape), direction);
    case GAIT_SHAPE_PLANE:
        break;
    }
    return (gait_vec3){0};
}

gait_vec3 gait_shape_reach(const gait_robot *robot, const gait_shape *shape, gait_pose pose,
                           gait_vec3 direction)
{
    const gait_pose frame = gait_compose(pose, shape->pose);
    const gait_vec3 local = gait_unrotate(frame.rotation, direction);
    return gait_transform(frame, gait_shape_support(robot, shape, local));
}

double gait_shape_radius(const gait_robot *robot, const gait_shape *shape)
{
    const gait_vec3 size = shape->size;
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        return size.x;
    case GAIT_SHAPE_CAPSULE:
        return size.x + size.z;
    case GAIT_SHAPE_CYLINDER:
        return hypot(size.x, size.z);
    case GAIT_SHAPE_BOX:
        return gait_length(size);
    case GAIT_SHAPE_ELLIPSOID:
        return fmax(size.x, fmax(size.y, size.z));
    case GAIT_SHAPE_MESH:
    case GAIT_SHAPE_HEIGHTS:
        return gait_mesh_radius(outline(robot, shape));
    case GAIT_SHAPE_PLANE:
        break;
    }
    return INFINITY;
}

const char *gait_axis_name(gait_vec3 direction)
{
    static const char *const names[] = {"x", "-x", "y", "-y", "z", "-z"};
    int best = 0;
    for (int i = 1; i < 6; i++)
        if (gait_dot(direction, gait_axis_direction(i)) >
            gait_dot(direction, gait_axis_direction(best)))
            best = i;
    return names[best];
}

int gait_robot_find_joint(const gait_robot *robot, const char *name, gait_error *error)
{
    gait_suggestion suggestion = {.typed = name};
    for (int i = 0; i < robot->link_count; i++) {
        if (strcmp(robot->links[i].joint.name, name) == 0)
            return i;
        gait_suggest(&suggestion, robot->links[i].joint.name);
    }
    for (int i = 0; i < robot->actuator_count; i++) {
        if (strcmp(robot->actuators[i].name, name) == 0)
            return robot->actuators[i].link;
        gait_suggest(&suggestion, robot->actuators[i].name);
    }
    (void)gait_reject(error, "robot '%s' has no joint '%s'%s", robot->name, name,
                      suggestion.hint[0] ? suggestion.hint : "; `gaitlab check` lists them");
    return GAIT_NO_INDEX;
}
