// Geoms, and the meshes and materials that they use.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAST_VISIBLE_GROUP = 2,
    INERTIA_EXACT = 1,
    INERTIA_CONVEX,
    INERTIA_SHELL,
};

bool gait_mjcf_overlay_geom(gait_mjcf *reader, const xmlNode *node, gait_mjcf_geom *geom)
{
    const gait_xml_field fields[] = {
        {.names = "type",
         .choice = &geom->type,
         .choices = "plane sphere capsule cylinder box ellipsoid mesh hfield sdf"},
        {.names = "size", .numbers = geom->size, .least = 1, .most = 3},
        {.names = "fromto", .numbers = geom->ends, .most = 6, .seen = &geom->has_ends},
        {.names = "pos", .vector = &geom->pose.position},
        {.names = "contype", .numbers = &geom->contype},
        {.names = "conaffinity", .numbers = &geom->conaffinity},
        {.names = "condim", .numbers = &geom->condim},
        {.names = "priority", .numbers = &geom->priority},
        {.names = "group", .numbers = &geom->group},
        {.names = "friction",
         .numbers = geom->friction,
         .least = 1,
         .most = 3,
         .unsigned_only = true},
        {.names = "mass", .numbers = &geom->mass, .unsigned_only = true},
        {.names = "density", .numbers = &geom->density, .unsigned_only = true},
        {.names = "rgba", .numbers = geom->rgba, .least = 1, .most = 4, .seen = &geom->coloured},
        {.names = "fitscale", .numbers = &geom->fit_scale},
        {.names = "mesh", .text = &geom->mesh},
        {.names = "material", .text = &geom->material},
        {.names = "solmix solref solimp margin gap", .seen = &reader->tuned},
        {.names = "name class user hfield fluidshape fluidcoef " GAIT_MJCF_ORIENTATIONS},
        {.names = "shellinertia", .unmodelled = true},
        {0}};
    return gait_xml_read(node, fields, reader->error) &&
           gait_mjcf_orientation(reader, node, &geom->pose.rotation);
}

static bool declare_asset(gait_mjcf *reader, xmlNode *node)
{
    const char *name = gait_xml_text(node, "name"), *file = gait_xml_text(node, "file");
    char stem[GAIT_NAME_SIZE] = "";
    if (file) {
        gait_name_set(stem, gait_base_name(file));
        if (strrchr(stem, '.'))
            *strrchr(stem, '.') = '\0';
    }
    const char *kind = gait_xml_is(node, "mesh") ? "mesh" : "material";
    gait_mjcf_item *item = gait_mjcf_declare(reader, kind, name ? name : stem, node);
    if (item)
        item->index = GAIT_NO_INDEX; // until a geom uses it
    return item;
}

bool gait_mjcf_read_assets(gait_mjcf *reader)
{
    GAIT_XML_EACH (section, reader->root, "asset")
        if (!gait_xml_check_children(section, "mesh material texture hfield skin", "model",
                                     reader->error))
            return false;
    return gait_mjcf_visit(reader, "asset", "mesh material", declare_asset);
}

static const gait_mesh_file *fetch_mesh(gait_mjcf *reader, const char *file)
{
    if (reader->strip_paths)
        file = gait_base_name(file);
    const bool in_folder = reader->mesh_folder[0] && file[0] != '/' && !strstr(file, "://");
    char *name = gait_format("%s/%s", reader->mesh_folder, file);
    const gait_mesh_file *found = gait_files_mesh(reader->sketch->files, reader->sketch->place.file,
                                                  in_folder ? name : file, reader->error);
    free(name);
    if (!found || found->mesh.triangle_count > 0)
        return found;
    (void)gait_reject(reader->error, "mesh '%s' is empty; export it again", file);
    return NULL;
}

// A mesh written out in the file is the hull of its vertices.
static bool read_vertices(gait_mjcf *reader, const xmlNode *node, gait_mesh *mesh)
{
    double *numbers = NULL;
    int count = 0;
    const bool read = gait_xml_numbers(node, "vertex", &numbers, &count, reader->error);
    if (read && count % 3 == 0)
        *mesh = gait_mesh_hull((const gait_vec3 *)numbers, count / 3, count / 3);
    free(numbers);
    return read && (mesh->triangle_count > 0 ||
                    gait_xml_reject(reader->error, node,
                                    "<mesh> needs a file, or x y z for four or more vertices"));
}

