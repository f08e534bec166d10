// The few colours that a GIF may have, chosen to suit a picture.
#ifndef GAIT_VIEWER_OUTPUT_PALETTE_H
#define GAIT_VIEWER_OUTPUT_PALETTE_H

#include "viewer/output/image.h"

enum {
    GAIT_PALETTE_SIZE = 255, // the last index is left for "unchanged"
    GAIT_COLOUR_BITS = 7,    // of each channel that are told apart
};

typedef struct {
    uint8_t colours[GAIT_PALETTE_SIZE][3];
    uint8_t nearest[1 << 3 * GAIT_COLOUR_BITS]; // 1 + an index, or 0 until it is needed
} gait_palette;

// Also serves later pictures of the same scene. The caller frees it.
gait_palette *gait_palette_create(gait_image image);
// Writes the index of the nearest colour for each pixel.
void gait_palette_apply(gait_palette *palette, gait_image image, uint8_t *indices);

#endif
