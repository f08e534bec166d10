// From the pose in the file to one that stands on the ground, facing +x.
#include "base/memory.h"
#include "robots/prepare/legs.h"
#include "robots/prepare/stages.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    gait_sketch *sketch;
    gait_robot *robot;
    gait_pose *poses; // for robot->standing
    gait_limbs legs;
    double stride; // m, for a body that does not stand on legs
} stander;

static void update(const stander *self)
{
    gait_robot_poses(self->robot, self->robot->standing, self->poses);
}

static bool is_free(const gait_robot *robot)
{
    return robot->links[robot->root].joint.type == GAIT_JOINT_FREE;
}

static bool is_auto(const char *text)
{
    return !text[0] || strcasecmp(text, "auto") == 0;
}

// Leaves the axis zero for "auto".
static bool parse_axis(const char *flag, const char *text, gait_vec3 *axis, gait_error *error)
{
    *axis = (gait_vec3){0};
    if (is_auto(text))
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
    const double parts[] = {v.x, -v.x, v.y, -v.y, v.z, -v.z};
    int best = 0;
    for (int i = 1; i < GAIT_COUNT(parts); i++)
        best = parts[i] > parts[best] ? i : best;
    return names[best];
}

static void turn_trunk(const stander *self, gait_quat turn)
{
    gait_quat *rotation = &self->robot->standing[self->robot->root].pose.rotation;
    *rotation = gait_quat_mul(turn, *rotation);
    update(self);
}

// Takes a direction in the world. A trunk that is not free stays as it is.
static void face(const stander *self, gait_vec3 ahead)
{
    gait_robot *robot = self->robot;
    const gait_quat trunk = self->poses[robot->root].rotation;
    robot->up = gait_unrotate(trunk, GAIT_Z_AXIS);
    robot->forward = gait_unrotate(trunk, gait_normalize(gait_across(ahead, GAIT_Z_AXIS)));
    if (is_free(robot))
        turn_trunk(self, gait_quat_about(GAIT_Z_AXIS, -atan2(ahead.y, ahead.x)));
}

// Along a planar base's level slide, or else x: the trunk's in MJCF unless that is near upright,
// and the top frame's in URDF.
static gait_vec3 usual_heading(const stander *self)
{
    const gait_robot *robot = self->robot;
    const gait_vec3 own = gait_rotate(self->poses[robot->root].rotation, GAIT_X_AXIS);
    gait_vec3 heading = fabs(own.z) < 0.9 && !self->sketch->urdf ? own : GAIT_X_AXIS;
    for (int link = robot->root; link != GAIT_WORLD; link = robot->links[link].parent) {
        const gait_vec3 axis = gait_axis_at(robot, self->poses, link);
        if (robot->links[link].joint.type == GAIT_JOINT_SLIDE && fabs(axis.z) < 0.9)
            heading = axis;
    }
    return heading;
}

static void find_limbs(stander *self)
{
    const gait_robot *robot = self->robot;
    self->legs = gait_find_limbs(robot, self->poses);
    for (int i = 0; i < self->legs.count; i++) {
        const gait_limb *limb = &self->legs.items[i];
        self->stride = fmax(self->stride, limb->length * fmin(1, 2.0 / limb->joint_count));
    }
}

// Sets the trunk upright and facing +x, and finds the legs.
static bool orient(stander *self, const gait_robot_def *def)
{
    gait_sketch *sketch = self->sketch;
    const gait_robot *robot = self->robot;
    const gait_pose *trunk = &self->poses[robot->root];
    gait_vec3 up, forward;
    if (!parse_axis("up", def->up, &up, sketch->error) ||
        !parse_axis("forward", def->forward, &forward, sketch->error))
        return false;
    find_limbs(self);
    if (gait_length(up) > 0 && !is_free(robot))
        return gait_reject(sketch->error,
                           "--up cannot turn a trunk that is not free; leave it out");
    if (is_auto(def->up) && sketch->urdf && is_free(robot)) {
        const gait_vec3 guess = gait_guess_up(robot, self->poses, &self->legs);
        up = gait_unrotate(trunk->rotation, guess);
        if (guess.z == 0)
            gait_sketch_note(sketch, "the legs show that %s is up (--up overrides)", axis_name(up));
    }
    if (gait_length(up) > 0)
        turn_trunk(self, gait_quat_between(gait_rotate(trunk->rotation, up), GAIT_Z_AXIS));
    const gait_vec3 chosen = gait_rotate(trunk->rotation, forward);
    if (fabs(chosen.z) > 0.9)
        return gait_reject(sketch->error, "--forward %s points up or down; give a level axis",
                           def->forward);
    face(self, is_auto(def->forward) ? usual_heading(self) : chosen);
    gait_keep_legs(robot, self->poses, &self->legs);
    if (is_auto(def->forward) && is_free(robot))
        face(self, gait_guess_forward(robot, self->poses, &self->legs));
    if (is_auto(def->forward) && robot->mobile && robot->actuator_count > 0 &&
        (sketch->urdf || robot->forward.x < 0.7))
        gait_sketch_note(sketch, "forward is the trunk's %s axis (--forward overrides)",
                         axis_name(robot->forward));
    return true;
}

