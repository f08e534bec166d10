#include "train/lessons/bench.h"

#include <string.h>

extern const gait_lesson gait_backward_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_bench_walker(row, options, measures->curve, error);
    const bool ok =
        trainer && gait_bench_speed(trainer, NULL, "goal=forward", &measures->columns[0], error);
    gait_trainer_destroy(trainer);
    if (strcmp(gait_options_find(options, "goal"), "backward") == 0)
        for (int point = 0; point < GAIT_CURVE_POINTS; point++)
            measures->curve[point] *= -1;
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    gait_bench_draw_curves(figure, "crawler-a; below zero is backward", &gait_backward_lesson,
                           findings, 0, 2);
}

const gait_lesson gait_backward_lesson = {
    .name = "backward",
    .question = "Is a change of reward enough to reverse a gait?",
    .method = "crawler-a trains twice from nothing, and only --goal differs. Speeds are in m/s\n"
              "along the robot's own heading, so backward is below zero.",
    .columns = {"speed ahead"},
    .decimals = 3,
    .seeds = 9,
    .takes_any_learner = true,
    .cases = {{"crawler-a", "paid to go forward", "learner=ac goal=forward", 3000},
              {"crawler-a", "paid to go backward", "learner=ac goal=backward", 3000}},
    .measure = measure,
    .panels = 1,
    .draw = draw,
};
