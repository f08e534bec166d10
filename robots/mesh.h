// Triangle meshes: importing them through assimp, and their convex hulls through qhull.
#ifndef GAIT_ROBOTS_MESH_H
#define GAIT_ROBOTS_MESH_H

#include "robots/robot.h"

enum {
    GAIT_MAX_TRIANGLES = 5000000, // in one robot
    GAIT_HULL_VERTICES = 40,      // in a hull that collides
};

typedef struct {
    gait_mesh mesh;
    float colour[4]; // of its largest part; transparent if the format has none
} gait_mesh_file;

static inline gait_vec3 gait_stretch(gait_vec3 v, gait_vec3 factors)
{
    return (gait_vec3){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

// Reads the contents of an STL, OBJ or DAE file, and opens no other file. The mesh is empty only
// for an STL that is just a header, which CAD exporters write for a link with no parts.
bool gait_mesh_import(const char *path, const void *bytes, size_t size, gait_mesh_file *file,
                      gait_error *error);
void gait_mesh_free(gait_mesh *mesh);

// A copy that is moved and then stretched. A mirror image still winds anticlockwise.
gait_mesh gait_mesh_placed(const gait_mesh *mesh, gait_pose pose, gait_vec3 stretch);
// A convex hull on at most `most` of the points, those that stick out furthest. It is empty
// if they lie in a plane.
gait_mesh gait_mesh_hull(const gait_vec3 *points, int count, int most);

gait_vec3 gait_mesh_normal(const gait_mesh *mesh, int triangle); // twice its area long
gait_vec3 gait_mesh_support(const gait_mesh *mesh, gait_vec3 direction);
double gait_mesh_radius(const gait_mesh *mesh);
gait_vec3 gait_mesh_middle(const gait_mesh *mesh); // the mean of its vertices

#endif
