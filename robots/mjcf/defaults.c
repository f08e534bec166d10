// Default classes. Each starts as a copy of its parent, and an element as a copy of its class.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

static gait_mjcf_class built_in(void)
{
    const gait_mjcf_range open = {.enforced = GAIT_MJCF_AUTO};
    return (gait_mjcf_class){.geom = {.type = GAIT_SHAPE_SPHERE,
                                      .pose = GAIT_ORIGIN,
                                      .contype = 1,
                                      .conaffinity = 1,
                                      .condim = 3,
                                      .friction = {1},
                                      .mass = NAN,
                                      .density = 1000,
                                      .rgba = {0.5, 0.5, 0.5, 1},
                                      .fit_scale = 1},
                             .joint = {.joint = gait_joint_plain(GAIT_JOINT_HINGE),
                                       .type = GAIT_JOINT_HINGE,
                                       .range = open,
                                       .torque = open},
                             .actuator = {.gear = {1},
                                          .gain = {1},
                                          .dynamics = {1},
                                          .control = open,
                                          .force = open,
                                          .activation = open},
                             .tendon = {.range = open, .force = open, .slack = {-1, -1}},
                             .mesh = {.scale = {1, 1, 1}},
                             .rgba = {1, 1, 1, 1},
                             .pair_friction = {1, 1},
                             .pair_condim = 3,
                             .equality_active = true};
}

static bool overlay_mesh(gait_mjcf *reader, const xmlNode *node, gait_mjcf_mesh *mesh)
{
    const gait_xml_field fields[] = {
        {.names = "scale", .vector = &mesh->scale},
        {.names = "inertia", .choice = &mesh->inertia, .choices = "legacy exact convex shell"},
        {.names = "name class file vertex face refpos refquat"},
        {.names = "maxhullvert", .seen = &reader->tuned},
        {.names = "normal texcoord smoothnormal content_type material"},
        {.names = "builtin params", .remedy = "give the mesh a file or its vertices"},
        {0}};
    return gait_xml_read(node, fields, reader->error);
}

static bool overlay_pair(gait_mjcf *reader, const xmlNode *node, gait_mjcf_class *values)
{
    const gait_xml_field fields[] = {
        {.names = "friction",
         .numbers = values->pair_friction,
         .least = 1,
         .most = 5,
         .unsigned_only = true},
        {.names = "condim", .numbers = &values->pair_condim},
        {.names = "solref solreffriction solimp margin gap", .seen = &reader->tuned},
        {.names = "name class geom1 geom2"},
        {0}};
    return gait_xml_read(node, fields, reader->error);
}

static bool overlay_site(gait_mjcf *reader, const xmlNode *node, gait_mjcf_site *site)
{
    const gait_xml_field fields[] = {
        {.names = "pos", .vector = &site->position},
        {.names = "fromto", .numbers = site->ends, .most = 6, .seen = &site->has_ends},
        {.names = "name class type size group material rgba user " GAIT_MJCF_ORIENTATIONS},
        {0}};
    // Most sites only mark a sensor's place, so format 1 let any attribute pass.
    if (reader->draft->files->format_1)
        return gait_xml_read_one(node, fields, reader->error);
    return gait_xml_read(node, fields, reader->error);
}

static bool overlay(gait_mjcf *reader, const xmlNode *node, gait_mjcf_class *values)
{
    const gait_xml_field colour = {.names = "rgba", .numbers = values->rgba, .least = 3, .most = 4};
    const gait_xml_field active = GAIT_MJCF_FLAG("active", &values->equality_active);
    if (gait_xml_is(node, "equality") || gait_xml_is(node->parent, "equality"))
        return gait_xml_read_one(node, &active, reader->error);
    if (gait_xml_is(node, "geom"))
        return gait_mjcf_overlay_geom(reader, node, &values->geom);
    if (gait_xml_is(node, "joint"))
        return gait_mjcf_overlay_joint(reader, node, &values->joint);
    if (gait_xml_is(node, GAIT_MJCF_ACTUATORS))
        return gait_mjcf_overlay_actuator(reader, node, &values->actuator);
    if (gait_xml_is(node, "mesh"))
        return overlay_mesh(reader, node, &values->mesh);
    if (gait_xml_is(node, "pair"))
        return overlay_pair(reader, node, values);
    if (gait_xml_is(node, "site"))
        return overlay_site(reader, node, &values->site);
    if (gait_xml_is(node, "material"))
        return gait_xml_read_one(node, &colour, reader->error);
    if (gait_xml_is(node, "tendon fixed spatial"))
        return gait_mjcf_overlay_tendon(reader, node, &values->tendon);
    return true;
}

static bool read_class(gait_mjcf *reader, const xmlNode *node, int class)
{
    const gait_xml_field fields[] = {{.names = "class"}, {0}};
    if (!gait_xml_read(node, fields, reader->error) ||
        !gait_xml_check_children(node,
                                 "default geom joint mesh material site camera light pair equality "
                                 "tendon " GAIT_MJCF_ACTUATORS,
                                 reader->error))
        return false;
    GAIT_XML_EACH (child, node, NULL)
        if (!overlay(reader, child, &reader->classes[class]))
            return false;
    GAIT_XML_EACH (child, node, "default") {
        const char *name = gait_xml_text(child, "class");
        if (!name)
            return gait_xml_reject(reader->error, child, "a nested <default> needs class=\"NAME\"");
        gait_mjcf_item *item = gait_mjcf_declare(reader, "class", name, child);
        if (!item)
            return false;
        item->index = reader->class_count;
        const gait_mjcf_class inherited = reader->classes[class];
        *GAIT_APPEND(reader->classes, reader->class_count) = inherited;
        if (!read_class(reader, child, item->index))
            return false;
    }
    return true;
}

bool gait_mjcf_read_defaults(gait_mjcf *reader)
{
    *GAIT_APPEND(reader->classes, reader->class_count) = built_in();
    const char *name = gait_xml_text(gait_xml_find(reader->root->children, "default"), "class");
    gait_mjcf_declare(reader, "class", name ? name : "main", reader->root);
    GAIT_XML_EACH (node, reader->root, "default")
        if (!read_class(reader, node, 0))
            return false;
    return true;
}

bool gait_mjcf_choose_class(gait_mjcf *reader, const xmlNode *node, const char *attribute,
                            int *class)
{
    const char *name = gait_xml_text(node, attribute);
    const gait_mjcf_item *item = name ? gait_mjcf_lookup(reader, "class", name, node) : NULL;
    if (item)
        *class = item->index;
    return item || !name;
}

bool gait_mjcf_resolve(gait_mjcf *reader, const xmlNode *node, int inherited,
                       gait_mjcf_class *values)
{
    if (!gait_mjcf_choose_class(reader, node, "class", &inherited))
        return false;
    *values = reader->classes[inherited];
    return overlay(reader, node, values);
}
