#include "viewer/scene/landscape.h"

#include "base/memory.h"
#include "viewer/draw/theme.h"

#include <stdlib.h>

enum {
    BUMPS_IN_SIGHT = 44,  // from the middle of rough ground to the haze
    STEPS_IN_SIGHT = 200, // the same for stairs
};

static const double SIGHT = 12; // times the distance from the eye to the target

typedef struct {
    float position[3], light;
} vertex;

struct gait_landscape {
    GLuint sky, floor, shade;
    gait_vertices vertices;
    vertex *mesh;
    int count, capacity;
};

// A part of the scene, as seen from above.
typedef struct {
    double x[2], y[2];
} region;

static const char SKY[] = "uniform vec4 haze;\n"
                          "uniform float horizon, focal;\n"
                          "out vec4 pixel;\n"
                          "void main() {\n"
                          "    float height = max(gl_FragCoord.y - horizon, 0) / focal;\n"
                          "    vec4 zenith = vec4(0.38, 0.62, 0.93, 1);\n"
                          "    pixel = mix(haze, zenith, height / (height + 0.15));\n"
                          "}\n";

static const char FLOOR_VERTEX[] = "layout(location = 0) in vec3 position;\n"
                                   "layout(location = 1) in float sunlight;\n"
                                   "uniform mat4 camera;\n"
                                   "uniform vec3 target;\n"
                                   "uniform float mark, sight;\n"
                                   "out vec2 marks, away;\n"
                                   "flat out float light;\n"
                                   "void main() {\n"
                                   "    marks = position.xy / mark;\n"
                                   "    away = (position.xy - target.xy) / sight;\n"
                                   "    light = sunlight;\n"
                                   "    gl_Position = camera * vec4(position, 1);\n"
                                   "}\n";

// Five tiles to a mark. The pattern filters itself, so the floor needs no multisampling.
static const char FLOOR_FRAGMENT[] =
    "in vec2 marks, away;\n"
    "flat in float light;\n"
    "uniform vec4 haze;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec2 pixels = 1 / max(fwidth(marks), 1e-6);\n"
    "    vec2 side = clamp((abs(fract(2.5 * marks - 0.25) - 0.5) - 0.25) * pixels, -1, 1);\n"
    "    vec2 gap = abs(fract(marks + 0.5) - 0.5) * pixels;\n"
    "    vec2 line = clamp(1.15 - gap, 0, 1) * min(0.03 * pixels, 1);\n"
    "    float tile = side.x * side.y * clamp(0.06 * min(pixels.x, pixels.y) - 0.5, 0, 1);\n"
    "    vec3 colour = vec3(0.79, 0.825, 0.86) + 0.016 * tile - 0.15 * max(line.x, line.y);\n"
    "    float clear = max(1 - dot(away, away), 0);\n"
    "    clear *= clear;\n"
    "    pixel = vec4(mix(haze.rgb, light * colour, clear * clear), 1);\n"
    "}\n";

static const char SHADE_VERTEX[] = "layout(location = 0) in vec3 position;\n"
                                   "uniform mat4 camera, shadow;\n"
                                   "out vec2 uv;\n"
                                   "void main() {\n"
                                   "    uv = (shadow * vec4(position, 1)).xy;\n"
                                   "    gl_Position = camera * vec4(position, 1);\n"
                                   "}\n";

static const char SHADE_FRAGMENT[] =
    "in vec2 uv;\n"
    "uniform sampler2D darkness;\n"
    "uniform float opacity;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    float inside = clamp(10 - 40 * dot(uv - 0.5, uv - 0.5), 0, 1);\n"
    "    pixel = vec4(0.07, 0.12, 0.22, 0.5 * opacity * inside * texture(darkness, uv).r);\n"
    "}\n";

