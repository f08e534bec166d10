#include "robots/mesh.h"

#include "base/memory.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <libqhull_r/qhull_ra.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    if (strcasecmp(format, "stl") == 0 && (size == 80 || size == 84))
        return true;
    const struct aiScene *scene = obj ? import_obj(bytes, size) : import_scene(bytes, size, format);
    if (!scene)
        return gait_reject(error, "mesh '%s' is damaged (%s); export it again", path,
                           aiGetErrorString());
    gather(scene, collada, file);
    aiReleaseImport(scene);
    if (file->mesh.triangle_count > 0 && isfinite(gait_length(gait_mesh_middle(&file->mesh))))
        return true;
    gait_mesh_free(&file->mesh);
    return gait_reject(error, "mesh '%s' has no usable triangles; export it again", path);
}

void gait_mesh_free(gait_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (gait_mesh){0};
}

static void flip(int corners[3])
{
    const int first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

gait_mesh gait_mesh_placed(const gait_mesh *mesh, gait_pose pose, gait_vec3 stretch)
{
    gait_mesh copy = *mesh;
    copy.vertices = GAIT_NEW(gait_vec3, mesh->vertex_count);
    copy.triangles = gait_copy(mesh->triangles, (size_t)mesh->triangle_count, sizeof(int[3]));
    for (int i = 0; i < mesh->vertex_count; i++)
        copy.vertices[i] = gait_stretch(gait_transform(pose, mesh->vertices[i]), stretch);
    if (stretch.x * stretch.y * stretch.z < 0)
        for (int i = 0; i < copy.triangle_count; i++)
            flip(copy.triangles[i]);
    return copy;
}

static gait_mesh hull_from_facets(qhT *qh, const gait_vec3 *points, int count)
{
    gait_mesh hull = {.vertices = GAIT_NEW(gait_vec3, qh->num_vertices)};
    int *numbers = GAIT_NEW(int, count); // of each point in the hull, counting from 1
    for (const facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        int *corners = *GAIT_APPEND(hull.triangles, hull.triangle_count);
        for (int k = 0; k < 3; k++) {
            const int point = qh_pointid(qh, SETelemt_(facet->vertices, k, vertexT)->point);
            if (!numbers[point]) {
                hull.vertices[hull.vertex_count++] = points[point];
                numbers[point] = hull.vertex_count;
            }
            corners[k] = numbers[point] - 1;
        }
        const gait_vec3 outward = {facet->normal[0], facet->normal[1], facet->normal[2]};
        if (gait_dot(gait_mesh_normal(&hull, hull.triangle_count - 1), outward) < 0)
            flip(corners);
    }
    free(numbers);
    return hull;
}

gait_mesh gait_mesh_hull(const gait_vec3 *points, int count, int most)
{
    double size = 0;
    for (int i = 1; i < count; i++)
        size = fmax(size, gait_length(gait_sub(points[i], points[0])));
    // Q9 adds the furthest point first. TA stops after so many have joined the first four, and W
    // when the rest are too close to matter. Qt splits the faces into triangles.
    char *options = gait_format("qhull Qt Q9 Q12 Pp TA%d W%g", most - 4, 2e-4 * size);
    coordT *coordinates = gait_copy(points, (size_t)count, sizeof *points);
    char *complaints = NULL;
    size_t length = 0;
    FILE *log = open_memstream(&complaints, &length);
    qhT *qh = GAIT_NEW(qhT, 1);
    qh_zero(qh, log);
    gait_mesh hull = {0};
    if (count >= 4 && qh_new_qhull(qh, 3, count, coordinates, False, options, NULL, log) == 0)
        hull = hull_from_facets(qh, points, count);
    int unfreed_blocks = 0, unfreed_bytes = 0;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &unfreed_blocks, &unfreed_bytes);
    fclose(log);
    free(qh);
    free(complaints);
    free(coordinates);
    free(options);
    return hull;
}

gait_vec3 gait_mesh_normal(const gait_mesh *mesh, int triangle)
{
    const int *corners = mesh->triangles[triangle];
    const gait_vec3 first = mesh->vertices[corners[0]];
    return gait_cross(gait_sub(mesh->vertices[corners[1]], first),
                      gait_sub(mesh->vertices[corners[2]], first));
}

gait_vec3 gait_mesh_support(const gait_mesh *mesh, gait_vec3 direction)
{
    int best = 0;
    double furthest = -INFINITY;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const double along = gait_dot(mesh->vertices[i], direction);
        if (along > furthest) {
            furthest = along;
            best = i;
        }
    }
    return mesh->vertices[best];
}

double gait_mesh_radius(const gait_mesh *mesh)
{
    double squared = 0;
    for (int i = 0; i < mesh->vertex_count; i++)
        squared = fmax(squared, gait_dot(mesh->vertices[i], mesh->vertices[i]));
    return sqrt(squared);
}

gait_vec3 gait_mesh_middle(const gait_mesh *mesh)
{
    gait_vec3 sum = {0};
    for (int i = 0; i < mesh->vertex_count; i++)
        sum = gait_add(sum, mesh->vertices[i]);
    return gait_scale(sum, 1.0 / mesh->vertex_count);
}
