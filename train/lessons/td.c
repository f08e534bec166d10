#include "train/lessons/bench.h"

#include "sim/problems/answer.h"

#include <stdlib.h>

#define LINE "learner=td discount=0.9 rate=0.5 halving=0"
#define WALK "learner=td discount=1"

enum {
    EXACT = 0, // in place of a number of trials
    LINE_CASES = 5,
    WALK_CASES = 4,
};

extern const gait_lesson gait_td_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    gait_trainer *trainer = gait_trainer_start(row->subject, options, error);
    if (!trainer)
        return false;
    const bool ok = gait_bench_trials(trainer, row->length, error);
    const gait_setup *setup = gait_trainer_setup(trainer);
    const double discount = strtod(gait_options_find(options, "discount"), NULL);
    gait_answer exact = gait_answer_for(setup->problem, NULL, NULL, discount);
    for (int state = 0; state < setup->problem->mdp.states; state++)
        measures->columns[state] =
            row->length == EXACT ? exact.values[state]
                                 : setup->settings.learner->value(gait_trainer_learner(trainer),
                                                                  &(float){(float)state});
    gait_answer_free(&exact);
    gait_trainer_destroy(trainer);
    return ok;
}

static void draw_values(gait_figure *figure, const char *title, const gait_finding *findings,
                        int first, int count, int states)
{
    static const double STATES[GAIT_MAX_LESSON_COLUMNS] = {1, 2, 3, 4, 5};
    gait_curve curves[GAIT_MAX_CASES];
    for (int i = 0; i < count; i++)
        curves[i] = (gait_curve){gait_td_lesson.cases[first + i].label, states, STATES,
                                 findings[first + i].columns};
    gait_plot_curves(figure, (gait_plot_labels){title, "state", "value"}, curves, count);
}

static void draw(gait_figure *figure, const gait_finding *findings)
{
    draw_values(figure, "Line maze", findings, 0, LINE_CASES, 4);
    draw_values(figure, "Random walk", findings, LINE_CASES, WALK_CASES, 5);
}

const gait_lesson gait_td_lesson = {
    .name = "td",
    .question = "How do values spread back from a reward?",
    .method = "TD(0) learns the value of each state: on the line maze at a rate of 0.5 and a\n"
              "discount of 0.9, and on the random walk at a falling rate with no discount.",
    .columns = {"state 1", "state 2", "state 3", "state 4", "state 5"},
    .decimals = 1,
    .seeds = 31,
    .cases = {{"line-maze", "line, 1 pass", LINE, 1},
              {"line-maze", "line, 2 passes", LINE, 2},
              {"line-maze", "line, 3 passes", LINE, 3},
              {"line-maze", "line, 4 passes", LINE, 4},
              {"line-maze", "line, exact", LINE, EXACT},
              {"random-walk", "10 walks", WALK, 10},
              {"random-walk", "100 walks", WALK, 100},
              {"random-walk", "3,000 walks", WALK, 3000},
              {"random-walk", "walk, exact", WALK, EXACT}},
    .measure = measure,
    .panels = 2,
    .draw = draw,
};
