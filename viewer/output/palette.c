#include "viewer/output/palette.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_LEVELS = 4, // per channel, of a coarse cube for colours that only appear later
    SPARE_COLOURS = SPARE_LEVELS * SPARE_LEVELS * SPARE_LEVELS,
};

typedef struct {
    const uint8_t *rgb;
    int pixels;
    int error; // to the nearest colour chosen so far
} candidate;

static int key_of(const uint8_t *rgb)
{
    const int lost = 8 - GAIT_COLOUR_BITS;
    return (rgb[0] >> lost << GAIT_COLOUR_BITS | rgb[1] >> lost) << GAIT_COLOUR_BITS |
           rgb[2] >> lost;
}

static int difference(const uint8_t *a, const uint8_t *b)
{
    const int red = a[0] - b[0], green = a[1] - b[1], blue = a[2] - b[2];
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

static candidate *distinct_colours(gait_image image, int *count)
{
    int *places = GAIT_NEW(int, 1 << 3 * GAIT_COLOUR_BITS); // 1 + an index of the result
    candidate *candidates = NULL;
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++) {
        int *place = &places[key_of(&image.rgb[3 * i])];
        if (!*place) {
            *GAIT_APPEND(candidates, *count) = (candidate){&image.rgb[3 * i], 0, INT_MAX};
            *place = *count;
        }
        candidates[*place - 1].pixels++;
    }
    free(places);
    return candidates;
}

// Takes account of a new colour and returns the one that is now served worst. Common colours count
// for more, which keeps bands out of the sky, but not so much that a small robot loses its shades.
static const uint8_t *worst_served(candidate *candidates, int count, const uint8_t *added)
{
    const uint8_t *worst = added;
    double most = 0;
    for (candidate *each = candidates; each < candidates + count; each++) {
        const int error = difference(each->rgb, added);
        each->error = error < each->error ? error : each->error;
        const double harm = each->error * sqrt(each->pixels);
        if (harm > most) {
            most = harm;
            worst = each->rgb;
        }
    }
    return worst;
}

gait_palette *gait_palette_create(gait_image image)
{
    gait_palette *palette = GAIT_NEW(gait_palette, 1);
    for (int i = 0; i < SPARE_COLOURS; i++)
        for (int channel = 0, rest = i; channel < 3; channel++, rest /= SPARE_LEVELS)
            palette->colours[i][channel] = (uint8_t)(32 + rest % SPARE_LEVELS * 64);
    int count = 0;
    candidate *candidates = distinct_colours(image, &count);
    for (int i = 1; i < GAIT_PALETTE_SIZE; i++) {
        const uint8_t *worst = worst_served(candidates, count, palette->colours[i - 1]);
        if (i >= SPARE_COLOURS)
            memcpy(palette->colours[i], worst, 3);
    }
    free(candidates);
    return palette;
}

static int nearest_index(const gait_palette *palette, const uint8_t *rgb)
{
    int nearest = 0;
    for (int i = 1; i < GAIT_PALETTE_SIZE; i++)
        if (difference(rgb, palette->colours[i]) < difference(rgb, palette->colours[nearest]))
            nearest = i;
    return nearest;
}

void gait_palette_apply(gait_palette *palette, gait_image image, uint8_t *indices)
{
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++) {
        uint8_t *known = &palette->nearest[key_of(&image.rgb[3 * i])];
        if (!*known)
            *known = (uint8_t)(1 + nearest_index(palette, &image.rgb[3 * i]));
        indices[i] = (uint8_t)(*known - 1);
    }
}
