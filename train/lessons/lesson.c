#include "train/lessons/lesson.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/pool.h"
#include "train/lessons/bench.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

extern const gait_lesson gait_same_learner_lesson, gait_backward_lesson, gait_written_lesson,
    gait_backlash_lesson, gait_damage_lesson, gait_few_trials_lesson, gait_confusion_lesson,
    gait_td_lesson, gait_all_learners_lesson, gait_priors_lesson;

const gait_lesson *const gait_lessons[] = {&gait_same_learner_lesson,
                                           &gait_priors_lesson,
                                           &gait_backward_lesson,
                                           &gait_written_lesson,
                                           &gait_backlash_lesson,
                                           &gait_damage_lesson,
                                           &gait_few_trials_lesson,
                                           &gait_confusion_lesson,
                                           &gait_td_lesson,
                                           &gait_all_learners_lesson,
                                           NULL};

const gait_lesson *gait_lesson_find(const char *name, gait_error *error)
{
    gait_suggestion suggestion = {.typed = name};
    for (const gait_lesson *const *lesson = gait_lessons; *lesson; lesson++) {
        if (strcasecmp((*lesson)->name, name) == 0)
            return *lesson;
        gait_suggest(&suggestion, (*lesson)->name);
    }
    (void)gait_reject(error, "there is no lesson '%s' (`gaitlab lesson` names them all)%s", name,
                      suggestion.hint);
    return NULL;
}

int gait_lesson_cases(const gait_lesson *lesson)
{
    int count = 0;
    while (count < GAIT_MAX_CASES && lesson->cases[count].subject)
        count++;
    return count;
}

int gait_lesson_columns(const gait_lesson *lesson)
{
    int count = 0;
    while (count < GAIT_MAX_LESSON_COLUMNS && lesson->columns[count])
        count++;
    return count;
}

typedef struct {
    const gait_lesson *lesson;
    const gait_lesson_def *def;
    int cases;
    gait_measures *measures; // at seed * cases + case, so that progress is even
    atomic_bool failed;
    pthread_mutex_t lock; // over the rest
    int done;
    gait_error *error;
} experiment;

static void run_cell(void *context, int cell)
{
    experiment *self = context;
    if (self->failed)
        return;
    gait_measures *measures = &self->measures[cell];
    for (int i = 0; i < GAIT_MAX_LESSON_COLUMNS; i++)
        measures->columns[i] = NAN;
    for (int i = 0; i < GAIT_CURVE_POINTS; i++)
        measures->curve[i] = NAN;

    const gait_case *row = &self->lesson->cases[cell % self->cases];
    char *flags = gait_format("%s threads=1 seed=%d", row->flags, 1 + cell / self->cases);
    gait_options options = gait_bench_options(flags);
    gait_options_add_all(&options, self->def->flags);
    if (self->def->learner)
        gait_options_add(&options, "learner", self->def->learner);
    gait_error error;
    const bool ok = self->lesson->measure(row, &options, measures, &error);
    gait_options_free(&options);
    free(flags);

    pthread_mutex_lock(&self->lock);
    if (!ok && !atomic_exchange(&self->failed, true))
        *self->error = error;
    if (self->def->on_progress)
        self->def->on_progress(self->def->context,
                               (double)++self->done / (self->cases * self->def->seeds));
    pthread_mutex_unlock(&self->lock);
}

static void summarise(const experiment *self, int row, gait_finding *finding)
{
    const int seeds = self->def->seeds;
    double *values = GAIT_NEW(double, seeds);
    for (int i = 0; i < GAIT_MAX_LESSON_COLUMNS; i++) {
        for (int seed = 0; seed < seeds; seed++)
            values[seed] = self->measures[seed * self->cases + row].columns[i];
        finding->columns[i] = gait_estimate_of(values, seeds);
    }
    for (int i = 0; i < GAIT_CURVE_POINTS; i++) {
        for (int seed = 0; seed < seeds; seed++)
            values[seed] = self->measures[seed * self->cases + row].curve[i];
        finding->curve[i] = gait_estimate_of(values, seeds);
    }
    free(values);
}

// Changing what the cases set would make their labels untrue.
static bool check_changes(const gait_lesson *lesson, const gait_lesson_def *def, gait_error *error)
{
    if (def->learner && !lesson->takes_any_learner)
        return gait_reject(error, "the lesson %s is about certain learners; leave out --learner",
                           lesson->name);
    bool allowed = true;
    for (int row = 0; allowed && row < gait_lesson_cases(lesson); row++) {
        gait_options own = gait_bench_options(lesson->cases[row].flags);
        for (int i = 0; allowed && i < own.count; i++)
            allowed = !gait_options_find(def->flags, own.items[i].name) ||
                      gait_reject(error, "the lesson %s sets --%s itself; leave it out",
                                  lesson->name, own.items[i].name);
        gait_options_free(&own);
    }
    return allowed;
}

bool gait_lesson_run(const gait_lesson *lesson, const gait_lesson_def *def, gait_finding *findings,
                     gait_error *error)
{
    if (!check_changes(lesson, def, error))
        return false;
    experiment self = {.lesson = lesson,
                       .def = def,
                       .cases = gait_lesson_cases(lesson),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .error = error};
    self.measures = GAIT_NEW(gait_measures, self.cases * def->seeds);
    gait_pool *pool = gait_pool_create(def->threads);
    gait_pool_run(pool, run_cell, &self, self.cases * def->seeds);
    gait_pool_destroy(pool);
    for (int row = 0; row < self.cases; row++)
        summarise(&self, row, &findings[row]);
    free(self.measures);
    return !self.failed;
}

bool gait_lesson_plot(const gait_lesson *lesson, const gait_finding *findings, const char *path,
                      gait_error *error)
{
    gait_text_buffer buffer;
    gait_figure figure = gait_figure_begin(gait_text_open(&buffer), lesson->panels);
    lesson->draw(&figure, findings);
    gait_figure_end(&figure);
    return gait_text_save(&buffer, path, error);
}
