// What a <link> holds: its mass, its shapes and, from extensions, its friction.
#include "base/file.h"
#include "base/memory.h"
#include "robots/mass.h"
#include "robots/urdf/reader.h"

#include <stdlib.h>
#include <string.h>

#define MOST_FRICTION 10 // more stands for "never slips"

static bool read_inertial(gait_urdf *reader, const gait_urdf_body *body)
{
    const xmlNode *node = gait_urdf_child(body->node, "inertial");
    double mass = 0, m[6] = {0};
    const gait_xml_field value[] = {
        {.names = "value", .numbers = &mass, .required = true, .unsigned_only = true}, {0}};
    const gait_xml_field moments[] = {
        {.names = "ixx", .numbers = &m[0]}, {.names = "iyy", .numbers = &m[1]},
        {.names = "izz", .numbers = &m[2]}, {.names = "ixy", .numbers = &m[3]},
        {.names = "ixz", .numbers = &m[4]}, {.names = "iyz", .numbers = &m[5]},
        {.names = "iyx izx izy"},           {0}};
    gait_pose pose;
    if (!gait_urdf_origin(reader, node, body->frame, &pose) ||
        !gait_xml_read_open(gait_urdf_child(node, "mass"), value, reader->error) ||
        !gait_xml_read_open(gait_urdf_child(node, "inertia"), moments, reader->error))
        return false;
    const gait_mass own = gait_mass_of(mass, m);
    if (body->link != GAIT_WORLD)
        gait_link_add_mass(&reader->draft->robot->links[body->link], &own, pose);
    return true;
}

// The number in the first element with one of these names at any depth, or NAN.
static double find_number(const xmlNode *parent, const char *names)
{
    GAIT_XML_EACH (node, parent, NULL) {
        const char *text = gait_xml_text(node, "value");
        if (!text && node->children)
            text = (const char *)node->children->content;
        const double number =
            gait_xml_is(node, names) && text ? strtod(text, NULL) : find_number(node, names);
        if (!isnan(number))
            return number;
    }
    return NAN;
}

// As Bullet, Drake or Gazebo writes it.
static double find_friction(gait_urdf *reader, const gait_urdf_body *body)
{
    double friction = find_number(body->node, "lateral_friction mu_dynamic mu");
    GAIT_XML_EACH (node, reader->root, "gazebo") {
        const char *reference = gait_xml_text(node, "reference");
        if (isnan(friction) && reference && strcmp(reference, body->name) == 0)
            friction = find_number(node, "mu1 mu");
    }
    reader->draft->rolling_friction |= find_number(body->node, "rolling_friction") > 0 ||
                                       find_number(body->node, "spinning_friction") > 0;
    if (friction >= 0 && friction < MOST_FRICTION)
        return friction;
    gait_name_list_add(&reader->default_friction, body->name);
    return 1;
}

bool gait_urdf_read_material(gait_urdf *reader, const xmlNode *node, double rgba[4])
{
    const char *name = gait_xml_text(node, "name");
    const xmlNode *colour = gait_urdf_child(node, "color");
    for (int i = 0; name && !colour && i < reader->material_count; i++)
        if (strcmp(reader->materials[i].name, name) == 0)
            memcpy(rgba, reader->materials[i].rgba, sizeof reader->materials[i].rgba);
    const gait_xml_field fields[] = {
        {.names = "rgba", .numbers = rgba, .least = 3, .most = 4}, {.names = "rgb"}, {0}};
    if (!gait_xml_read_open(colour, fields, reader->error))
        return false;
    if (name && colour) {
        gait_urdf_material *material = GAIT_APPEND(reader->materials, reader->material_count);
        material->name = name;
        memcpy(material->rgba, rgba, sizeof material->rgba);
    }
    return true;
}

static int scaled_mesh(gait_urdf *reader, const xmlNode *node, const gait_mesh *mesh,
                       gait_urdf_mesh wanted)
{
    for (int i = 0; i < reader->mesh_count; i++)
        if (strcmp(reader->meshes[i].file, wanted.file) == 0 &&
            gait_length(gait_sub(reader->meshes[i].scale, wanted.scale)) == 0)
            return reader->meshes[i].index;
    wanted.index = gait_draft_add_mesh(
        reader->draft, gait_mesh_placed(mesh, GAIT_ORIGIN, wanted.scale), gait_xml_place(node));
    *GAIT_APPEND(reader->meshes, reader->mesh_count) = wanted;
    return wanted.index;
}

// A file that is also meant for MuJoCo may name the folder of its meshes in an extension.
static const gait_mesh_file *fetch_mesh(gait_urdf *reader, const char *file)
{
    gait_draft *draft = reader->draft;
    const char *folder = gait_xml_text(
        gait_urdf_child(gait_urdf_child(reader->root, "mujoco"), "compiler"), "meshdir");
    const gait_mesh_file *found =
        gait_files_mesh(draft->files, draft->place.file, file, reader->error);
    if (found || !folder)
        return found;
    char *name = gait_format("%s/%s", folder, gait_file_name(file));
    found = gait_files_mesh(draft->files, draft->place.file, name, reader->error);
    free(name);
    return found;
}

