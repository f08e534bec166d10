// The stance of a robot with one leg or two, which has only its soles to balance on.
#include "base/memory.h"
#include "robots/anatomy/posing.h"
#include "robots/prepare/ranges.h"

#include <stdlib.h>

#define LEAN_STEP (6 * GAIT_DEGREE)
#define MOST_LEANS 5                      // steps each way
#define MOST_SOLE_TILT (40 * GAIT_DEGREE) // as written; a steeper foot is meant for tiptoe
#define SOLE_LEVEL (1.5 * GAIT_DEGREE)
#define ARM_STEP (2 * GAIT_DEGREE)
#define MOST_ARM_STEPS 15
#define ARM_CLEARANCE 0.04 // of a leg's length

// The turn that would lay a foot on the face or edge that it would rock onto.
static gait_quat levelling_turn(const gait_posing *self, int foot)
{
    const gait_robot *robot = self->robot;
    const gait_pose pose = self->poses[foot];
    gait_vec3 middle = {0};
    for (int i = 0; i < 6; i++)
        middle = gait_add_scaled(middle, gait_axis_direction(i),
                                 gait_link_reach(robot, foot, pose, gait_axis_direction(i)) / 2);
    gait_vec3 down = GAIT_DOWN;
    double height = gait_link_reach(robot, foot, pose, down) - gait_dot(middle, down);
    for (double step = 4 * GAIT_DEGREE; step > 1e-4;) {
        const gait_vec3 from = down;
        const double before = height;
        for (int i = 0; i < 4; i++) {
            const gait_vec3 tried =
                gait_normalize(gait_add_scaled(from, gait_axis_direction(i), step));
            const double lower =
                gait_link_reach(robot, foot, pose, tried) - gait_dot(middle, tried);
            // Rolling on a round part lowers it by next to nothing.
            if (lower < fmin(height, before * (1 - 0.1 * step)) && -tried.z > cos(MOST_SOLE_TILT)) {
                height = lower;
                down = tried;
            }
        }
        step /= height < before ? 1 : 2;
    }
    return gait_quat_between(down, GAIT_DOWN);
}

// Levels the feet in self->poses alone, for the fit to keep them so.
static void level_soles(const gait_posing *self)
{
    for (int i = 0; i < self->legs.count; i++) {
        gait_limb *leg = &self->legs.items[i];
        gait_pose *foot = &self->poses[leg->last];
        const gait_vec3 ankle = gait_posing_anchor(self, leg->ankle);
        const gait_quat turn = levelling_turn(self, leg->last);
        *foot = gait_compose((gait_pose){gait_sub(ankle, gait_rotate(turn, ankle)), turn}, *foot);
        leg->tip = gait_transform(gait_pose_inverse(*foot),
                                  gait_contact_patch(self->robot, self->poses, leg->last).middle);
    }
}

static bool is_sound_and_flat(const gait_posing *self)
{
    bool good = gait_grade_stance(self) == GAIT_STANCE_SOUND;
    for (int i = 0; i < self->legs.count && good; i++)
        good = levelling_turn(self, self->legs.items[i].last).w > cos(SOLE_LEVEL / 2);
    return good;
}

// Pitches the whole robot forward. False if its base cannot.
static bool lean(const gait_posing *self, double angle)
{
    gait_robot *robot = self->robot;
    const gait_vec3 left = gait_cross(GAIT_Z_AXIS, self->ahead);
    if (angle == 0 || !gait_is_auto(self->def->up))
        return angle == 0;
    if (gait_trunk_is_free(robot)) {
        gait_turn_trunk(self, gait_quat_about(left, angle));
        return true;
    }
    for (int link = robot->root; link != GAIT_WORLD; link = robot->links[link].parent) {
        const double along = gait_dot(gait_axis_at(robot, self->poses, link), left);
        if (robot->links[link].joint.type == GAIT_JOINT_HINGE && fabs(along) > 0.9) {
            robot->standing[link].value += angle / along;
            gait_posing_update(self);
            return true;
        }
    }
    return false;
}

