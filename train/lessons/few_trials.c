#include "train/lessons/bench.h"

#include <math.h>

enum {
    SHORTEST = 14, // steps through the maze
    TRIALS = 500,
    LEARNERS = 5,
};

// After which the route is plotted. The first dozen are for the panel of early trials.
static const double MARKS[GAIT_CURVE_POINTS] = {1,  2,  3,  5,   7,   10,  13,  16,  20,  25,
                                                30, 40, 60, 100, 150, 200, 250, 300, 400, TRIALS};
static const int EARLY_MARKS = 12;

extern const gait_lesson gait_few_trials_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_trainer_start(row->subject, options, error);
    if (!trainer)
        return false;
    double *columns = measures->columns;
    columns[0] = columns[1] = INFINITY;
    int trial = 1;
    for (int mark = 0; trial <= row->length && gait_bench_trials(trainer, 1, error); trial++) {
        columns[2] = gait_bench_route(trainer);
        if (isinf(columns[0]) && round(columns[2]) <= 2 * SHORTEST) {
            columns[0] = trial;
            columns[1] = (double)gait_trainer_status(trainer)->steps;
        }
        if (trial == MARKS[mark])
            measures->curve[mark++] = SHORTEST / columns[2];
    }
    gait_trainer_destroy(trainer);
    return trial > row->length;
}

static void draw_quality(gait_figure *figure, const char *title, const gait_finding *findings,
                         int marks)
{
    gait_curve curves[LEARNERS];
    for (int i = 0; i < LEARNERS; i++)
        curves[i] =
            (gait_curve){gait_few_trials_lesson.cases[i].label, marks, MARKS, findings[i].curve};
    const gait_plot_labels labels = {title, "trials", "shortest route / learned route"};
    gait_plot_curves(figure, labels, curves, LEARNERS);
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    draw_quality(figure, "The first trials", findings, EARLY_MARKS);
    draw_quality(figure, "All trials", findings, GAIT_CURVE_POINTS);
}

const gait_lesson gait_few_trials_lesson = {
    .name = "few-trials",
    .question = "Which learner needs the fewest trials, and how good is its result?",
    .method = "Each learner, with its defaults, makes 500 trips through the grid maze. After\n"
              "each, the length of its route is computed exactly. The shortest has 14 steps,\n"
              "and a good one at most 28.",
    .columns = {"trials to a good route", "decisions to it", "final route"},
    .seeds = 15,
    .cases = {{"maze", "ps-table", "learner=ps-table", TRIALS},
              {"maze", "q", "learner=q", TRIALS},
              {"maze", "ac-table", "learner=ac-table", TRIALS},
              {"maze", "dqn", "learner=dqn", TRIALS},
              {"maze", "dqn-ps", "learner=dqn-ps", TRIALS}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
