// Which way is up, from the limbs' geometry, their names and a trial of standing. Each casts a vote
// of about 1, and the file's own z has a start.
#include "base/memory.h"
#include "robots/anatomy/posing.h"

#include <stdlib.h>

// Votes for an axis, whichever way along it is up. Limbs that hang straight along it count 1.
static const gait_vec3 AXIS_CUSTOM = {0, 0.1, 0.5};
#define AXIS_ACROSS_HIPS 0.9
#define AXIS_BY_NAMES 0.5
// Votes for one way along that axis. Left and right are often swapped, so names count for little.
static const gait_vec3 WAY_CUSTOM = {0.03, 0.1, 0.5};
#define WAY_BY_NAMES 0.4
#define WAY_BY_STANDING 0.75

// The axis, if any, along which three or more hips all lie at one level.
static gait_vec3 across_hips(const gait_posing *self, const gait_limbs *legs)
{
    const gait_vec3 spread = gait_hip_spread(self->robot, self->poses, legs);
    if (legs->count < 3)
        return (gait_vec3){0};
    return (gait_vec3){spread.x < 0.1 * fmin(spread.y, spread.z),
                       spread.y < 0.1 * fmin(spread.x, spread.z),
                       spread.z < 0.1 * fmin(spread.x, spread.y)};
}

static gait_vec3 magnitudes(gait_vec3 v)
{
    return (gait_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// One limb or two that lie along the ground may as well be a crawler's arms.
static bool may_be_turned(const gait_posing *self, const gait_limbs *legs, gait_vec3 up)
{
    return gait_are_surely_legs(self->robot, legs) ||
           (legs->count == 2 && up.x == 0 && !gait_has_ground(self->robot));
}

static gait_vec3 vote(const gait_posing *self, const gait_limbs *legs, gait_vec3 named)
{
    const gait_vec3 rise = gait_mean_rise(self->robot, self->poses, legs);
    gait_vec3 votes = gait_add(magnitudes(rise), AXIS_CUSTOM);
    votes = gait_add_scaled(votes, across_hips(self, legs), AXIS_ACROSS_HIPS);
    votes = gait_add_scaled(votes, magnitudes(named), AXIS_BY_NAMES);
    const gait_vec3 axis = votes.z >= fmax(votes.x, votes.y) ? GAIT_Z_AXIS
                           : votes.y >= votes.x              ? GAIT_Y_AXIS
                                                             : GAIT_X_AXIS;
    // Some joints' zero folds a leg over the back, so names that bear out the file settle it.
    if (axis.z * named.z > 0)
        return axis;
    double way = gait_dot(axis, gait_add_scaled(gait_add(rise, WAY_CUSTOM), named, WAY_BY_NAMES));
    if (fabs(way) < WAY_BY_STANDING)
        way += WAY_BY_STANDING *
               (gait_could_stand(self, axis) - gait_could_stand(self, gait_scale(axis, -1)));
    return gait_scale(axis, copysign(1, way));
}

static const char *name_in_trunk(const gait_posing *self, gait_vec3 direction)
{
    return gait_axis_name(gait_unrotate(self->poses[self->robot->root].rotation, direction));
}

gait_vec3 gait_guess_up(gait_posing *self)
{
    const gait_robot *robot = self->robot;
    // Where gravity is not ours, or nothing is driven, the file is an experiment in physics.
    if (robot->actuator_count == 0 || gait_normalize(robot->gravity).z > -0.9)
        return GAIT_Z_AXIS;
    const gait_limbs legs = gait_likeliest_legs(robot, &self->limbs);
    const gait_vec3 named =
        gait_cross(gait_named_direction(robot, self->poses, &legs, GAIT_NAMED_FRONT),
                   gait_named_direction(robot, self->poses, &legs, GAIT_NAMED_LEFT));
    gait_vec3 up = vote(self, &legs, named);
    if (!may_be_turned(self, &legs, up))
        up = GAIT_Z_AXIS;
    free(legs.items);
    if (up.z == 0 && !gait_could_stand(self, up) && gait_could_stand(self, GAIT_Z_AXIS)) {
        gait_draft_note(self->draft,
                        "the legs suggest that %s is up, but it can stand only as drawn (--up "
                        "overrides)",
                        name_in_trunk(self, up));
        return GAIT_Z_AXIS;
    }
    if (gait_length(named) > 0 && gait_dot(named, up) < 0.5)
        gait_draft_note(self->draft,
                        "the legs' names make %s up, but their shape makes it %s, which is taken; "
                        "see whether left and right are swapped (--up overrides)",
                        name_in_trunk(self, named), name_in_trunk(self, up));
    return up;
}
