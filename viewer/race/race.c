#include "viewer/race/race.h"

#include "base/memory.h"
#include "train/report/ticks.h"
#include "viewer/draw/theme.h"
#include "viewer/race/entries.h"

#include <stdlib.h>

// In radii of the largest robot.
static const double RACER_WIDTH = 2.3, MARK = 2.2, LONGEST_LEAD = 5;
static const double SHORTEST_HEAT = 3; // s
static const double GHOSTLINESS = 0.55;

static gait_sphere field_of(const gait_race *race)
{
    gait_sphere field = {0};
    for (int i = 0; i < race->count; i++)
        field.centre = gait_add_scaled(
            field.centre, gait_actor_subject(&race->racers[i]->actor).centre, 1.0 / race->count);
    for (int i = 0; i < race->count; i++) {
        const gait_sphere one = gait_actor_subject(&race->racers[i]->actor);
        // Racers lie one behind another, so they need less room than their distance.
        const gait_vec3 way = gait_sub(one.centre, field.centre);
        field.radius = fmax(field.radius, one.radius + 0.8 * hypot(way.x, 0.7 * way.y));
    }
    // Perspective gives the nearest racer more of the picture than the furthest.
    const gait_vec3 back = {-cos(race->camera.yaw), -sin(race->camera.yaw), 0};
    field.centre = gait_add_scaled(field.centre, back, 0.1 * (race->count - 1) * race->racer_width);
    return field;
}

static void start_heat(gait_race *race)
{
    for (int i = 0; i < race->count; i++)
        gait_racer_line_up(race->racers[i]);
    race->heat_seconds = 0;
    if (race->following && race->of_robots)
        race->camera.subject.centre = field_of(race).centre;
}

static void lay_out(gait_race *race)
{
    double radius = 0;
    for (int i = 0; i < race->count; i++)
        radius = fmax(radius, gait_model_size(race->racers[i]->actor.model).radius);
    race->racer_width = RACER_WIDTH * radius;
    race->mark = gait_ticks_over(0, MARK * radius, 1).step;
    for (int i = 0; i < race->count; i++) {
        gait_racer *racer = race->racers[i];
        racer->actor.racer_y = (i - (race->count - 1) / 2.0) * race->racer_width;
        racer->actor.livery = gait_faded(racer->colour, race->count > 1);
    }
    start_heat(race);
}

gait_race *gait_race_create(const gait_race_def *def, gait_error *error)
{
    gait_race *race = GAIT_NEW(gait_race, 1);
    if (!gait_enter_racers(race, def, error)) {
        gait_race_destroy(race);
        return NULL;
    }
    race->entrants = race->count;
    if (race->of_robots) {
        lay_out(race);
        gait_race_reset_camera(race);
    }
    return race;
}

static bool add_ghost(gait_race *race, const gait_racer *haunted, gait_error *error)
{
    if (!race->of_robots || !haunted->feed->folder)
        return gait_reject(error, "Only a robot that learns, or its run, has a ghost");
    if (race->count == GAIT_MAX_ACTORS)
        return gait_reject(error, "There is no room left for a ghost");
    gait_feed *feed = gait_feed_ghost(haunted->feed, error);
    if (!feed)
        return false;
    gait_racer *ghost = race->racers[race->count++] = gait_racer_create(feed);
    ghost->label = gait_format("best of %s", haunted->label);
    ghost->colour = haunted->colour;
    ghost->actor.transparency = GHOSTLINESS;
    return true;
}

bool gait_race_haunt(gait_race *race, bool wanted, gait_error *error)
{
    const gait_racer *haunted = race->racers[race->selected];
    const gait_feed *now =
        race->count > race->entrants ? race->racers[race->entrants]->feed->haunted : NULL;
    if (now == (wanted ? haunted->feed : NULL))
        return true;
    if (now)
        gait_racer_destroy(race->racers[--race->count]);
    const bool ok = !wanted || add_ghost(race, haunted, error);
    if (race->of_robots)
        lay_out(race);
    return ok;
}

void gait_race_destroy(gait_race *race)
{
    if (!race)
        return;
    while (race->count > 0) // a ghost goes before the racer that it borrows from
        gait_racer_destroy(race->racers[--race->count]);
    free(race);
}

// Each robot has a world of its own, so nothing else keeps one from walking through another.
static bool have_met(const gait_actor *a, const gait_actor *b)
{
    const gait_sphere one = gait_actor_subject(a), other = gait_actor_subject(b);
    return gait_length(gait_sub(one.centre, other.centre)) < 0.75 * (one.radius + other.radius);
}

static bool is_disorderly(const gait_race *race)
{
    bool met = false;
    double first = -INFINITY, last = INFINITY, stray = 0;
    for (int i = 0; i < race->count; i++) {
        const gait_actor *actor = &race->racers[i]->actor;
        const gait_vec3 centre = gait_actor_subject(actor).centre;
        met |= i > 0 && have_met(actor, &race->racers[i - 1]->actor);
        first = fmax(first, centre.x);
        last = fmin(last, centre.x);
        stray = fmax(stray, fabs(centre.y - actor->racer_y));
    }
    return race->count > 1 && race->heat_seconds > SHORTEST_HEAT &&
           (met || first - last > LONGEST_LEAD * race->racer_width / RACER_WIDTH ||
            stray > 0.7 * race->racer_width);
}

void gait_race_advance(gait_race *race, double seconds)
{
    bool lined_up = false;
    for (int i = 0; i < race->count; i++)
        lined_up |= gait_racer_advance(race->racers[i], seconds);
    race->heat_seconds += seconds;
    if (!race->of_robots)
        return;
    // One that keeps falling does not hold back the others for as long as a heat must last.
    if ((lined_up && (race->count == 1 || race->heat_seconds > SHORTEST_HEAT)) ||
        (!race->paced && is_disorderly(race)))
        start_heat(race);
}

void gait_race_follow(gait_race *race, double seconds)
{
    if (race->following && race->of_robots)
        gait_camera_follow(&race->camera, field_of(race), seconds);
}

void gait_race_reset_camera(gait_race *race)
{
    if (!race->of_robots)
        return;
    race->camera = gait_camera_default();
    race->following = true;
    if (race->count > 1)
        gait_camera_orbit(&race->camera, 10 * GAIT_DEGREE,
                          fmin(4 * race->count - 3, 15) * GAIT_DEGREE);
    else if (gait_racer_can_be_steered(race->racers[0])) { // to see the arrows round it
        gait_camera_orbit(&race->camera, 0, 10 * GAIT_DEGREE);
        gait_camera_zoom(&race->camera, 0.9);
    }
    race->camera.subject = field_of(race);
}
