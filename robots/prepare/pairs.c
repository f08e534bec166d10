// Who collides with whom, by MJCF's rules.
#include "base/memory.h"
#include "robots/prepare/ranges.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

enum {
    MAX_PAIRS = 20000,
    STRIDES = 4,
};

#define STRIDE (15 * GAIT_DEGREE)

typedef struct {
    gait_draft *draft;
    gait_pose *poses[1 + STRIDES]; // standing, and then with the joints moved a little
    const gait_pair *listed;
    int listed_count;
    int overlaps;
    int (*listed_shapes)[2];
} pairing;

// Gilbert's algorithm: walks through the differences of their points towards zero, until it finds
// a direction that parts the shapes. Shapes that all but touch count as overlapping.
static bool overlap(const gait_robot *robot, const gait_pose *poses, const gait_shape *a,
                    const gait_shape *b)
{
    gait_vec3 gap = gait_sub(gait_transform(poses[a->link], a->pose.position),
                             gait_transform(poses[b->link], b->pose.position));
    for (int i = 0; i < 200 && gait_length(gap) > 1e-12; i++) {
        const gait_vec3 nearest =
            gait_sub(gait_shape_reach(robot, a, poses[a->link], gait_scale(gap, -1)),
                     gait_shape_reach(robot, b, poses[b->link], gap));
        if (gait_dot(nearest, gap) > 0)
            return false;
        const gait_vec3 step = gait_sub(nearest, gap);
        gap = gait_add_scaled(gap, step,
                              gait_clamp(-gait_dot(gap, step) / gait_dot(step, step), 0, 1));
    }
    return true;
}

// A hull fills the hollows in which a limb really swings. MJCF's authors exclude such pairs
// themselves; for URDF they are found by moving the joints.
static bool obstructs(const pairing *self, const gait_shape *a, const gait_shape *b)
{
    const gait_robot *robot = self->draft->robot;
    const bool suspect = self->draft->urdf &&
                         (a->type == GAIT_SHAPE_MESH || b->type == GAIT_SHAPE_MESH) &&
                         (gait_link_descends(robot, a->link, b->link) ||
                          gait_link_descends(robot, b->link, a->link));
    for (int i = 0; i <= (suspect ? STRIDES : 0); i++)
        if (overlap(robot, self->poses[i], a, b))
            return true;
    return false;
}

// Between them, the strides move every hinge and its parent in all four pairs of directions.
static gait_pose *stride_poses(const gait_robot *robot, int stride)
{
    gait_joint_position *positions =
        gait_copy(robot->standing, (size_t)robot->link_count, sizeof *positions);
    bool odd[GAIT_MAX_LINKS] = {0};
    for (int i = robot->root + 1; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        odd[i] = link->parent != GAIT_WORLD && !odd[link->parent];
        if (link->joint.type == GAIT_JOINT_HINGE)
            positions[i].value += stride >> odd[i] & 1 ? STRIDE : -STRIDE;
    }
    gait_make_legal(robot, positions);
    gait_pose *poses = gait_poses_at(robot, positions);
    free(positions);
    return poses;
}

static bool is_anchored(const gait_robot *robot, int link)
{
    return link == GAIT_WORLD || robot->links[link].joint.type == GAIT_JOINT_FIXED;
}

static int neighbour_above(const gait_draft *draft, int link)
{
    do
        link = draft->robot->links[link].parent;
    while (link != GAIT_WORLD && draft->links[link].carrier);
    return link;
}

