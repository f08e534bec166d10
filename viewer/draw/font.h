// Letters, drawn at their exact pixel size when first needed and kept in one texture.
#ifndef GAIT_VIEWER_DRAW_FONT_H
#define GAIT_VIEWER_DRAW_FONT_H

#include "base/error.h"
#include "viewer/draw/gl.h"

typedef struct gait_font gait_font;

typedef struct {
    gait_rect box;     // pixels from the pen, which is on the baseline
    gait_rect texture; // where it is, from 0 to 1
    double advance;    // pixels
} gait_glyph;

gait_font *gait_font_create(gait_error *error);
void gait_font_destroy(gait_font *font); // accepts NULL
GLuint gait_font_texture(const gait_font *font);
// The glyph for the UTF-8 character at `*text`, which moves past it. `shift` is how far into a
// pixel the pen is, from 0 to 1: small words are spaced unevenly without it.
gait_glyph gait_font_next(gait_font *font, const char **text, int pixels, bool bold, double shift);
// Call while no glyph waits to be drawn: it empties the texture if that is filling up.
void gait_font_tidy(gait_font *font);

#endif
