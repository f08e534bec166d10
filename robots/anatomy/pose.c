// The joint values in which a robot stands: a keyframe, a stance that is found, or --pose.
#include "robots/anatomy/posing.h"
#include "robots/prepare/ranges.h"

#include <fnmatch.h>
#include <stdlib.h>

bool gait_choose_keyframe(gait_draft *draft, const gait_robot_def *def, const gait_keyframe **key)
{
    const char *pose = def->pose;
    const bool named = !gait_is_auto(pose) && !strchr(pose, '=');
    gait_suggestion suggestion = {.typed = pose};
    *key = named ? NULL : draft->keyframes;
    for (int i = draft->keyframe_count - 1; i >= 0; i--) {
        const char *name = draft->keyframes[i].name;
        if (named ? strcmp(name, pose) == 0 : strcasestr(name, "home") || strcasestr(name, "stand"))
            *key = &draft->keyframes[i];
        gait_suggest(&suggestion, name);
    }
    if (!named && *key && !def->format_1 && gait_is_auto(def->up) &&
        !gait_is_on_its_feet(draft->robot, (*key)->positions, true)) {
        gait_draft_note(draft,
                        "keyframe '%s' is not used, as the robot is not on all its feet in it",
                        (*key)->name);
        *key = NULL;
    }
    gait_suggest(&suggestion, "written");
    return !named || *key || strcasecmp(pose, "written") == 0 ||
           gait_reject(draft->error, "--pose: the robot has no keyframe '%s'%s", pose,
                       suggestion.hint[0] ? suggestion.hint : "; try written, or JOINT=30deg");
}

static bool set_joint(gait_robot *robot, int link, const char *text, gait_error *error)
{
    const gait_joint *joint = &robot->links[link].joint;
    if (!gait_joint_has_value(joint))
        return gait_reject(
            error, "--pose sets hinges and slides, and '%s' is neither; leave it out", joint->name);
    const gait_unit unit = joint->type == GAIT_JOINT_SLIDE ? GAIT_UNIT_LENGTH : GAIT_UNIT_ANGLE;
    return gait_parse_quantity(text, unit,
                               (gait_range){fmax(joint->low, -1e3), fmin(joint->high, 1e3)},
                               joint->name, &robot->standing[link].value, error);
}

// "NAME=VALUE", where the name may hold wildcards.
static bool set_joints(gait_robot *robot, char *setting, gait_error *error)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return gait_reject(error, "--pose: '%s' needs an angle, as in %s=30deg", setting, setting);
    *equals = '\0';
    const char *name = gait_trim(setting);
    int matches = 0;
    for (int i = 0; i < robot->link_count; i++) {
        const gait_joint *joint = &robot->links[i].joint;
        if (!gait_joint_has_value(joint) || fnmatch(name, joint->name, 0) != 0)
            continue;
        matches++;
        if (!set_joint(robot, i, equals + 1, error))
            return false;
    }
    if (matches > 0)
        return true;
    const int link = gait_robot_find_joint(robot, name, error);
    return link != GAIT_NO_INDEX && set_joint(robot, link, equals + 1, error);
}

static bool apply_settings(gait_robot *robot, const char *pose, gait_error *error)
{
    char text[GAIT_TEXT_SIZE], *rest = text;
    memcpy(text, pose, sizeof text);
    for (char *setting = NULL; (setting = strtok_r(rest, ",", &rest));)
        if (!set_joints(robot, setting, error))
            return false;
    return true;
}

// Says where the pose comes from. `start` is the keyframe's, or else the one in the file.
static void note_pose(const gait_posing *self, const gait_keyframe *key,
                      const gait_joint_position *start)
{
    const gait_robot *robot = self->robot;
    gait_name_list moved = {0};
    for (int i = 0; i < robot->link_count; i++)
        if (fabs(robot->standing[i].value - start[i].value) > 0.01)
            gait_name_list_add(&moved, robot->links[i].joint.name);
    if (key)
        gait_draft_note(self->draft, "it stands as in keyframe '%s' (--pose overrides)", key->name);
    gait_draft_note_names(self->draft, &moved, "joints are moved to stand (--pose overrides)");
}

bool gait_choose_pose(gait_posing *self, const gait_keyframe *key)
{
    gait_robot *robot = self->robot;
    const char *pose = self->def->pose;
    gait_joint_position *start = gait_posing_save(self);
    const bool searches = !key && robot->mobile && (gait_is_auto(pose) || strchr(pose, '='));
    if (searches && !self->guess->stance(self) && self->legs.count > 2)
        gait_draft_note(self->draft, "no stable stance was found, so it starts as written");
    gait_make_legal(robot, robot->standing);
    note_pose(self, key, start);
    free(start);
    if (strchr(pose, '=') && !apply_settings(robot, pose, self->draft->error))
        return false;
    if (!gait_make_legal(robot, robot->standing))
        gait_draft_note(self->draft, "a loop cannot close in this pose, so it starts under strain");
    gait_posing_update(self);
    return true;
}
