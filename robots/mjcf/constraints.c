// What ties parts of the tree together: contact pairs and equalities.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_CONTACT_RULES = 4096
};

// Finds what the attributes KIND1 and KIND2 name. A missing second body is the world.
static bool find_both(gait_mjcf *reader, const xmlNode *node, const char *kind,
                      const gait_mjcf_item *items[2])
{
    for (int i = 0; i < 2; i++) {
        char attribute[16];
        snprintf(attribute, sizeof attribute, "%s%d", kind, i + 1);
        const char *name = gait_xml_text(node, attribute);
        if (!name && strcmp(attribute, "body2") != 0)
            return gait_xml_reject(reader->error, node, "<%s> needs %s=\"NAME\"",
                                   gait_xml_name(node), attribute);
        items[i] = gait_mjcf_lookup(reader, kind, name ? name : "world", node);
        if (!items[i])
            return false;
    }
    return true;
}

static bool read_pair(gait_mjcf *reader, xmlNode *node)
{
    gait_mjcf_class values;
    const gait_mjcf_item *geoms[2];
    if (!gait_mjcf_resolve(reader, node, 0, &values) || !find_both(reader, node, "geom", geoms))
        return false;
    gait_robot *robot = reader->draft->robot;
    for (int i = 0; i < 2; i++) {
        if (geoms[i]->index == GAIT_NO_INDEX)
            return gait_xml_reject(
                reader->error, node,
                "geom '%s' collides but its mesh cannot be read; supply the file", geoms[i]->name);
        robot->shapes[geoms[i]->index].solid = true;
        reader->draft->contact_rules[geoms[i]->index].listed = true;
    }
    const bool slides = values.pair_condim > 1;
    if (slides && values.pair_friction[1] != values.pair_friction[0])
        gait_draft_note(reader->draft, "a <pair> has its first friction in every direction");
    reader->draft->rolling_friction |= values.pair_condim > 3;
    *GAIT_APPEND(robot->pairs, robot->pair_count) =
        (gait_pair){geoms[0]->index, geoms[1]->index, slides ? values.pair_friction[0] : 0};
    return true;
}

static bool read_exclusion(gait_mjcf *reader, xmlNode *node)
{
    const gait_xml_field fields[] = {{.names = "name body1 body2"}, {0}};
    const gait_mjcf_item *bodies[2];
    if (!gait_xml_read(node, fields, reader->error) || !find_both(reader, node, "body", bodies))
        return false;
    int *exclusion = *GAIT_APPEND(reader->draft->exclusions, reader->draft->exclusion_count);
    exclusion[0] = bodies[0]->index;
    exclusion[1] = bodies[1]->index;
    return true;
}

// Where a point of one link is in another's frame, with the robot as it is written.
static gait_vec3 seen_from(const gait_robot *robot, int from, gait_vec3 point, int to)
{
    for (; from != GAIT_WORLD; from = robot->links[from].parent)
        point = gait_transform(robot->links[from].rest, point);
    gait_pose frame = GAIT_ORIGIN;
    for (; to != GAIT_WORLD; to = robot->links[to].parent)
        frame = gait_compose(robot->links[to].rest, frame);
    return gait_transform(gait_pose_inverse(frame), point);
}

static bool add_loop(gait_mjcf *reader, const xmlNode *node, gait_vec3 anchor)
{
    gait_robot *robot = reader->draft->robot;
    const bool by_sites = gait_xml_text(node, "site1");
    const gait_mjcf_item *ends[2];
    if (!find_both(reader, node, by_sites ? "site" : "body", ends))
        return false;
    if (ends[0]->link == ends[1]->link || robot->loop_count == GAIT_MAX_LINKS)
        return gait_xml_reject(reader->error, node, "this <connect> holds nothing more; remove it");
    gait_vec3 points[2] = {gait_transform(ends[0]->pose, anchor), ends[1]->pose.position};
    if (!by_sites)
        points[1] = seen_from(robot, ends[0]->link, points[0], ends[1]->link);
    const int first = ends[0]->link == GAIT_WORLD;
    *GAIT_APPEND(robot->loops, robot->loop_count) =
        (gait_loop){{ends[first]->link, ends[!first]->link}, {points[first], points[!first]}};
    return true;
}

static void lock(gait_joint *joint, double value)
{
    joint->low = joint->high = value;
}

