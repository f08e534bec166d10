// The meshes and materials that geoms use.
#include "base/file.h"
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    LAST_VISIBLE_GROUP = 2
};

// In the order of the choices for a mesh's `inertia`.
enum {
    INERTIA_LEGACY,
    INERTIA_EXACT,
    INERTIA_CONVEX,
    INERTIA_SHELL,
};

static bool declare_asset(gait_mjcf *reader, xmlNode *node)
{
    const char *name = gait_xml_text(node, "name"), *file = gait_xml_text(node, "file");
    char stem[GAIT_NAME_SIZE] = "";
    if (file) {
        gait_name_set(stem, gait_file_name(file));
        if (strrchr(stem, '.'))
            *strrchr(stem, '.') = '\0';
    }
    gait_mjcf_item *item = gait_mjcf_declare(reader, gait_xml_name(node), name ? name : stem, node);
    if (item)
        item->index = GAIT_NO_INDEX; // until a geom uses it
    return item;
}

bool gait_mjcf_read_assets(gait_mjcf *reader)
{
    return gait_mjcf_check_section(reader, "asset", "mesh material texture hfield skin") &&
           gait_mjcf_visit(reader, "asset", "mesh material hfield", declare_asset);
}

char *gait_mjcf_asset_path(const gait_mjcf *reader, const char *file)
{
    if (reader->strip_paths)
        file = gait_file_name(file);
    const bool in_folder = reader->mesh_folder[0] && file[0] != '/' && !strstr(file, "://");
    return gait_format("%s%s%s", in_folder ? reader->mesh_folder : "", in_folder ? "/" : "", file);
}

// From the main file's folder, or failing that from the included file that names it.
static const gait_mesh_file *fetch_mesh(gait_mjcf *reader, const xmlNode *node, const char *file)
{
    gait_draft *draft = reader->draft;
    const char *beside = gait_xml_place(node).file;
    char *name = gait_mjcf_asset_path(reader, file);
    const gait_mesh_file *found =
        gait_files_mesh(draft->files, draft->place.file, name, reader->error);
    for (int i = 0; i < 2 && !found && beside != draft->place.file; i++)
        found = gait_files_mesh(draft->files, beside, i ? file : name, &(gait_error){0});
    free(name);
    if (!found || found->mesh.triangle_count > 0)
        return found;
    (void)gait_reject(reader->error, "mesh '%s' is empty; export it again", file);
    return NULL;
}

static bool read_faces(gait_mjcf *reader, const xmlNode *node, gait_mesh *mesh)
{
    double *numbers = NULL;
    int count = 0;
    bool read = gait_xml_numbers(node, "face", &numbers, &count, reader->error);
    mesh->triangles = gait_alloc((size_t)count / 3 + 1, sizeof *mesh->triangles);
    mesh->triangle_count = count / 3;
    for (int i = 0; i < count && read; i++) {
        if (count % 3 == 0 && numbers[i] >= 0 && numbers[i] < mesh->vertex_count)
            mesh->triangles[i / 3][i % 3] = (int)numbers[i];
        else
            read = gait_xml_reject(reader->error, node,
                                   "face needs three numbers from 0 to %d for each triangle",
                                   mesh->vertex_count - 1);
    }
    free(numbers);
    return read;
}

// A mesh written out in the file without faces is the hull of its vertices. The caller frees it.
static bool read_vertices(gait_mjcf *reader, const xmlNode *node, gait_mesh *mesh)
{
    double *numbers = NULL;
    int count = 0;
    const bool read = gait_xml_numbers(node, "vertex", &numbers, &count, reader->error);
    *mesh =
        (gait_mesh){.vertices = (gait_vec3 *)numbers, .vertex_count = count % 3 ? 0 : count / 3};
    if (!read || (mesh->vertex_count > 0 && !read_faces(reader, node, mesh)))
        return false;
    if (mesh->triangle_count == 0) {
        const gait_mesh hull =
            gait_mesh_hull(mesh->vertices, mesh->vertex_count, mesh->vertex_count);
        gait_mesh_free(mesh);
        *mesh = hull;
    }
    return mesh->triangle_count > 0 ||
           gait_xml_reject(reader->error, node,
                           "<mesh> needs a file, or x y z for four or more vertices");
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
        (!file && !read_vertices(reader, node, &written))) {
        gait_mesh_free(&written);
        return false;
    }
    const gait_mesh_file *found = file ? fetch_mesh(reader, node, file) : NULL;
    if (file && !found) {
        gait_error_locate(reader->error, gait_xml_place(node));
        return true;
    }
    reference.rotation = gait_quat_normalize((gait_quat){q[0], q[1], q[2], q[3]});
    const gait_mesh placed = gait_mesh_placed(found ? &found->mesh : &written,
                                              gait_pose_inverse(reference), values->scale);
    gait_mesh_free(&written);
    asset->index = gait_draft_add_mesh(reader->draft, placed, gait_xml_place(node));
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

