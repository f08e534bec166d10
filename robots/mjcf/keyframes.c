// Named poses. A key's qpos holds every joint's position, in the order of the file.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_KEYFRAMES = 64 // later ones are frames of a recording, not poses to stand in
};

static int width(const gait_joint *joint)
{
    return joint->type == GAIT_JOINT_FREE ? 7 : joint->type == GAIT_JOINT_BALL ? 4 : 1;
}

static gait_quat rotation_at(const double *q)
{
    const gait_quat rotation = gait_quat_normalize((gait_quat){q[0], q[1], q[2], q[3]});
    return isfinite(rotation.w) ? rotation : GAIT_NO_ROTATION;
}

static void write_position(const gait_joint *joint, const gait_joint_position *position,
                           double q[7])
{
    const gait_vec3 at = position->pose.position;
    const gait_quat turn = position->pose.rotation;
    const double all[] = {at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z, position->value};
    const int first = joint->type == GAIT_JOINT_FREE ? 0 : joint->type == GAIT_JOINT_BALL ? 3 : 7;
    memcpy(q, all + first, (size_t)width(joint) * sizeof *q);
}

// As in MuJoCo, what a short key leaves out stays as it is written. That needs no note where it is
// whole trees, since a scene may add props after a robot whose keys do not know of them.
static bool place_joints(gait_mjcf *reader, const xmlNode *node, const double *numbers, int count,
                         gait_joint_position *positions)
{
    int used = 0;
    bool ends_at_tree = false;
    for (int i = 0; i < reader->item_count; i++) {
        const gait_mjcf_item *item = &reader->items[i];
        if (strcmp(item->kind, "joint") != 0)
            continue;
        const gait_link *link = &reader->draft->robot->links[item->link];
        const gait_joint *joint = &link->joint;
        ends_at_tree |= used == count && link->parent == GAIT_WORLD;
        gait_joint_position *position = &positions[item->link];
        double q[7];
        write_position(joint, position, q);
        for (int k = 0; k < width(joint); k++, used++)
            q[k] = used < count ? numbers[used] : q[k];
        if (item->is_play)
            continue;
        if (joint->type == GAIT_JOINT_FREE)
            position->pose = (gait_pose){{q[0], q[1], q[2]}, rotation_at(q + 3)};
        else if (joint->type == GAIT_JOINT_BALL)
            position->pose.rotation = rotation_at(q);
        else
            position->value = q[0];
    }
    if (count < used && !ends_at_tree)
        gait_name_list_add_at(&reader->short_keys, "", gait_xml_place(node));
    return count <= used ||
           gait_xml_reject(reader->error, node,
                           "qpos has %d numbers but the joints take %d; give 7 for a free joint, 4 "
                           "for a ball and 1 for any other",
                           count, used);
}

static bool read_key(gait_mjcf *reader, xmlNode *node)
{
    gait_draft *draft = reader->draft;
    const char *name = "";
    const gait_xml_field fields[] = {
        {.names = "name", .text = &name}, {.names = "qpos time qvel act ctrl mpos mquat"}, {0}};
    double *numbers = NULL;
    int count = 0;
    bool read = gait_xml_read(node, fields, reader->error) &&
                gait_xml_numbers(node, "qpos", &numbers, &count, reader->error);
    if (read && count > 0 && draft->keyframe_count < MAX_KEYFRAMES) {
        gait_keyframe *key = GAIT_APPEND(draft->keyframes, draft->keyframe_count);
        gait_name_set(key->name, name);
        if (!name[0])
            snprintf(key->name, sizeof key->name, "key%d", draft->keyframe_count);
        key->positions = gait_rest_positions(draft->robot);
        gait_draft_doubt_angles(draft, gait_xml_place(node), numbers, count, 1);
        read = place_joints(reader, node, numbers, count, key->positions);
    }
    free(numbers);
    return read;
}

bool gait_mjcf_read_keyframes(gait_mjcf *reader)
{
    return gait_mjcf_check_section(reader, "keyframe", "key") &&
           gait_mjcf_visit(reader, "keyframe", "key", read_key);
}
