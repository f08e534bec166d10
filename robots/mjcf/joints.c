// A body's joints, and the pair of hinges by which MJCF writes backlash.
#include "robots/mjcf/reader.h"

#include <string.h>

#define WIDEST_PLAY (20 * GAIT_DEGREE)

enum {
    MAX_JOINTS = 12 // in one body: six freedoms, each with backlash
};

typedef struct {
    xmlNode *node;
    gait_joint joint;
    gait_mjcf_range torque;
    int partner; // the joint whose backlash this one is, or GAIT_NO_INDEX
    int link;
} body_joint;

bool gait_mjcf_overlay_joint(gait_mjcf *reader, const xmlNode *node, gait_mjcf_joint *values)
{
    gait_joint *joint = &values->joint;
    const gait_xml_field fields[] = {
        {.names = "type", .choice = &values->type, .choices = "free hinge slide ball"},
        {.names = "pos", .vector = &joint->anchor},
        {.names = "axis", .vector = &joint->axis},
        GAIT_MJCF_FLAG("limited", &values->range.enforced),
        {.names = "range", .numbers = values->range.ends, .most = 2, .unbounded = true},
        GAIT_MJCF_FLAG("actuatorfrclimited", &values->torque.enforced),
        {.names = "actuatorfrcrange", .numbers = values->torque.ends, .most = 2, .unbounded = true},
        {.names = "ref", .numbers = &joint->reference},
        {.names = "springref", .numbers = &joint->spring_rest},
        {.names = "stiffness", .numbers = &joint->stiffness, .unsigned_only = true},
        {.names = "armature", .numbers = &joint->armature, .unsigned_only = true},
        {.names = "damping", .numbers = &joint->damping, .unsigned_only = true},
        {.names = "frictionloss", .numbers = &joint->friction, .unsigned_only = true},
        {.names = "solreflimit solimplimit solreffriction solimpfriction margin",
         .seen = &reader->tuned},
        {.names = "springdamper", .numbers = values->spring_damper, .most = 2},
        {.names = "name class group user actuatorgravcomp"},
        {0}};
    return gait_xml_read(node, fields, reader->error);
}

static bool read_free_joint(gait_mjcf *reader, const xmlNode *node, const gait_joint *written,
                            gait_joint *joint)
{
    if (written->stiffness > 0)
        return gait_xml_reject(reader->error, node,
                               "a spring on a free joint is not modelled; write <freejoint/>");
    if (written->armature > 0 || written->damping > 0 || written->friction > 0)
        gait_draft_note(reader->draft, "the free joint is read as <freejoint/>, without the "
                                       "damping, armature and friction that are meant for limbs");
    *joint = gait_joint_plain(GAIT_JOINT_FREE);
    return true;
}

static bool read_joint(gait_mjcf *reader, xmlNode *node, const gait_mjcf_scope *scope,
                       body_joint *read)
{
    *read = (body_joint){
        .node = node, .joint = gait_joint_plain(GAIT_JOINT_FREE), .partner = GAIT_NO_INDEX};
    if (gait_xml_is(node, "freejoint"))
        return gait_xml_read(node, (gait_xml_field[]){{.names = "name group align"}, {0}},
                             reader->error);
    gait_mjcf_class values;
    if (!gait_mjcf_resolve(reader, node, scope->class, &values))
        return false;
    if (values.joint.spring_damper[0] > 0 && values.joint.spring_damper[1] > 0)
        return gait_xml_reject(
            reader->error, node,
            "springdamper is not modelled; give the joint its stiffness and damping");
    if (values.joint.type == GAIT_JOINT_FREE)
        return read_free_joint(reader, node, &values.joint.joint, &read->joint);
    gait_joint *joint = &read->joint;
    *joint = values.joint.joint;
    joint->type = (gait_joint_type)values.joint.type;
    const double unit = joint->type == GAIT_JOINT_SLIDE ? 1 : reader->angle_unit;
    gait_mjcf_range_ends(&values.joint.range, unit, &joint->low, &joint->high);
    joint->reference *= unit;
    joint->spring_rest *= unit;
    joint->anchor = gait_transform(scope->frame, joint->anchor);
    joint->axis = gait_rotate(scope->frame.rotation, gait_normalize(joint->axis));
    if (isinf(joint->high) && values.joint.range.ends[0] != 0 &&
        values.joint.range.ends[0] == values.joint.range.ends[1])
        gait_name_list_add_at(&reader->unlimited, "", gait_xml_place(node));
    read->torque = values.joint.torque;
    return true;
}

static bool is_actuated(const gait_mjcf *reader, const body_joint *joint)
{
    const char *name = gait_xml_text(joint->node, "name");
    GAIT_XML_EACH (section, reader->root, "actuator")
        GAIT_XML_EACH (actuator, section, NULL) {
            const char *driven = gait_xml_text(actuator, "joint");
            if (name && driven && strcmp(name, driven) == 0)
                return true;
        }
    return false;
}

