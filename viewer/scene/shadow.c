#include "viewer/scene/shadow.h"

enum {
    SOFT_PIXELS = 96
};

static const double MARGIN = 1.08; // room for the blur
static const double DEPTH = 8;     // radii toward and away from the sun

// A shadow is darkest where the thing that casts it is near the ground.
static const char CAST_VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "uniform mat4 pose, shadow;\n"
    "uniform float ground, radius;\n"
    "out float darkness;\n"
    "void main() {\n"
    "    vec4 point = pose * vec4(position, 1);\n"
    "    darkness = 0.6 + 0.4 / (1 + 6 * max(point.z - ground, 0) / radius);\n"
    "    gl_Position = vec4(2 * (shadow * point).xyz - 1, 1);\n"
    "}\n";

static const char CAST_FRAGMENT[] = "in float darkness;\n"
                                    "out vec4 pixel;\n"
                                    "void main() { pixel = vec4(darkness); }\n";

static const char BLUR[] =
    "in vec2 uv;\n"
    "uniform sampler2D source;\n"
    "uniform vec3 stride;\n"
    "out vec4 pixel;\n"
    "vec4 pair(float n) {\n"
    "    return texture(source, uv - n * stride.xy) + texture(source, uv + n * stride.xy);\n"
    "}\n"
    "void main() { pixel = 0.3 * texture(source, uv) + 0.24 * pair(1) + 0.11 * pair(2); }\n";

gait_sun gait_sun_create(void)
{
    return (gait_sun){.cast = gait_program_create(CAST_VERTEX, CAST_FRAGMENT),
                      .blur = gait_filter_create(BLUR)};
}

void gait_sun_free(gait_sun *sun)
{
    glDeleteProgram(sun->cast);
    glDeleteProgram(sun->blur);
    gait_target_free(&sun->half_blurred);
}

void gait_shadow_free(gait_shadow *shadow)
{
    gait_target_free(&shadow->sharp);
    gait_target_free(&shadow->soft);
}

static void use_square(gait_target *target, int pixels)
{
    gait_target_fit(target, pixels, pixels, 1);
    const gait_screen screen = {target->framebuffer, pixels, pixels, 1};
    gait_screen_use(&screen, gait_screen_area(&screen));
}

static void blur(const gait_sun *sun, const gait_target *from, gait_target *to, gait_vec3 direction)
{
    use_square(to, SOFT_PIXELS);
    glUseProgram(sun->blur);
    glBindTexture(GL_TEXTURE_2D, from->colour);
    gait_uniform_vector(sun->blur, "stride", gait_scale(direction, 1.0 / SOFT_PIXELS));
    gait_filter_run();
}

static gait_matrix sun_matrix(gait_sphere bounds)
{
    const gait_vec3 right = gait_perpendicular(GAIT_SUN);
    const gait_vec3 axes[3] = {right, gait_cross(GAIT_SUN, right),
                               gait_scale(GAIT_SUN, -1 / DEPTH)};
    gait_matrix matrix = {.rows[3][3] = 1};
    for (int row = 0; row < 3; row++) {
        const gait_vec3 factors = gait_scale(axes[row], 0.5 / bounds.radius);
        gait_matrix_set_row(&matrix, row, factors, 0.5 - gait_dot(factors, bounds.centre));
    }
    return matrix;
}

void gait_sun_cast(gait_sun *sun, const gait_actor *actor, int pixels, gait_detail detail,
                   gait_shadow *shadow)
{
    gait_sphere bounds = gait_actor_bounds(actor);
    bounds.radius = MARGIN * fmax(bounds.radius, gait_model_size(actor->model).radius);
    const double ground = gait_actor_ground(actor, bounds.centre.x, bounds.centre.y);
    shadow->matrix = sun_matrix(bounds);
    shadow->texel = 2 * bounds.radius / pixels;
    shadow->patch = (gait_sphere){
        gait_add_scaled(bounds.centre, GAIT_SUN, (ground - bounds.centre.z) / GAIT_SUN.z),
        bounds.radius / GAIT_SUN.z};

    use_square(&shadow->sharp, pixels);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(sun->cast);
    gait_uniform_matrix(sun->cast, "shadow", &shadow->matrix);
    gait_uniform_number(sun->cast, "ground", ground);
    gait_uniform_number(sun->cast, "radius", bounds.radius);
    gait_actor_draw(actor, sun->cast, detail);
    glDisable(GL_DEPTH_TEST);

    blur(sun, &shadow->sharp, &sun->half_blurred, GAIT_X_AXIS);
    blur(sun, &sun->half_blurred, &shadow->soft, GAIT_Y_AXIS);
}
