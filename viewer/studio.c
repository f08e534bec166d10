#include "viewer/studio.h"

#include "base/memory.h"
#include "viewer/output/offscreen.h"
#include "viewer/scene/scene.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What EGL draws with on this thread.
typedef struct {
    EGLenum api;
    EGLDisplay display;
    EGLContext context;
    EGLSurface draw, read;
} binding;

struct gait_studio {
    const gait_world *world;
    gait_pose *poses;
    int width, height;
    gait_offscreen *offscreen; // NULL until the first picture, and the rest with it
    binding own;
    gait_model *model;
    gait_scene *scene;
};

static _Atomic pid_t drawing_process; // Mesa's threads are missing in a forked child

static bool is_forked(void)
{
    return drawing_process != 0 && drawing_process != getpid();
}

static binding current_binding(void)
{
    if (!epoxy_has_egl())
        return (binding){0};
    return (binding){eglQueryAPI(), eglGetCurrentDisplay(), eglGetCurrentContext(),
                     eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
}

static void bind_to(binding wanted)
{
    if (!wanted.api)
        return;
    if (eglGetCurrentContext() != EGL_NO_CONTEXT)
        eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(wanted.api);
    if (wanted.context != EGL_NO_CONTEXT)
        eglMakeCurrent(wanted.display, wanted.draw, wanted.read, wanted.context);
}

gait_studio *gait_studio_create(const gait_world *world)
{
    gait_studio *studio = GAIT_NEW(gait_studio, 1);
    studio->world = world;
    studio->poses = GAIT_NEW(gait_pose, gait_world_robot(world)->link_count);
    return studio;
}

static void strike_set(gait_studio *studio)
{
    if (!studio->offscreen)
        return;
    bind_to(studio->own);
    gait_scene_destroy(studio->scene);
    gait_model_destroy(studio->model);
    gait_offscreen_destroy(studio->offscreen);
    studio->offscreen = NULL;
}

void gait_studio_destroy(gait_studio *studio)
{
    if (!studio)
        return;
    if (studio->offscreen && !is_forked()) {
        const binding before = current_binding();
        strike_set(studio);
        bind_to(before);
    }
    free(studio->poses);
    free(studio);
}

static bool build_set(gait_studio *studio, int width, int height, gait_error *error)
{
    if (studio->offscreen && studio->width == width && studio->height == height)
        return true;
    strike_set(studio);
    studio->offscreen = gait_offscreen_create(width, height, error);
    if (!studio->offscreen)
        return false;
    studio->width = width;
    studio->height = height;
    studio->own = current_binding();
    studio->model = gait_model_create(gait_world_robot(studio->world));
    studio->scene = gait_scene_create();
    return true;
}

static void draw(gait_studio *studio)
{
    const gait_robot *robot = gait_world_robot(studio->world);
    gait_actor actor = {.robot = robot,
                        .model = studio->model,
                        .placement = GAIT_ORIGIN,
                        .poses = studio->poses,
                        .terrain = *gait_world_terrain(studio->world)};
    actor.placement.position.z = -gait_model_floor(actor.model);
    for (int i = 0; i < robot->link_count; i++)
        studio->poses[i] =
            gait_compose(actor.placement, gait_world_now(studio->world)->links[i].pose);

    const gait_vec3 ahead = gait_rotate(robot->standing[robot->root].pose.rotation, robot->forward);
    gait_camera camera = gait_camera_default();
    camera.subject = gait_actor_subject(&actor);
    if (robot->links[robot->root].joint.type == GAIT_JOINT_FREE)
        gait_camera_orbit(&camera, atan2(ahead.y, ahead.x), 0);
    const gait_screen screen = gait_offscreen_screen(studio->offscreen, 1);
    const gait_rect area = gait_screen_area(&screen);
    const gait_view view = gait_camera_view(&camera, &screen, area, area);
    gait_scene_draw(studio->scene, &view,
                    &(gait_scene_def){&actor, 1, .mark = 2 * camera.subject.radius,
                                      .quality = GAIT_QUALITY_HIGH});
}

bool gait_studio_shoot(gait_studio *studio, int width, int height, unsigned char *rgb,
                       gait_error *error)
{
    if (is_forked())
        return gait_fail(error, "cannot draw in a process that was forked after drawing; start it "
                                "afresh, as multiprocessing's spawn does");
    drawing_process = getpid();
    const binding before = current_binding();
    const bool built = build_set(studio, width, height, error);
    if (built) {
        bind_to(studio->own);
        draw(studio);
        memcpy(rgb, gait_offscreen_read(studio->offscreen).rgb, 3 * (size_t)width * (size_t)height);
    }
    bind_to(before);
    return built;
}