// Leaves the asset without an index, and the reason in the error, if its file cannot be read.
static bool load_mesh(gait_mjcf *reader, gait_mjcf_item *asset, const gait_mjcf_mesh *values)
{
    const xmlNode *node = asset->node;
    gait_pose reference = GAIT_ORIGIN;
    double q[4] = {1, 0, 0, 0};
    const gait_xml_field fields[] = {{.names = "refpos", .vector = &reference.position},
                                     {.names = "refquat", .numbers = q, .most = 4}};
    const char *file = gait_xml_text(node, "file");
    gait_mesh written = {0};
    if (!gait_xml_read_one(node, &fields[0], reader->error) ||
        !gait_xml_read_one(node, &fields[1], reader->error) ||
        (!file && !read_vertices(reader, node, &written)))
        return false;
    const gait_mesh_file *found = file ? fetch_mesh(reader, file) : NULL;
    if (file && !found) {
        gait_error_locate(reader->error, gait_xml_place(node));
        return true;
    }
    reference.rotation = gait_quat_normalize((gait_quat){q[0], q[1], q[2], q[3]});
    const gait_mesh placed = gait_mesh_placed(found ? &found->mesh : &written,
                                              gait_pose_inverse(reference), values->scale);
    gait_mesh_free(&written);
    asset->index = gait_sketch_add_mesh(reader->sketch, placed, gait_xml_place(node));
    return asset->index != GAIT_NO_INDEX;
}

static gait_mass mesh_mass(const gait_mesh *mesh, int method)
{
    if (method != INERTIA_CONVEX)
        return gait_mesh_mass(mesh, method == INERTIA_EXACT);
    gait_mesh hull = gait_mesh_hull(mesh->vertices, mesh->vertex_count, mesh->vertex_count);
    const gait_mass mass = gait_mesh_mass(&hull, true);
    gait_mesh_free(&hull);
    return mass;
}

// Sizes and places a primitive by the box that has a mesh's inertia.
static void fit_primitive(gait_shape *shape, const gait_mass *mass, double scale)
{
    double m[3], half[3];
    const gait_quat axes = gait_mass_principal(mass, m);
    for (int i = 0; i < 3; i++)
        half[i] = scale * sqrt(1.5 * (m[0] + m[1] + m[2] - 2 * m[i]) / mass->mass);
    const double radius = (half[0] + half[1]) / 2;
    shape->size = (gait_vec3){half[0], half[1], half[2]};
    if (shape->type == GAIT_SHAPE_SPHERE)
        shape->size = (gait_vec3){(half[0] + half[1] + half[2]) / 3, 0, 0};
    else if (shape->type == GAIT_SHAPE_CYLINDER)
        shape->size = (gait_vec3){radius, 0, half[2]};
    else if (shape->type == GAIT_SHAPE_CAPSULE)
        shape->size = (gait_vec3){radius, 0, fmax(0, half[2] - radius / 2)};
    shape->pose = gait_compose(shape->pose, (gait_pose){mass->centre, axes});
    shape->mesh = GAIT_NO_INDEX;
}

static void size_primitive(gait_shape *shape, const gait_mjcf_geom *geom, gait_pose frame)
{
    const bool round = shape->type == GAIT_SHAPE_CAPSULE || shape->type == GAIT_SHAPE_CYLINDER;
    const double *size = geom->size, *ends = geom->ends;
    shape->size = round ? (gait_vec3){size[0], 0, size[1]} : (gait_vec3){size[0], size[1], size[2]};
    if (!geom->has_ends || shape->type == GAIT_SHAPE_SPHERE || shape->type == GAIT_SHAPE_PLANE)
        return;
    const gait_vec3 to = {ends[3], ends[4], ends[5]};
    const gait_vec3 half = gait_scale(gait_sub((gait_vec3){ends[0], ends[1], ends[2]}, to), 0.5);
    shape->size = (gait_vec3){size[0], round ? 0 : size[0], gait_length(half)};
    const gait_quat along = gait_quat_between(GAIT_Z_AXIS, gait_normalize(half));
    shape->pose = gait_compose(frame, (gait_pose){gait_add(to, half), along});
}

static bool paint(gait_mjcf *reader, const gait_mjcf_geom *geom, gait_shape *shape)
{
    gait_mjcf_class material;
    const gait_mjcf_item *item = geom->material && !geom->coloured
                                     ? gait_mjcf_find(reader, "material", geom->material)
                                     : NULL;
    if (item && !gait_mjcf_resolve(reader, item->node, 0, &material))
        return false;
    for (int i = 0; i < 4; i++)
        shape->colour[i] = (float)gait_clamp(item ? material.rgba[i] : geom->rgba[i], 0, 1);
    shape->visible = geom->group <= LAST_VISIBLE_GROUP && shape->colour[3] > 0;
    return true;
}

