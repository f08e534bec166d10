#include "train/lessons/bench.h"

enum {
    PROBLEMS = 4,
    STEPS = 10000,
};

static const char *const TITLES[PROBLEMS] = {
    "confusion-1: type 1", "confusion-2: type 2, with a way round",
    "confusion-3: type 2, with none", "confusion-4: all states look alike"};

extern const gait_lesson gait_confusion_lesson;

static bool measure(const gait_case *row, const gait_options *options, gait_measures *measures,
                    gait_error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < PROBLEMS; i++) {
        gait_trainer *trainer =
            gait_trainer_start(gait_confusion_lesson.columns[i], options, error);
        ok = trainer != NULL;
        while (ok && gait_trainer_status(trainer)->steps < row->length)
            ok = gait_trainer_round(trainer, error);
        if (ok)
            measures->columns[i] = gait_bench_route(trainer);
        gait_trainer_destroy(trainer);
    }
    return ok;
}

// Rates, since a policy that loops for ever has no number of steps to draw.
static void draw(gait_figure *figure, const gait_finding *findings)
{
    const int count = gait_lesson_cases(&gait_confusion_lesson);
    for (int problem = 0; problem < PROBLEMS; problem++) {
        gait_plot_bar bars[GAIT_MAX_CASES];
        for (int i = 0; i < count; i++) {
            const gait_estimate steps = findings[i].columns[problem];
            bars[i] = (gait_plot_bar){NULL,
                                      gait_confusion_lesson.cases[i].label,
                                      {100 / steps.median, 100 / steps.high, 100 / steps.low}};
        }
        gait_plot_bars(figure, (gait_plot_labels){TITLES[problem], "rewards per 100 steps", NULL},
                       bars, count);
    }
}

const gait_lesson gait_confusion_lesson = {
    .name = "confusion",
    .question = "Which learners survive when unlike states look alike?",
    .method = "Each learner makes 10,000 decisions in each problem. The table has the exact\n"
              "mean steps to a reward under its final policy; \"never\" is a loop. confusion-1\n"
              "has type 1 confusion, and the others have type 2.",
    .columns = {"confusion-1", "confusion-2", "confusion-3", "confusion-4"},
    .decimals = 1,
    .seeds = 21,
    .cases = {{"", "at random", "learner=td", 0},
              {"", "q", "learner=q", STEPS},
              {"", "q, exploring always", "learner=q epsilon=1", STEPS},
              {"", "ac-table", "learner=ac-table", STEPS},
              {"", "ps-table", "learner=ps-table", STEPS},
              {"", "rpm", "learner=rpm", STEPS},
              {"", "ps-r", "learner=ps-r", STEPS},
              {"", "ps-r-star", "learner=ps-r-star", STEPS},
              {"", "ps-r-sharp", "learner=ps-r-sharp", STEPS}},
    .measure = measure,
    .panels = PROBLEMS,
    .draw = draw,
};
