#include "robots/heights.h"

#include "base/memory.h"
#include "robots/mesh.h"

#include <string.h>

enum {
    WIDEST_SEARCH = 6, // cells each way from a ball's centre
    MOST_NEAR = 2 * (2 * WIDEST_SEARCH + 1) * (2 * WIDEST_SEARCH + 1)
};

#define SAME_WAY 0.995 // the cosine between normals that count as one

gait_mesh gait_heights_make(int rows, int columns, gait_vec3 size)
{
    gait_mesh mesh = {.vertices = GAIT_NEW(gait_vec3, rows * columns),
                      .triangles = gait_alloc((size_t)rows * (size_t)columns, 2 * sizeof(int[3])),
                      .columns = columns};
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const int at = mesh.vertex_count++;
            mesh.vertices[at] = (gait_vec3){size.x * (2.0 * column / (columns - 1) - 1),
                                            size.y * (2.0 * row / (rows - 1) - 1), 0};
            if (row + 1 == rows || column + 1 == columns)
                continue;
            const int across = at + columns + 1;
            const int halves[2][3] = {{at, at + 1, across}, {at, across, across - 1}};
            memcpy(mesh.triangles + mesh.triangle_count, halves, sizeof halves);
            mesh.triangle_count += 2;
        }
    return mesh;
}

// A point in a field's frame, and where it lies in the grid.
typedef struct {
    const gait_mesh *mesh;
    gait_vec3 point;
    int columns, rows; // of cells
    int column, row;
    int triangle; // under it, or GAIT_NO_INDEX
} spot;

static spot locate(const gait_robot *robot, const gait_shape *field, gait_vec3 point)
{
    const gait_mesh *mesh = &robot->meshes[field->mesh];
    spot at = {.mesh = mesh,
               .point = gait_unrotate(field->pose.rotation, gait_sub(point, field->pose.position)),
               .columns = mesh->columns - 1,
               .rows = mesh->vertex_count / mesh->columns - 1,
               .triangle = GAIT_NO_INDEX};
    const double u = (at.point.x / field->size.x + 1) / 2 * at.columns;
    const double v = (at.point.y / field->size.y + 1) / 2 * at.rows;
    if (u >= 0 && u < at.columns && v >= 0 && v < at.rows) {
        at.column = (int)u;
        at.row = (int)v;
        at.triangle = 2 * (at.row * at.columns + at.column) + (v - at.row > u - at.column);
    }
    return at;
}

static gait_vec3 corner(const gait_mesh *mesh, int triangle, int index)
{
    return mesh->vertices[mesh->triangles[triangle][index % 3]];
}

double gait_heights_clearance(const gait_robot *robot, const gait_shape *field, gait_vec3 point)
{
    const spot at = locate(robot, field, point);
    if (at.triangle == GAIT_NO_INDEX)
        return INFINITY;
    const gait_vec3 normal = gait_mesh_normal(at.mesh, at.triangle);
    return gait_dot(normal, gait_sub(at.point, corner(at.mesh, at.triangle, 0))) / normal.z;
}

double gait_clearance_over_fields(const gait_robot *robot, gait_vec3 point)
{
    double clearance = INFINITY;
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].type == GAIT_SHAPE_HEIGHTS && robot->shapes[i].solid)
            clearance = fmin(clearance, gait_heights_clearance(robot, &robot->shapes[i], point));
    return clearance;
}

// From the nearest point of a triangle to `point`.
static gait_vec3 offset_from(const gait_mesh *mesh, int triangle, gait_vec3 point)
{
    const gait_vec3 normal = gait_normalize(gait_mesh_normal(mesh, triangle));
    gait_vec3 nearest = {0, 0, INFINITY};
    for (int i = 0; i < 3; i++) {
        const gait_vec3 start = corner(mesh, triangle, i), out = gait_sub(point, start);
        const gait_vec3 edge = gait_sub(corner(mesh, triangle, i + 1), start);
        if (gait_dot(gait_cross(edge, out), normal) >= 0)
            continue;
        const double along = gait_clamp(gait_dot(out, edge) / gait_dot(edge, edge), 0, 1);
        const gait_vec3 offset = gait_add_scaled(out, edge, -along);
        if (gait_length(offset) < gait_length(nearest))
            nearest = offset;
    }
    return isfinite(nearest.z)
               ? nearest
               : gait_scale(normal, gait_dot(normal, gait_sub(point, corner(mesh, triangle, 0))));
}

static int cells_within(double reach, double half_size, int cells)
{
    return (int)fmin(ceil(reach * cells / (2 * half_size)), WIDEST_SEARCH);
}

static int gather_offsets(const spot *at, gait_vec3 size, double reach, gait_vec3 *offsets)
{
    const int across = cells_within(reach, size.x, at->columns);
    const int along = cells_within(reach, size.y, at->rows);
    int count = 0;
    for (int row = at->row - along; row <= at->row + along; row++)
        for (int column = at->column - across; column <= at->column + across; column++)
            for (int half = 0; half < 2; half++)
                if (row >= 0 && row < at->rows && column >= 0 && column < at->columns)
                    offsets[count++] =
                        offset_from(at->mesh, 2 * (row * at->columns + column) + half, at->point);
    return count;
}

int gait_heights_near(const gait_robot *robot, const gait_shape *field, gait_vec3 centre,
                      double radius, gait_vec3 normals[2], double distances[2])
{
    const spot at = locate(robot, field, centre);
    if (at.triangle == GAIT_NO_INDEX)
        return 0;
    normals[0] = gait_normalize(gait_mesh_normal(at.mesh, at.triangle));
    distances[0] = gait_dot(normals[0], gait_sub(at.point, corner(at.mesh, at.triangle, 0)));
    int found = 1;
    // A point, a sunken ball and a distant one need only the plane under them.
    if (distances[0] > 1e-9 * radius && distances[0] < 4 * radius) {
        gait_vec3 offsets[MOST_NEAR];
        const int count = gather_offsets(&at, field->size, radius, offsets);
        for (found = 0; found < 2; found++) {
            distances[found] = INFINITY;
            for (int i = 0; i < count; i++) {
                const double distance = gait_length(offsets[i]);
                const gait_vec3 normal = gait_normalize(offsets[i]);
                if (distance < distances[found] &&
                    (found == 0 || gait_dot(normal, normals[0]) < SAME_WAY)) {
                    distances[found] = distance;
                    normals[found] = normal;
                }
            }
            if (isinf(distances[found]))
                break;
        }
    }
    for (int i = 0; i < found; i++)
        normals[i] = gait_rotate(field->pose.rotation, normals[i]);
    return found;
}
