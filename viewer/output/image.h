// A picture in memory.
#ifndef GAIT_VIEWER_OUTPUT_IMAGE_H
#define GAIT_VIEWER_OUTPUT_IMAGE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *rgb; // three bytes to a pixel, top row first
    int width, height;
} gait_image;

// The bytes of a PNG file, which the caller frees.
unsigned char *gait_image_png(gait_image image, size_t *size);

#endif