// A box along a mesh's principal axes: the one with its inertia, or the one that bounds it.
static gait_pose fit_box(const gait_mesh *mesh, const gait_mass *mass, bool bounds, double half[3])
{
    double m[3];
    gait_pose pose = {bounds ? (gait_vec3){0} : mass->centre, gait_mass_principal(mass, m)};
    for (int i = 0; i < 3; i++) {
        half[i] = sqrt(1.5 * (m[0] + m[1] + m[2] - 2 * m[i]) / mass->mass);
        if (!bounds)
            continue;
        const gait_vec3 axis = gait_rotate(pose.rotation, gait_axis_direction(2 * i));
        const double high = gait_dot(axis, gait_mesh_support(mesh, axis));
        const double low = gait_dot(axis, gait_mesh_support(mesh, gait_scale(axis, -1)));
        half[i] = (high - low) / 2;
        pose.position = gait_add_scaled(pose.position, axis, (high + low) / 2);
    }
    return pose;
}

static void fit_primitive(gait_shape *shape, const gait_mesh *mesh, const gait_mass *mass,
                          bool bounds, double scale)
{
    double half[3];
    shape->pose = gait_compose(shape->pose, fit_box(mesh, mass, bounds, half));
    shape->mesh = GAIT_NO_INDEX;
    const double radius = bounds ? fmax(half[0], half[1]) : (half[0] + half[1]) / 2;
    gait_vec3 size = {half[0], half[1], half[2]};
    if (shape->type == GAIT_SHAPE_SPHERE)
        size = (gait_vec3){bounds ? fmax(radius, half[2]) : (2 * radius + half[2]) / 3, 0, 0};
    else if (shape->type == GAIT_SHAPE_CYLINDER)
        size = (gait_vec3){radius, 0, half[2]};
    else if (shape->type == GAIT_SHAPE_CAPSULE)
        size = (gait_vec3){radius, 0, fmax(0, half[2] - (bounds ? radius : radius / 2))};
    shape->size = gait_scale(size, scale);
}

bool gait_mjcf_paint(gait_mjcf *reader, const gait_mjcf_geom *geom, gait_shape *shape)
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

bool gait_mjcf_use_mesh(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_geom *geom,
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
        gait_draft_miss_mesh(reader->draft, shape->link, gait_xml_text(asset->node, "file"));
        return !shape->solid && !volume;
    }
    if (!volume && shape->type == GAIT_SHAPE_MESH)
        return true;
    if (values.mesh.inertia == INERTIA_SHELL)
        return gait_xml_reject(reader->error, node,
                               "inertia=\"shell\" is not modelled; give the body an <inertial>");
    const gait_mesh *mesh = &reader->draft->robot->meshes[shape->mesh];
    if (asset->mass.mass == 0)
        asset->mass = mesh_mass(mesh, reader->exact_meshes ? INERTIA_EXACT : values.mesh.inertia);
    if (!(asset->mass.mass > 0) && !reader->draft->files->format_1)
        return gait_xml_reject(
            reader->error, asset->node,
            "mesh '%s' encloses no volume; turn its faces outwards, or give it inertia=\"convex\"",
            asset->name);
    if (shape->type == GAIT_SHAPE_MESH)
        *volume = asset->mass;
    else
        fit_primitive(shape, mesh, &asset->mass, reader->fit_bounds, geom->fit_scale);
    return true;
}
