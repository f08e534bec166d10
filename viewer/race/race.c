#include "viewer/race/race.h"

#include "base/memory.h"
#include "base/pool.h"
#include "train/report/ticks.h"
#include "train/setup/grid.h"
#include "viewer/draw/theme.h"

#include <stdlib.h>
#include <string.h>

// In radii of the largest robot.
static const double RACER_WIDTH = 2.3, MARK = 2.2, LONGEST_LEAD = 5;
static const double SHORTEST_HEAT = 3; // s

static bool add_racer(gait_race *race, gait_feed *feed, gait_error *error)
{
    if (!feed)
        return false;
    const bool is_robot = feed->setup->robot;
    race->racers[race->count++] = gait_racer_create(feed);
    if (race->count == 1)
        race->of_robots = is_robot;
    return race->of_robots == is_robot ||
           gait_reject(error,
                       "robots and textbook problems cannot share a window; show them apart");
}

static bool learns(const gait_race_def *def, const char *subject)
{
    return def->resumes || (def->learns && !*def->gait && !gait_run_exists(subject));
}

static gait_feed *make_learner(const gait_race_def *def, const char *subject,
                               const gait_grid *learners, int cell, gait_error *error)
{
    const int racers = def->count * gait_grid_size(learners);
    const int spare_cores = (gait_core_count() - 1) / racers; // one core draws
    char *threads = gait_format("%d", spare_cores > 1 ? spare_cores : 1);
    gait_options options = {0};
    gait_options_add(&options, "threads", threads);
    gait_options_add_all(&options, def->options);
    gait_grid_pick(learners, cell, &options);
    gait_feed *feed = gait_feed_learn(
        (def->resumes ? gait_trainer_resume : gait_trainer_start)(subject, &options, error), error);
    gait_options_free(&options);
    free(threads);
    return feed;
}

// This comes last, so that a mistake in one racer leaves no folders behind for the others.
static bool begin_learning(const gait_race *race, const char *folder, gait_error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < race->count; i++) {
        gait_feed *feed = race->racers[i]->feed;
        if (!feed->trainer)
            continue;
        char *own = race->count > 1 ? gait_format("%s/%d-%s", folder, i + 1,
                                                  feed->setup->settings.learner->name)
                                    : gait_format("%s", folder);
        ok = gait_feed_begin(feed, *folder ? own : NULL, error);
        free(own);
    }
    return ok;
}

static bool add_subject(gait_race *race, const gait_race_def *def, const char *subject,
                        const gait_grid *learners, gait_error *error)
{
    const int racers = learns(def, subject) ? gait_grid_size(learners) : 1;
    if (race->count + racers > GAIT_MAX_ACTORS)
        return gait_reject(error, "a race has room for %d racers; for more, use `gaitlab sweep`",
                           GAIT_MAX_ACTORS);
    if (gait_run_exists(subject) && *def->gait)
        return gait_reject(error, "%s is a run, which plays its own policy; give --gait a robot",
                           subject);
    if (gait_run_exists(subject) && !def->resumes)
        return add_racer(race, gait_feed_run(subject, def->options, error), error);
    if (!learns(def, subject))
        return add_racer(
            race, gait_feed_gait(subject, *def->gait ? def->gait : NULL, def->options, error),
            error);
    for (int cell = 0; cell < racers; cell++)
        if (!add_racer(race, make_learner(def, subject, learners, cell, error), error))
            return false;
    return true;
}

static const char *learner_of(const gait_feed *feed)
{
    if (feed->replay->player)
        return feed->setup->settings.learner->name;
    return feed->script.rows ? "written gait" : "standing";
}

static const char *folder_name(const char *path)
{
    const char *name = path;
    for (const char *c = path; c[0] && c[1]; c++)
        name = c[0] == '/' && c[1] != '/' ? c + 1 : name;
    return name;
}

// The least that tells a racer from the others.
static char *label_of(const gait_race *race, const gait_feed *feed)
{
    const char *name = gait_setup_name(feed->setup);
    int namesakes = 0, twins = 0;
    for (int i = 0; i < race->count; i++) {
        const gait_feed *other = race->racers[i]->feed;
        const bool same = strcmp(gait_setup_name(other->setup), name) == 0;
        namesakes += same;
        twins += same && strcmp(learner_of(other), learner_of(feed)) == 0;
    }
    if (twins > 1 && feed->folder)
        return gait_format("%s", folder_name(feed->folder));
    if (namesakes == race->count)
        return gait_format("%s", learner_of(feed));
    return gait_format("%s · %s", name, learner_of(feed));
}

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
    for (int i = 0; i < race->count; i++)
        race->racers[i]->actor.racer_y = (i - (race->count - 1) / 2.0) * race->racer_width;
    start_heat(race);
    gait_race_reset_camera(race);
}

gait_race *gait_race_create(const gait_race_def *def, gait_error *error)
{
    gait_race *race = GAIT_NEW(gait_race, 1);
    gait_grid learners = {0};
    bool ok = !*def->learners || gait_grid_add(&learners, "learner", def->learners, error);
    for (int i = 0; ok && i < def->count; i++)
        ok = add_subject(race, def, def->subjects[i], &learners, error);
    gait_grid_free(&learners);
    if (!ok || !begin_learning(race, def->folder, error)) {
        gait_race_destroy(race);
        return NULL;
    }
    for (int i = 0; i < race->count; i++) {
        race->racers[i]->label = label_of(race, race->racers[i]->feed);
        race->racers[i]->colour = gait_series_colour(i);
    }
    if (race->of_robots)
        lay_out(race);
    return race;
}

void gait_race_destroy(gait_race *race)
{
    if (!race)
        return;
    for (int i = 0; i < race->count; i++)
        gait_racer_destroy(race->racers[i]);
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
        is_disorderly(race))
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
