// The file as a whole: its includes, its settings and the order in which its sections are read.
#include "robots/mjcf/mjcf.h"

#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_INCLUDES = 256,
    MAX_DEPTH = 256, // of elements, counted through includes
};

static bool splice_includes(gait_mjcf *reader, xmlNode *parent, int depth);

static const gait_stored_file *find_include(gait_mjcf *reader, const xmlNode *node)
{
    const char *name = NULL;
    const gait_xml_field fields[] = {{.names = "file", .text = &name, .required = true}, {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return NULL;
    gait_files *files = reader->draft->files;
    const gait_stored_file *file =
        gait_files_text(files, reader->draft->place.file, name, reader->error);
    if (!file)
        file = gait_files_text(files, gait_xml_place(node).file, name, reader->error);
    if (!file)
        gait_error_locate(reader->error, gait_xml_place(node));
    return file;
}

// Puts the children of an included file's root before the <include>.
static bool splice(gait_mjcf *reader, xmlNode *include, int depth)
{
    const gait_stored_file *file = find_include(reader, include);
    if (!file)
        return false;
    // The store keeps files in the order of their first use, so an earlier one is a repeat.
    const int index = (int)(file - reader->draft->files->items);
    if (index <= reader->include_count)
        return gait_xml_reject(reader->error, include,
                               "'%s' is included twice or in a circle; remove this <include>",
                               file->path);
    if (++reader->include_count > MAX_INCLUDES)
        return gait_xml_reject(reader->error, include,
                               "a robot is limited to %d includes; join some files", MAX_INCLUDES);
    xmlDoc *document = gait_xml_parse(file, reader->error);
    xmlNode *root = xmlDocGetRootElement(document);
    const bool read = root && splice_includes(reader, root, depth);
    for (xmlNode *child = NULL; read && (child = xmlFirstElementChild(root));) {
        xmlUnlinkNode(child);
        xmlAddPrevSibling(include, child);
    }
    xmlFreeDoc(document);
    return read;
}

static bool splice_includes(gait_mjcf *reader, xmlNode *parent, int depth)
{
    if (depth > MAX_DEPTH)
        return gait_xml_reject(reader->error, parent,
                               "elements nest deeper than the limit of %d levels", MAX_DEPTH);
    for (xmlNode *child = xmlFirstElementChild(parent), *next = NULL; child; child = next) {
        next = xmlNextElementSibling(child);
        const bool is_include = gait_xml_is(child, "include");
        if (!(is_include ? splice(reader, child, depth)
                         : splice_includes(reader, child, depth + 1)))
            return false;
        if (is_include) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
    return true;
}

// A tag that is closed too late swallows its neighbours, which would then be lost.
static bool check_leaves(gait_mjcf *reader, const xmlNode *parent)
{
    GAIT_XML_EACH (node, parent, NULL) {
        const bool leaf = gait_xml_is(node, "geom joint freejoint inertial site camera light mesh "
                                            "key pair exclude connect " GAIT_MJCF_ACTUATORS);
        if (!(leaf ? gait_xml_check_children(node, "", "plugin", reader->error)
                   : check_leaves(reader, node)))
            return false;
    }
    return true;
}

static bool read_compiler(gait_mjcf *reader, const xmlNode *node)
{
    int radians = reader->angle_unit == 1;
    const gait_xml_field fields[] = {
        {.names = "angle", .choice = &radians, .choices = "degree radian"},
        {.names = "coordinate", .choice = &reader->global, .choices = "local global"},
        {.names = "eulerseq", .text = &reader->euler_order},
        {.names = "meshdir", .text = &reader->mesh_folder},
        {.names = "assetdir", .text = gait_xml_text(node, "meshdir") ? NULL : &reader->mesh_folder},
        GAIT_MJCF_FLAG("strippath", &reader->strip_paths),
        GAIT_MJCF_FLAG("inertiafromgeom", &reader->mass_from_geoms),
        {.names = "inertiagrouprange", .numbers = reader->mass_groups, .most = 2},
        {.names = "settotalmass", .numbers = &reader->total_mass},
        {.names = "boundmass", .numbers = &reader->least_mass, .unsigned_only = true},
        {.names = "boundinertia", .numbers = &reader->least_inertia, .unsigned_only = true},
        {.names = "autolimits balanceinertia texturedir discardvisual convexhull usethread "
                  "fusestatic alignfree saveinertial exactmeshinertia fitaabb"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    reader->angle_unit = radians ? 1 : GAIT_DEGREE;
    if (strlen(reader->euler_order) != 3 || strspn(reader->euler_order, "xyzXYZ") != 3)
        return gait_xml_reject(reader->error, node, "eulerseq needs three axes, such as 'xyz'");
    return true;
}

static bool read_flags(gait_mjcf *reader, xmlNode *node)
{
    int gravity = 1, contact = 1, filter_parent = 1, kept = 0;
    const gait_xml_field fields[] = {
        {.names = "gravity", .choice = &gravity, .choices = "disable enable"},
        {.names = "contact", .choice = &contact, .choices = "disable enable"},
        {.names = "filterparent", .choice = &filter_parent, .choices = "disable enable"},
        {.names = "constraint equality frictionloss limit passive spring damper clampctrl "
                  "actuation",
         .choice = &kept,
         .choices = "enable"},
        {.names = "warmstart refsafe sensor sensornoise midphase eulerdamp autoreset override "
                  "energy fwdinv invdiscrete multiccd island nativeccd sleep"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    if (!gravity)
        reader->draft->robot->gravity = (gait_vec3){0};
    reader->draft->contactless |= !contact;
    reader->draft->neighbours_collide |= !filter_parent;
    return true;
}

static bool read_option(gait_mjcf *reader, const xmlNode *node)
{
    const gait_xml_field fields[] = {
        {.names = "gravity", .vector = &reader->draft->robot->gravity},
        {.names = "density viscosity", .unmodelled = true},
        {.names = "timestep integrator cone jacobian solver iterations tolerance impratio "
                  "ls_iterations ls_tolerance noslip_iterations noslip_tolerance ccd_iterations "
                  "ccd_tolerance mpr_iterations mpr_tolerance sdf_iterations sdf_initpoints "
                  "sleep_tolerance collision o_margin o_solref o_solimp o_friction",
         .seen = &reader->tuned},
        {.names = "apirate magnetic wind"},
        {0}};
    return gait_xml_read(node, fields, reader->error) &&
           gait_xml_check_children(node, "flag", "", reader->error);
}

static bool read_settings(gait_mjcf *reader)
{
    GAIT_XML_EACH (node, reader->root, "compiler option")
        if (!(gait_xml_is(node, "option") ? read_option : read_compiler)(reader, node))
            return false;
    return gait_mjcf_visit(reader, "option", "flag", read_flags);
}

static void set_total_mass(gait_robot *robot, double total)
{
    double sum = 0;
    for (int i = 0; i < robot->link_count; i++)
        sum += robot->links[i].mass;
    for (int i = 0; i < robot->link_count && sum > 0; i++) {
        gait_mass mass = gait_link_mass(&robot->links[i]);
        gait_mass_scale(&mass, total / sum);
        gait_link_set_mass(&robot->links[i], &mass);
    }
}

static bool read_model(gait_mjcf *reader)
{
    const char *name = NULL;
    const gait_xml_field fields[] = {{.names = "model", .text = &name}, {0}};
    if (!gait_xml_read(reader->root, fields, reader->error) ||
        !splice_includes(reader, reader->root, 0) || !check_leaves(reader, reader->root) ||
        !gait_xml_check_children(reader->root,
                                 "compiler option size visual statistic default custom asset "
                                 "worldbody contact equality tendon actuator sensor keyframe "
                                 "extension",
                                 "deformable", reader->error) ||
        !read_settings(reader) || !gait_mjcf_read_defaults(reader) ||
        !gait_mjcf_read_assets(reader) || !gait_mjcf_read_world(reader))
        return false;
    if (name)
        gait_name_set(reader->draft->robot->name, name);
    if (reader->total_mass > 0)
        set_total_mass(reader->draft->robot, reader->total_mass);
    return gait_mjcf_read_constraints(reader) && gait_mjcf_read_actuators(reader) &&
           gait_mjcf_read_custom(reader) && gait_mjcf_read_keyframes(reader);
}

bool gait_mjcf_read(gait_draft *draft, xmlNode *root)
{
    gait_mjcf reader = {.draft = draft,
                        .error = draft->error,
                        .root = root,
                        .angle_unit = GAIT_DEGREE,
                        .euler_order = "xyz",
                        .mesh_folder = "",
                        .mass_from_geoms = GAIT_MJCF_AUTO,
                        .mass_groups = {0, 5}};
    const bool read = read_model(&reader);
    if (reader.tuned)
        gait_draft_note(draft, "settings for MuJoCo's solver (timestep, solref, margin and the "
                               "like) are not used");
    free(reader.classes);
    free(reader.items);
    return read;
}
