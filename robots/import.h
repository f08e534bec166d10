// Mesh files, read through assimp.
#ifndef GAIT_ROBOTS_IMPORT_H
#define GAIT_ROBOTS_IMPORT_H

#include "robots/mesh.h"

typedef struct {
    gait_mesh mesh;
    float colour[4]; // of its largest part; transparent if the format has none
    bool y_up;       // a DAE file says so, though the mesh keeps its own axes
} gait_mesh_file;

// Reads the contents of an STL, OBJ or DAE file, and opens no other file. The mesh is empty only
// for an empty file or an STL that is just a header, as CAD exporters write for a link with no
// parts.
bool gait_mesh_import(const char *path, const void *bytes, size_t size, gait_mesh_file *file,
                      gait_error *error);

#endif
