// Pictures of an environment, where the library was built with the viewer.
#include "library/env.h"

#include "sim/task/walker.h"

#ifdef GAIT_VIEWER
#include "viewer/studio.h"

enum {
    LARGEST_SIDE = 4096
};

bool gaitlab_render(gaitlab_env *env, int width, int height, unsigned char *rgb)
{
    GAIT_VISIT;
    if (!env->env->walker)
        return gait_reject(gait_last_error(), "only a robot can be drawn");
    if (width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return gait_reject(gait_last_error(),
                           "a picture is from 1 to %d pixels each way, not %d by %d", LARGEST_SIDE,
                           width, height);
    if (!env->studio)
        env->studio = gait_studio_create(gait_walker_world(env->env));
    return gait_studio_shoot(env->studio, width, height, rgb, gait_last_error());
}

void gait_close_studio(gaitlab_env *env)
{
    gait_studio_destroy(env->studio);
}
#else
bool gaitlab_render(gaitlab_env *env, int width, int height, unsigned char *rgb)
{
    (void)env, (void)width, (void)height, (void)rgb;
    return gait_fail(gait_last_error(),
                     "this gaitlab cannot draw; build it with -DGAITLAB_VIEWER=ON");
}

void gait_close_studio(gaitlab_env *env)
{
    (void)env;
}
#endif
