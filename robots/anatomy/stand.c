// From the pose in the file to one that stands on the ground, facing +x.
#include "base/memory.h"
#include "robots/anatomy/posing.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

static void measure_legs(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    const double ground = gait_lowest_point(robot, self->poses, GAIT_NO_INDEX);
    const double belly = gait_lowest_point(robot, self->poses, robot->root) - ground;
    robot->trunk_stands_clear = robot->mobile && belly > 0.05 * self->stride;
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
    robot->leg_length = self->stride;
    for (int i = 0; i < robot->shape_count && self->stride == 0; i++) {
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
    if (!gait_choose_keyframe(draft, def->pose, &key))
        return false;
    const size_t size = (size_t)robot->link_count * sizeof *robot->written;
    robot->written = draft->keyframes ? gait_copy(draft->keyframes[0].positions, 1, size)
                                      : gait_rest_positions(robot);
    robot->standing = key ? gait_copy(key->positions, 1, size) : gait_rest_positions(robot);
    gait_posing self = {
        .draft = draft, .robot = robot, .poses = gait_poses_at(robot, robot->standing)};
    const bool stands =
        gait_orient(&self, def) && gait_choose_pose(&self, def->pose, key) && gait_set_down(&self);
    if (stands) {
        measure_legs(&self);
        gait_list_legs(&self);
    }
    if (draft->urdf || !gait_is_auto(def->pose) || !gait_is_auto(def->up))
        memcpy(robot->written, robot->standing, size);
    free(self.poses);
    free(self.legs.items);
    return stands;
}
