// Turns the trunk upright and to face +x, by the flags or else by a guess.
#include "robots/anatomy/posing.h"

#include <ctype.h>
#include <stdlib.h>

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

void gait_turn_trunk(const gait_posing *self, gait_quat turn)
{
    gait_quat *rotation = &self->robot->standing[self->robot->root].pose.rotation;
    *rotation = gait_quat_mul(turn, *rotation);
    gait_posing_update(self);
}

void gait_set_axes(const gait_posing *self, gait_vec3 ahead)
{
    gait_robot *robot = self->robot;
    const gait_quat trunk = self->poses[robot->root].rotation;
    robot->up = gait_unrotate(trunk, GAIT_Z_AXIS);
    robot->forward = gait_unrotate(trunk, gait_normalize(gait_across(ahead, GAIT_Z_AXIS)));
}

// Takes a direction in the world. A trunk that is not free stays as it is.
static void face(const gait_posing *self, gait_vec3 ahead)
{
    gait_set_axes(self, ahead);
    if (gait_trunk_is_free(self->robot))
        gait_turn_trunk(self, gait_quat_about(GAIT_Z_AXIS, -atan2(ahead.y, ahead.x)));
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

// Finds the legs of a robot that is upright, and faces it along `ahead` or, if that is zero, a
// guess.
static void find_legs_and_face(gait_posing *self, gait_vec3 ahead)
{
    const bool guesses = gait_length(ahead) == 0;
    face(self, guesses ? usual_heading(self) : ahead);
    self->legs = self->guess->legs(self);
    if (guesses && gait_trunk_is_free(self->robot))
        face(self, self->guess->forward(self));
}

bool gait_could_stand(const gait_posing *self, gait_vec3 up)
{
    gait_joint_position *saved = gait_posing_save(self);
    gait_posing trial = *self;
    trial.quiet = true;
    gait_turn_trunk(&trial, gait_quat_between(up, GAIT_Z_AXIS));
    find_legs_and_face(&trial, (gait_vec3){0});
    bool stands = trial.legs.count > 0 && gait_find_stance(&trial);
    for (int i = 0; i < trial.legs.count; i++)
        stands &= !gait_named_as_arm(self->robot, &trial.legs.items[i]);
    gait_posing_restore(self, saved);
    free(trial.legs.items);
    free(saved);
    return stands;
}

bool gait_orient(gait_posing *self)
{
    gait_draft *draft = self->draft;
    const gait_robot_def *def = self->def;
    const gait_robot *robot = self->robot;
    const gait_pose *trunk = &self->poses[robot->root];
    gait_vec3 up, forward;
    if (!parse_axis("up", def->up, &up, draft->error) ||
        !parse_axis("forward", def->forward, &forward, draft->error))
        return false;
    if (gait_length(up) > 0 && !gait_trunk_is_free(robot))
        return gait_reject(draft->error, "--up cannot turn a trunk that is not free; leave it out");
    if (gait_is_auto(def->up) && gait_trunk_is_free(robot)) {
        const gait_vec3 guess = self->guess->up(self);
        self->turned_over = guess.z < 1;
        if (self->turned_over || draft->urdf)
            up = gait_unrotate(trunk->rotation, guess);
        if (self->turned_over)
            gait_draft_note(draft, "the legs show that %s is up (--up overrides)",
                            gait_axis_name(up));
    }
    if (gait_length(up) > 0)
        gait_turn_trunk(self, gait_quat_between(gait_rotate(trunk->rotation, up), GAIT_Z_AXIS));
    const gait_vec3 chosen = gait_rotate(trunk->rotation, forward);
    if (fabs(chosen.z) > 0.9)
        return gait_reject(draft->error, "--forward %s points up or down; give a level axis",
                           def->forward);
    find_legs_and_face(self, chosen);
    if (gait_is_auto(def->forward) && robot->mobile && robot->actuator_count > 0 &&
        (draft->urdf || robot->forward.x < 0.7))
        gait_draft_note(draft, "forward is the trunk's %s axis (--forward overrides)",
                        gait_axis_name(robot->forward));
    return true;
}
