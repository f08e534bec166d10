#include "viewer/draw/canvas_state.h"

#include <stdlib.h>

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
