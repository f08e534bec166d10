#include "viewer/scene/scene.h"

#include "base/memory.h"
#include "viewer/scene/landscape.h"

#include <stdlib.h>

enum {
    SAMPLES = 4
};

static const struct {
    gait_detail detail, shadow_detail;
    int shadow_pixels;
    bool multisampled, self_shadowed;
} QUALITIES[] = {
    [GAIT_QUALITY_LOW] = {GAIT_DETAIL_COARSE, GAIT_DETAIL_COARSE, 192, false, false},
    [GAIT_QUALITY_MEDIUM] = {GAIT_DETAIL_COARSE, GAIT_DETAIL_COARSE, 192, true, false},
    [GAIT_QUALITY_HIGH] = {GAIT_DETAIL_MEDIUM, GAIT_DETAIL_COARSE, 288, true, true},
    [GAIT_QUALITY_BEST] = {GAIT_DETAIL_FINE, GAIT_DETAIL_MEDIUM, 384, true, true},
};

struct gait_scene {
    gait_landscape *land;
    gait_sun sun;
    gait_shadow shadows[GAIT_MAX_ACTORS];
    GLuint solids[2]; // without and with shadows on them
    GLuint resolve;
    gait_target layer; // multisampled
};

static const char SOLID_VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec3 colour;\n"
    "uniform mat4 pose, camera, shadow;\n"
    "uniform vec4 tint, livery;\n"
    "uniform vec3 eye;\n"
    "uniform float texel;\n"
    "out vec3 facing, to_eye, albedo, in_sun;\n"
    "void main() {\n"
    "    vec4 point = pose * vec4(position, 1);\n"
    "    facing = mat3(pose) * normal;\n"
    "    to_eye = normalize(eye - point.xyz);\n"
    "    float most = max(colour.r, max(colour.g, colour.b));\n"
    "    float chroma = most - min(colour.r, min(colour.g, colour.b));\n"
    "    albedo = mix(colour, livery.rgb, livery.a * min(4 * chroma + 0.45 * most, 1));\n"
    "    albedo = mix(albedo, tint.rgb, tint.a);\n"
    "    albedo = 0.012 + 0.95 * albedo * albedo;\n"
    "    in_sun = (shadow * (point + vec4(4 * texel * facing, 0))).xyz;\n"
    "    gl_Position = camera * point;\n"
    "}\n";

static const char UNSHADOWED[] = "float sunlight(vec3 at) { return 1.0; }\n";

static const char SHADOWED[] =
    "uniform sampler2DShadow depths;\n"
    "float sunlight(vec3 at) {\n"
    "    if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0; // scenery beyond the map\n"
    "    vec3 a = vec3(1.2, 0.4, 0) / textureSize(depths, 0).x, b = vec3(-a.y, a.x, 0);\n"
    "    at.z -= 0.0006;\n"
    "    return 0.25 * (texture(depths, at + a) + texture(depths, at - a) +\n"
    "                   texture(depths, at + b) + texture(depths, at - b));\n"
    "}\n";

// Sun, sky, a lamp at the eye, a highlight and a bright rim. Light adds up as colour squared.
static const char SOLID_FRAGMENT[] =
    "in vec3 facing, to_eye, albedo, in_sun;\n"
    "uniform vec3 sun;\n"
    "uniform float opacity;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 n = normalize(gl_FrontFacing ? facing : -facing);\n"
    "    float direct = max(dot(n, sun), 0) * sunlight(in_sun);\n"
    "    float front = clamp(dot(n, to_eye), 0, 1);\n"
    "    vec3 sky = mix(vec3(0.10, 0.10, 0.11), vec3(0.30, 0.34, 0.41), 0.5 + 0.5 * n.z);\n"
    "    vec3 light = sky + vec3(0.70, 0.66, 0.58) * direct + 0.25 * front;\n"
    "    float glint = max(dot(n, normalize(sun + to_eye)), 0);\n"
    "    glint /= 90 - 89 * glint;\n"
    "    float rim = (1 - front) * (1 - front);\n"
    "    vec3 shine = 0.4 * glint * glint * direct + 0.4 * rim * rim * sky;\n"
    "    pixel = opacity * vec4(sqrt(albedo * light + shine), 1);\n"
    "}\n";

static const char RESOLVE[] =
    "uniform sampler2DMS layer;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_FragCoord.xy);\n"
    "    pixel = 0.25 * (texelFetch(layer, at, 0) + texelFetch(layer, at, 1) +\n"
    "                    texelFetch(layer, at, 2) + texelFetch(layer, at, 3));\n"
    "}\n";

