#include "robots/import.h"

#include "base/memory.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct aiScene *import_scene(const void *bytes, size_t size, const char *format)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    // Robot files use a mesh's own axes, whatever it calls up.
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_RVC_FLAGS,
                               aiComponent_NORMALS | aiComponent_TANGENTS_AND_BITANGENTS |
                                   aiComponent_COLORS | aiComponent_TEXCOORDS);
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_RemoveComponent |
                           aiProcess_Triangulate | aiProcess_PreTransformVertices |
                           aiProcess_JoinIdenticalVertices;
    const struct aiScene *scene =
        aiImportFileFromMemoryWithProperties(bytes, (unsigned)size, steps, format, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

// Assimp passes over a vertex that follows a byte-order mark or has a number such as .06, and the
// faces then join the wrong ones.
static const struct aiScene *import_obj(const char *text, size_t size)
{
    char *plain = GAIT_NEW(char, 2 * size + 1);
    size_t length = 0;
    for (size_t i = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++) {
        if (text[i] == '.' && i > 0 && isblank((unsigned char)text[i - 1]))
            plain[length++] = '0';
        plain[length++] = text[i];
    }
    const struct aiScene *scene = import_scene(plain, length, "obj");
    free(plain);
    return scene;
}

static void append_part(gait_mesh *mesh, const struct aiMesh *part)
{
    const int first = mesh->vertex_count;
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        const struct aiVector3D v = part->mVertices[i];
        *GAIT_APPEND(mesh->vertices, mesh->vertex_count) = (gait_vec3){v.x, v.y, v.z};
    }
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        if (part->mFaces[i].mNumIndices != 3)
            continue;
        int *corners = *GAIT_APPEND(mesh->triangles, mesh->triangle_count);
        for (int k = 0; k < 3; k++)
            corners[k] = first + (int)part->mFaces[i].mIndices[k];
    }
}

static void gather(const struct aiScene *scene, bool coloured, gait_mesh_file *file)
{
    unsigned most_faces = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *part = scene->mMeshes[i];
        if (!(part->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
            continue;
        append_part(&file->mesh, part);
        struct aiColor4D colour;
        if (coloured && part->mNumFaces > most_faces &&
            aiGetMaterialColor(scene->mMaterials[part->mMaterialIndex], AI_MATKEY_COLOR_DIFFUSE,
                               &colour) == aiReturn_SUCCESS) {
            most_faces = part->mNumFaces;
            memcpy(file->colour, (float[]){colour.r, colour.g, colour.b, 1}, sizeof file->colour);
        }
    }
}

bool gait_mesh_import(const char *path, const void *bytes, size_t size, gait_mesh_file *file,
                      gait_error *error)
{
    const char *dot = strrchr(path, '.'), *format = dot ? dot + 1 : "";
    const bool collada = strcasecmp(format, "dae") == 0, obj = strcasecmp(format, "obj") == 0;
    if (!collada && !obj && strcasecmp(format, "stl") != 0)
        return gait_reject(error, "mesh '%s' is not STL, OBJ or DAE; convert it to one", path);
    static const char pointer[] = "version https://git-lfs";
    if (size >= sizeof pointer && memcmp(bytes, pointer, sizeof pointer - 1) == 0)
        return gait_reject(error, "mesh '%s' is only a Git LFS pointer; run `git lfs pull`", path);
    *file = (gait_mesh_file){0};
    if (size == 0 || (strcasecmp(format, "stl") == 0 && (size == 80 || size == 84)))
        return true;
    const struct aiScene *scene = obj ? import_obj(bytes, size) : import_scene(bytes, size, format);
    if (!scene)
        return gait_reject(error, "mesh '%s' is damaged (%s); export it again", path,
                           aiGetErrorString());
    gather(scene, collada, file);
    file->y_up = collada && memmem(bytes, size, ">Y_UP<", 6);
    aiReleaseImport(scene);
    if (file->mesh.triangle_count > 0 && isfinite(gait_length(gait_mesh_middle(&file->mesh))))
        return true;
    gait_mesh_free(&file->mesh);
    return gait_reject(error, "mesh '%s' has no usable triangles; export it again", path);
}