static bool is_backlash(const gait_mjcf *reader, const body_joint *play, const body_joint *driven)
{
    const gait_joint *a = &play->joint, *b = &driven->joint;
    return a->type == GAIT_JOINT_HINGE && b->type == GAIT_JOINT_HINGE && a->stiffness == 0 &&
           a->high >= a->low && a->high - a->low <= WIDEST_PLAY &&
           gait_length(gait_sub(a->anchor, b->anchor)) < 1e-9 &&
           fabs(gait_dot(a->axis, b->axis)) > 1 - 1e-9 && !is_actuated(reader, play) &&
           is_actuated(reader, driven);
}

// Play that is not even about zero moves the link's stops and its spring with it.
static void add_play(gait_joint *joint, const gait_joint *play)
{
    const double middle =
        round(gait_dot(joint->axis, play->axis)) * ((play->low + play->high) / 2 - play->reference);
    joint->backlash += play->high - play->low;
    joint->play_middle += middle;
    joint->low += middle;
    joint->high += middle;
    joint->spring_rest += middle;
}

static void fold_backlash(gait_mjcf *reader, body_joint *joints, int count)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count && joints[i].partner == GAIT_NO_INDEX; k++)
            if (is_backlash(reader, &joints[i], &joints[k])) {
                const gait_joint *play = &joints[i].joint;
                joints[i].partner = k;
                add_play(&joints[k].joint, play);
                reader->tuned |= play->armature > 0 || play->damping > 0 || play->friction > 0;
            }
}

static bool add_link(gait_mjcf *reader, const xmlNode *body, body_joint *read,
                     gait_mjcf_scope *scope)
{
    gait_link link = {.parent = scope->link, .rest = scope->frame, .joint = read->joint};
    const char *name = gait_xml_text(read->node, "name");
    gait_name_set(link.joint.name, name ? name : "");
    read->link = gait_draft_add_link(reader->draft, &link, gait_xml_place(body));
    if (read->link == GAIT_NO_INDEX)
        return false;
    reader->draft->links[read->link].joint_place = gait_xml_place(read->node);
    reader->draft->links[read->link].carrier = true;
    scope->link = read->link;
    scope->frame = GAIT_ORIGIN;
    return true;
}

static bool add_links(gait_mjcf *reader, const xmlNode *body, body_joint *joints, int count,
                      gait_mjcf_scope *scope)
{
    for (int i = 0; i < count; i++) {
        if (joints[i].joint.type == GAIT_JOINT_FREE && (count > 1 || scope->link != GAIT_WORLD))
            return gait_xml_reject(reader->error, joints[i].node,
                                   "a free joint must be the only joint of a body that is directly "
                                   "in <worldbody>; move or remove it");
        if (joints[i].partner == GAIT_NO_INDEX && !add_link(reader, body, &joints[i], scope))
            return false;
    }
    reader->draft->links[scope->link].carrier = false;
    for (int i = 0; i < count; i++) {
        const body_joint *read = &joints[i];
        gait_mjcf_item *item =
            gait_mjcf_declare(reader, "joint", gait_xml_text(read->node, "name"), read->node);
        if (!item)
            return false;
        item->is_play = read->partner != GAIT_NO_INDEX;
        item->link = item->is_play ? joints[read->partner].link : read->link;
        item->torque = read->torque;
    }
    return true;
}

// The scope's frame takes the parent's coordinates into the body's.
static bool gather(gait_mjcf *reader, const xmlNode *parent, const gait_mjcf_scope *scope,
                   body_joint *joints, int *count)
{
    GAIT_XML_EACH (node, parent, "joint freejoint frame") {
        gait_mjcf_scope inner = *scope;
        if (gait_xml_is(node, "frame")) {
            if (!gait_mjcf_enter(reader, node, &inner) ||
                !gather(reader, node, &inner, joints, count))
                return false;
        } else if (*count == MAX_JOINTS) {
            return gait_xml_reject(reader->error, node,
                                   "a body is limited to %d joints; remove some", MAX_JOINTS);
        } else if (!read_joint(reader, node, scope, &joints[(*count)++])) {
            return false;
        }
    }
    return true;
}

bool gait_mjcf_read_joints(gait_mjcf *reader, xmlNode *body, gait_mjcf_scope *scope)
{
    body_joint joints[MAX_JOINTS];
    int count = 0;
    if (!gather(reader, body, &(gait_mjcf_scope){.class = scope->class, .frame = GAIT_ORIGIN},
                joints, &count))
        return false;
    fold_backlash(reader, joints, count);
    return add_links(reader, body, joints, count, scope);
}
