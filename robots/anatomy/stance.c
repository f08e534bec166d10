// The search for a stance. Each leg is fitted on its own, by the same rules, so mirrored legs come
// out mirrored.
#include "base/memory.h"
#include "robots/anatomy/limbs.h"
#include "robots/draft.h"
#include "robots/mass.h"
#include "robots/prepare/ranges.h"

#include <stdlib.h>
#include <string.h>

#define LIMIT_MARGIN 0.05 // of a joint's range, kept clear at each end
#define CLEARANCE 0.15    // of a leg's length, kept under its knee
#define CROUCH 0.75       // an upright leg's height over its length
#define BIPED_CROUCH 0.95

enum {
    MAX_JOINTS = 8, // in a leg that is fitted
    AIMS = 6,
    MAX_ERRORS = AIMS + MAX_JOINTS,
};

static void roomy_range(const gait_robot *robot, int link, double *low, double *high)
{
    gait_legal_range(robot, link, low, high);
    const double margin = LIMIT_MARGIN * fmin(*high - *low, GAIT_PI);
    *low += margin;
    *high -= margin;
}

typedef struct {
    const gait_robot *robot;
    const gait_limbs *legs;
    gait_joint_position *positions;
    gait_pose *poses;
} stance;

static gait_vec3 anchor(const stance *self, int link)
{
    return gait_anchor_at(self->robot, self->poses, link);
}

static void update(const stance *self)
{
    gait_make_legal(self->robot, self->positions);
    gait_robot_poses(self->robot, self->positions, self->poses);
}

// From the middle of the feet to the centre of mass.
static gait_vec3 imbalance(const stance *self)
{
    gait_vec3 offset = gait_subtree_mass(self->robot, self->poses, self->robot->root).centre;
    for (int i = 0; i < self->legs->count; i++)
        offset = gait_add_scaled(offset, gait_tip_at(&self->legs->items[i], self->poses),
                                 -1.0 / self->legs->count);
    return offset;
}

static bool is_balanced(const stance *self)
{
    const gait_limb *legs = self->legs->items;
    const gait_vec3 offset = imbalance(self);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < self->legs->count; i++) {
        const gait_vec3 tip = gait_tip_at(&legs[i], self->poses);
        const double along = gait_dot(tip, gait_normalize((gait_vec3){offset.x, offset.y, 0}));
        low = fmin(low, along);
        high = fmax(high, along);
    }
    return hypot(offset.x, offset.y) <= 0.2 * (high - low) + 0.02 * legs[0].length;
}

// The two bones at a knee, from the hip down, as they lie in the plane in which it bends.
static void find_bones(const stance *self, const gait_limb *leg, gait_vec3 *thigh, gait_vec3 *shin)
{
    const int joint = leg->knee == GAIT_NO_INDEX ? leg->hip : leg->knee;
    const gait_vec3 axis = gait_axis_at(self->robot, self->poses, joint);
    const gait_vec3 end =
        leg->ankle == GAIT_NO_INDEX ? gait_tip_at(leg, self->poses) : anchor(self, leg->ankle);
    *thigh = gait_across(gait_sub(anchor(self, joint), anchor(self, leg->hip)), axis);
    *shin = gait_across(gait_sub(end, anchor(self, joint)), axis);
}

static bool is_ready(const stance *self, const gait_limb *leg, double ground)
{
    const bool kneed = leg->knee != GAIT_NO_INDEX;
    if (kneed) {
        gait_vec3 thigh, shin;
        find_bones(self, leg, &thigh, &shin);
        const double least_bend = (self->legs->count == 2 ? 15 : 35) * GAIT_DEGREE;
        if (gait_dot(gait_normalize(thigh), gait_normalize(shin)) > cos(least_bend))
            return false;
    }
    return gait_tip_at(leg, self->poses).z - ground < 0.2 * leg->length &&
           anchor(self, kneed ? leg->knee : leg->first).z - ground > CLEARANCE * leg->length;
}

static bool trunk_is_clear(const stance *self)
{
    return gait_lowest_point(self->robot, self->poses, self->robot->root) -
               gait_lowest_point(self->robot, self->poses, GAIT_NO_INDEX) >
           0.05 * self->legs->items[0].length;
}

