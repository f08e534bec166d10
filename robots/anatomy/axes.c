// Which way is up and which ahead, from the flags or else from the legs.
#include "base/memory.h"
#include "robots/anatomy/posing.h"

#include <ctype.h>

// Leaves the axis zero for "auto".
static bool parse_axis(const char *flag, const char *text, gait_vec3 *axis, gait_error *error)
{
    *axis = (gait_vec3){0};
    if (gait_is_auto(text))
        return true;
    const char *letter = text + (text[0] == '+' || text[0] == '-');
    const int name = strlen(letter) == 1 ? tolower((unsigned char)*letter) : 0;
    *axis = gait_scale((gait_vec3){name == 'x', name == 'y', name == 'z'}, text[0] == '-' ? -1 : 1);
    return gait_length(*axis) > 0 ||
           gait_reject(error, "--%s '%s' is not an axis; give x, y, z, -x, -y or -z", flag, text);
}

static const char *axis_name(gait_vec3 v)
{
    static const char *const names[] = {"x", "-x", "y", "-y", "z", "-z"};
    int best = 0;
    for (int i = 1; i < GAIT_COUNT(names); i++)
        if (gait_dot(v, gait_axis_direction(i)) > gait_dot(v, gait_axis_direction(best)))
            best = i;
    return names[best];
}

// The world's axis that the limbs show to be up: z unless they clearly hang along y.
static gait_vec3 guess_up(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs)
{
    gait_vec3 hang = {0};
    double length = 0;
    for (int i = 0; i < limbs->count; i++) {
        const gait_limb *limb = &limbs->items[i];
        hang = gait_add(
            hang, gait_sub(gait_tip_at(limb, poses), gait_anchor_at(robot, poses, limb->first)));
        length += limb->length;
    }
    const bool along_y =
        limbs->count >= 2 && fabs(hang.y) > fmax(length / 4, fmax(fabs(hang.x), 2 * fabs(hang.z)));
    return along_y ? (gait_vec3){0, -copysign(1, hang.y), 0} : GAIT_Z_AXIS;
}

// Toes point ahead of an ankle, and a quadruped's knees point back.
static gait_vec3 lean_ahead(const gait_robot *robot, const gait_pose *poses, const gait_limb *leg,
                            bool biped)
{
    const gait_vec3 tip = gait_tip_at(leg, poses);
    if (leg->ankle != GAIT_NO_INDEX)
        return gait_sub(tip, gait_anchor_at(robot, poses, leg->ankle));
    if (biped || leg->knee == GAIT_NO_INDEX)
        return (gait_vec3){0};
    const gait_vec3 middle = gait_scale(gait_add(gait_anchor_at(robot, poses, leg->hip), tip), 0.5);
    return gait_sub(middle, gait_anchor_at(robot, poses, leg->knee));
}

// The world's axis that is ahead: x unless the legs are clearly built to walk along y.
static gait_vec3 guess_forward(const gait_robot *robot, const gait_pose *poses,
                               const gait_limbs *legs)
{
    if (legs->count < 2)
        return GAIT_X_AXIS;
    // Sums of squares: how the hips are spread, and how far the joints can swing the feet.
    gait_vec3 spread = {0}, swing = {0};
    double ahead = 0;
    for (int i = 0; i < legs->count; i++) {
        const gait_limb *leg = &legs->items[i];
        const gait_vec3 tip = gait_tip_at(leg, poses);
        for (int k = 0; k < i; k++) {
            const gait_vec3 apart = gait_sub(gait_anchor_at(robot, poses, leg->first),
                                             gait_anchor_at(robot, poses, legs->items[k].first));
            spread = gait_add(spread, gait_scale_axes(apart, apart));
        }
        for (int link = leg->last; link >= leg->first; link = robot->links[link].parent) {
            const gait_vec3 motion = gait_cross(gait_axis_at(robot, poses, link),
                                                gait_sub(tip, gait_anchor_at(robot, poses, link)));
            swing = gait_add(swing, gait_scale_axes(motion, motion));
        }
        ahead += lean_ahead(robot, poses, leg, legs->count == 2).y / leg->length;
    }
    const bool kneed = legs->items[0].knee != GAIT_NO_INDEX;
    const bool biped_across =
        legs->count == 2 && kneed && spread.x > 4 * spread.y && swing.y > swing.x + swing.z;
    const bool long_across = spread.y > 1.5 * spread.x && swing.y > swing.x;
    if (biped_across || (legs->count > 2 && (long_across || swing.y > 10 * swing.x)))
        return (gait_vec3){0, ahead < -0.02 ? -1 : 1, 0};
    return GAIT_X_AXIS;
}