gait_landscape *gait_landscape_create(void)
{
    gait_landscape *land = GAIT_NEW(gait_landscape, 1);
    land->sky = gait_filter_create(SKY);
    land->floor = gait_program_create(FLOOR_VERTEX, FLOOR_FRAGMENT);
    land->shade = gait_program_create(SHADE_VERTEX, SHADE_FRAGMENT);
    land->vertices = gait_vertices_create((const int[]){3, 1, 0});
    return land;
}

void gait_landscape_destroy(gait_landscape *land)
{
    if (!land)
        return;
    glDeleteProgram(land->sky);
    glDeleteProgram(land->floor);
    glDeleteProgram(land->shade);
    gait_vertices_free(&land->vertices);
    free(land->mesh);
    free(land);
}

static void add_triangle(gait_landscape *land, const gait_vec3 corners[3], double tone)
{
    const gait_vec3 normal = gait_normalize(
        gait_cross(gait_sub(corners[1], corners[0]), gait_sub(corners[2], corners[0])));
    // A light lower than the sun brings out slight bumps.
    const double light = tone * (0.7 + 0.3 * normal.z - 0.1 * normal.x - 0.25 * normal.y);
    for (; land->capacity < land->count + 3; land->capacity++)
        land->mesh = gait_grow(land->mesh, (size_t)land->capacity, sizeof(vertex));
    for (int i = 0; i < 3; i++)
        land->mesh[land->count++] =
            (vertex){{(float)corners[i].x, (float)corners[i].y, (float)corners[i].z}, (float)light};
}

// Lower ground is darker, so that a step shows even where its riser faces away.
static double tone_at(const gait_actor *actor, double height)
{
    const gait_ground_grid grid = gait_actor_grid(actor);
    if (grid.relief == 0)
        return 1;
    const double rises = fmax(height - grid.origin.z, 0) / grid.relief;
    return 0.86 + (actor->terrain.type == GAIT_TERRAIN_STEPS ? 0.065 : 0.2) * rises;
}

static void add_quad(gait_landscape *land, const gait_actor *actor, gait_vec3 a, gait_vec3 b,
                     gait_vec3 c, gait_vec3 d)
{
    add_triangle(land, (gait_vec3[]){a, b, c}, tone_at(actor, (a.z + b.z + c.z) / 3));
    add_triangle(land, (gait_vec3[]){a, c, d}, tone_at(actor, (a.z + c.z + d.z) / 3));
}

static void add_cell(gait_landscape *land, const gait_actor *actor, region cell)
{
    const double hair = 1e-6 * (cell.x[1] - cell.x[0]); // tells a tread from the one before it
    gait_vec3 corners[2][2];
    for (int i = 0; i < 2; i++) {
        const double x = cell.x[i] + (i ? -hair : hair);
        for (int k = 0; k < 2; k++)
            corners[i][k] =
                (gait_vec3){cell.x[i], cell.y[k], gait_actor_ground(actor, x, cell.y[k])};
    }
    add_quad(land, actor, corners[0][0], corners[1][0], corners[1][1], corners[0][1]);
    if (actor->terrain.type == GAIT_TERRAIN_STEPS) {
        const double next = gait_actor_ground(actor, cell.x[1] + hair, cell.y[0]);
        add_quad(land, actor, corners[1][0], (gait_vec3){cell.x[1], cell.y[0], next},
                 (gait_vec3){cell.x[1], cell.y[1], next}, corners[1][1]);
    }
}

// The first line of a grid past `from`, or `limit` if that is nearer. A spacing of 0 has no lines.
static double next_line(double from, double origin, double spacing, double limit)
{
    if (spacing == 0)
        return limit;
    return fmin(origin + (floor((from - origin) / spacing + 1e-6) + 1) * spacing, limit);
}

