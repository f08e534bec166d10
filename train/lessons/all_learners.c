#include "train/lessons/bench.h"

#define CASE(learner)                                                                              \
    {                                                                                              \
        "crawler-a", learner, "learner=" learner, 3500                                             \
    }

extern const gait_lesson gait_all_learners_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_bench_walker(row, options, measures->curve, error);
    const bool ok = trainer && gait_bench_speed(trainer, NULL, "", &measures->columns[0], error);
    measures->columns[1] = measures->curve[GAIT_CURVE_POINTS - 1];
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    const gait_lesson *lesson = &gait_all_learners_lesson;
    const int count = gait_lesson_cases(lesson);
    for (int column = 0; column < lesson->panels; column++) {
        gait_plot_bar bars[GAIT_MAX_CASES];
        for (int i = 0; i < count; i++)
            bars[i] = (gait_plot_bar){NULL, lesson->cases[i].label, findings[i].columns[column]};
        gait_plot_bars(figure, (gait_plot_labels){lesson->columns[column], "speed (m/s)", NULL},
                       bars, count);
    }
}

const gait_lesson gait_all_learners_lesson = {
    .name = "all-learners",
    .question = "Can the textbook's learners drive a robot too?",
    .method = "Each learner, with its defaults, makes 3,500 decisions on crawler-a. The tabular\n"
              "ones work through the adapter. The second column covers the last 175\n"
              "decisions, exploration included. Speeds are in m/s.",
    .columns = {"saved policy", "while learning"},
    .decimals = 3,
    .seeds = 3,
    .cases = {CASE("ac"), CASE("ps"), CASE("ps-classic"), CASE("dp"), CASE("ac-table"), CASE("q"),
              CASE("ps-table"), CASE("rpm"), CASE("ps-r"), CASE("ps-r-star"), CASE("ps-r-sharp"),
              CASE("parp"), CASE("parp-prob"), CASE("hybrid"), CASE("dqn"), CASE("dqn-ps")},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
