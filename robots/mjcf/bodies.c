// The tree of bodies. One without a joint becomes part of its parent's link.
#include "robots/mjcf/reader.h"

#define CONTENTS "body frame geom site camera light"

static bool read_contents(gait_mjcf *reader, const xmlNode *parent, const gait_mjcf_scope *scope);

static bool read_site(gait_mjcf *reader, xmlNode *node, const gait_mjcf_scope *scope)
{
    gait_mjcf_class values;
    if (!gait_mjcf_resolve(reader, node, scope->class, &values))
        return false;
    gait_mjcf_item *site = gait_mjcf_declare(reader, "site", gait_xml_text(node, "name"), node);
    if (!site)
        return false;
    site->link = scope->link;
    const double *ends = values.site.ends;
    const gait_vec3 middle =
        gait_scale((gait_vec3){ends[0] + ends[3], ends[1] + ends[4], ends[2] + ends[5]}, 0.5);
    site->pose.position =
        gait_transform(scope->frame, values.site.has_ends ? middle : values.site.position);
    return true;
}

bool gait_mjcf_enter(gait_mjcf *reader, const xmlNode *node, gait_mjcf_scope *scope)
{
    gait_pose pose = GAIT_ORIGIN;
    const gait_xml_field fields[] = {
        {.names = "pos", .vector = &pose.position},
        {.names = "name childclass mocap user sleep " GAIT_MJCF_ORIENTATIONS},
        {.names = "gravcomp", .remedy = "remove it, and let the actuators bear the weight"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error) ||
        !gait_mjcf_orientation(reader, node, &pose.rotation) ||
        !gait_mjcf_choose_class(reader, node, "childclass", &scope->class))
        return false;
    // With global coordinates, every frame may as well be the world's.
    if (!reader->global)
        scope->frame = gait_compose(scope->frame, pose);
    return true;
}

static bool read_inertial(gait_mjcf *reader, const xmlNode *node, gait_pose frame, gait_mass *total)
{
    gait_pose pose = GAIT_ORIGIN;
    double mass = 0, moments[6] = {0};
    const gait_xml_field fields[] = {
        {.names = "pos", .vector = &pose.position},
        {.names = "mass", .numbers = &mass, .required = true, .unsigned_only = true},
        {.names = "diaginertia", .numbers = moments, .most = 3, .unsigned_only = true},
        {.names = "fullinertia", .numbers = moments, .most = 6},
        {.names = GAIT_MJCF_ORIENTATIONS},
        {0}};
    if (!gait_xml_read(node, fields, reader->error) ||
        !gait_mjcf_orientation(reader, node, &pose.rotation))
        return false;
    const gait_mass own = gait_mass_of(mass, moments);
    gait_mass_add(total, &own, gait_compose(frame, pose));
    return true;
}

static bool holds_joint(const xmlNode *parent)
{
    GAIT_XML_EACH (child, parent, NULL)
        if (gait_xml_is(child, "joint freejoint") || holds_joint(child))
            return true;
    return false;
}

static bool has_own_joint(const xmlNode *parent)
{
    GAIT_XML_EACH (child, parent, "joint freejoint frame")
        if (!gait_xml_is(child, "frame") || has_own_joint(child))
            return true;
    return false;
}

// Whether a body on the world, with no joint of its own, is a robot's base. The others are
// scenery, or empty wrappers around one body.
static bool is_fixed_base(const xmlNode *body)
{
    const xmlNode *child = gait_xml_find(body->children, "body");
    const bool wraps = child && !gait_xml_find(child->next, "body") &&
                       !gait_xml_find(body->children, "geom inertial frame");
    return !wraps && holds_joint(body);
}

static bool attach(gait_mjcf *reader, xmlNode *body, gait_mjcf_scope *scope)
{
    if (has_own_joint(body)) {
        if (!gait_mjcf_read_joints(reader, body, scope))
            return false;
    } else if (scope->link == GAIT_WORLD && is_fixed_base(body)) {
        const gait_link base = {.parent = GAIT_WORLD,
                                .rest = scope->frame,
                                .joint = gait_joint_plain(GAIT_JOINT_FIXED)};
        scope->link = gait_draft_add_link(reader->draft, &base, gait_xml_place(body));
        scope->frame = GAIT_ORIGIN;
        if (scope->link == GAIT_NO_INDEX)
            return false;
    } else {
        return true;
    }
    const char *name = gait_xml_text(body, "name");
    if (name)
        gait_name_set(reader->draft->robot->links[scope->link].name, name);
    return true;
}

