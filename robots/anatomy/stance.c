// What makes a stance good, and the search for one.
#include "base/memory.h"
#include "robots/anatomy/posing.h"
#include "robots/mass.h"
#include "robots/prepare/ranges.h"

#include <stdlib.h>

// Shares of a leg's length.
#define TRUNK_CLEARANCE 0.05
#define FOOT_DOWN 0.08 // a foot this near the ground will settle on it
#define TIP_DOWN 0.2   // with its tip any higher, a leg rests on its shin
#define OFF_CENTRE 0.02

#define OFF_CENTRE_PER_SPAN 0.2 // the centre of mass may stray this share of the feet's span too

// A straighter knee can hardly lift or lower its foot.
#define LEAST_BEND (35 * GAIT_DEGREE)
#define LEAST_UPRIGHT_BEND (15 * GAIT_DEGREE) // with one leg or two

gait_vec3 gait_imbalance(const gait_posing *self)
{
    gait_vec3 offset = gait_subtree_mass(self->robot, self->poses, self->robot->root).centre;
    for (int i = 0; i < self->legs.count; i++)
        offset = gait_add_scaled(offset, gait_tip_at(&self->legs.items[i], self->poses),
                                 -1.0 / self->legs.count);
    return offset;
}

static bool is_balanced(const gait_posing *self)
{
    const gait_limb *legs = self->legs.items;
    const gait_vec3 offset = gait_across(gait_imbalance(self), GAIT_Z_AXIS);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < self->legs.count; i++) {
        const double along = gait_dot(gait_tip_at(&legs[i], self->poses), gait_normalize(offset));
        low = fmin(low, along);
        high = fmax(high, along);
    }
    return gait_length(offset) <= OFF_CENTRE_PER_SPAN * (high - low) + OFF_CENTRE * legs[0].length;
}

static bool knee_is_bent(const gait_posing *self, const gait_limb *leg)
{
    const gait_bones bones = gait_leg_bones(self->robot, self->poses, leg);
    const double least = self->legs.count <= 2 ? LEAST_UPRIGHT_BEND : LEAST_BEND;
    return gait_dot(gait_normalize(bones.thigh), gait_normalize(bones.shin)) <= cos(least);
}

static bool is_ready_to_step(const gait_posing *self, const gait_limb *leg, double ground)
{
    const bool kneed = leg->knee != GAIT_NO_INDEX;
    const double knee = gait_posing_anchor(self, kneed ? leg->knee : leg->first).z;
    return (!kneed || knee_is_bent(self, leg)) &&
           gait_tip_at(leg, self->poses).z - ground < TIP_DOWN * leg->length &&
           knee - ground > GAIT_KNEE_CLEARANCE * leg->length;
}

bool gait_trunk_is_clear(const gait_posing *self)
{
    return gait_lowest_point(self->robot, self->poses, self->robot->root) -
               gait_lowest_point(self->robot, self->poses, GAIT_NO_INDEX) >
           TRUNK_CLEARANCE * self->legs.items[0].length;
}

gait_stance_grade gait_grade_stance(const gait_posing *self)
{
    const bool loops_close = gait_make_legal(self->robot, self->robot->standing);
    gait_posing_update(self);
    if (!loops_close || !gait_trunk_is_clear(self) || !is_balanced(self))
        return GAIT_STANCE_UNSTABLE;
    const double ground = gait_lowest_point(self->robot, self->poses, GAIT_NO_INDEX);
    bool ready = true;
    for (int i = 0; i < self->legs.count; i++) {
        const gait_limb *leg = &self->legs.items[i];
        if (gait_lowest_point(self->robot, self->poses, leg->last) - ground >
            FOOT_DOWN * leg->length)
            return GAIT_STANCE_UNSTABLE;
        ready &= is_ready_to_step(self, leg, ground);
    }
    return ready ? GAIT_STANCE_SOUND : GAIT_STANCE_STABLE;
}

// Moves the legs' joints that are at or past a limit to the middle of their range.
static void centre_cramped_joints(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    for (int i = 0; i < self->legs.count; i++) {
        int actuators[GAIT_MAX_LEG_JOINTS];
        const int count = gait_limb_actuators(robot, &self->legs.items[i], actuators);
        for (int k = 0; k < count; k++) {
            const int link = robot->actuators[actuators[k]].link;
            double low = 0, high = 0, *value = &robot->standing[link].value;
            gait_roomy_range(robot, link, &low, &high);
            if (isfinite(high - low) && (*value < low || *value > high))
                *value = (low + high) / 2;
        }
    }
}

bool gait_find_stance(const gait_posing *self)
{
    // The least change to what the author wrote comes first.
    void (*const methods[])(const gait_posing *) = {centre_cramped_joints, gait_fit_legs};
    gait_joint_position *written = gait_posing_save(self), *best = gait_posing_save(self);
    gait_stance_grade best_grade = GAIT_STANCE_UNSTABLE;
    for (int i = 0; i < GAIT_COUNT(methods) && best_grade != GAIT_STANCE_SOUND; i++) {
        gait_posing_restore(self, written);
        methods[i](self);
        const gait_stance_grade grade = gait_grade_stance(self);
        if (grade > best_grade) {
            best_grade = grade;
            free(best);
            best = gait_posing_save(self);
        }
    }
    gait_posing_restore(self, best);
    free(written);
    free(best);
    return best_grade != GAIT_STANCE_UNSTABLE;
}

bool gait_guess_stance(gait_posing *self)
{
    if (self->legs.count == 0)
        return false;
    self->ahead = gait_heading_at(self->robot, self->poses);
    return (self->legs.count <= 2 && gait_balance_upright(self)) ||
           (self->legs.count >= 2 && gait_find_stance(self));
}