static int compare_couples(const void *first, const void *second)
{
    const int *a = first, *b = second;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

// Makes an array of couples ready for is_among.
static void sort_couples(int (*couples)[2], int count)
{
    for (int i = 0; i < count; i++) {
        const int a = couples[i][0], b = couples[i][1];
        couples[i][a > b] = a;
        couples[i][a <= b] = b;
    }
    if (count > 0)
        qsort(couples, (size_t)count, sizeof *couples, compare_couples);
}

static bool is_among(int (*couples)[2], int count, int a, int b)
{
    const int key[2] = {a < b ? a : b, a < b ? b : a};
    return count > 0 && bsearch(key, couples, (size_t)count, sizeof *couples, compare_couples);
}

// By masks and kinship, unless the file lists or excludes the pair.
static bool collides_by_rule(const pairing *self, int first, int second)
{
    const gait_draft *draft = self->draft;
    const gait_contact_rules *a = &draft->contact_rules[first], *b = &draft->contact_rules[second];
    const int link = draft->robot->shapes[first].link, other = draft->robot->shapes[second].link;
    if (link == other || (!(a->type & b->affinity) && !(b->type & a->affinity)))
        return false;
    if (!draft->neighbours_collide && link != GAIT_WORLD && other != GAIT_WORLD &&
        (neighbour_above(draft, link) == other || neighbour_above(draft, other) == link))
        return false;
    return !is_among(draft->exclusions, draft->exclusion_count, a->body, b->body) &&
           !is_among(self->listed_shapes, self->listed_count, first, second);
}

// The higher priority decides; between equals, the larger of each value.
static double mix_friction(gait_draft *draft, int first, int second)
{
    const gait_contact_rules *a = &draft->contact_rules[first], *b = &draft->contact_rules[second];
    if (a->priority > b->priority)
        b = a;
    else if (b->priority > a->priority)
        a = b;
    draft->rolling_friction |= a->dimensions > 3 || b->dimensions > 3;
    return a->dimensions > 1 || b->dimensions > 1 ? fmax(a->friction, b->friction) : 0;
}

static void add_pair(pairing *self, gait_pair pair)
{
    gait_robot *robot = self->draft->robot;
    if (robot->shapes[pair.first].link == GAIT_WORLD)
        pair = (gait_pair){pair.second, pair.first, pair.friction};
    const gait_shape *a = &robot->shapes[pair.first], *b = &robot->shapes[pair.second];
    if (a->link == b->link || (is_anchored(robot, a->link) && is_anchored(robot, b->link)))
        return;
    const bool within =
        b->link != GAIT_WORLD && !robot->links[a->link].prop && !robot->links[b->link].prop;
    if (within && obstructs(self, a, b))
        self->overlaps++;
    else
        *GAIT_APPEND(robot->pairs, robot->pair_count) = pair;
}

static bool add_pairs(pairing *self)
{
    gait_draft *draft = self->draft;
    const gait_robot *robot = draft->robot;
    for (int i = 0; i < self->listed_count; i++)
        add_pair(self, self->listed[i]);
    for (int i = 0; i < robot->shape_count; i++) {
        for (int k = i + 1; k < robot->shape_count && robot->shapes[i].solid; k++)
            if (robot->shapes[k].solid && collides_by_rule(self, i, k))
                add_pair(self, (gait_pair){i, k, mix_friction(draft, i, k)});
        if (robot->pair_count + self->overlaps > MAX_PAIRS)
            return gait_reject_at(draft->error, draft->contact_rules[i].place,
                                  "a robot is limited to %d pairs of shapes that may collide; give "
                                  "it fewer collision shapes",
                                  MAX_PAIRS);
    }
    return true;
}

bool gait_list_pairs(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    gait_pair *listed = robot->pairs;
    pairing self = {draft,  {gait_poses_at(robot, robot->standing)},
                    listed, robot->pair_count,
                    0,      gait_alloc((size_t)robot->pair_count, sizeof(int[2]))};
    for (int i = 0; i < robot->pair_count; i++) {
        self.listed_shapes[i][0] = listed[i].first;
        self.listed_shapes[i][1] = listed[i].second;
    }
    sort_couples(self.listed_shapes, self.listed_count);
    sort_couples(draft->exclusions, draft->exclusion_count);
    for (int i = 0; i < STRIDES; i++)
        self.poses[1 + i] = stride_poses(robot, i);
    robot->pairs = NULL;
    robot->pair_count = 0;
    const bool added = draft->contactless || add_pairs(&self);
    if (self.overlaps > 0)
        gait_draft_note(draft,
                        "shapes that overlap at or near its stance do not collide (pairs: %d)",
                        self.overlaps);
    if (draft->rolling_friction)
        gait_draft_note(draft, "friction against spinning and rolling is not modelled");
    free(self.listed_shapes);
    free(listed);
    for (int i = 0; i <= STRIDES; i++)
        free(self.poses[i]);
    return added;
}
