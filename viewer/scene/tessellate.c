#include "viewer/scene/tessellate.h"

#include "base/memory.h"
#include "viewer/scene/simplify.h"

#include <stdlib.h>

static const double CREASE_COSINE = 0.77; // faces that meet at over 40 degrees show an edge
static const double BEVEL = 0.16;         // of a box's shortest half edge
static const double WALL_SIZE = 6;        // half the drawn width of a plane, in leg lengths

typedef struct {
    gait_triangles *out;
    const gait_shape *shape;
    double grain;
} builder;

static void add_vertex(const builder *to, gait_vec3 position, gait_vec3 normal)
{
    const gait_vec3 p = gait_transform(to->shape->pose, position);
    const gait_vec3 n = gait_rotate(to->shape->pose.rotation, gait_normalize(normal));
    const float *colour = to->shape->colour;
    *GAIT_APPEND(to->out->vertices, to->out->vertex_count) =
        (gait_vertex){{(float)p.x, (float)p.y, (float)p.z},
                      {(float)n.x, (float)n.y, (float)n.z},
                      {colour[0], colour[1], colour[2]}};
}

static void add_corner(const builder *to, int vertex)
{
    *GAIT_APPEND(to->out->corners, to->out->corner_count) = (uint32_t)vertex;
}

static gait_vec3 position_of(const builder *to, int vertex)
{
    const float *p = to->out->vertices[vertex].position;
    return (gait_vec3){p[0], p[1], p[2]};
}

// Leaves out a face without area, as at a pole, since it would still cost time.
static void add_face(const builder *to, int a, int b, int c)
{
    const gait_vec3 first = gait_sub(position_of(to, b), position_of(to, a));
    const gait_vec3 second = gait_sub(position_of(to, c), position_of(to, a));
    const double longest = fmax(fmax(gait_length(first), gait_length(second)), to->grain);
    if (gait_length(gait_cross(first, second)) <= 1e-6 * longest * longest)
        return;
    add_corner(to, a);
    add_corner(to, b);
    add_corner(to, c);
}

// Every primitive is a rounded solid: an ellipsoid of `radii`, cut along its three planes of
// symmetry, with the eighths drawn apart by `core` and outward from its axis by `rim`.
typedef struct {
    gait_vec3 radii, core;
    double rim;
} rounded_solid;

static void add_rounded(const builder *to, rounded_solid solid)
{
    const double girth = solid.rim + fmax(solid.radii.x, fmax(solid.radii.y, solid.radii.z));
    const int around =
        (int)gait_clamp(ceil(1.3 * sqrt(girth / to->grain)), 1, 8); // per quarter turn
    const int upward = solid.rim > 0 ? 1 : around;
    const int columns = 4 * (around + 1), rows = 2 * (upward + 1);
    const int first = to->out->vertex_count;
    for (int row = 0; row < rows; row++) {
        const int half = row / (upward + 1);
        const double latitude = GAIT_PI / 2 * ((double)(row - half) / upward - 1);
        for (int column = 0; column < columns; column++) {
            const int quarter = column / (around + 1);
            const double longitude = GAIT_PI / 2 * (column - quarter) / around;
            const gait_vec3 u = {cos(longitude) * cos(latitude), sin(longitude) * cos(latitude),
                                 sin(latitude)};
            const gait_vec3 r = solid.radii;
            const gait_vec3 shift = {
                (quarter == 0 || quarter == 3 ? 1 : -1) * solid.core.x + solid.rim * cos(longitude),
                (quarter < 2 ? 1 : -1) * solid.core.y + solid.rim * sin(longitude),
                (half ? 1 : -1) * solid.core.z};
            add_vertex(to, gait_add(shift, (gait_vec3){u.x * r.x, u.y * r.y, u.z * r.z}),
                       (gait_vec3){u.x / r.x, u.y / r.y, u.z / r.z});
        }
    }
    const int top = first + (rows - 1) * columns;
    for (int column = 0; column < columns; column++) {
        const int next = (column + 1) % columns;
        for (int low = first; low < top; low += columns) {
            add_face(to, low + column, low + next, low + columns + next);
            add_face(to, low + column, low + columns + next, low + columns + column);
        }
        add_face(to, first, first + next, first + column);
        add_face(to, top, top + column, top + next);
    }
}