typedef enum {
    UNSTABLE,
    STABLE, // on all its feet, with the trunk clear and balanced
    SOUND,  // and ready to step: on the tips of its legs, with knees bent and clear
} grade;

static grade judge(const stance *self)
{
    const double ground = gait_lowest_point(self->robot, self->poses, GAIT_NO_INDEX);
    bool ready = true;
    for (int i = 0; i < self->legs->count; i++) {
        const gait_limb *leg = &self->legs->items[i];
        if (gait_lowest_point(self->robot, self->poses, leg->last) - ground > 0.08 * leg->length)
            return UNSTABLE;
        ready &= is_ready(self, leg, ground);
    }
    if (!trunk_is_clear(self) || !is_balanced(self))
        return UNSTABLE;
    return ready ? SOUND : STABLE;
}

// One leg's aims, and the joints that can meet them.
typedef struct {
    const gait_limb *leg;
    int links[MAX_JOINTS]; // from the top down
    double low[MAX_JOINTS], high[MAX_JOINTS], home[MAX_JOINTS], firmness[MAX_JOINTS];
    bool sprawls;         // it sticks out sideways, where a mammal's hangs under its hip
    gait_vec3 side, step; // level unit vectors: along the hip's axis, and ahead or outwards
    gait_vec3 tip;        // as written
    gait_quat sole;       // likewise
    double ground, lead;  // the floor's height, and how far ahead of its hip the foot goes
} leg_fit;

static double ground_for(const stance *self, const leg_fit *fit)
{
    const gait_limb *leg = fit->leg;
    gait_vec3 thigh, shin;
    find_bones(self, leg, &thigh, &shin);
    const double hip = anchor(self, leg->hip).z, bones = gait_length(thigh) + gait_length(shin);
    if (leg->ankle != GAIT_NO_INDEX) {
        const double ankle = anchor(self, leg->ankle).z;
        return hip - gait_clamp(hip - ankle, CROUCH * bones, BIPED_CROUCH * bones) -
               (ankle - fit->tip.z);
    }
    if (leg->knee == GAIT_NO_INDEX && !fit->sprawls)
        return hip - bones;
    if (!fit->sprawls)
        return hip - (self->legs->count == 2 ? BIPED_CROUCH : CROUCH) * bones;
    const double belly = gait_lowest_point(self->robot, self->poses, self->robot->root);
    return fmin(hip - 0.9 * gait_length(shin), belly - CLEARANCE * leg->length);
}

static leg_fit begin_fit(const stance *self, const gait_limb *leg)
{
    const gait_robot *robot = self->robot;
    const gait_vec3 axis = gait_axis_at(robot, self->poses, leg->hip);
    leg_fit fit = {.leg = leg,
                   .side = gait_normalize(gait_across(axis, GAIT_Z_AXIS)),
                   .tip = gait_tip_at(leg, self->poses),
                   .sole = self->poses[leg->last].rotation};
    fit.sprawls = fabs(fit.side.y) < 0.9;
    for (int i = leg->joint_count - 1, link = leg->last; i >= 0;
         i--, link = robot->links[link].parent) {
        const gait_vec3 own = gait_axis_at(robot, self->poses, link);
        fit.links[i] = link;
        fit.low[i] = fit.high[i] = self->positions[link].value;
        if (gait_link_actuator(robot, link) != GAIT_NO_INDEX)
            roomy_range(robot, link, &fit.low[i], &fit.high[i]);
        fit.home[i] = gait_clamp(self->positions[link].value, fit.low[i], fit.high[i]);
        fit.firmness[i] = fabs(gait_dot(own, axis)) > 0.9 ? 0.1 : 1;
        fit.sprawls |= link < leg->hip && fabs(own.z) > 0.9;
    }
    fit.sprawls &= self->legs->count > 2;
    const gait_vec3 trunk = gait_trunk_centre_at(robot, self->poses);
    const gait_vec3 wanted = fit.sprawls ? gait_sub(anchor(self, leg->hip), trunk) : GAIT_X_AXIS;
    fit.step = gait_cross(fit.side, GAIT_Z_AXIS);
    fit.step = gait_scale(fit.step, copysign(1, gait_dot(fit.step, wanted)));
    fit.ground = ground_for(self, &fit);
    return fit;
}

