// Which way is ahead, from the legs' names and their build. Up is z by now.
#include "robots/anatomy/posing.h"

// Votes for a direction.
#define BY_FRONT_NAMES 3
#define BY_SIDE_NAMES 1 // which way it faces along its line, as left and right are often swapped
#define BY_TOES 1
#define BY_BUILD 0.6

#define LEAST_LEAN 0.02 // of a leg's length, to tell one way from the other

// Toes point ahead of an ankle, and a quadruped's knees point back.
static gait_vec3 lean_of(const gait_posing *self, const gait_limb *leg)
{
    const gait_vec3 tip = gait_tip_at(leg, self->poses);
    if (leg->ankle != GAIT_NO_INDEX)
        return gait_sub(tip, gait_posing_anchor(self, leg->ankle));
    if (self->legs.count == 2 || leg->knee == GAIT_NO_INDEX)
        return (gait_vec3){0};
    const gait_vec3 middle = gait_scale(gait_add(gait_posing_anchor(self, leg->hip), tip), 0.5);
    return gait_sub(middle, gait_posing_anchor(self, leg->knee));
}

static gait_vec3 total_lean(const gait_posing *self)
{
    gait_vec3 lean = {0};
    for (int i = 0; i < self->legs.count; i++)
        lean = gait_add_scaled(lean, lean_of(self, &self->legs.items[i]),
                               1 / self->legs.items[i].length);
    return lean;
}

// Sums of squares of how far the joints can swing the feet.
static gait_vec3 total_swing(const gait_posing *self)
{
    gait_vec3 swing = {0};
    for (int i = 0; i < self->legs.count; i++) {
        const gait_limb *leg = &self->legs.items[i];
        for (int link = leg->last; link >= leg->first; link = self->robot->links[link].parent) {
            const gait_vec3 motion =
                gait_cross(gait_axis_at(self->robot, self->poses, link),
                           gait_sub(gait_tip_at(leg, self->poses), gait_posing_anchor(self, link)));
            swing = gait_add(swing, gait_scale_axes(motion, motion));
        }
    }
    return swing;
}

gait_vec3 gait_forward_by_build(const gait_posing *self)
{
    const int count = self->legs.count;
    if (count < 2)
        return GAIT_X_AXIS;
    const gait_vec3 spread = gait_hip_spread(self->robot, self->poses, &self->legs);
    const gait_vec3 swing = total_swing(self);
    const bool along_y =
        count == 2 ? self->legs.items[0].knee != GAIT_NO_INDEX && spread.x > 4 * spread.y &&
                         swing.y > swing.x + swing.z
                   : (spread.y > 1.5 * spread.x && swing.y > swing.x) || swing.y > 10 * swing.x;
    return along_y ? (gait_vec3){0, total_lean(self).y < -LEAST_LEAN ? -1 : 1, 0} : GAIT_X_AXIS;
}

// The level axis that a biped's toes point along, if they do. Its hips lie across it.
static gait_vec3 toe_direction(const gait_posing *self)
{
    if (self->legs.count != 2)
        return (gait_vec3){0};
    const gait_vec3 lean = total_lean(self);
    const gait_vec3 spread = gait_hip_spread(self->robot, self->poses, &self->legs);
    const gait_vec3 axis = {spread.y > 4 * spread.x, spread.x > 4 * spread.y, 0};
    const double along = gait_dot(lean, axis);
    return gait_scale(axis, (along > 2 * LEAST_LEAN) - (along < -2 * LEAST_LEAN));
}

static void note_dissent(const gait_posing *self, const char *witness, gait_vec3 said,
                         gait_vec3 taken)
{
    const gait_quat trunk = self->poses[self->robot->root].rotation;
    if (!self->quiet && hypot(said.x, said.y) > 0 && gait_dot(said, taken) < 0.5)
        gait_draft_note(self->draft, "by %s forward would be %s, but the other signs say %s",
                        witness, gait_axis_name(gait_unrotate(trunk, said)),
                        gait_axis_name(gait_unrotate(trunk, taken)));
}

gait_vec3 gait_guess_forward(const gait_posing *self)
{
    const gait_robot *robot = self->robot;
    const gait_vec3 front = gait_named_direction(robot, self->poses, &self->legs, GAIT_NAMED_FRONT);
    const gait_vec3 by_sides = gait_cross(
        gait_named_direction(robot, self->poses, &self->legs, GAIT_NAMED_LEFT), GAIT_Z_AXIS);
    const gait_vec3 build = gait_forward_by_build(self), toes = toe_direction(self);
    gait_vec3 votes =
        gait_add(gait_scale(front, BY_FRONT_NAMES), gait_scale(by_sides, BY_SIDE_NAMES));
    votes = gait_add_scaled(gait_add_scaled(votes, toes, BY_TOES), build, BY_BUILD);
    const gait_vec3 ahead = fabs(votes.x) >= fabs(votes.y)
                                ? (gait_vec3){copysign(1, votes.x), 0, 0}
                                : (gait_vec3){0, copysign(1, votes.y), 0};
    note_dissent(self, "the names for left and right", by_sides, ahead);
    note_dissent(self, "the way that its toes point", toes, ahead);
    // The build tells the line of travel, and x is only its default.
    if (build.y != 0 && ahead.y == 0)
        note_dissent(self, "the way that its legs swing", build, ahead);
    return ahead;
}