gait_scene *gait_scene_create(void)
{
    gait_scene *scene = GAIT_NEW(gait_scene, 1);
    scene->land = gait_landscape_create();
    scene->sun = gait_sun_create();
    for (int shadowed = 0; shadowed < 2; shadowed++) {
        char *fragment = gait_format("%s%s", shadowed ? SHADOWED : UNSHADOWED, SOLID_FRAGMENT);
        scene->solids[shadowed] = gait_program_create(SOLID_VERTEX, fragment);
        free(fragment);
    }
    scene->resolve = gait_filter_create(RESOLVE);
    return scene;
}

void gait_scene_destroy(gait_scene *scene)
{
    if (!scene)
        return;
    gait_landscape_destroy(scene->land);
    gait_sun_free(&scene->sun);
    for (int i = 0; i < GAIT_MAX_ACTORS; i++)
        gait_shadow_free(&scene->shadows[i]);
    glDeleteProgram(scene->solids[0]);
    glDeleteProgram(scene->solids[1]);
    glDeleteProgram(scene->resolve);
    gait_target_free(&scene->layer);
    free(scene);
}

static void draw_ground(gait_scene *scene, const gait_view *view, const gait_scene_def *def)
{
    gait_landscape_draw(scene->land, view, def->actors, scene->shadows, def->count, def->mark);
    if (def->paint)
        def->paint(def->context, view);
}

// Its depths go first, so that only its nearest surface is blended in.
static void draw_see_through(const gait_actor *actor, GLuint program, gait_detail detail)
{
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gait_actor_draw(actor, program, detail);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthFunc(GL_LEQUAL);
    gait_actor_draw(actor, program, detail);
    glDepthFunc(GL_LESS);
    glDisable(GL_BLEND);
}

static void draw_actors(const gait_scene *scene, const gait_view *view, const gait_scene_def *def)
{
    const GLuint program = scene->solids[QUALITIES[def->quality].self_shadowed];
    glEnable(GL_DEPTH_TEST);
    glUseProgram(program);
    gait_uniform_matrix(program, "camera", &view->matrix);
    gait_uniform_vector(program, "eye", view->eye);
    gait_uniform_vector(program, "sun", GAIT_SUN);
    for (int i = 0; i < def->count; i++) {
        gait_uniform_matrix(program, "shadow", &scene->shadows[i].matrix);
        gait_uniform_number(program, "texel", scene->shadows[i].texel);
        glBindTexture(GL_TEXTURE_2D, scene->shadows[i].sharp.depth);
        const gait_actor *actor = &def->actors[i];
        gait_uniform_colour(program, "livery", actor->livery);
        gait_uniform_number(program, "opacity", 1 - actor->transparency);
        (actor->transparency > 0 ? draw_see_through
                                 : gait_actor_draw)(actor, program, QUALITIES[def->quality].detail);
    }
    glDisable(GL_DEPTH_TEST);
}

static void lay_over(const gait_scene *scene, const gait_screen *screen, gait_rect area)
{
    gait_screen_use(screen, area);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(scene->resolve);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, scene->layer.colour);
    gait_filter_run();
    glDisable(GL_BLEND);
}

// Flat ground hides nothing, so it is drawn first and the robots are laid over it. Other ground
// shares their depth buffer.
void gait_scene_draw(gait_scene *scene, const gait_view *view, const gait_scene_def *def)
{
    for (int i = 0; i < def->count; i++)
        gait_sun_cast(&scene->sun, &def->actors[i], QUALITIES[def->quality].shadow_pixels,
                      QUALITIES[def->quality].shadow_detail, &scene->shadows[i]);

    const bool flat = gait_actors_on_flat(def->actors, def->count);
    const bool multisampled = QUALITIES[def->quality].multisampled;
    gait_view solid = *view;
    if (multisampled) {
        gait_target_fit(&scene->layer, view->screen.width, view->screen.height, SAMPLES);
        solid.screen.framebuffer = scene->layer.framebuffer;
    }
    draw_ground(scene, flat ? view : &solid, def);
    if (flat)
        solid.area = gait_actors_outline(def->actors, def->count, view);
    gait_screen_use(&solid.screen, solid.area);
    if (flat) {
        glClearColor(0, 0, 0, 0);
        glClear(GL_DEPTH_BUFFER_BIT | (multisampled ? GL_COLOR_BUFFER_BIT : 0));
    }
    draw_actors(scene, &solid, def);
    if (multisampled)
        lay_over(scene, &view->screen, solid.area);
}
