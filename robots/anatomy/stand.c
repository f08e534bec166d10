// From the pose in the file to one that stands on the ground, facing +x.
#include "base/memory.h"
#include "robots/anatomy/posing.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

gait_joint_position *gait_posing_save(const gait_posing *self)
{
    return gait_copy(self->robot->standing, (size_t)self->robot->link_count,
                     sizeof(gait_joint_position));
}

void gait_posing_restore(const gait_posing *self, const gait_joint_position *saved)
{
    memcpy(self->robot->standing, saved, (size_t)self->robot->link_count * sizeof *saved);
    gait_posing_update(self);
}

// The length of about two links of its longest limb, which is what a body without legs strides by.
static double stride_of(const gait_limbs *limbs)
{
    double stride = 0;
    for (int i = 0; i < limbs->count; i++)
        stride = fmax(stride, limbs->items[i].length * fmin(1, 2.0 / limbs->items[i].joint_count));
    return stride;
}

static void measure_legs(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    const double stride = stride_of(&self->limbs);
    const double ground = gait_lowest_point(robot, self->poses, GAIT_NO_INDEX);
    const double belly = gait_lowest_point(robot, self->poses, robot->root) - ground;
    robot->trunk_stands_clear = robot->mobile && belly > 0.05 * stride;
    const int count = robot->trunk_stands_clear ? self->legs.count : 0;
    for (int i = 0; i < count; i++) {
        const gait_limb *leg = &self->legs.items[i];
        const double height = gait_anchor_at(robot, self->poses, leg->first).z - ground;
        robot->leg_length += gait_clamp(height, 0.6 * leg->length, leg->length) / count;
        for (int link = leg->last; link > robot->root; link = robot->links[link].parent)
            self->draft->links[link].bears_weight = true;
    }
    self->draft->leg_count = count;
    if (count > 0)
        return;
    // A body without legs may lean on any joint.
    for (int i = robot->root + 1; i < robot->link_count; i++)
        self->draft->links[i].bears_weight = robot->mobile;
    robot->leg_length = stride;
    for (int i = 0; i < robot->shape_count && stride == 0; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link == robot->root)
            robot->leg_length = fmax(robot->leg_length, gait_length(shape->pose.position) +
                                                            gait_shape_radius(robot, shape));
    }
    if (robot->leg_length == 0)
        robot->leg_length = 0.1;
}

bool gait_stand(gait_draft *draft, const gait_robot_def *def)
{
    gait_robot *robot = draft->robot;
    const gait_keyframe *key = NULL;
    if (!gait_choose_keyframe(draft, def, &key))
        return false;
    const size_t size = (size_t)robot->link_count * sizeof *robot->written;
    robot->written = draft->keyframes ? gait_copy(draft->keyframes[0].positions, 1, size)
                                      : gait_rest_positions(robot);
    robot->standing = key ? gait_copy(key->positions, 1, size) : gait_rest_positions(robot);
    static const gait_guessers guessers = {gait_guess_up, gait_guess_legs, gait_guess_forward,
                                           gait_guess_stance};
    gait_posing self = {.draft = draft,
                        .robot = robot,
                        .def = def,
                        .guess = &guessers,
                        .poses = gait_poses_at(robot, robot->standing),
                        .ahead = GAIT_X_AXIS};
    self.limbs = gait_find_limbs(robot, self.poses);
    const bool drawn_on_ground = gait_has_ground(robot);
    const bool stands = (def->format_1 ? gait_pose_as_format_1(&self, key)
                                       : gait_orient(&self) && gait_choose_pose(&self, key)) &&
                        gait_set_down(&self);
    if (stands) {
        measure_legs(&self);
        gait_list_legs(&self);
    }
    // An MJCF file's own pose is kept for `play`, if it is meant for a world like ours.
    if (draft->urdf || !gait_is_auto(def->pose) || !gait_is_auto(def->up) ||
        (self.turned_over && !drawn_on_ground))
        memcpy(robot->written, robot->standing, size);
    free(self.poses);
    free(self.limbs.items);
    free(self.legs.items);
    return stands;
}
