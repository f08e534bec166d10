// What a robot stands on.
#include "robots/anatomy/posing.h"
#include "robots/heights.h"

#include <stdlib.h>

static bool lies_under(const gait_robot *robot, const gait_shape *shape, gait_vec3 point)
{
    for (int i = 0; i < 4; i++) {
        const gait_vec3 side = gait_axis_direction(i);
        if (gait_dot(side, gait_sub(gait_shape_reach(robot, shape, GAIT_ORIGIN, side), point)) < 0)
            return false;
    }
    return gait_shape_reach(robot, shape, GAIT_ORIGIN, GAIT_Z_AXIS).z < point.z;
}

bool gait_has_ground(const gait_robot *robot)
{
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].link == GAIT_WORLD && robot->shapes[i].solid)
            return true;
    return false;
}

// The height of the robot's lowest point once it rests on a height field; -INFINITY beside it.
static double rest_on_field(const gait_posing *self, const gait_shape *field)
{
    const gait_robot *robot = self->robot;
    double clearance = INFINITY;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (!shape->solid || shape->link == GAIT_WORLD || robot->links[shape->link].prop)
            continue;
        const gait_vec3 sole = gait_shape_reach(robot, shape, self->poses[shape->link], GAIT_DOWN);
        clearance = fmin(clearance, gait_heights_clearance(robot, field, sole));
    }
    return gait_lowest_point(robot, self->poses, GAIT_NO_INDEX) - clearance;
}

// The height of what the robot stands on: -INFINITY if nothing, NAN if only a tilted plane.
static double find_ground(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    double ground = -INFINITY;
    bool tilted = false;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != GAIT_WORLD || !shape->solid)
            continue;
        if (shape->type == GAIT_SHAPE_HEIGHTS) {
            ground = fmax(ground, rest_on_field(self, shape));
        } else if (shape->type != GAIT_SHAPE_PLANE) {
            if (lies_under(robot, shape, self->poses[robot->root].position))
                ground = fmax(ground, gait_shape_reach(robot, shape, GAIT_ORIGIN, GAIT_Z_AXIS).z);
        } else if (gait_rotate(shape->pose.rotation, GAIT_Z_AXIS).z < 1 - 1e-9) {
            tilted = true;
        } else if (shape->pose.position.z > ground || robot->floor == GAIT_NO_INDEX) {
            robot->floor = i;
            ground = fmax(ground, shape->pose.position.z);
        }
    }
    return tilted && isinf(ground) ? NAN : ground;
}

// Some scenes keep a level field under the floor, for a program to fill in.
static void drop_buried_fields(gait_robot *robot)
{
    for (int i = 0; i < robot->shape_count && robot->floor != GAIT_NO_INDEX; i++) {
        gait_shape *shape = &robot->shapes[i];
        if (shape->type == GAIT_SHAPE_HEIGHTS &&
            gait_shape_reach(robot, shape, GAIT_ORIGIN, GAIT_Z_AXIS).z <
                robot->shapes[robot->floor].pose.position.z)
            shape->solid = shape->visible = false;
    }
}

// False if the base cannot move that way.
static bool raise_trunk(const gait_posing *self, gait_joint_position *positions, double height)
{
    const gait_robot *robot = self->robot;
    if (gait_trunk_is_free(robot)) {
        positions[robot->root].pose.position.z += height;
        return true;
    }
    for (int link = robot->root; link != GAIT_WORLD; link = robot->links[link].parent) {
        const double rise = gait_axis_at(robot, self->poses, link).z;
        if (robot->links[link].joint.type == GAIT_JOINT_SLIDE && fabs(rise) > 0.9) {
            positions[link].value += height / rise;
            return true;
        }
    }
    return false;
}

static bool supply_floor(const gait_posing *self, double lowest)
{
    gait_robot *robot = self->robot;
    gait_pose *poses = gait_poses_at(robot, robot->written);
    const double depth = fmax(0, -gait_lowest_point(robot, poses, GAIT_NO_INDEX));
    free(poses);
    const bool rises = raise_trunk(self, robot->written, depth);
    const gait_shape floor = {.name = "floor",
                              .type = GAIT_SHAPE_PLANE,
                              .link = GAIT_WORLD,
                              .pose = {{0, 0, rises ? 0 : lowest}, GAIT_NO_ROTATION},
                              .mesh = GAIT_NO_INDEX,
                              .hull = GAIT_NO_INDEX,
                              .colour = {0.8F, 0.8F, 0.8F, 1},
                              .visible = true,
                              .solid = true};
    // It meets every solid, with that solid's own friction.
    const gait_contact_rules rules = {
        .place = self->draft->place, .type = ~0U, .affinity = ~0U, .dimensions = 3};
    robot->floor = gait_draft_add_shape(self->draft, &floor, &rules);
    gait_draft_note(self->draft, "the file has no ground, so a level floor is added");
    return robot->floor != GAIT_NO_INDEX;
}

bool gait_set_down(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    double ground = find_ground(self);
    drop_buried_fields(robot);
    const double lowest = gait_lowest_point(robot, self->poses, GAIT_NO_INDEX);
    if (!robot->mobile || isinf(lowest))
        return true;
    if (isinf(ground) && robot->actuator_count > 0) {
        if (!supply_floor(self, lowest))
            return false;
        ground = robot->shapes[robot->floor].pose.position.z;
    }
    if (isfinite(ground))
        raise_trunk(self, robot->standing, ground - lowest);
    gait_posing_update(self);
    return true;
}