// The compiler's bounds apply to the principal moments.
static void bound_inertia(const gait_mjcf *reader, gait_mass *mass)
{
    double m[6] = {0};
    const gait_pose axes = {mass->centre, gait_mass_principal(mass, m)};
    for (int i = 0; i < 3; i++)
        m[i] = fmax(m[i], reader->least_inertia);
    if (reader->balance_inertia && m[0] > (1 + 1e-12) * (m[1] + m[2]))
        m[0] = m[1] = m[2] = (m[0] + m[1] + m[2]) / 3;
    const gait_mass principal = gait_mass_of(mass->mass, m);
    *mass = (gait_mass){0};
    gait_mass_add(mass, &principal, axes);
}

static void add_mass(gait_mjcf *reader, int link, gait_mass mass, const xmlNode *node)
{
    mass.mass = fmax(mass.mass, reader->least_mass);
    if (reader->least_inertia > 0 || reader->balance_inertia)
        bound_inertia(reader, &mass);
    if (link == GAIT_WORLD)
        reader->scenery_mass += mass.mass;
    else
        gait_draft_add_mass(reader->draft, link, &mass, GAIT_ORIGIN, gait_xml_place(node));
}

static bool read_body(gait_mjcf *reader, xmlNode *node, gait_mjcf_scope scope)
{
    if (reader->body_count == GAIT_MAX_BODIES)
        return gait_xml_reject(reader->error, node, "a robot is limited to %d bodies; simplify it",
                               GAIT_MAX_BODIES);
    scope.body = ++reader->body_count;
    if (!gait_xml_check_children(node, "inertial joint freejoint " CONTENTS, reader->error) ||
        !gait_mjcf_enter(reader, node, &scope) || !attach(reader, node, &scope))
        return false;
    gait_mjcf_item *body = gait_mjcf_declare(reader, "body", gait_xml_text(node, "name"), node);
    if (!body)
        return false;
    body->index = scope.body;
    body->link = scope.link;
    body->pose = scope.frame;

    const xmlNode *inertial = gait_xml_find(node->children, "inertial");
    const xmlNode *second = inertial ? gait_xml_find(inertial->next, "inertial") : NULL;
    if (second)
        return gait_xml_reject(reader->error, second,
                               "a body has one <inertial>; put this one in a <body> of its own");
    const bool from_geoms =
        reader->mass_from_geoms == GAIT_MJCF_AUTO ? !inertial : reader->mass_from_geoms;
    gait_mass stated = {.centre = scope.frame.position}, computed = {0};
    scope.geom_mass =
        from_geoms && (scope.link != GAIT_WORLD || reader->total_mass > 0) ? &computed : NULL;
    if ((inertial && !read_inertial(reader, inertial, scope.frame, &stated)) ||
        !read_contents(reader, node, &scope))
        return false;
    const bool is_stated = inertial && computed.mass == 0;
    add_mass(reader, scope.link, computed.mass > 0 ? computed : stated,
             is_stated ? inertial : node);
    return true;
}

static bool read_frame(gait_mjcf *reader, const xmlNode *node, gait_mjcf_scope scope)
{
    const char *known = scope.body > 0 ? "joint freejoint " CONTENTS : CONTENTS;
    return gait_xml_check_children(node, known, reader->error) &&
           gait_mjcf_enter(reader, node, &scope) && read_contents(reader, node, &scope);
}

static bool read_content(gait_mjcf *reader, xmlNode *node, const gait_mjcf_scope *scope)
{
    if (gait_xml_is(node, "body"))
        return read_body(reader, node, *scope);
    if (gait_xml_is(node, "frame"))
        return read_frame(reader, node, *scope);
    if (gait_xml_is(node, "geom"))
        return gait_mjcf_read_geom(reader, node, scope);
    return read_site(reader, node, scope);
}

static bool read_contents(gait_mjcf *reader, const xmlNode *parent, const gait_mjcf_scope *scope)
{
    GAIT_XML_EACH (node, parent, "body frame geom site")
        if (!read_content(reader, node, scope))
            return false;
    return true;
}

bool gait_mjcf_read_world(gait_mjcf *reader)
{
    gait_mjcf_item *world = gait_mjcf_declare(reader, "body", "world", reader->root);
    if (!world)
        return false;
    world->link = GAIT_WORLD;
    const gait_mjcf_scope scope = {.link = GAIT_WORLD, .frame = GAIT_ORIGIN};
    GAIT_XML_EACH (node, reader->root, "worldbody")
        if (!gait_xml_check_children(node, CONTENTS, reader->error) ||
            !read_contents(reader, node, &scope))
            return false;
    return true;
}