// Poses the leg, and gives how far it is from each aim and the sum of their squares.
static double measure(const stance *self, const leg_fit *fit, const double *values, double *errors)
{
    const gait_limb *leg = fit->leg;
    memset(errors, 0, MAX_ERRORS * sizeof *errors);
    for (int i = 0; i < leg->joint_count; i++) {
        const int index = fit->links[i];
        const gait_link *link = &self->robot->links[index];
        self->positions[index].value = values[i];
        gait_follow_leader(self->robot, self->positions, index);
        self->poses[index] =
            gait_link_pose(link, self->poses[link->parent], &self->positions[index]);
        errors[AIMS + i] = fit->firmness[i] * (values[i] - fit->home[i]);
    }
    const gait_vec3 tip = gait_tip_at(leg, self->poses);
    errors[0] = 10 * (tip.z - fit->ground) / leg->length;
    errors[1] = 3 * gait_dot(gait_sub(tip, fit->tip), fit->side) / leg->length;
    if (leg->knee != GAIT_NO_INDEX) {
        const gait_vec3 above = anchor(self, fit->sprawls ? leg->knee : leg->hip);
        const double lead = fit->sprawls ? 0.1 * leg->length : fit->lead;
        errors[2] = 3 * (gait_dot(gait_sub(tip, above), fit->step) - lead) / leg->length;
    }
    if (leg->ankle != GAIT_NO_INDEX) {
        const gait_vec3 tilt = gait_quat_to_vector(
            gait_quat_mul(self->poses[leg->last].rotation, gait_quat_inverse(fit->sole)));
        memcpy(&errors[3], (double[]){5 * tilt.x, 5 * tilt.y, tilt.z}, 3 * sizeof *errors);
    }
    double sum = 0;
    for (int i = 0; i < MAX_ERRORS; i++)
        sum += errors[i] * errors[i];
    return sum;
}

// One Gauss-Newton step within the limits, solved by coordinate descent.
static void improve(const stance *self, const leg_fit *fit, double *values)
{
    const double nudge = 1e-6, longest_step = 0.3;
    const int count = fit->leg->joint_count;
    double errors[MAX_ERRORS], slopes[MAX_JOINTS][MAX_ERRORS] = {0}, start[MAX_JOINTS] = {0};
    measure(self, fit, values, errors);
    for (int j = 0; j < count; j++) {
        start[j] = values[j];
        values[j] += nudge;
        measure(self, fit, values, slopes[j]);
        values[j] = start[j];
        for (int i = 0; i < MAX_ERRORS; i++)
            slopes[j][i] = (slopes[j][i] - errors[i]) / nudge;
    }
    for (int turn = 0; turn < 40 * count; turn++) {
        const int j = turn % count;
        double gradient = 0, curvature = 0;
        for (int i = 0; i < MAX_ERRORS; i++) {
            gradient += slopes[j][i] * errors[i];
            curvature += slopes[j][i] * slopes[j][i];
        }
        const double moved =
            gait_clamp(values[j] - gradient / curvature, fmax(fit->low[j], start[j] - longest_step),
                       fmin(fit->high[j], start[j] + longest_step));
        for (int i = 0; i < MAX_ERRORS; i++)
            errors[i] += slopes[j][i] * (moved - values[j]);
        values[j] = moved;
    }
}

// Settles from `values`, and returns a cost. Of two ways to bend, the cheaper has a biped's knee
// ahead, a quadruped's behind, and a sprawler's leg up and out.
static double settle(const stance *self, const leg_fit *fit, double *values)
{
    for (int i = 0; i < 16; i++)
        improve(self, fit, values);
    double errors[MAX_ERRORS];
    const double misfit = measure(self, fit, values, errors);
    const gait_limb *leg = fit->leg;
    const bool kneed = leg->knee != GAIT_NO_INDEX;
    const gait_vec3 point = kneed ? anchor(self, leg->knee) : gait_tip_at(leg, self->poses);
    const double ahead = gait_dot(gait_sub(point, anchor(self, leg->hip)), fit->step) / leg->length;
    const bool kneels = kneed && point.z - fit->ground < CLEARANCE * leg->length;
    return misfit + kneels + (fit->sprawls || self->legs->count == 2 ? -0.1 : 0.02) * ahead;
}