static bool gives_mass(const gait_mjcf *reader, const gait_mjcf_geom *geom,
                       const gait_mjcf_scope *scope)
{
    return scope->geom_mass && (isnan(geom->mass) ? geom->density : geom->mass) > 0 &&
           geom->group >= reader->mass_groups[0] && geom->group <= reader->mass_groups[1];
}

static int whole(double value)
{
    return (int)gait_clamp(value, INT_MIN, INT_MAX);
}

// Gives the shape its mesh, or the size that fits it, and `volume` when that is needed.
// A missing mesh that is only drawn leaves a mesh shape without an index.
static bool use_mesh(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_geom *geom,
                     gait_shape *shape, gait_mass *volume)
{
    gait_mjcf_item *asset = gait_mjcf_lookup(reader, "mesh", geom->mesh, node);
    gait_mjcf_class values;
    if (!asset || !gait_mjcf_resolve(reader, asset->node, 0, &values) ||
        (asset->index == GAIT_NO_INDEX && !load_mesh(reader, asset, &values.mesh)))
        return false;
    shape->mesh = asset->index;
    if (shape->mesh == GAIT_NO_INDEX) {
        shape->type = GAIT_SHAPE_MESH;
        gait_sketch_miss_mesh(reader->sketch, shape->link, gait_xml_text(asset->node, "file"));
        return !shape->solid && !volume;
    }
    if (!volume && shape->type == GAIT_SHAPE_MESH)
        return true;
    if (values.mesh.inertia == INERTIA_SHELL)
        return gait_xml_reject(reader->error, node,
                               "the mass of a shell is not modelled; give the body an <inertial>");
    const gait_mass mass =
        mesh_mass(&reader->sketch->robot->meshes[shape->mesh], values.mesh.inertia);
    if (shape->type != GAIT_SHAPE_MESH)
        fit_primitive(shape, &mass, geom->fit_scale);
    else if (volume)
        *volume = mass;
    return true;
}

static bool add_shape(gait_mjcf *reader, xmlNode *node, const gait_mjcf_geom *geom,
                      const gait_shape *shape, int body)
{
    const gait_surface surface = {.place = gait_xml_place(node),
                                  .body = body,
                                  .type = (unsigned)whole(geom->contype),
                                  .affinity = (unsigned)whole(geom->conaffinity),
                                  .friction = geom->friction[0],
                                  .priority = whole(geom->priority),
                                  .dimensions = whole(geom->condim)};
    const bool missing = shape->type == GAIT_SHAPE_MESH && shape->mesh == GAIT_NO_INDEX;
    gait_mjcf_item *item = gait_mjcf_declare(reader, "geom", shape->name, node);
    if (!item)
        return false;
    item->index = missing ? GAIT_NO_INDEX : gait_sketch_add_shape(reader->sketch, shape, &surface);
    return missing || item->index != GAIT_NO_INDEX;
}

bool gait_mjcf_read_geom(gait_mjcf *reader, xmlNode *node, const gait_mjcf_scope *scope)
{
    gait_mjcf_class values;
    if (!gait_mjcf_resolve(reader, node, scope->class, &values))
        return false;
    const gait_mjcf_geom *geom = &values.geom;
    if (geom->type > GAIT_SHAPE_MESH)
        return gait_xml_reject(reader->error, node,
                               "height fields and distance fields are not modelled; remove the "
                               "geom, and see --terrain");
    if (geom->type == GAIT_SHAPE_MESH && !geom->mesh)
        return gait_xml_reject(reader->error, node, "a mesh geom needs mesh=\"NAME\"");
    gait_shape shape = {.type = (gait_shape_type)geom->type,
                        .link = scope->link,
                        .pose = gait_compose(scope->frame, geom->pose),
                        .mesh = GAIT_NO_INDEX,
                        .hull = GAIT_NO_INDEX,
                        .solid = geom->contype != 0 || geom->conaffinity != 0};
    const char *name = gait_xml_text(node, "name");
    gait_name_set(shape.name, name ? name : "");
    const bool weighs = gives_mass(reader, geom, scope);
    gait_mass mass = {0};
    if (!geom->mesh)
        size_primitive(&shape, geom, scope->frame);
    else if (!use_mesh(reader, node, geom, &shape, weighs ? &mass : NULL))
        return false;
    if (weighs && shape.type != GAIT_SHAPE_MESH)
        mass = gait_shape_mass(reader->sketch->robot, &shape);
    if (weighs && mass.mass > 0) {
        gait_mass_scale(&mass, isnan(geom->mass) ? geom->density : geom->mass / mass.mass);
        gait_mass_add(scope->geom_mass, &mass, shape.pose);
    }
    return paint(reader, geom, &shape) && add_shape(reader, node, geom, &shape, scope->body);
}
