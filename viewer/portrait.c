#include "viewer/portrait.h"

#include "base/file.h"
#include "base/memory.h"
#include "train/evaluate/tour.h"
#include "viewer/output/offscreen.h"
#include "viewer/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const size_t LARGEST_FILM = (size_t)1 << 26; // bytes

unsigned char *gait_portrait_png(const gait_robot *robot, int width, int height, size_t *size,
                                 gait_error *error)
{
    gait_offscreen *offscreen = gait_offscreen_create(width, height, error);
    if (!offscreen)
        return NULL;
    gait_pose *poses = GAIT_NEW(gait_pose, robot->link_count);
    gait_actor actor = {robot, gait_model_create(robot), GAIT_ORIGIN, .poses = poses};
    actor.placement.position.z = -gait_model_floor(actor.model);
    gait_robot_poses(robot, robot->standing, poses);
    for (int i = 0; i < robot->link_count; i++)
        poses[i] = gait_compose(actor.placement, poses[i]);

    const gait_vec3 ahead = gait_rotate(poses[robot->root].rotation, robot->forward);
    gait_camera camera = gait_camera_default();
    camera.subject = gait_actor_subject(&actor);
    gait_camera_orbit(&camera, atan2(ahead.y, ahead.x) + 15 * GAIT_DEGREE, 5 * GAIT_DEGREE);
    gait_camera_zoom(&camera, 1.25);
    const gait_screen screen = gait_offscreen_screen(offscreen, 1);
    const gait_rect area = gait_screen_area(&screen);
    const gait_view view = gait_camera_view(&camera, &screen, area, area);

    gait_scene *scene = gait_scene_create();
    gait_scene_draw(scene, &view,
                    &(gait_scene_def){&actor, 1, .mark = 2 * camera.subject.radius,
                                      .quality = GAIT_QUALITY_BEST});
    unsigned char *png = gait_image_png(gait_offscreen_read(offscreen), size);
    gait_scene_destroy(scene);
    gait_model_destroy(actor.model);
    free(poses);
    gait_offscreen_destroy(offscreen);
    return png;
}

static bool go_on(void *context, double share)
{
    (void)context, (void)share;
    return true;
}

static unsigned char *film_in(const char *scratch, const gait_run *run, size_t *size,
                              gait_error *error)
{
    gait_record_def def;
    gait_params_reset(gait_record_params, &def);
    snprintf(def.out, sizeof def.out, "%s/film.gif", scratch);
    def.width = 440;
    def.height = 280;
    def.fps = 15;
    if (gait_setup_is_steered(run->setup))
        snprintf(def.drive, sizeof def.drive, "1.5:tour");
    else
        def.time = 4;
    if (!gait_record(&def, (const char *const[]){run->folder}, 1, NULL, go_on, NULL, error))
        return NULL;
    unsigned char *gif = (unsigned char *)gait_file_read(def.out, LARGEST_FILM, size, error);
    unlink(def.out);
    return gif;
}

unsigned char *gait_film_gif(const gait_run *run, size_t *size, gait_error *error)
{
    const char *temporary = getenv("TMPDIR");
    char *scratch = gait_format("%s/gaitlab-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    unsigned char *gif = NULL;
    if (mkdtemp(scratch)) {
        gif = film_in(scratch, run, size, error);
        rmdir(scratch);
    } else {
        (void)gait_fail(error, "%s: cannot make a folder for the film", scratch);
    }
    free(scratch);
    return gif;
}
