#include "viewer/draw/canvas.h"

#include "base/memory.h"
#include "viewer/draw/font.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CIRCLE_POINTS = 24,
    CORNER_POINTS = 5,
    SLANTED_PIXELS = 48, // the size at which slanted text is rasterized
    LINE_BYTES = 512,
};

static const double LINE_SPACING = 1.4;
static const double HALF_CAPITAL = 0.365; // of the type size: from the middle to the baseline
static const char ELLIPSIS[] = "…";

typedef struct {
    float position[2], uv[2], colour[4];
} vertex;

typedef struct {
    vertex *items;
    int count, capacity;
    GLuint program;
} batch;

struct gait_canvas {
    gait_font *font;
    gait_vertices vertices;
    batch shapes, letters; // apart, since sampling a texture is slow without a GPU
    gait_screen screen;
    gait_rect area;
};

static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec2 texel;\n"
    "layout(location = 2) in vec4 paint;\n"
    "uniform vec3 size;\n"
    "noperspective out vec2 uv;\n"
    "noperspective out vec4 colour;\n"
    "void main() {\n"
    "    gl_Position = vec4((2 * position / size.xy - 1) * vec2(1, -1), 0, 1);\n"
    "    uv = texel;\n"
    "    colour = paint;\n"
    "}\n";

static const char SHAPE_SHADER[] = "noperspective in vec4 colour;\n"
                                   "out vec4 pixel;\n"
                                   "void main() { pixel = colour; }\n";

static const char LETTER_SHADER[] =
    "noperspective in vec2 uv;\n"
    "noperspective in vec4 colour;\n"
    "uniform sampler2D atlas;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    float cover = texture(atlas, uv).r;\n"
    "    pixel = vec4(colour.rgb, colour.a * cover * (1.35 - 0.35 * cover));\n" // firms thin stems
    "}\n";

gait_canvas *gait_canvas_create(gait_error *error)
{
    gait_font *font = gait_font_create(error);
    if (!font)
        return NULL;
    gait_canvas *canvas = GAIT_NEW(gait_canvas, 1);
    canvas->font = font;
    canvas->vertices = gait_vertices_create((const int[]){2, 2, 4, 0});
    canvas->shapes.program = gait_program_create(VERTEX_SHADER, SHAPE_SHADER);
    canvas->letters.program = gait_program_create(VERTEX_SHADER, LETTER_SHADER);
    return canvas;
}

void gait_canvas_destroy(gait_canvas *canvas)
{
    if (!canvas)
        return;
    gait_font_destroy(canvas->font);
    gait_vertices_free(&canvas->vertices);
    glDeleteProgram(canvas->shapes.program);
    glDeleteProgram(canvas->letters.program);
    free(canvas->shapes.items);
    free(canvas->letters.items);
    free(canvas);
}

static void flush_batch(const gait_canvas *canvas, batch *waiting)
{
    if (!waiting->count)
        return;
    const gait_rect whole = gait_screen_area(&canvas->screen);
    gait_screen_use(&canvas->screen, canvas->area);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindTexture(GL_TEXTURE_2D, gait_font_texture(canvas->font));
    glUseProgram(waiting->program);
    gait_uniform_vector(waiting->program, "size", (gait_vec3){whole.width, whole.height, 0});
    gait_vertices_stream(&canvas->vertices, waiting->items, waiting->count);
    glDisable(GL_BLEND);
    waiting->count = 0;
}

void gait_canvas_flush(gait_canvas *canvas)
{
    flush_batch(canvas, &canvas->shapes);
    flush_batch(canvas, &canvas->letters);
    gait_font_tidy(canvas->font);
}

void gait_canvas_begin(gait_canvas *canvas, const gait_screen *screen, gait_rect area)
{
    gait_canvas_flush(canvas);
    canvas->screen = *screen;
    canvas->area = area;
}

static vertex make_vertex(gait_point at, gait_colour colour)
{
    return (vertex){.position = {(float)at.x, (float)at.y},
                    .colour = {(float)colour.r, (float)colour.g, (float)colour.b, (float)colour.a}};
}

static void add_triangle(batch *to, vertex a, vertex b, vertex c)
{
    for (; to->capacity < to->count + 3; to->capacity++)
        to->items = gait_grow(to->items, (size_t)to->capacity, sizeof(vertex));
    to->items[to->count++] = a;
    to->items[to->count++] = b;
    to->items[to->count++] = c;
}