static void fit_leg(const stance *self, const leg_fit *fit)
{
    double best[MAX_JOINTS] = {0}, least = INFINITY;
    for (int start = 0; start < 9; start++) {
        const int hip_way = start / 3 - 1, knee_way = start % 3 - 1;
        double values[MAX_JOINTS] = {0};
        for (int i = 0; i < fit->leg->joint_count; i++) {
            const double bend = fit->links[i] == fit->leg->hip    ? 0.9 * hip_way
                                : fit->links[i] == fit->leg->knee ? 1.3 * knee_way
                                                                  : 0;
            values[i] = gait_clamp(fit->home[i] + bend, fit->low[i], fit->high[i]);
        }
        const double cost = settle(self, fit, values);
        if (cost < least) {
            least = cost;
            memcpy(best, values, sizeof best);
        }
    }
    measure(self, fit, best, (double[MAX_ERRORS]){0});
}

static bool can_be_fitted(const stance *self)
{
    for (int i = 0; i < self->legs->count; i++)
        if (self->legs->items[i].hip == GAIT_NO_INDEX ||
            self->legs->items[i].joint_count > MAX_JOINTS)
            return false;
    // Two limbs on a trunk that lies on the ground are a crawler's arms.
    return self->legs->count > 2 || trunk_is_clear(self);
}

// Puts all feet on the floor of the shortest leg, and walks them under the centre of mass.
static void fit_legs(const stance *self)
{
    if (!can_be_fitted(self))
        return;
    const int count = self->legs->count;
    leg_fit *fits = GAIT_NEW(leg_fit, count);
    double ground = -INFINITY, lead = 0;
    for (int i = 0; i < count; i++) {
        fits[i] = begin_fit(self, &self->legs->items[i]);
        ground = fmax(ground, fits[i].ground);
    }
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < count; i++) {
            fits[i].ground = ground;
            fits[i].lead = lead;
            fit_leg(self, &fits[i]);
        }
        update(self);
        lead += imbalance(self).x;
    }
    free(fits);
}

// Moves the leg joints that are at or past a limit to the middle of their range.
static void centre_cramped(const stance *self)
{
    const gait_robot *robot = self->robot;
    for (int i = 0; i < self->legs->count; i++) {
        const gait_limb *leg = &self->legs->items[i];
        for (int link = leg->last; link >= leg->first; link = robot->links[link].parent) {
            double low = 0, high = 0, *value = &self->positions[link].value;
            roomy_range(robot, link, &low, &high);
            if (gait_link_actuator(robot, link) != GAIT_NO_INDEX && isfinite(high - low) &&
                (*value < low || *value > high))
                *value = (low + high) / 2;
        }
    }
}

bool gait_find_stance(const gait_robot *robot, const gait_limbs *legs,
                      gait_joint_position *positions)
{
    if (legs->count < 2 || robot->loop_count > 0)
        return false;
    const size_t size = (size_t)robot->link_count * sizeof *positions;
    gait_joint_position *written = gait_copy(positions, 1, size);
    const stance self = {robot, legs, gait_alloc(1, size), GAIT_NEW(gait_pose, robot->link_count)};
    void (*const ways[])(const stance *) = {centre_cramped, fit_legs};
    grade best = UNSTABLE;
    for (int i = 0; i < GAIT_COUNT(ways) && best != SOUND; i++) {
        memcpy(self.positions, written, size);
        gait_robot_poses(robot, written, self.poses);
        ways[i](&self);
        update(&self);
        const grade reached = judge(&self);
        if (reached > best) {
            best = reached;
            memcpy(positions, self.positions, size);
        }
    }
    free(written);
    free(self.positions);
    free(self.poses);
    return best != UNSTABLE;
}
