#include "train/lessons/bench.h"

#include "sim/task/walker.h"
#include "train/script/script.h"

extern const gait_lesson gait_written_lesson;

// Each bundled robot has a bundled gait of the same name.
static bool written_speed(const gait_setup *setup, double *speed, gait_error *error)
{
    gait_script script = {0};
    if (!gait_script_read(&script, setup->subject, setup->robot, error))
        return false;
    gait_travel travel = {0};
    const bool ok = gait_script_try(&script, setup->robot, &setup->settings.world,
                                    GAIT_EPISODE_SECONDS, &travel, error);
    *speed = travel.speed;
    gait_script_free(&script);
    return ok;
}

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_bench_walker(row, options, measures->curve, error);
    const bool ok = trainer &&
                    written_speed(gait_trainer_setup(trainer), &measures->columns[0], error) &&
                    gait_bench_speed(trainer, NULL, "", &measures->columns[1], error);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    gait_bench_draw_speeds(figure, "Two joints", &gait_written_lesson, findings, 0, 2);
    gait_bench_draw_speeds(figure, "Eight joints", &gait_written_lesson, findings, 2, 4);
}

const gait_lesson gait_written_lesson = {
    .name = "written-vs-learned",
    .question = "Does a learned gait beat one written from how the body works?",
    .method = "Each robot plays its bundled gait for 20 s, and learns one of its own in 6,000\n"
              "decisions: 4,000 for the quad and 2,500 for the caterpillar. Speeds are in m/s.",
    .columns = {"written", "learned"},
    .decimals = 3,
    .seeds = 5,
    .takes_any_learner = true,
    .cases = {{"crawler-a", "crawler-a", "learner=ac", 6000},
              {"crawler-b", "crawler-b", "learner=ac", 6000},
              {"quad", "quad", "learner=ac", 4000},
              {"caterpillar", "caterpillar", "learner=ac", 2500}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
