#include "train/lessons/bench.h"

#include "base/memory.h"
#include "sim/problems/answer.h"
#include "train/evaluate/assess.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEST_EPISODES = 3,
    TEST_SEED = 1000,
};

gait_options gait_bench_options(const char *flags)
{
    gait_options options = {0};
    char *words = gait_format("%s", flags), *rest;
    for (char *name = strtok_r(words, "=", &rest); name; name = strtok_r(NULL, "=", &rest))
        gait_options_add(&options, name, strtok_r(NULL, " ", &rest));
    free(words);
    return options;
}

bool gait_bench_walk(gait_trainer *trainer, const gait_case *row, int first, int end, double *curve,
                     gait_error *error)
{
    const gait_training_status *progress = gait_trainer_status(trainer);
    const double period = gait_trainer_env(trainer)->spec.period;
    for (int point = first; point < end; point++) {
        double metres = 0, seconds = 0;
        while (progress->steps < (int64_t)row->length * (point + 1) / GAIT_CURVE_POINTS) {
            if (!gait_trainer_round(trainer, error))
                return false;
            const gait_batch *batch = gait_trainer_batch(trainer);
            for (int i = 0; i < batch->round.lanes * batch->round.horizon; i++) {
                metres += batch->outcomes[i].progress;
                seconds += period;
            }
        }
        if (seconds > 0) // a long round can span a point
            curve[point] = metres / seconds;
    }
    return true;
}

gait_trainer *gait_bench_walker(const gait_case *row, const gait_options *options, double *curve,
                                gait_error *error)
{
    gait_trainer *trainer = gait_trainer_start(row->subject, options, error);
    if (trainer && gait_bench_walk(trainer, row, 0, GAIT_CURVE_POINTS, curve, error))
        return trainer;
    gait_trainer_destroy(trainer);
    return NULL;
}

bool gait_bench_policy_speed(const gait_setup *setup, const gait_policy *policy, double *speed,
                             gait_error *error)
{
    const gait_assess_def def = {.episodes = TEST_EPISODES, .seed = TEST_SEED};
    gait_assessment assessment;
    if (!gait_assess(setup, policy, &def, &assessment, error))
        return false;
    *speed = assessment.speed;
    return true;
}

bool gait_bench_speed(const gait_trainer *trainer, const char *robot, const char *flags,
                      double *speed, gait_error *error)
{
    gait_options options = gait_bench_options(flags);
    gait_setup *setup = gait_setup_vary(gait_trainer_setup(trainer), robot, &options, error);
    const bool ok =
        setup && gait_bench_policy_speed(setup, gait_trainer_best(trainer), speed, error);
    gait_setup_destroy(setup);
    gait_options_free(&options);
    return ok;
}

bool gait_bench_trials(gait_trainer *trainer, int trials, gait_error *error)
{
    while (trials > 0) {
        if (!gait_trainer_round(trainer, error))
            return false;
        const gait_outcome *outcome = gait_trainer_batch(trainer)->outcomes;
        trials -= outcome->reward > 0 || outcome->ending != GAIT_RUNNING;
    }
    return true;
}

double gait_bench_route(const gait_trainer *trainer)
{
    const gait_setup *setup = gait_trainer_setup(trainer);
    gait_answer answer = gait_answer_for(setup->problem, setup->settings.learner->policy,
                                         gait_trainer_learner(trainer), 0);
    const double steps = answer.steps;
    gait_answer_free(&answer);
    return steps;
}

void gait_bench_draw_curves(gait_figure *figure, const char *title, const gait_lesson *lesson,
                            const gait_finding *findings, int first, int end)
{
    double steps[GAIT_MAX_CASES][GAIT_CURVE_POINTS];
    gait_curve curves[GAIT_MAX_CASES];
    for (int i = first; i < end; i++) {
        const gait_case *row = &lesson->cases[i];
        for (int point = 0; point < GAIT_CURVE_POINTS; point++)
            steps[i][point] = (point + 0.5) * row->length / GAIT_CURVE_POINTS;
        curves[i] = (gait_curve){row->label, GAIT_CURVE_POINTS, steps[i], findings[i].curve};
    }
    const gait_plot_labels labels = {title, "decisions", "speed while learning (m/s)"};
    gait_plot_curves(figure, labels, curves + first, end - first);
}

void gait_bench_draw_speeds(gait_figure *figure, const char *title, const gait_lesson *lesson,
                            const gait_finding *findings, int first, int end)
{
    gait_plot_bar bars[GAIT_MAX_CASES * GAIT_MAX_LESSON_COLUMNS];
    int count = 0;
    const double scale = pow(10, lesson->decimals);
    for (int i = first; i < end; i++) {
        for (int column = 0; column < gait_lesson_columns(lesson); column++) {
            gait_estimate speed = findings[i].columns[column];
            speed.median = round(speed.median * scale) / scale + 0.0; // as in the table; no -0
            bars[count++] = (gait_plot_bar){lesson->cases[i].label, lesson->columns[column], speed};
        }
    }
    gait_plot_bars(figure, (gait_plot_labels){title, "speed (m/s)", NULL}, bars, count);
}
