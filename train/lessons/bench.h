// The apparatus that lessons share: ways to train, to measure and to draw.
#ifndef GAIT_TRAIN_LESSONS_BENCH_H
#define GAIT_TRAIN_LESSONS_BENCH_H

#include "train/lessons/lesson.h"
#include "train/loop/trainer.h"

// From "name=value" with spaces between. The caller frees the list.
gait_options gait_bench_options(const char *flags);

// Fills points `first` to `end` - 1 of a case's curve with the speed while learning, in m/s.
bool gait_bench_walk(gait_trainer *trainer, const gait_case *row, int first, int end, double *curve,
                     gait_error *error);
// Starts a trainer, and walks the whole curve. NULL on failure.
gait_trainer *gait_bench_walker(const gait_case *row, const gait_options *options, double *curve,
                                gait_error *error);
// On episodes that had no part in choosing the policy.
bool gait_bench_policy_speed(const gait_setup *setup, const gait_policy *policy, double *speed,
                             gait_error *error);
// The same for the best policy, under more flags, and on another robot unless `robot` is NULL.
bool gait_bench_speed(const gait_trainer *trainer, const char *robot, const char *flags,
                      double *speed, gait_error *error);

// Trains through `trials` more rewards or endings.
bool gait_bench_trials(gait_trainer *trainer, int trials, gait_error *error);
// The exact mean steps to a reward under the present policy of a discrete learner.
double gait_bench_route(const gait_trainer *trainer);

// The speed while learning, for cases `first` to `end` - 1.
void gait_bench_draw_curves(gait_figure *figure, const char *title, const gait_lesson *lesson,
                            const gait_finding *findings, int first, int end);
// A bar for each column of each case.
void gait_bench_draw_speeds(gait_figure *figure, const char *title, const gait_lesson *lesson,
                            const gait_finding *findings, int first, int end);

#endif