// The faces round a vertex that share one normal. A vertex on an edge has several such fans.
typedef struct {
    gait_vec3 normal; // summed over the faces, each weighted by its area
    int vertex;
    int next; // 1 + the index of the vertex's next fan, or 0
} fan;

static void add_mesh(const builder *to, const gait_mesh *original)
{
    const gait_mesh mesh = gait_simplify(original, to->grain);
    fan *fans = GAIT_NEW(fan, 3 * mesh.triangle_count);
    int *first_fan = GAIT_NEW(int, mesh.vertex_count);
    int fan_count = 0;
    for (int i = 0; i < mesh.triangle_count; i++) {
        const int *corners = mesh.triangles[i];
        const gait_vec3 a = mesh.vertices[corners[0]];
        const gait_vec3 area = gait_cross(gait_sub(mesh.vertices[corners[1]], a),
                                          gait_sub(mesh.vertices[corners[2]], a));
        const gait_vec3 normal = gait_normalize(area);
        for (int k = 0; k < 3; k++) {
            int *link = &first_fan[corners[k]];
            while (*link &&
                   gait_dot(gait_normalize(fans[*link - 1].normal), normal) < CREASE_COSINE)
                link = &fans[*link - 1].next;
            if (!*link) {
                fans[fan_count].vertex = corners[k];
                *link = ++fan_count;
            }
            fans[*link - 1].normal = gait_add(fans[*link - 1].normal, area);
            add_corner(to, to->out->vertex_count + *link - 1);
        }
    }
    for (int i = 0; i < fan_count; i++)
        add_vertex(to, mesh.vertices[fans[i].vertex], fans[i].normal);
    free(first_fan);
    free(fans);
    free(mesh.vertices);
    free(mesh.triangles);
}

static rounded_solid solid_of(const gait_robot *robot, const gait_shape *shape)
{
    const gait_vec3 size = shape->size;
    const gait_vec3 ones = {1, 1, 1};
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        return (rounded_solid){.radii = gait_scale(ones, size.x)};
    case GAIT_SHAPE_CAPSULE:
        return (rounded_solid){.radii = gait_scale(ones, size.x), .core.z = size.z};
    case GAIT_SHAPE_CYLINDER: {
        const double bevel = BEVEL * fmin(size.x, size.z);
        return (rounded_solid){gait_scale(ones, bevel), {0, 0, size.z - bevel}, size.x - bevel};
    }
    case GAIT_SHAPE_BOX: {
        const gait_vec3 bevel = gait_scale(ones, BEVEL * fmin(size.x, fmin(size.y, size.z)));
        return (rounded_solid){.radii = bevel, .core = gait_sub(size, bevel)};
    }
    case GAIT_SHAPE_PLANE: {
        const double half_width = WALL_SIZE * robot->leg_length;
        return (rounded_solid){.radii = gait_scale(ones, 1e-3 * half_width),
                               .core = {half_width, half_width, 0}};
    }
    default:
        return (rounded_solid){.radii = size};
    }
}

void gait_tessellate(gait_triangles *triangles, const gait_robot *robot, const gait_shape *shape,
                     double grain)
{
    const builder to = {triangles, shape, grain};
    if (shape->type == GAIT_SHAPE_MESH || shape->type == GAIT_SHAPE_HEIGHTS)
        add_mesh(&to, &robot->meshes[shape->mesh != GAIT_NO_INDEX ? shape->mesh : shape->hull]);
    else
        add_rounded(&to, solid_of(robot, shape));
}
