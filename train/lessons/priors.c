#include "train/lessons/bench.h"

enum {
    LENGTH = 5000,
    CRAWLER_CASES = 4,
    STAGES = 3,
};

// The points of the curve after which the saved policy is measured. None comes before the first
// evaluation, until which the saved policy is the untrained one.
static const int STAGE_ENDS[STAGES] = {2, 4, GAIT_CURVE_POINTS};

extern const gait_lesson gait_priors_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_trainer_start(row->subject, options, error);
    bool ok = trainer != NULL;
    for (int stage = 0; ok && stage < STAGES; stage++)
        ok = gait_bench_walk(trainer, row, stage ? STAGE_ENDS[stage - 1] : 0, STAGE_ENDS[stage],
                             measures->curve, error) &&
             gait_bench_speed(trainer, NULL, "", &measures->columns[stage], error);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    const gait_lesson *lesson = &gait_priors_lesson;
    gait_bench_draw_curves(figure, "Two joints", lesson, findings, 0, CRAWLER_CASES);
    gait_bench_draw_curves(figure, "Eight joints", lesson, findings, CRAWLER_CASES,
                           gait_lesson_cases(lesson));
}

const gait_lesson gait_priors_lesson = {
    .name = "priors",
    .question = "What does each prior buy, and what is learned with none?",
    .method = "Each row takes one prior away, or all of them. crawler-a has no left and right\n"
              "joints, and lies on the ground, so two priors do nothing for it. Speeds are\n"
              "in m/s, of the policy saved after so many decisions.",
    .columns = {"after 500", "after 1,000", "after 5,000"},
    .decimals = 3,
    .seeds = 5,
    .takes_any_learner = true,
    .cases = {{"crawler-a", "crawler-a, all priors", "learner=ac", LENGTH},
              {"crawler-a", "crawler-a, no swing", "learner=ac swing=off", LENGTH},
              {"crawler-a", "crawler-a, 0.2 s period", "learner=ac servo-period=off", LENGTH},
              {"crawler-a", "crawler-a, no priors", "learner=ac priors=off", LENGTH},
              {"quad", "quad, all priors", "learner=ac", LENGTH},
              {"quad", "quad, no swing", "learner=ac swing=off", LENGTH},
              {"quad", "quad, no mirror", "learner=ac mirror=off", LENGTH},
              {"quad", "quad, 0.2 s period", "learner=ac servo-period=off", LENGTH},
              {"quad", "quad, no level trunk", "learner=ac lean-cost=0", LENGTH},
              {"quad", "quad, no priors", "learner=ac priors=off", LENGTH}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