// A mesh that is empty, or is missing and only drawn, leaves the shape without one.
static bool read_mesh(gait_urdf *reader, const xmlNode *node, gait_shape *shape, double rgba[4])
{
    const char *file = "";
    double scale[3] = {1, NAN, NAN};
    const gait_xml_field fields[] = {{.names = "filename", .text = &file, .required = true},
                                     {.names = "scale", .numbers = scale, .least = 1, .most = 3},
                                     {0}};
    if (!gait_xml_read_open(node, fields, reader->error))
        return false;
    if (!file[0])
        return true;
    const gait_mesh_file *found = fetch_mesh(reader, file);
    if (!found) {
        gait_error_locate(reader->error, gait_xml_place(node));
        gait_draft_miss_mesh(reader->draft, shape->link, file);
        return !shape->solid;
    }
    if (found->mesh.triangle_count == 0)
        return true;
    for (int i = 0; i < 4 && found->colour[3] > 0; i++)
        rgba[i] = found->colour[i];
    const gait_vec3 stretch = isnan(scale[2]) ? (gait_vec3){scale[0], scale[0], scale[0]}
                                              : (gait_vec3){scale[0], scale[1], scale[2]};
    shape->mesh = scaled_mesh(reader, node, &found->mesh, (gait_urdf_mesh){file, stretch, 0});
    return shape->mesh != GAIT_NO_INDEX;
}

static bool read_geometry(gait_urdf *reader, const xmlNode *parent, gait_shape *shape,
                          double rgba[4])
{
    const xmlNode *geometry = gait_urdf_child(parent, "geometry");
    const xmlNode *node = gait_urdf_child(geometry, GAIT_URDF_SHAPES);
    if (!node)
        return !geometry || !shape->solid ||
               gait_xml_check_children(geometry, GAIT_URDF_SHAPES, "plane", reader->error);
    if (gait_xml_is(node, "mesh"))
        return read_mesh(reader, node, shape, rgba);
    shape->type = (gait_shape_type)(GAIT_SHAPE_SPHERE +
                                    gait_word_index(GAIT_URDF_SHAPES, gait_xml_name(node)));
    const bool box = shape->type == GAIT_SHAPE_BOX, ball = shape->type == GAIT_SHAPE_SPHERE;
    gait_vec3 edges = {0};
    double radius = 0, length = 0;
    const gait_xml_field fields[] = {
        {.names = "size", .vector = &edges, .required = box, .unsigned_only = true},
        {.names = "radius", .numbers = &radius, .required = !box, .unsigned_only = true},
        {.names = "length", .numbers = &length, .required = !box && !ball, .unsigned_only = true},
        {0}};
    if (!gait_xml_read_open(node, fields, reader->error))
        return false;
    shape->size = box ? gait_scale(edges, 0.5) : (gait_vec3){radius, 0, length / 2};
    return true;
}

static bool read_shape(gait_urdf *reader, const xmlNode *node, int index, double friction)
{
    const gait_urdf_body *body = &reader->bodies[index];
    const bool solid = gait_xml_is(node, "collision");
    gait_shape shape = {.type = GAIT_SHAPE_MESH,
                        .link = body->link,
                        .mesh = GAIT_NO_INDEX,
                        .hull = GAIT_NO_INDEX,
                        .visible = !solid,
                        .solid = solid};
    double rgba[4] = {0.6, 0.62, 0.66, 1};
    gait_name_set(shape.name, body->name);
    if (!gait_urdf_origin(reader, node, body->frame, &shape.pose) ||
        !read_geometry(reader, node, &shape, rgba) ||
        !gait_urdf_read_material(reader, gait_urdf_child(node, "material"), rgba))
        return false;
    // Frames for sensors are often given a shape of size 0, and decals a flat one.
    const bool absent = shape.mesh == GAIT_NO_INDEX && gait_length(shape.size) == 0;
    if (absent || (!solid && !gait_shape_has_volume(&shape)))
        return true;
    for (int i = 0; i < 4; i++)
        shape.colour[i] = (float)gait_clamp(rgba[i], 0, 1);
    if (solid && body->link != GAIT_WORLD)
        reader->draft->links[body->link].carrier = false;
    const gait_contact_rules rules = {.place = gait_xml_place(node),
                                      .body = index + 1,
                                      .type = 1,
                                      .affinity = 1,
                                      .friction = friction,
                                      .dimensions = 3};
    return gait_draft_add_shape(reader->draft, &shape, &rules) != GAIT_NO_INDEX;
}

bool gait_urdf_read_contents(gait_urdf *reader, int body)
{
    const gait_urdf_body *self = &reader->bodies[body];
    const double friction =
        gait_urdf_child(self->node, "collision") ? find_friction(reader, self) : 1;
    GAIT_XML_EACH (node, self->node, "visual collision")
        if (!read_shape(reader, node, body, friction))
            return false;
    return read_inertial(reader, self);
}