static void draw_region(gait_landscape *land, const gait_actor *actor, region whole)
{
    const gait_ground_grid grid = gait_actor_grid(actor);
    land->count = 0;
    region cell = {.x[1] = whole.x[0]};
    while (cell.x[1] < whole.x[1]) {
        cell.x[0] = cell.x[1];
        cell.x[1] = next_line(cell.x[0], grid.origin.x, grid.along_x, whole.x[1]);
        for (cell.y[1] = whole.y[0]; cell.y[1] < whole.y[1];) {
            cell.y[0] = cell.y[1];
            cell.y[1] = next_line(cell.y[0], grid.origin.y, grid.along_y, whole.y[1]);
            add_cell(land, actor, cell);
        }
    }
    gait_vertices_stream(&land->vertices, land->mesh, land->count);
}

static region square(gait_vec3 centre, double reach)
{
    return (region){{centre.x - reach, centre.x + reach}, {centre.y - reach, centre.y + reach}};
}

static void draw_sky(const gait_landscape *land, const gait_view *view)
{
    gait_screen_use(&view->screen, view->area);
    glClearColor((float)GAIT_HAZE.r, (float)GAIT_HAZE.g, (float)GAIT_HAZE.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const double horizon = view->centre.y + view->focal * view->ahead.z / fmax(view->up.z, 1e-3);
    gait_rect above = view->area;
    above.height = gait_clamp(horizon - above.y, 0, above.height);
    gait_screen_use(&view->screen, above);
    glUseProgram(land->sky);
    gait_uniform_colour(land->sky, "haze", GAIT_HAZE);
    gait_uniform_number(land->sky, "horizon", view->screen.height - horizon * view->screen.scale);
    gait_uniform_number(land->sky, "focal", view->focal * view->screen.scale);
    gait_filter_run();
    gait_screen_use(&view->screen, view->area);
}

static double sight_of(const gait_view *view, gait_ground_grid grid)
{
    const double far = SIGHT * view->distance;
    if (grid.along_y > 0)
        return fmin(far, BUMPS_IN_SIGHT * sqrt(grid.along_x * grid.along_y));
    return grid.along_x > 0 ? fmin(far, STEPS_IN_SIGHT * grid.along_x) : far;
}

static void draw_floor(gait_landscape *land, const gait_view *view, const gait_actor *actors,
                       int count)
{
    double sight = INFINITY;
    for (int i = 0; i < count; i++)
        sight = fmin(sight, sight_of(view, gait_actor_grid(&actors[i])));
    gait_uniform_matrix(land->floor, "camera", &view->matrix);
    gait_uniform_vector(land->floor, "target", view->target);
    gait_uniform_colour(land->floor, "haze", GAIT_HAZE);
    gait_uniform_number(land->floor, "sight", sight);
    const region whole = square(view->target, sight);
    region strip = whole;
    for (int i = 0; i < count; i++) {
        strip.y[1] = i + 1 < count ? (actors[i].racer_y + actors[i + 1].racer_y) / 2 : INFINITY;
        strip.y[1] = gait_clamp(strip.y[1], whole.y[0], whole.y[1]);
        draw_region(land, &actors[i], strip);
        strip.y[0] = strip.y[1];
    }
}

static void draw_shadow(gait_landscape *land, const gait_actor *actor, const gait_shadow *shadow)
{
    gait_uniform_matrix(land->shade, "shadow", &shadow->matrix);
    gait_uniform_number(land->shade, "opacity", 1 - actor->transparency);
    glBindTexture(GL_TEXTURE_2D, shadow->soft.colour);
    draw_region(land, actor, square(shadow->patch.centre, shadow->patch.radius));
}

void gait_landscape_draw(gait_landscape *land, const gait_view *view, const gait_actor *actors,
                         const gait_shadow *shadows, int count, double mark)
{
    draw_sky(land, view);
    if (!gait_actors_on_flat(actors, count)) {
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
    }
    glUseProgram(land->floor);
    gait_uniform_number(land->floor, "mark", mark);
    draw_floor(land, view, actors, count);

    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-2, -8);
    glUseProgram(land->shade);
    gait_uniform_matrix(land->shade, "camera", &view->matrix);
    for (int i = 0; i < count; i++)
        draw_shadow(land, &actors[i], &shadows[i]);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
}
