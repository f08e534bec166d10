// Tendons. A fixed one is a weighted sum of joints; a spatial one may only measure.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#define USE_FIXED "write it as a <fixed> tendon with each joint's moment arm as coef"

bool gait_mjcf_overlay_tendon(gait_mjcf *reader, const xmlNode *node, gait_mjcf_tendon *values)
{
    gait_tendon *tendon = &values->tendon;
    double slack[2] = {NAN, NAN};
    const gait_xml_field fields[] = {
        GAIT_MJCF_FLAG("limited", &values->range.enforced),
        {.names = "range", .numbers = values->range.ends, .most = 2, .unbounded = true},
        GAIT_MJCF_FLAG("actuatorfrclimited", &values->force.enforced),
        {.names = "actuatorfrcrange", .numbers = values->force.ends, .most = 2, .unbounded = true},
        {.names = "stiffness", .numbers = &tendon->stiffness, .unsigned_only = true},
        {.names = "damping", .numbers = &tendon->damping, .unsigned_only = true},
        {.names = "frictionloss", .numbers = &tendon->friction, .unsigned_only = true},
        {.names = "armature", .numbers = &values->armature},
        {.names = "springlength", .numbers = slack, .least = 1, .most = 2},
        {.names = "solreflimit solimplimit solreffriction solimpfriction margin",
         .seen = &reader->tuned},
        {.names = "name class group user material rgba width"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    if (!isnan(slack[0])) {
        values->slack[0] = slack[0];
        values->slack[1] = isnan(slack[1]) ? slack[0] : slack[1];
    }
    return true;
}

bool gait_mjcf_add_term(gait_mjcf *reader, const xmlNode *node, gait_joint_sum *sum, int link,
                        double weight)
{
    int index = 0;
    while (index < sum->count && sum->links[index] != link)
        index++;
    if (index == GAIT_MAX_TERMS)
        return gait_xml_reject(reader->error, node, "a tendon is limited to %d joints; remove some",
                               GAIT_MAX_TERMS);
    if (index == sum->count)
        sum->weights[sum->count++] = 0;
    sum->links[index] = link;
    sum->weights[index] += weight;
    if (fabs(sum->weights[index]) < 1e-12) {
        sum->count--;
        sum->links[index] = sum->links[sum->count];
        sum->weights[index] = sum->weights[sum->count];
    }
    return true;
}

bool gait_mjcf_add_tendon(gait_mjcf *reader, const xmlNode *node, const gait_tendon *tendon)
{
    gait_robot *robot = reader->draft->robot;
    if (robot->tendon_count == GAIT_MAX_LINKS)
        return gait_xml_reject(reader->error, node,
                               "a robot is limited to %d tendons that act; remove some",
                               GAIT_MAX_LINKS);
    if (tendon->length.count > 0)
        *GAIT_APPEND(robot->tendons, robot->tendon_count) = *tendon;
    return true;
}

static bool read_terms(gait_mjcf *reader, const xmlNode *parent, gait_joint_sum *sum)
{
    GAIT_XML_EACH (node, parent, "joint") {
        const char *name = "";
        double weight = 0;
        const gait_xml_field fields[] = {{.names = "joint", .text = &name, .required = true},
                                         {.names = "coef", .numbers = &weight, .required = true},
                                         {0}};
        const gait_mjcf_item *item = gait_xml_read(node, fields, reader->error)
                                         ? gait_mjcf_lookup(reader, "joint", name, node)
                                         : NULL;
        if (!item)
            return false;
        if (!gait_joint_has_value(&reader->draft->robot->links[item->link].joint))
            return gait_xml_reject(
                reader->error, node,
                "a fixed tendon passes only hinges and slides; take joint '%s' out of it", name);
        // A link's angle takes in its backlash already.
        if (!item->is_play && !gait_mjcf_add_term(reader, node, sum, item->link, weight))
            return false;
    }
    return gait_xml_check_children(parent, "joint", reader->error);
}

// A length of -1 stands for that at which the joints' own springs rest.
static void set_slack(const gait_robot *robot, const double slack[2], gait_tendon *tendon)
{
    double rest = 0;
    for (int i = 0; i < tendon->length.count; i++)
        rest += tendon->length.weights[i] * robot->links[tendon->length.links[i]].joint.spring_rest;
    const bool automatic = slack[0] == -1 && slack[1] == -1;
    tendon->slack_low = automatic ? rest : slack[0];
    tendon->slack_high = automatic ? rest : slack[1];
}

static bool read_tendon(gait_mjcf *reader, xmlNode *node)
{
    gait_mjcf_class values;
    gait_mjcf_item *item = gait_mjcf_declare(reader, "tendon", gait_xml_text(node, "name"), node);
    if (!item || !gait_mjcf_resolve(reader, node, 0, &values))
        return false;
    gait_tendon *tendon = &values.tendon.tendon;
    gait_mjcf_range_ends(&values.tendon.range, 1, &tendon->low, &tendon->high);
    const bool acts = isfinite(tendon->low) || isfinite(tendon->high) ||
                      tendon->stiffness + tendon->damping + tendon->friction > 0;
    item->index = GAIT_NO_INDEX;
    if (values.tendon.armature != 0)
        return gait_xml_reject(reader->error, node,
                               "a tendon's armature is not modelled; give it to the joints");
    if (gait_xml_is(node, "spatial"))
        return !acts || gait_xml_reject(reader->error, node,
                                        "a <spatial> tendon with a range, stiffness, damping or "
                                        "frictionloss is not modelled; " USE_FIXED);
    if (!read_terms(reader, node, &tendon->length))
        return false;
    set_slack(reader->draft->robot, values.tendon.slack, tendon);
    if (!(tendon->low <= tendon->high && tendon->slack_low <= tendon->slack_high))
        return gait_xml_reject(
            reader->error, node,
            "the tendon's range or springlength is empty; write the lower end and then the upper");
    item->index = reader->tendon_count;
    item->torque = values.tendon.force;
    *GAIT_APPEND(reader->tendons, reader->tendon_count) = *tendon;
    return !acts || gait_mjcf_add_tendon(reader, node, tendon);
}

bool gait_mjcf_read_tendons(gait_mjcf *reader)
{
    return gait_mjcf_check_section(reader, "tendon", "fixed spatial") &&
           gait_mjcf_visit(reader, "tendon", NULL, read_tendon);
}

const gait_mjcf_item *gait_mjcf_lookup_tendon(gait_mjcf *reader, const char *name,
                                              const xmlNode *user)
{
    const gait_mjcf_item *item = gait_mjcf_lookup(reader, "tendon", name, user);
    if (!item || item->index != GAIT_NO_INDEX)
        return item;
    (void)gait_xml_reject(reader->error, user,
                          "pulling on the <spatial> tendon '%s' is not modelled; " USE_FIXED, name);
    return NULL;
}
