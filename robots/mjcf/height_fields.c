// Height fields, from their attributes, a PNG image or MuJoCo's binary format.
#include "base/memory.h"
#include "robots/heights.h"
#include "robots/mjcf/reader.h"

#include <stb_image.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MOST_POINTS (1025.0 * 1025)

typedef struct grid {
    double rows, columns;
    double *heights; // NULL for level ground
    bool from_top;   // the first row is the one furthest along y, as in an image
} grid;

static bool check_size(gait_mjcf *reader, const xmlNode *node, const grid *grid)
{
    return (grid->rows >= 2 && grid->columns >= 2 && grid->rows * grid->columns <= MOST_POINTS &&
            floor(grid->rows) == grid->rows && floor(grid->columns) == grid->columns) ||
           gait_xml_reject(reader->error, node,
                           "a height field has from 2 x 2 to 1025 x 1025 points, not %g x %g; give "
                           "nrow and ncol, or a smaller file",
                           grid->rows, grid->columns);
}

static bool read_png(gait_mjcf *reader, const xmlNode *node, const gait_archive *file, grid *grid)
{
    int width = 0, height = 0, channels = 0;
    const bool known =
        stbi_info_from_memory(file->bytes, (int)file->size, &width, &height, &channels);
    *grid = (struct grid){height, width, NULL, true};
    if (known && !check_size(reader, node, grid))
        return false;
    stbi_uc *pixels =
        known ? stbi_load_from_memory(file->bytes, (int)file->size, &width, &height, &channels, 1)
              : NULL;
    if (!pixels)
        return gait_xml_reject(reader->error, node,
                               "the height field's image is damaged; save it again as PNG");
    grid->heights = GAIT_NEW(double, width *height);
    for (int i = 0; i < width * height; i++)
        grid->heights[i] = pixels[i];
    stbi_image_free(pixels);
    return true;
}

// Two 32-bit counts, of rows and columns, and then a float for each point.
static bool read_binary(gait_mjcf *reader, const xmlNode *node, const gait_archive *file,
                        grid *grid)
{
    int32_t counts[2] = {0};
    if (file->size >= sizeof counts)
        memcpy(counts, file->bytes, sizeof counts);
    *grid = (struct grid){counts[0], counts[1], NULL, false};
    if ((double)file->size != sizeof counts + sizeof(float) * grid->rows * grid->columns)
        return gait_xml_reject(
            reader->error, node,
            "the height field's file is neither PNG nor MuJoCo's binary format; convert it to one");
    if (!check_size(reader, node, grid))
        return false;
    grid->heights = GAIT_NEW(double, counts[0] * counts[1]);
    for (int i = 0; i < counts[0] * counts[1]; i++) {
        float height = 0;
        memcpy(&height, file->bytes + sizeof counts + (size_t)i * sizeof height, sizeof height);
        grid->heights[i] = height;
        if (!isfinite(height))
            return gait_xml_reject(reader->error, node,
                                   "height %d of the file is not a number; write the file again",
                                   i + 1);
    }
    return true;
}

static bool read_file(gait_mjcf *reader, const xmlNode *node, const char *file, grid *grid)
{
    gait_draft *draft = reader->draft;
    char *name = gait_mjcf_asset_path(reader, file);
    const gait_stored_file *found =
        gait_files_text(draft->files, draft->place.file, name, reader->error);
    free(name);
    if (!found)
        found = gait_files_text(draft->files, gait_xml_place(node).file, file, &(gait_error){0});
    if (!found) {
        gait_error_locate(reader->error, gait_xml_place(node));
        return false;
    }
    const bool png = found->contents.size > 4 && memcmp(found->contents.bytes, "\x89PNG", 4) == 0;
    return (png ? read_png : read_binary)(reader, node, &found->contents, grid);
}

static bool read_elevation(gait_mjcf *reader, const xmlNode *node, grid *grid)
{
    int count = 0;
    return check_size(reader, node, grid) &&
           gait_xml_numbers(node, "elevation", &grid->heights, &count, reader->error) &&
           (count == 0 || count == grid->rows * grid->columns ||
            gait_xml_reject(reader->error, node, "elevation needs nrow x ncol = %g numbers, not %d",
                            grid->rows * grid->columns, count));
}

// The heights are stretched to run from 0 to size.z.
static gait_mesh make_mesh(const grid *grid, gait_vec3 size)
{
    const int rows = (int)grid->rows, columns = (int)grid->columns;
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; grid->heights && i < rows * columns; i++) {
        low = fmin(low, grid->heights[i]);
        high = fmax(high, grid->heights[i]);
    }
    if (!(low < high))
        return gait_heights_make(2, 2, size);
    const gait_mesh mesh = gait_heights_make(rows, columns, size);
    for (int i = 0; i < rows * columns; i++) {
        const int row = grid->from_top ? rows - 1 - i / columns : i / columns;
        mesh.vertices[row * columns + i % columns].z =
            size.z * (grid->heights[i] - low) / (high - low);
    }
    return mesh;
}

static bool load(gait_mjcf *reader, gait_mjcf_item *asset)
{
    const xmlNode *node = asset->node;
    const char *file = NULL;
    double size[4] = {0};
    grid grid = {.from_top = true};
    const gait_xml_field fields[] = {
        {.names = "size", .numbers = size, .most = 4, .required = true, .unsigned_only = true},
        {.names = "nrow", .numbers = &grid.rows},
        {.names = "ncol", .numbers = &grid.columns},
        {.names = "file", .text = &file},
        {.names = "name content_type elevation"},
        {0}};
    if (gait_xml_read(node, fields, reader->error) &&
        (file ? read_file(reader, node, file, &grid) : read_elevation(reader, node, &grid)))
        asset->index = gait_draft_add_mesh(reader->draft,
                                           make_mesh(&grid, (gait_vec3){size[0], size[1], size[2]}),
                                           gait_xml_place(node));
    free(grid.heights);
    return asset->index != GAIT_NO_INDEX;
}

bool gait_mjcf_use_height_field(gait_mjcf *reader, const xmlNode *node, const char *name,
                                gait_shape *shape)
{
    gait_mjcf_item *asset = gait_mjcf_lookup(reader, "hfield", name, node);
    if (!asset || (asset->index == GAIT_NO_INDEX && !load(reader, asset)))
        return false;
    const gait_mesh *mesh = &reader->draft->robot->meshes[asset->index];
    shape->mesh = asset->index;
    shape->size = mesh->vertices[mesh->vertex_count - 1];
    return true;
}
