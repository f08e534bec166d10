#include "viewer/window/mouse.h"

#include "viewer/draw/words.h"

static const double ORBIT_RATE = 0.006; // rad per point
static const double ZOOM_PER_NOTCH = 1.12;
static const double SHORTEST_PUSH = 8; // points: anything less is a click
// A drag of one robot's radius adds this much speed, in units of sqrt(gravity * leg length).
static const double PUSH_PER_RADIUS = 0.9, HARDEST_PUSH = 3;

static const char CAMERA[] = "camera", PUSH[] = "push";

// The racer of the nearest robot under the pointer, or GAIT_NO_INDEX.
static int racer_at(const gait_race *race, const gait_view *view, gait_point pointer)
{
    int found = GAIT_NO_INDEX;
    double nearest = INFINITY;
    for (int i = 0; i < race->entrants; i++) {
        const gait_actor *actor = &race->racers[i]->actor;
        for (int link = 0; link < actor->robot->link_count; link++) {
            const gait_sphere bounds = gait_actor_link_bounds(actor, link);
            const double depth = gait_view_depth(view, bounds.centre);
            gait_point at;
            if (depth < nearest && gait_view_project(view, bounds.centre, &at) &&
                hypot(at.x - pointer.x, at.y - pointer.y) <
                    0.7 * bounds.radius * view->focal / depth) {
                nearest = depth;
                found = i;
            }
        }
    }
    return found;
}

// The push is level: a drag up the picture sends the robot away from the camera.
static void push(gait_ui *ui, gait_session *session, const gait_view *view)
{
    const gait_racer *racer = gait_session_racer(session);
    const gait_robot *robot = racer->actor.robot;
    const gait_point drag = {ui->pointer.at.x - ui->grabbed.x, ui->pointer.at.y - ui->grabbed.y};
    if (hypot(drag.x, drag.y) < SHORTEST_PUSH)
        return;
    const gait_vec3 way = gait_add_scaled(gait_scale(view->right, drag.x),
                                          gait_cross(GAIT_Z_AXIS, view->right), -drag.y);
    const gait_sphere subject = gait_actor_subject(&racer->actor);
    const double radii = gait_length(gait_view_unproject(view, drag)) / subject.radius;
    const double speed =
        fmin(PUSH_PER_RADIUS * radii, HARDEST_PUSH) * sqrt(GAIT_EARTH_GRAVITY * robot->leg_length);
    gait_session_notify(session, "A push of %s", gait_speed_words(speed).text);
    gait_point from;
    if (gait_view_project(view, racer->poses[robot->root].position, &from))
        gait_draw_arrow(ui->canvas, from, (gait_point){from.x + drag.x, from.y + drag.y}, 5,
                        GAIT_ALARM);
    const gait_vec3 along = gait_unrotate(racer->actor.placement.rotation, gait_normalize(way));
    if (ui->pointer.released)
        gait_feed_change(racer->feed,
                         &(gait_change){GAIT_PUSH_LINK, robot->root,
                                        .impulse = gait_scale(along, speed * robot->mass)});
}

void gait_handle_mouse(gait_ui *ui, gait_session *session, const gait_view *view)
{
    gait_race *race = session->race;
    const gait_pointer *pointer = &ui->pointer;
    if (!race->of_robots)
        return;
    if (!ui->over_card)
        gait_camera_zoom(&race->camera, pow(ZOOM_PER_NOTCH, pointer->scrolled));
    if (!ui->over_card && pointer->pressed) {
        const int racer = racer_at(race, view, pointer->at);
        const bool on_robot = racer != GAIT_NO_INDEX && pointer->button == GAIT_BUTTON_MAIN;
        race->selected = on_robot ? racer : race->selected;
        ui->holder = on_robot ? PUSH : CAMERA;
    }
    if (ui->holder == PUSH)
        push(ui, session, view);
    else if (ui->holder == CAMERA && pointer->button == GAIT_BUTTON_MAIN)
        gait_camera_orbit(&race->camera, -ORBIT_RATE * pointer->moved.x,
                          ORBIT_RATE * pointer->moved.y);
    else if (ui->holder == CAMERA)
        race->camera.pan = gait_sub(race->camera.pan, gait_view_unproject(view, pointer->moved));
}