// The keyframe that --pose names, or else the one that sounds like a stance, or the first.
static bool choose_keyframe(const gait_sketch *sketch, const char *pose, const gait_keyframe **key)
{
    const bool named = !is_auto(pose) && !strchr(pose, '=');
    gait_suggestion suggestion = {.typed = pose};
    *key = named ? NULL : sketch->keyframes;
    for (int i = sketch->keyframe_count - 1; i >= 0; i--) {
        const char *name = sketch->keyframes[i].name;
        if (named ? strcmp(name, pose) == 0 : strcasestr(name, "home") || strcasestr(name, "stand"))
            *key = &sketch->keyframes[i];
        gait_suggest(&suggestion, name);
    }
    gait_suggest(&suggestion, "written");
    return !named || *key || strcasecmp(pose, "written") == 0 ||
           gait_reject(sketch->error, "--pose: the robot has no keyframe '%s'%s", pose,
                       suggestion.hint[0] ? suggestion.hint : "; try written, or JOINT=30deg");
}

static bool set_joint(gait_robot *robot, int link, const char *text, gait_error *error)
{
    const gait_joint *joint = &robot->links[link].joint;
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
    while (rest && strchr(pose, '='))
        if (!set_joints(robot, strsep(&rest, ","), error))
            return false;
    return true;
}

static bool choose_pose(const stander *self, const char *pose, const gait_keyframe *key)
{
    gait_robot *robot = self->robot;
    const bool searches = !key && robot->mobile && (is_auto(pose) || strchr(pose, '='));
    if (searches && !gait_find_stance(robot, &self->legs, robot->standing) && self->legs.count > 2)
        gait_sketch_note(self->sketch, "no stable stance was found, so it starts as written");
    gait_make_legal(robot, robot->standing);
    gait_name_list moved = {0};
    for (int i = 0; i < robot->link_count && !key; i++)
        if (fabs(robot->standing[i].value - robot->links[i].joint.reference) > 0.01)
            gait_name_list_add(&moved, robot->links[i].joint.name);
    gait_sketch_note_names(self->sketch, &moved, "joints are moved to stand (--pose overrides)");
    if (key)
        gait_sketch_note(self->sketch, "it stands as in keyframe '%s' (--pose overrides)",
                         key->name);
    if (!apply_settings(robot, pose, self->sketch->error))
        return false;
    gait_make_legal(robot, robot->standing);
    update(self);
    return true;
}

static bool lies_under(const gait_robot *robot, const gait_shape *shape, gait_vec3 point)
{
    for (int i = 0; i < 4; i++) {
        const gait_vec3 side = {(i == 0) - (i == 1), (i == 2) - (i == 3), 0};
        if (gait_dot(side, gait_sub(gait_shape_reach(robot, shape, GAIT_ORIGIN, side), point)) < 0)
            return false;
    }
    return gait_shape_reach(robot, shape, GAIT_ORIGIN, GAIT_Z_AXIS).z < point.z;
}

