#include "viewer/output/image.h"

#include "base/memory.h"

#include <stb_image_write.h>

typedef struct {
    unsigned char *bytes;
    size_t size;
} png_file;

// stb hands over the whole file at once.
static void keep(void *context, void *bytes, int size)
{
    *(png_file *)context = (png_file){gait_copy(bytes, (size_t)size, 1), (size_t)size};
}

unsigned char *gait_image_png(gait_image image, size_t *size)
{
    png_file file = {0};
    stbi_write_png_to_func(keep, &file, image.width, image.height, 3, image.rgb, 3 * image.width);
    *size = file.size;
    return file.bytes;
}
