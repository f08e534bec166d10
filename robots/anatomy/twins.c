// A robot's left-right symmetry, which lets a learner use each experience twice.
#include "base/memory.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

// CAD exports and typed figures are never exact. Shares of the leg length, or of the value.
static const double TOLERANCE = 0.08;

typedef struct {
    const gait_robot *robot;
    gait_pose *frames; // standing
    gait_vec3 left, middle;
} mirror;

static gait_vec3 reflect(const mirror *mirror, gait_vec3 direction)
{
    return gait_add_scaled(direction, mirror->left, -2 * gait_dot(direction, mirror->left));
}

static gait_vec3 from_middle(const mirror *mirror, int link, gait_vec3 point)
{
    return gait_sub(gait_transform(mirror->frames[link], point), mirror->middle);
}

static bool alike(double a, double b)
{
    return a == b || fabs(a - b) <= TOLERANCE * fmax(fabs(a), fabs(b));
}

static bool drives_alike(const gait_robot *robot, int link, gait_reflection twin)
{
    const int index = gait_link_actuator(robot, link);
    const int other_index = gait_link_actuator(robot, twin.source);
    if (index == GAIT_NO_INDEX || other_index == GAIT_NO_INDEX)
        return index == other_index;
    const gait_actuator *own = &robot->actuators[index];
    const gait_actuator *other = &robot->actuators[other_index];
    const double room = own->action_high - robot->standing[link].value;
    const double twin_room = twin.sign * ((twin.sign > 0 ? other->action_high : other->action_low) -
                                          robot->standing[twin.source].value);
    const double span = own->action_high - own->action_low;
    return own->type == other->type && alike(own->gear, other->gear) && alike(own->kp, other->kp) &&
           alike(own->torque_high, other->torque_high) &&
           alike(span, other->action_high - other->action_low) &&
           fabs(room - twin_room) <= TOLERANCE * span;
}

// The sign between two links' joints if they are mirror images, and otherwise 0.
static float twin_sign(const mirror *mirror, int index, int other_index)
{
    const gait_robot *robot = mirror->robot;
    const gait_link *link = &robot->links[index];
    const gait_link *other = &robot->links[other_index];
    const gait_vec3 centre = reflect(mirror, from_middle(mirror, index, link->centre));
    const double apart =
        gait_length(gait_sub(centre, from_middle(mirror, other_index, other->centre)));
    if (link->joint.type != other->joint.type || !alike(link->mass, other->mass) ||
        apart > 2 * TOLERANCE * robot->leg_length)
        return 0;
    if (!gait_joint_has_value(&link->joint))
        return 1;
    const gait_vec3 axis = gait_rotate(mirror->frames[index].rotation, link->joint.axis);
    const double along =
        gait_dot(reflect(mirror, axis),
                 gait_rotate(mirror->frames[other_index].rotation, other->joint.axis));
    if (fabs(along) < cos(TOLERANCE))
        return 0;
    // A mirror reverses the sense of a turn.
    return (along > 0) == (link->joint.type == GAIT_JOINT_SLIDE) ? 1.0F : -1.0F;
}

// Another link is preferred to the link itself, for legs that are close together.
static gait_reflection find_twin(const mirror *mirror, const gait_reflection *twins, int link)
{
    const gait_robot *robot = mirror->robot;
    const int parent = robot->links[link].parent;
    const int twin_parent = parent == GAIT_WORLD ? GAIT_WORLD : twins[parent].source;
    if (robot->links[link].prop)
        return (gait_reflection){link, 1};
    gait_reflection found = {GAIT_NO_INDEX, 0};
    for (int i = 0; i < robot->link_count; i++) {
        if (robot->links[i].parent != twin_parent || robot->links[i].prop)
            continue;
        const gait_reflection twin = {i, twin_sign(mirror, link, i)};
        if (twin.sign != 0 && drives_alike(robot, link, twin) && (found.sign == 0 || i != link))
            found = twin;
    }
    return found;
}

gait_reflection *gait_find_twins(const gait_robot *robot)
{
    mirror mirror = {.robot = robot, .frames = GAIT_NEW(gait_pose, robot->link_count)};
    gait_robot_poses(robot, robot->standing, mirror.frames);
    mirror.left =
        gait_rotate(mirror.frames[robot->root].rotation, gait_cross(robot->up, robot->forward));
    for (int i = 0; i < robot->link_count; i++)
        if (!robot->links[i].prop)
            mirror.middle = gait_add_scaled(
                mirror.middle, gait_transform(mirror.frames[i], robot->links[i].centre),
                robot->links[i].mass / robot->mass);

    gait_reflection *twins = GAIT_NEW(gait_reflection, robot->link_count);
    bool symmetric = fabs(gait_dot(robot->gravity, mirror.left)) < 1e-6;
    bool two_sided = false;
    for (int i = 0; i < robot->link_count && symmetric; i++) {
        twins[i] = find_twin(&mirror, twins, i);
        symmetric = twins[i].sign != 0;
        two_sided = two_sided || twins[i].source != i || twins[i].sign < 0;
    }
    for (int i = 0; i < robot->link_count && symmetric; i++)
        symmetric = twins[twins[i].source].source == i;
    free(mirror.frames);
    if (symmetric && two_sided)
        return twins;
    free(twins);
    return NULL;
}