// The trunk leans only as far as it must, for hips that cannot swing both ways.
static bool stand_on_soles(const gait_posing *self)
{
    gait_joint_position *written = gait_posing_save(self);
    gait_limb *const legs = gait_copy(self->legs.items, (size_t)self->legs.count, sizeof *legs);
    level_soles(self);
    gait_pose feet[2] = {self->poses[legs[0].last], self->poses[legs[self->legs.count - 1].last]};
    bool found = is_sound_and_flat(self);
    for (int i = 0; i <= 2 * MOST_LEANS && !found; i++) {
        const int steps = i % 2 ? -(i + 1) / 2 : i / 2;
        gait_posing_restore(self, written);
        if (!lean(self, steps * LEAN_STEP))
            break;
        for (int k = 0; k < self->legs.count; k++) {
            gait_pose *foot = &self->poses[legs[k].last];
            const gait_vec3 anchor = self->robot->links[legs[k].last].joint.anchor;
            *foot = (gait_pose){
                gait_sub(gait_transform(*foot, anchor), gait_rotate(feet[k].rotation, anchor)),
                feet[k].rotation};
        }
        gait_fit_legs(self);
        found = is_sound_and_flat(self);
    }
    if (found) {
        gait_set_axes(self, self->ahead);
    } else {
        gait_posing_restore(self, written);
        memcpy(self->legs.items, legs, (size_t)self->legs.count * sizeof *legs);
    }
    free(legs);
    free(written);
    return found;
}

// How far outside the legs an arm stays, where it hangs beside them.
static double arm_clearance(const gait_posing *self, const gait_limb *arm, gait_vec3 outwards)
{
    const gait_robot *robot = self->robot;
    const double hips = gait_posing_anchor(self, self->legs.items[0].first).z;
    double inner = INFINITY, outer = -INFINITY;
    for (int link = arm->last; link >= arm->first; link = robot->links[link].parent)
        if (gait_lowest_point(robot, self->poses, link) < hips)
            inner = fmin(
                inner, -gait_link_reach(robot, link, self->poses[link], gait_scale(outwards, -1)));
    for (int i = 0; i < self->legs.count; i++) {
        const gait_limb *leg = &self->legs.items[i];
        for (int link = leg->last; link >= leg->first; link = robot->links[link].parent)
            if (link < leg->knee && isfinite(gait_lowest_point(robot, self->poses, link)))
                outer = fmax(outer, gait_link_reach(robot, link, self->poses[link], outwards));
    }
    return inner - outer;
}

// Raises an arm sideways, by the highest hinge that can.
static void clear_arm(const gait_posing *self, const gait_limb *arm)
{
    gait_robot *robot = self->robot;
    const gait_vec3 left = gait_cross(GAIT_Z_AXIS, self->ahead);
    const double aside = gait_dot(left, gait_sub(gait_posing_anchor(self, arm->first),
                                                 gait_trunk_centre_at(robot, self->poses)));
    const double clearance = ARM_CLEARANCE * self->legs.items[0].length, side = copysign(1, aside);
    int shoulder = GAIT_NO_INDEX;
    for (int link = arm->last; link >= arm->first; link = robot->links[link].parent)
        if (robot->links[link].joint.type == GAIT_JOINT_HINGE &&
            gait_link_actuator(robot, link) != GAIT_NO_INDEX &&
            fabs(gait_dot(gait_axis_at(robot, self->poses, link), self->ahead)) > 0.7)
            shoulder = link;
    if (shoulder == GAIT_NO_INDEX || fabs(aside) < clearance) // a head or a tail
        return;
    const double way = side * gait_dot(gait_axis_at(robot, self->poses, shoulder), self->ahead);
    for (int i = 0;
         i < MOST_ARM_STEPS && arm_clearance(self, arm, gait_scale(left, side)) < clearance; i++) {
        robot->standing[shoulder].value += copysign(ARM_STEP, way);
        gait_make_legal(robot, robot->standing);
        gait_posing_update(self);
    }
}

bool gait_balance_upright(const gait_posing *self)
{
    const gait_limb *first = self->legs.items, *last = first + self->legs.count - 1;
    const gait_vec3 apart =
        gait_sub(gait_posing_anchor(self, first->first), gait_posing_anchor(self, last->first));
    if (fabs(gait_dot(apart, self->ahead)) > 0.3 * first->length || !gait_trunk_is_clear(self))
        return false;
    for (int i = 0; i < self->limbs.count; i++)
        if (self->limbs.items[i].last != first->last && self->limbs.items[i].last != last->last)
            clear_arm(self, &self->limbs.items[i]);
    return first->ankle != GAIT_NO_INDEX && last->ankle != GAIT_NO_INDEX && stand_on_soles(self);
}
