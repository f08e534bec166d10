#include "viewer/scene/simplify.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>

static const double SAME_POINT = 1e-3; // of the grain
static const double LEAN = 0.25;       // by which a normal counts as facing along an axis

typedef struct {
    int64_t cell[4]; // the last is its facing
    int vertex;
} located_vertex;

static int compare_cells(const void *first, const void *second)
{
    const located_vertex *a = first, *b = second;
    for (int i = 0; i < GAIT_COUNT(a->cell); i++)
        if (a->cell[i] != b->cell[i])
            return a->cell[i] < b->cell[i] ? -1 : 1;
    return 0;
}

// A copy in which all the vertices in each cube of a grid have become one, at their mean.
// Those that face different ways stay apart, unless `facings` is NULL.
static gait_mesh weld(const gait_mesh *mesh, double grain, const int *facings)
{
    located_vertex *sorted = GAIT_NEW(located_vertex, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const gait_vec3 p = gait_scale(mesh->vertices[i], 1 / grain);
        sorted[i] = (located_vertex){
            {llround(p.x), llround(p.y), llround(p.z), facings ? facings[i] : 0}, i};
    }
    qsort(sorted, (size_t)mesh->vertex_count, sizeof *sorted, compare_cells);

    gait_mesh welded = {.vertices = GAIT_NEW(gait_vec3, mesh->vertex_count),
                        .triangles = gait_alloc((size_t)mesh->triangle_count, sizeof(int[3]))};
    int *renamed = GAIT_NEW(int, mesh->vertex_count);
    for (int start = 0, end = 0; start < mesh->vertex_count; start = end) {
        gait_vec3 sum = {0};
        for (; end < mesh->vertex_count && !compare_cells(&sorted[start], &sorted[end]); end++) {
            sum = gait_add(sum, mesh->vertices[sorted[end].vertex]);
            renamed[sorted[end].vertex] = welded.vertex_count;
        }
        welded.vertices[welded.vertex_count++] = gait_scale(sum, 1.0 / (end - start));
    }
    for (int i = 0; i < mesh->triangle_count; i++) {
        int *kept = welded.triangles[welded.triangle_count];
        for (int k = 0; k < 3; k++)
            kept[k] = renamed[mesh->triangles[i][k]];
        welded.triangle_count += kept[0] != kept[1] && kept[1] != kept[2] && kept[2] != kept[0];
    }
    free(renamed);
    free(sorted);
    return welded;
}

// For each vertex, a bit for each axis that it faces along. Opposite normals never agree in all.
static int *find_facings(const gait_mesh *mesh)
{
    gait_vec3 *normals = GAIT_NEW(gait_vec3, mesh->vertex_count);
    for (int i = 0; i < mesh->triangle_count; i++) {
        const int *corners = mesh->triangles[i];
        for (int k = 0; k < 3; k++) {
            const gait_vec3 at = mesh->vertices[corners[k]];
            const gait_vec3 next = gait_sub(mesh->vertices[corners[(k + 1) % 3]], at);
            const gait_vec3 last = gait_sub(mesh->vertices[corners[(k + 2) % 3]], at);
            const gait_vec3 across = gait_cross(next, last);
            // Weighed by its angle, a plate's narrow rim counts as much as its face.
            normals[corners[k]] = gait_add_scaled(normals[corners[k]], gait_normalize(across),
                                                  atan2(gait_length(across), gait_dot(next, last)));
        }
    }
    int *facings = GAIT_NEW(int, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const gait_vec3 n = gait_normalize(normals[i]);
        facings[i] = (n.x > LEAN) + 2 * (n.y > LEAN) + 4 * (n.z > LEAN);
    }
    free(normals);
    return facings;
}

gait_mesh gait_simplify(const gait_mesh *mesh, double grain)
{
    const gait_mesh joined = weld(mesh, SAME_POINT * grain, NULL); // STL's triangles come loose
    int *facings = find_facings(&joined);
    const gait_mesh thinned = weld(&joined, grain, facings);
    free(facings);
    free(joined.vertices);
    free(joined.triangles);
    return thinned;
}
