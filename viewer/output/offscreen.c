#include "viewer/output/offscreen.h"

#include "base/memory.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>

struct gait_offscreen {
    EGLDisplay display;
    EGLContext context;
    gait_target target;
    uint8_t *rgba, *rgb; // bottom row first, and top row first
};

static bool open_context(gait_offscreen *offscreen)
{
    // clang-format off
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    if (!epoxy_has_egl() ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        return false;
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    offscreen->display = display;
    offscreen->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    return offscreen->context != EGL_NO_CONTEXT &&
           eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context);
}

gait_offscreen *gait_offscreen_create(int width, int height, gait_error *error)
{
    gait_offscreen *offscreen = GAIT_NEW(gait_offscreen, 1);
    if (!open_context(offscreen)) {
        (void)gait_fail(error, "cannot draw without a display: EGL offers no OpenGL 3.3 here; "
                               "install Mesa (libegl-mesa0 and libgl1-mesa-dri)");
        free(offscreen);
        return NULL;
    }
    gait_target_fit(&offscreen->target, width, height, 1);
    offscreen->rgba = gait_alloc((size_t)width * (size_t)height, 4);
    offscreen->rgb = gait_alloc((size_t)width * (size_t)height, 3);
    return offscreen;
}

// The display stays open: it is one for the whole process, and slow to start.
void gait_offscreen_destroy(gait_offscreen *offscreen)
{
    if (!offscreen)
        return;
    gait_target_free(&offscreen->target);
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(offscreen->display, offscreen->context);
    free(offscreen->rgba);
    free(offscreen->rgb);
    free(offscreen);
}

gait_screen gait_offscreen_screen(const gait_offscreen *offscreen, double scale)
{
    const gait_target *target = &offscreen->target;
    return (gait_screen){target->framebuffer, target->width, target->height, scale};
}

gait_image gait_offscreen_read(gait_offscreen *offscreen)
{
    const gait_target *target = &offscreen->target;
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, offscreen->rgba);
    const size_t width = (size_t)target->width, height = (size_t)target->height;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            memcpy(&offscreen->rgb[3 * (y * width + x)],
                   &offscreen->rgba[4 * ((height - 1 - y) * width + x)], 3);
    return (gait_image){offscreen->rgb, target->width, target->height};
}