static void turn_trunk(const gait_posing *self, gait_quat turn)
{
    gait_quat *rotation = &self->robot->standing[self->robot->root].pose.rotation;
    *rotation = gait_quat_mul(turn, *rotation);
    gait_posing_update(self);
}

// Takes a direction in the world. A trunk that is not free stays as it is.
static void face(const gait_posing *self, gait_vec3 ahead)
{
    gait_robot *robot = self->robot;
    const gait_quat trunk = self->poses[robot->root].rotation;
    robot->up = gait_unrotate(trunk, GAIT_Z_AXIS);
    robot->forward = gait_unrotate(trunk, gait_normalize(gait_across(ahead, GAIT_Z_AXIS)));
    if (gait_trunk_is_free(robot))
        turn_trunk(self, gait_quat_about(GAIT_Z_AXIS, -atan2(ahead.y, ahead.x)));
}

// Along a planar base's level slide, or else x: the trunk's in MJCF unless that is near upright,
// and the top frame's in URDF.
static gait_vec3 usual_heading(const gait_posing *self)
{
    const gait_robot *robot = self->robot;
    const gait_vec3 own = gait_rotate(self->poses[robot->root].rotation, GAIT_X_AXIS);
    gait_vec3 heading = fabs(own.z) < 0.9 && !self->draft->urdf ? own : GAIT_X_AXIS;
    for (int link = robot->root; link != GAIT_WORLD; link = robot->links[link].parent) {
        const gait_vec3 axis = gait_axis_at(robot, self->poses, link);
        if (robot->links[link].joint.type == GAIT_JOINT_SLIDE && fabs(axis.z) < 0.9)
            heading = axis;
    }
    return heading;
}

static void find_limbs(gait_posing *self)
{
    const gait_robot *robot = self->robot;
    self->legs = gait_find_limbs(robot, self->poses);
    for (int i = 0; i < self->legs.count; i++) {
        const gait_limb *limb = &self->legs.items[i];
        self->stride = fmax(self->stride, limb->length * fmin(1, 2.0 / limb->joint_count));
    }
}

bool gait_orient(gait_posing *self, const gait_robot_def *def)
{
    gait_draft *draft = self->draft;
    const gait_robot *robot = self->robot;
    const gait_pose *trunk = &self->poses[robot->root];
    gait_vec3 up, forward;
    if (!parse_axis("up", def->up, &up, draft->error) ||
        !parse_axis("forward", def->forward, &forward, draft->error))
        return false;
    find_limbs(self);
    if (gait_length(up) > 0 && !gait_trunk_is_free(robot))
        return gait_reject(draft->error, "--up cannot turn a trunk that is not free; leave it out");
    if (gait_is_auto(def->up) && draft->urdf && gait_trunk_is_free(robot)) {
        const gait_vec3 guess = guess_up(robot, self->poses, &self->legs);
        up = gait_unrotate(trunk->rotation, guess);
        if (guess.z == 0)
            gait_draft_note(draft, "the legs show that %s is up (--up overrides)", axis_name(up));
    }
    if (gait_length(up) > 0)
        turn_trunk(self, gait_quat_between(gait_rotate(trunk->rotation, up), GAIT_Z_AXIS));
    const gait_vec3 chosen = gait_rotate(trunk->rotation, forward);
    if (fabs(chosen.z) > 0.9)
        return gait_reject(draft->error, "--forward %s points up or down; give a level axis",
                           def->forward);
    face(self, gait_is_auto(def->forward) ? usual_heading(self) : chosen);
    gait_keep_legs(robot, self->poses, &self->legs);
    if (gait_is_auto(def->forward) && gait_trunk_is_free(robot))
        face(self, guess_forward(robot, self->poses, &self->legs));
    if (gait_is_auto(def->forward) && robot->mobile && robot->actuator_count > 0 &&
        (draft->urdf || robot->forward.x < 0.7))
        gait_draft_note(draft, "forward is the trunk's %s axis (--forward overrides)",
                        axis_name(robot->forward));
    return true;
}