// The height of what the robot stands on: -INFINITY if nothing, NAN if only a tilted plane.
static double find_ground(const stander *self)
{
    gait_robot *robot = self->robot;
    double ground = -INFINITY;
    bool tilted = false;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != GAIT_WORLD || !shape->solid)
            continue;
        if (shape->type != GAIT_SHAPE_PLANE) {
            if (lies_under(robot, shape, self->poses[robot->root].position))
                ground = fmax(ground, gait_shape_reach(robot, shape, GAIT_ORIGIN, GAIT_Z_AXIS).z);
        } else if (gait_rotate(shape->pose.rotation, GAIT_Z_AXIS).z < 1 - 1e-9) {
            tilted = true;
        } else if (shape->pose.position.z > ground || robot->floor == GAIT_NO_INDEX) {
            robot->floor = i;
            ground = fmax(ground, shape->pose.position.z);
        }
    }
    return tilted && isinf(ground) ? NAN : ground;
}

// False if the base cannot move that way.
static bool raise_trunk(const stander *self, gait_joint_position *positions, double height)
{
    const gait_robot *robot = self->robot;
    if (is_free(robot)) {
        positions[robot->root].pose.position.z += height;
        return true;
    }
    for (int link = robot->root; link != GAIT_WORLD; link = robot->links[link].parent) {
        const double rise = gait_axis_at(robot, self->poses, link).z;
        if (robot->links[link].joint.type == GAIT_JOINT_SLIDE && fabs(rise) > 0.9) {
            positions[link].value += height / rise;
            return true;
        }
    }
    return false;
}

static bool supply_floor(const stander *self, double lowest)
{
    gait_robot *robot = self->robot;
    gait_pose *poses = gait_poses_at(robot, robot->written);
    const double depth = fmax(0, -gait_lowest_point(robot, poses, GAIT_NO_INDEX));
    free(poses);
    const bool rises = raise_trunk(self, robot->written, depth);
    const gait_shape floor = {.name = "floor",
                              .type = GAIT_SHAPE_PLANE,
                              .link = GAIT_WORLD,
                              .pose = {{0, 0, rises ? 0 : lowest}, GAIT_NO_ROTATION},
                              .mesh = GAIT_NO_INDEX,
                              .hull = GAIT_NO_INDEX,
                              .colour = {0.8F, 0.8F, 0.8F, 1},
                              .visible = true,
                              .solid = true};
    // It meets every solid, with that solid's own friction.
    const gait_surface surface = {
        .place = self->sketch->place, .type = ~0U, .affinity = ~0U, .dimensions = 3};
    robot->floor = gait_sketch_add_shape(self->sketch, &floor, &surface);
    gait_sketch_note(self->sketch, "the file has no ground, so a level floor is added");
    return robot->floor != GAIT_NO_INDEX;
}

static bool set_down(const stander *self)
{
    gait_robot *robot = self->robot;
    double ground = find_ground(self);
    const double lowest = gait_lowest_point(robot, self->poses, GAIT_NO_INDEX);
    if (!robot->mobile || isinf(lowest))
        return true;
    if (isinf(ground) && robot->actuator_count > 0) {
        if (!supply_floor(self, lowest))
            return false;
        ground = robot->shapes[robot->floor].pose.position.z;
    }
    if (isfinite(ground))
        raise_trunk(self, robot->standing, ground - lowest);
    update(self);
    return true;
}

static void measure_legs(const stander *self)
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
            self->sketch->links[link].bears_weight = true;
    }
    self->sketch->leg_count = count;
    if (count > 0)
        return;
    // A body without legs may lean on any joint.
    for (int i = robot->root + 1; i < robot->link_count; i++)
        self->sketch->links[i].bears_weight = robot->mobile;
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

bool gait_stand(gait_sketch *sketch, const gait_robot_def *def)
{
    gait_robot *robot = sketch->robot;
    const gait_keyframe *key = NULL;
    if (!choose_keyframe(sketch, def->pose, &key))
        return false;
    const size_t size = (size_t)robot->link_count * sizeof *robot->written;
    robot->written = sketch->keyframes ? gait_copy(sketch->keyframes[0].positions, 1, size)
                                       : gait_rest_positions(robot);
    robot->standing = key ? gait_copy(key->positions, 1, size) : gait_rest_positions(robot);
    stander self = {
        .sketch = sketch, .robot = robot, .poses = gait_poses_at(robot, robot->standing)};
    const bool stands = orient(&self, def) && choose_pose(&self, def->pose, key) && set_down(&self);
    if (stands)
        measure_legs(&self);
    if (sketch->urdf || !is_auto(def->pose) || !is_auto(def->up))
        memcpy(robot->written, robot->standing, size);
    free(self.poses);
    free(self.legs.items);
    return stands;
}
