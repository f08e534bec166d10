// What the parts of the URDF reader share.
#ifndef GAIT_ROBOTS_URDF_READER_H
#define GAIT_ROBOTS_URDF_READER_H

#include "robots/attributes.h"
#include "robots/draft.h"

#define GAIT_URDF_SHAPES "sphere capsule cylinder box mesh"

// A <link>, which fixed joints may merge with others into one of the robot's links.
typedef struct {
    const char *name;
    const xmlNode *node;
    const xmlNode *joint; // from its parent
    int parent;           // a body, or GAIT_NO_INDEX
    int link;
    gait_pose frame; // in the link's
    bool placed;
} gait_urdf_body;

typedef struct {
    const char *name;
    double rgba[4];
} gait_urdf_material;

// A mesh file at one scale.
typedef struct {
    const char *file;
    gait_vec3 scale;
    int index;
} gait_urdf_mesh;

typedef struct {
    gait_draft *draft;
    gait_error *error;
    const xmlNode *root;
    gait_urdf_body *bodies;
    gait_urdf_material *materials;
    gait_urdf_mesh *meshes;
    int body_count, material_count, mesh_count;
    gait_name_list unlimited, default_friction;
} gait_urdf;

static inline const xmlNode *gait_urdf_child(const xmlNode *node, const char *names)
{
    return node ? gait_xml_find(node->children, names) : NULL;
}

// Notes what is misspelt, misplaced or repeated, and so has no effect.
void gait_urdf_note_strays(gait_draft *draft, const xmlNode *root);
// The pose in an element's <origin>, within `frame`.
bool gait_urdf_origin(gait_urdf *reader, const xmlNode *parent, gait_pose frame, gait_pose *pose);
// Remembers a material that has a colour, and gives the colour of one that was defined before.
bool gait_urdf_read_material(gait_urdf *reader, const xmlNode *node, double rgba[4]);
// Adds the mass and shapes of a body that has been placed.
bool gait_urdf_read_contents(gait_urdf *reader, int body);

#endif
