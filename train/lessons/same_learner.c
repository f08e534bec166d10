#include "train/lessons/bench.h"

#include <string.h>

extern const gait_lesson gait_same_learner_lesson;

// The cases come in pairs that have as many joints.
static const char *other_body(const char *robot)
{
    const gait_case *cases = gait_same_learner_lesson.cases;
    int own = 0;
    while (strcmp(cases[own].subject, robot) != 0)
        own++;
    return cases[own ^ 1].subject;
}

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_bench_walker(row, options, measures->curve, error);
    const bool ok =
        trainer &&
        gait_bench_policy_speed(gait_trainer_setup(trainer),
                                &gait_trainer_history(trainer)->kept[0], &measures->columns[0],
                                error) &&
        gait_bench_speed(trainer, NULL, "", &measures->columns[1], error) &&
        gait_bench_speed(trainer, other_body(row->subject), "", &measures->columns[2], error);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    for (int first = 0; first < 4; first += 2) {
        gait_bench_draw_curves(figure, first ? "Eight joints" : "Two joints",
                               &gait_same_learner_lesson, findings, first, first + 2);
        gait_bench_draw_speeds(figure, "Each policy on its own body and the other",
                               &gait_same_learner_lesson, findings, first, first + 2);
    }
}

const gait_lesson gait_same_learner_lesson = {
    .name = "same-learner",
    .question = "Can one unchanged learner drive four unlike bodies?",
    .method = "One learner, with its defaults, trains on each robot. Each policy is then also\n"
              "run on the other robot that has as many joints. Speeds are in m/s.",
    .columns = {"untrained", "learned", "on the other body"},
    .decimals = 3,
    .seeds = 5,
    .takes_any_learner = true,
    .cases = {{"crawler-a", "crawler-a", "learner=ac", 3000},
              {"crawler-b", "crawler-b", "learner=ac", 3000},
              {"quad", "quad", "learner=ac", 4000},
              {"caterpillar", "caterpillar", "learner=ac", 2500}},
    .measure = measure,
    .panels = 4,
    .draw = draw,
};
