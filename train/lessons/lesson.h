// A lesson is one experiment: some cases, each measured over several seeds, and a figure.
#ifndef GAIT_TRAIN_LESSONS_LESSON_H
#define GAIT_TRAIN_LESSONS_LESSON_H

#include "base/error.h"
#include "train/report/plot.h"
#include "train/setup/options.h"

enum {
    GAIT_MAX_CASES = 16,
    GAIT_MAX_LESSON_COLUMNS = 5,
    GAIT_CURVE_POINTS = 20,
};

// One row of a lesson's table.
typedef struct {
    const char *subject, *label; // a NULL subject ends a list
    const char *flags;           // "learner=ac goal=backward"
    int length;                  // of training, in decisions or in trials
} gait_case;

// What one seed gave. All start as NAN, which is "not measured".
typedef struct {
    double columns[GAIT_MAX_LESSON_COLUMNS];
    double curve[GAIT_CURVE_POINTS];
} gait_measures;

// The same over all seeds.
typedef struct {
    gait_estimate columns[GAIT_MAX_LESSON_COLUMNS];
    gait_estimate curve[GAIT_CURVE_POINTS];
} gait_finding;

typedef struct {
    const char *name, *question;
    const char *method; // lines of at most 80 columns
    const char *columns[GAIT_MAX_LESSON_COLUMNS];
    int decimals;
    int seeds;              // unless the user asks for another number
    bool takes_any_learner; // rather than comparing certain ones
    gait_case cases[GAIT_MAX_CASES];
    // Threads call this at the same time. The options hold the case's flags and the seed.
    bool (*measure)(const gait_case *self, const gait_options *options, gait_measures *measures,
                    gait_error *error);
    int panels;
    void (*draw)(gait_figure *figure, const gait_finding *findings);
} gait_lesson;

extern const gait_lesson *const gait_lessons[]; // NULL ends the list

// NULL and an error with the nearest name if there is none.
const gait_lesson *gait_lesson_find(const char *name, gait_error *error);
int gait_lesson_cases(const gait_lesson *lesson);
int gait_lesson_columns(const gait_lesson *lesson);

typedef struct {
    int seeds;                 // they count from 1
    int threads;               // changes no result
    const char *learner;       // NULL keeps the lesson's own
    const gait_options *flags; // for every case; may be NULL
    // May be NULL. Called by one thread at a time.
    void (*on_progress)(void *context, double share_done);
    void *context;
} gait_lesson_def;

// Fills a finding for each case.
bool gait_lesson_run(const gait_lesson *lesson, const gait_lesson_def *def, gait_finding *findings,
                     gait_error *error);
bool gait_lesson_plot(const gait_lesson *lesson, const gait_finding *findings, const char *path,
                      gait_error *error);

#endif
