#include "train/lessons/bench.h"

// The joint fails just as the first half of the curve ends.
#define FAILURE "fail=fl_hip@3000:cut"

enum {
    LENGTH = 6000,
    HALF = GAIT_CURVE_POINTS / 2,
};

extern const gait_lesson gait_damage_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_trainer_start(row->subject, options, error);
    if (!trainer)
        return false;
    gait_policy old = {0};
    bool ok = gait_bench_walk(trainer, row, 0, HALF, measures->curve, error) &&
              gait_bench_speed(trainer, NULL, "", &measures->columns[0], error);
    gait_policy_copy(&old, gait_trainer_best(trainer));
    ok = ok && gait_bench_walk(trainer, row, HALF, GAIT_CURVE_POINTS, measures->curve, error);
    old.changes = gait_trainer_best(trainer)->changes;
    ok = ok &&
         gait_bench_policy_speed(gait_trainer_setup(trainer), &old, &measures->columns[1], error) &&
         gait_bench_speed(trainer, NULL, "", &measures->columns[2], error);
    gait_policy_free(&old);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    gait_bench_draw_curves(figure, "A joint of the quad fails halfway", &gait_damage_lesson,
                           findings, 0, 2);
    gait_bench_draw_speeds(figure, "Without exploration", &gait_damage_lesson, findings, 0, 2);
}

const gait_lesson gait_damage_lesson = {
    .name = "damage",
    .question = "Do the online learners recover when a joint fails?",
    .method = "The quad's front left hip loses its motor halfway through training, and the\n"
              "learner is not told. Speeds are in m/s.",
    .columns = {"intact", "damaged, old policy", "damaged, relearned"},
    .decimals = 3,
    .seeds = 5,
    .cases = {{"quad", "ac", "learner=ac " FAILURE, LENGTH},
              {"quad", "ps", "learner=ps " FAILURE, LENGTH}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
