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
    xmlDoc *document = gait_xml_parse(reader->draft->files, file, reader->error);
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
        GAIT_MJCF_FLAG("balanceinertia", &reader->balance_inertia),
        GAIT_MJCF_FLAG("exactmeshinertia", &reader->exact_meshes),
        GAIT_MJCF_FLAG("fitaabb", &reader->fit_bounds),
        {.names = "autolimits texturedir discardvisual convexhull usethread fusestatic alignfree "
                  "saveinertial"},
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
        {.names = "warmstart refsafe midphase eulerdamp override multiccd island nativeccd sleep",
         .seen = &reader->tuned},
        {.names = "sensor sensornoise autoreset energy fwdinv invdiscrete"},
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
    const char *disabled = "";
    const gait_xml_field fields[] = {
        {.names = "gravity", .vector = &reader->draft->robot->gravity},
        {.names = "density viscosity",
         .remedy = "there are no fluid forces, so remove it, and give the joints damping for drag"},
        {.names = "actuatorgroupdisable", .text = &disabled},
        {.names = "timestep integrator cone jacobian solver iterations tolerance impratio "
                  "ls_iterations ls_tolerance noslip_iterations noslip_tolerance ccd_iterations "
                  "ccd_tolerance mpr_iterations mpr_tolerance sdf_iterations sdf_initpoints "
                  "sleep_tolerance collision o_margin o_solref o_solimp o_friction",
         .seen = &reader->tuned},
        {.names = "apirate magnetic wind"},
        {0}};
    return gait_xml_read(node, fields, reader->error) &&
           gait_xml_check_children(node, "flag", reader->error) &&
           (!disabled[0] || gait_xml_reject(reader->error, node,
                                            "actuatorgroupdisable is not modelled; remove it and "
                                            "the actuators that it disables"));
}

static bool read_settings(gait_mjcf *reader)
{
    GAIT_XML_EACH (node, reader->root, "compiler option")
        if (!(gait_xml_is(node, "option") ? read_option : read_compiler)(reader, node))
            return false;
    return gait_mjcf_visit(reader, "option", "flag", read_flags);
}

static void set_total_mass(gait_robot *robot, double total, double scenery)
{
    double sum = scenery;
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
        !splice_includes(reader, reader->root, 0) ||
        !gait_mjcf_check_elements(reader, reader->root) ||
        !gait_xml_check_children(reader->root,
                                 "compiler option size visual statistic default custom asset "
                                 "worldbody contact equality tendon actuator sensor keyframe "
                                 "extension deformable",
                                 reader->error) ||
        !read_settings(reader) || !gait_mjcf_read_defaults(reader) ||
        !gait_mjcf_read_assets(reader) || !gait_mjcf_read_world(reader))
        return false;
    if (name)
        gait_name_set(reader->draft->robot->name, name);
    if (reader->total_mass > 0)
        set_total_mass(reader->draft->robot, reader->total_mass, reader->scenery_mass);
    return gait_mjcf_read_tendons(reader) && gait_mjcf_read_actuators(reader) &&
           gait_mjcf_read_constraints(reader) && gait_mjcf_read_custom(reader) &&
           gait_mjcf_read_keyframes(reader);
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
                        .mass_groups = {0, 5},
                        .items = GAIT_NEW(gait_mjcf_item, GAIT_MJCF_MAX_ITEMS),
                        .names = xmlHashCreate(0)};
    const bool read = read_model(&reader);
    if (reader.tuned)
        gait_draft_note(draft, "settings for MuJoCo's solver (timestep, solref, margin and the "
                               "like) are not used");
    gait_draft_note_names(
        draft, &reader.outranked,
        "as in MuJoCo, a default's euler, axisangle, xyaxes or zaxis outranks a quat");
    gait_draft_note_names(draft, &reader.unlimited,
                          "as in MuJoCo, a range with equal ends is no limit");
    gait_draft_note_names(draft, &reader.short_keys,
                          "a keyframe's qpos is short, so its last joints stay as written");
    xmlHashFree(reader.names, NULL);
    free(reader.tendons);
    free(reader.classes);
    free(reader.items);
    return read;
}