static void add_quad(batch *to, vertex a, vertex b, vertex c, vertex d)
{
    add_triangle(to, a, b, c);
    add_triangle(to, a, c, d);
}

static gait_point moved(gait_point from, gait_point direction, double distance)
{
    return (gait_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static double snapped(const gait_canvas *canvas, double points)
{
    return round(points * canvas->screen.scale) / canvas->screen.scale;
}

// The unit vector to the left of travel, which is outward on a clockwise outline.
static gait_point left_of(gait_point from, gait_point to)
{
    const double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-9);
    return (gait_point){(to.y - from.y) / length, (from.x - to.x) / length};
}

// How a corner moves when its two sides move by these unit vectors. Spikes are cut short.
static gait_point mitre(gait_point a, gait_point b)
{
    const double reach = fmax(1 + a.x * b.x + a.y * b.y, 0.5);
    return (gait_point){(a.x + b.x) / reach, (a.y + b.y) / reach};
}

// Edges are smoothed by a fringe one pixel wide that fades to nothing.
void gait_draw_polygon(gait_canvas *canvas, const gait_point *points, int count, gait_colour colour)
{
    const double half_pixel = 0.5 / canvas->screen.scale;
    vertex first = {0}, inner = {0}, outer = {0};
    for (int i = 0; i <= count; i++) {
        const gait_point corner = points[i % count];
        const gait_point out = mitre(left_of(points[(i + count - 1) % count], corner),
                                     left_of(corner, points[(i + 1) % count]));
        const vertex next_inner = make_vertex(moved(corner, out, -half_pixel), colour);
        const vertex next_outer =
            make_vertex(moved(corner, out, half_pixel), gait_faded(colour, 0));
        if (i == 0)
            first = next_inner;
        else
            add_quad(&canvas->shapes, inner, outer, next_outer, next_inner);
        if (i > 1 && i < count)
            add_triangle(&canvas->shapes, first, inner, next_inner);
        inner = next_inner;
        outer = next_outer;
    }
}

static gait_point on_circle(gait_point centre, double radius, double turns)
{
    return moved(centre, (gait_point){cos(2 * GAIT_PI * turns), sin(2 * GAIT_PI * turns)}, radius);
}

void gait_draw_box(gait_canvas *canvas, gait_rect rect, double corner_radius, gait_colour colour)
{
    const double left = snapped(canvas, rect.x), right = snapped(canvas, rect.x + rect.width);
    const double top = snapped(canvas, rect.y), bottom = snapped(canvas, rect.y + rect.height);
    const double radius = fmin(corner_radius, fmin(right - left, bottom - top) / 2);
    if (radius < 0)
        return;
    const gait_point centres[4] = {{right - radius, bottom - radius},
                                   {left + radius, bottom - radius},
                                   {left + radius, top + radius},
                                   {right - radius, top + radius}};
    if (radius == 0) {
        add_quad(&canvas->shapes, make_vertex(centres[0], colour), make_vertex(centres[1], colour),
                 make_vertex(centres[2], colour), make_vertex(centres[3], colour));
        return;
    }
    gait_point outline[4 * CORNER_POINTS];
    for (int corner = 0; corner < 4; corner++)
        for (int i = 0; i < CORNER_POINTS; i++)
            outline[corner * CORNER_POINTS + i] =
                on_circle(centres[corner], radius, (corner + i / (CORNER_POINTS - 1.0)) / 4);
    gait_draw_polygon(canvas, outline, GAIT_COUNT(outline), colour);
}

void gait_draw_disc(gait_canvas *canvas, gait_point centre, double radius, gait_colour colour)
{
    const int count = radius < 6 ? CIRCLE_POINTS / 2 : CIRCLE_POINTS;
    gait_point outline[CIRCLE_POINTS];
    for (int i = 0; i < count; i++)
        outline[i] = on_circle(centre, radius, (double)i / count);
    gait_draw_polygon(canvas, outline, count, colour);
}

void gait_draw_ring(gait_canvas *canvas, gait_point centre, double radius, double width,
                    gait_colour colour)
{
    gait_point outline[CIRCLE_POINTS + 1];
    for (int i = 0; i <= CIRCLE_POINTS; i++)
        outline[i] = on_circle(centre, radius, (double)i / CIRCLE_POINTS);
    gait_draw_path(canvas, outline, CIRCLE_POINTS + 1, width, colour);
}

// The last point after `start` up to which a path runs straight on, as far as the eye can tell.
static int end_of_straight(const gait_point *points, int count, int start, double tolerance)
{
    const gait_point from = points[start];
    gait_point left = {0};
    double reached = 0;
    for (int i = start + 1; i < count; i++) {
        const gait_point way = {points[i].x - from.x, points[i].y - from.y};
        if (reached < tolerance)
            left = left_of(from, points[i]);
        const double along = way.y * left.x - way.x * left.y;
        if (fabs(way.x * left.x + way.y * left.y) > tolerance || along < reached - tolerance)
            return i - 1;
        reached = fmax(reached, along);
    }
    return count - 1;
}

// A cut across a line: its core, and a fringe on each side.
typedef struct {
    vertex across[4];
} section;

static section cut_across(gait_point at, gait_point left, double width, double pixel,
                          gait_colour colour)
{
    const double core = fmax(width - pixel, 0) / 2;
    const gait_colour solid = gait_faded(colour, fmin(width / pixel, 1));
    return (section){{make_vertex(moved(at, left, -core - pixel), gait_faded(colour, 0)),
                      make_vertex(moved(at, left, -core), solid),
                      make_vertex(moved(at, left, core), solid),
                      make_vertex(moved(at, left, core + pixel), gait_faded(colour, 0))}};
}

// Where a stretch meets its neighbour they share a mitre, unless the turn is too sharp for one.
static gait_point joint_between(gait_point own, gait_point neighbour)
{
    return own.x * neighbour.x + own.y * neighbour.y > 0.2 ? mitre(own, neighbour) : own;
}

void gait_draw_path(gait_canvas *canvas, const gait_point *points, int count, double width,
                    gait_colour colour)
{
    const double pixel = 1 / canvas->screen.scale;
    int start = 0, end = end_of_straight(points, count, 0, pixel / 4);
    for (gait_point before = {0}; start < end;) {
        const int next = end_of_straight(points, count, end, pixel / 4);
        const gait_point own = left_of(points[start], points[end]);
        const gait_point after = left_of(points[end], points[next]);
        const section a =
            cut_across(points[start], joint_between(own, before), width, pixel, colour);
        const section b = cut_across(points[end], joint_between(own, after), width, pixel, colour);
        for (int k = 0; k < 3; k++)
            add_quad(&canvas->shapes, a.across[k], a.across[k + 1], b.across[k + 1], b.across[k]);
        before = own;
        start = end;
        end = next;
    }
}

void gait_draw_line(gait_canvas *canvas, gait_point from, gait_point to, double width,
                    gait_colour colour)
{
    gait_draw_path(canvas, (const gait_point[]){from, to}, 2, width, colour);
}

void gait_draw_arrow(gait_canvas *canvas, gait_point from, gait_point to, double width,
                     gait_colour colour)
{
    const double head = fmin(2.5 + 2.5 * width, 0.7 * hypot(to.x - from.x, to.y - from.y));
    if (head < 1)
        return;
    const gait_point left = left_of(from, to);
    const gait_point neck = moved(to, (gait_point){-left.y, left.x}, -head);
    gait_draw_line(canvas, from, neck, fmin(width, head / 2), colour);
    const gait_point tip[] = {moved(neck, left, head / 2), to, moved(neck, left, -head / 2)};
    gait_draw_polygon(canvas, tip, GAIT_COUNT(tip), colour);
}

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
        const double advance =
            gait_font_next(canvas->font, &next, pixels, type.bold).advance / canvas->screen.scale;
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
    double pen = snapped(canvas, rect.x + (rect.width - width) * type.align / 2);
    for (const char *text = line; *text;) {
        const gait_glyph glyph =
            gait_font_next(canvas->font, &text, type_pixels(canvas, type), type.bold);
        add_glyph(canvas, &glyph, (gait_point){snapped(canvas, pen), baseline},
                  (gait_point){pixel, 0}, (gait_point){0, pixel}, type.colour);
        pen += glyph.advance * pixel;
    }
    return width;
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
        const gait_glyph glyph = gait_font_next(canvas->font, &text, SLANTED_PIXELS, true);
        add_glyph(canvas, &glyph, pen, right, down, colour);
        pen = moved(pen, right, glyph.advance);
    }
}
