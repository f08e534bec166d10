#include "train/lessons/bench.h"

#define IDEAL "backlash=0deg gear-friction=0"
#define WORN "backlash=8deg gear-friction=4"

extern const gait_lesson gait_backlash_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_bench_walker(row, options, measures->curve, error);
    const bool ok = trainer &&
                    gait_bench_speed(trainer, NULL, IDEAL, &measures->columns[0], error) &&
                    gait_bench_speed(trainer, NULL, WORN, &measures->columns[1], error);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    gait_bench_draw_speeds(figure, "Two joints", &gait_backlash_lesson, findings, 0, 4);
    gait_bench_draw_speeds(figure, "Eight joints", &gait_backlash_lesson, findings, 4, 6);
}

const gait_lesson gait_backlash_lesson = {
    .name = "backlash",
    .question = "Does a gait learned with ideal gears work with worn ones, and the reverse?",
    .method = "Ideal gears have no play and no dry friction. Worn ones have 8 degrees of play\n"
              "and four times the file's friction. Each robot learns with one kind and is\n"
              "tested with both. Speeds are in m/s.",
    .columns = {"tested ideal", "tested worn"},
    .decimals = 3,
    .seeds = 5,
    .takes_any_learner = true,
    .cases = {{"crawler-a", "crawler-a, learned ideal", "learner=ac " IDEAL, 3000},
              {"crawler-a", "crawler-a, learned worn", "learner=ac " WORN, 3000},
              {"crawler-b", "crawler-b, learned ideal", "learner=ac " IDEAL, 3000},
              {"crawler-b", "crawler-b, learned worn", "learner=ac " WORN, 3000},
              {"quad", "quad, learned ideal", "learner=ac " IDEAL, 4000},
              {"quad", "quad, learned worn", "learner=ac " WORN, 4000}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