// Each side of an equality counts from its value in the pose as written.
static bool tie_joints(gait_mjcf *reader, const xmlNode *node, const double terms[5])
{
    const char *names[] = {gait_xml_text(node, "joint1"), gait_xml_text(node, "joint2")};
    const gait_mjcf_item *joints[2] = {0};
    gait_link *links = reader->draft->robot->links;
    if (!names[0])
        return gait_xml_reject(reader->error, node, "<joint> needs joint1=\"NAME\"");
    for (int i = 0; i < 2 && names[i]; i++) {
        joints[i] = gait_mjcf_lookup(reader, "joint", names[i], node);
        if (!joints[i])
            return false;
        if (joints[i]->is_play || !gait_joint_has_value(&links[joints[i]->link].joint))
            return gait_xml_reject(reader->error, node,
                                   "only a hinge or slide that is not backlash can be tied, unlike "
                                   "'%s'; remove the equality",
                                   names[i]);
    }
    gait_joint *follower = &links[joints[0]->link].joint;
    if (!joints[1]) {
        lock(follower, follower->reference + terms[0]);
        return true;
    }
    if (follower->leader != GAIT_NO_INDEX)
        return gait_xml_reject(reader->error, node, "joint '%s' follows another already; keep one",
                               follower->name);
    follower->leader = joints[1]->link;
    follower->ratio = terms[1];
    follower->offset =
        follower->reference + terms[0] - terms[1] * links[follower->leader].joint.reference;
    return true;
}

static bool tie_tendons(gait_mjcf *reader, const xmlNode *node, const double terms[5])
{
    const char *names[] = {gait_xml_text(node, "tendon1"), gait_xml_text(node, "tendon2")};
    gait_link *links = reader->draft->robot->links;
    gait_tendon held = {.low = terms[0]};
    if (!names[0])
        return gait_xml_reject(reader->error, node, "<tendon> needs tendon1=\"NAME\"");
    for (int i = 0; i < 2 && names[i]; i++) {
        const gait_mjcf_item *item = gait_mjcf_lookup_tendon(reader, names[i], node);
        if (!item)
            return false;
        const gait_joint_sum *length = &reader->tendons[item->index].length;
        for (int k = 0; k < length->count; k++) {
            const double weight = length->weights[k] * (i == 0 ? 1 : -terms[1]);
            held.low += weight * links[length->links[k]].joint.reference;
            if (!gait_mjcf_add_term(reader, node, &held.length, length->links[k], weight))
                return false;
        }
    }
    held.high = held.low;
    if (held.length.count != 1)
        return gait_mjcf_add_tendon(reader, node, &held);
    lock(&links[held.length.links[0]].joint, held.low / held.length.weights[0]);
    return true;
}

static bool read_equality(gait_mjcf *reader, xmlNode *node)
{
    gait_mjcf_class values;
    if (!gait_mjcf_resolve(reader, node, 0, &values))
        return false;
    if (!values.equality_active)
        return true;
    if (!gait_xml_is(node, "connect joint tendon"))
        return gait_xml_reject(
            reader->error, node, "<%s> is not modelled; %s", gait_xml_name(node),
            gait_xml_is(node, "weld")
                ? "put one body inside the other with no joint, or join them by three <connect>s"
                : "<equality> may hold <connect>, <joint> and <tendon>");
    gait_vec3 anchor = {0};
    double terms[5] = {0, 1};
    const gait_xml_field fields[] = {
        {.names = "anchor", .vector = &anchor},
        {.names = "polycoef", .numbers = terms, .least = 1, .most = 5},
        {.names = "solref solimp", .seen = &reader->tuned},
        {.names = "name class active body1 body2 site1 site2 joint1 joint2 tendon1 tendon2"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    if (gait_xml_is(node, "connect"))
        return add_loop(reader, node, anchor);
    if ((gait_xml_text(node, "joint2") || gait_xml_text(node, "tendon2")) &&
        (terms[2] != 0 || terms[3] != 0 || terms[4] != 0))
        return gait_xml_reject(
            reader->error, node,
            "only a linear tie is modelled; keep the first two numbers of polycoef, or remove it");
    return (gait_xml_is(node, "joint") ? tie_joints : tie_tendons)(reader, node, terms);
}

bool gait_mjcf_read_constraints(gait_mjcf *reader)
{
    unsigned long rules = 0;
    GAIT_XML_EACH (section, reader->root, "contact") {
        if (!gait_xml_check_children(section, "pair exclude", reader->error))
            return false;
        rules += xmlChildElementCount(section);
        if (rules > MAX_CONTACT_RULES)
            return gait_xml_reject(
                reader->error, section,
                "a robot is limited to %d pairs and exclusions; use contype and conaffinity",
                MAX_CONTACT_RULES);
    }
    return gait_mjcf_visit(reader, "contact", "pair", read_pair) &&
           gait_mjcf_visit(reader, "contact", "exclude", read_exclusion) &&
           gait_mjcf_visit(reader, "equality", NULL, read_equality);
}
