#include "viewer/scene/camera.h"

static const double SUBJECT_DISTANCE = 4;          // radii, at a zoom of 1
static const double NEAR = 0.05, FAR = 60;         // times the distance to the target
static const double WIDTH_SHARE = 0.36;            // the most of the frame that a radius takes
static const double HEIGHT_SHARE = 0.38;           // the same, upward
static const double FOLLOW_TIME = 0.3;             // s
static const double GLIDE_TIME = 1.5;              // s in which it takes up a steady speed
static const double RISE_TIME = 1, FIT_TIME = 0.6; // s

gait_camera gait_camera_default(void)
{
    return (gait_camera){.yaw = 112 * GAIT_DEGREE, .pitch = 14 * GAIT_DEGREE, .zoom = 1};
}

void gait_camera_orbit(gait_camera *camera, double yaw, double pitch)
{
    camera->yaw += yaw;
    camera->pitch = gait_clamp(camera->pitch + pitch, 2 * GAIT_DEGREE, 90 * GAIT_DEGREE);
}

void gait_camera_zoom(gait_camera *camera, double factor)
{
    camera->zoom = gait_clamp(camera->zoom * factor, 0.05, 3.5);
}

void gait_camera_follow(gait_camera *camera, gait_sphere subject, double seconds)
{
    gait_sphere *now = &camera->subject;
    now->centre = gait_add_scaled(now->centre, camera->glide, seconds);
    const gait_vec3 gap = gait_sub(subject.centre, now->centre);
    // The further it has fallen behind, the harder it chases: a fast robot stays in the picture.
    const double urgency = 1 + gait_dot(gap, gap) / pow(0.35 * now->radius, 2);
    const gait_vec3 pull =
        gait_scale((gait_vec3){gap.x, gap.y, 0}, -expm1(-seconds * urgency / FOLLOW_TIME));
    now->centre = gait_add(now->centre, pull);
    camera->glide = gait_add_scaled(camera->glide, pull, 1 / GLIDE_TIME);
    now->centre.z -= gap.z * expm1(-seconds * urgency / RISE_TIME);
    now->radius -= (subject.radius - now->radius) * expm1(-seconds / FIT_TIME);
}

static void set_row(gait_view *view, int row, gait_vec3 factors, double constant)
{
    gait_matrix_set_row(&view->matrix, row, factors, constant - gait_dot(factors, view->eye));
}

gait_view gait_camera_view(const gait_camera *camera, const gait_screen *screen, gait_rect area,
                           gait_rect frame)
{
    gait_view view = {
        .screen = *screen,
        .area = area,
        .centre = {frame.x + frame.width / 2, frame.y + 0.55 * frame.height},
        .focal = SUBJECT_DISTANCE *
                 fmax(fmin(WIDTH_SHARE * frame.width, HEIGHT_SHARE * frame.height), 1),
        .target = gait_add(camera->subject.centre, camera->pan),
        .right = {sin(camera->yaw), -cos(camera->yaw), 0},
        .ahead = {cos(camera->yaw) * cos(camera->pitch), sin(camera->yaw) * cos(camera->pitch),
                  -sin(camera->pitch)},
        .distance = SUBJECT_DISTANCE * camera->subject.radius / camera->zoom,
    };
    view.up = gait_cross(view.right, view.ahead);
    view.eye = gait_add_scaled(view.target, view.ahead, -view.distance);

    const gait_rect whole = gait_screen_area(screen);
    const gait_vec3 across = gait_scale(view.right, 2 * view.focal / whole.width);
    const gait_vec3 upward = gait_scale(view.up, 2 * view.focal / whole.height);
    set_row(&view, 0, gait_add_scaled(across, view.ahead, 2 * view.centre.x / whole.width - 1), 0);
    set_row(&view, 1, gait_add_scaled(upward, view.ahead, 1 - 2 * view.centre.y / whole.height), 0);
    set_row(&view, 2, gait_scale(view.ahead, (FAR + NEAR) / (FAR - NEAR)),
            -2 * view.distance * FAR * NEAR / (FAR - NEAR));
    set_row(&view, 3, view.ahead, 0);
    return view;
}

double gait_view_depth(const gait_view *view, gait_vec3 point)
{
    return gait_dot(gait_sub(point, view->eye), view->ahead);
}

bool gait_view_project(const gait_view *view, gait_vec3 point, gait_point *projected)
{
    const gait_vec3 ray = gait_sub(point, view->eye);
    const double depth = gait_view_depth(view, point);
    const double magnification = view->focal / fmax(depth, NEAR * view->distance);
    *projected = (gait_point){view->centre.x + magnification * gait_dot(ray, view->right),
                              view->centre.y - magnification * gait_dot(ray, view->up)};
    return depth > NEAR * view->distance;
}

gait_vec3 gait_view_unproject(const gait_view *view, gait_point shift)
{
    const double metres = view->distance / view->focal;
    return gait_add_scaled(gait_scale(view->right, shift.x * metres), view->up, -shift.y * metres);
}
