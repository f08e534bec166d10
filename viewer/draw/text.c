#include "viewer/draw/canvas_state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    SLANTED_PIXELS = 48, // the size at which slanted text is rasterized
    LINE_BYTES = 512,
};

static const double LINE_SPACING = 1.4;
static const double SMALLEST_TYPE = 8;    // points
static const double HALF_CAPITAL = 0.365; // of the type size: from the middle to the baseline
static const char ELLIPSIS[] = "…";

static int type_pixels(const gait_canvas *canvas, gait_type type)
{
    return (int)fmax(round(type.size * canvas->screen.scale), 1);
}

// The end of the longest start of `text` that fits in `room`, and its width.
static const char *fit(gait_canvas *canvas, gait_type type, const char *text, double room,
                       double *width)
{
    const int pixels = type_pixels(canvas, type);
    *width = 0;
    for (const char *next = text; *text && *text != '\n'; text = next) {
        const double advance = gait_font_next(canvas->font, &next, pixels, type.bold, 0).advance /
                               canvas->screen.scale;
        if (*width + advance > room + 1e-6)
            break;
        *width += advance;
    }
    return text;
}

double gait_text_width(gait_canvas *canvas, gait_type type, const char *text)
{
    double width = 0;
    fit(canvas, type, text, INFINITY, &width);
    return width;
}

// `right` and `down` are where one pixel of the glyph goes.
static void add_glyph(gait_canvas *canvas, const gait_glyph *glyph, gait_point pen,
                      gait_point right, gait_point down, gait_colour colour)
{
    static const gait_point corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    vertex quad[4];
    for (int i = 0; i < 4; i++) {
        const gait_point at = moved(pen, right, glyph->box.x + corners[i].x * glyph->box.width);
        quad[i] =
            make_vertex(moved(at, down, glyph->box.y + corners[i].y * glyph->box.height), colour);
        quad[i].uv[0] = (float)(glyph->texture.x + corners[i].x * glyph->texture.width);
        quad[i].uv[1] = (float)(glyph->texture.y + corners[i].y * glyph->texture.height);
    }
    add_quad(&canvas->letters, quad[0], quad[1], quad[2], quad[3]);
}

double gait_draw_text(gait_canvas *canvas, gait_rect rect, gait_type type, const char *format, ...)
{
    char line[LINE_BYTES + sizeof ELLIPSIS];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, LINE_BYTES, format, arguments);
    va_end(arguments);

    double width = 0;
    if (*fit(canvas, type, line, rect.width, &width)) {
        const double room = rect.width - gait_text_width(canvas, type, ELLIPSIS);
        memcpy(&line[fit(canvas, type, line, room, &width) - line], ELLIPSIS, sizeof ELLIPSIS);
        width = gait_text_width(canvas, type, line);
    }
    const double pixel = 1 / canvas->screen.scale;
    const double baseline = snapped(canvas, rect.y + rect.height / 2 + HALF_CAPITAL * type.size);
    double pen = round((rect.x + (rect.width - width) * (double)type.align / 2) / pixel); // pixels
    for (const char *text = line; *text;) {
        const gait_glyph glyph = gait_font_next(canvas->font, &text, type_pixels(canvas, type),
                                                type.bold, pen - floor(pen));
        add_glyph(canvas, &glyph, (gait_point){floor(pen) * pixel, baseline},
                  (gait_point){pixel, 0}, (gait_point){0, pixel}, type.colour);
        pen += glyph.advance;
    }
    return width;
}

void gait_draw_fitted(gait_canvas *canvas, gait_rect rect, gait_type type, const char *text)
{
    while (type.size > SMALLEST_TYPE && gait_text_width(canvas, type, text) > rect.width)
        type.size--;
    gait_draw_text(canvas, rect, type, "%s", text);
}

double gait_draw_paragraph(gait_canvas *canvas, gait_rect rect, gait_type type, const char *text)
{
    double height = 0;
    while (*text) {
        double width = 0;
        const char *end = fit(canvas, type, text, fmax(rect.width, 4 * type.size), &width);
        const char *space = end;
        while (*space && *space != '\n' && *space != ' ' && space > text)
            space--;
        end = space > text ? space : end;
        const gait_rect line = gait_cut_top(&rect, LINE_SPACING * type.size);
        if (rect.height > -1e-6)
            gait_draw_text(canvas, line, type, "%.*s", (int)(end - text), text);
        height += line.height;
        text = *end == ' ' || *end == '\n' ? end + 1 : end;
    }
    return height;
}

void gait_draw_slanted_text(gait_canvas *canvas, gait_point centre, gait_point right,
                            gait_point down, gait_colour colour, const char *text)
{
    const gait_type type = {.size = SLANTED_PIXELS / canvas->screen.scale, .bold = true};
    const double letters_wide = gait_text_width(canvas, type, text) / type.size;
    gait_point pen = moved(moved(centre, right, -letters_wide / 2), down, HALF_CAPITAL);
    right = moved((gait_point){0}, right, 1.0 / SLANTED_PIXELS);
    down = moved((gait_point){0}, down, 1.0 / SLANTED_PIXELS);
    while (*text) {
        const gait_glyph glyph = gait_font_next(canvas->font, &text, SLANTED_PIXELS, true, 0);
        add_glyph(canvas, &glyph, pen, right, down, colour);
        pen = moved(pen, right, glyph.advance);
    }
}
