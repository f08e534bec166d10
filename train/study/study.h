// A study folder: one run per condition and seed, each with its score. Such a pair is a cell.
#ifndef GAIT_TRAIN_STUDY_STUDY_H
#define GAIT_TRAIN_STUDY_STUDY_H

#include "train/study/score.h"

#include <stdio.h>

#define GAIT_RESULTS_FILE "results.csv"

enum {
    GAIT_MAX_CONDITIONS = 10000,
    GAIT_MAX_SEEDS = 10000,
};

typedef struct {
    char subject[128]; // "quad"
    char label[256];   // "ac, backlash 1deg"; empty where nothing varies
    uint64_t key;      // of its subject and varied values, however they are spelt or ordered
} gait_condition;

// Names a subject under some options.
gait_condition gait_condition_of(const gait_setup *setup, const gait_options *options);

typedef struct {
    char *folder;
    uint64_t identity; // of everything that shapes the cells
    bool format_1;     // it can be reported on, but takes no cell that today's program trains
    int64_t first_seed;
    int seeds, condition_count;
    gait_condition *conditions;
} gait_study;

bool gait_study_exists(const char *folder);
// Whether a file that exists is the plan of a study, its results or the score of a cell.
bool gait_study_owns(const char *folder, const char *name);
// Free the study even after a failure.
bool gait_study_read(gait_study *study, const char *folder, gait_error *error);
bool gait_study_write(gait_study *study, gait_error *error);
void gait_study_free(gait_study *study);

// Cell number condition * seeds + i has seed first_seed + i.
int gait_study_cells(const gait_study *study);
int64_t gait_study_seed(const gait_study *study, int cell);
char *gait_study_run_folder(const gait_study *study, int cell); // the caller frees it

// Waiting if there is none, and stale if the run's policy file has changed since.
gait_score gait_study_score(const gait_study *study, int cell);
bool gait_study_record(const gait_study *study, int cell, gait_score *score, gait_error *error);

// A table with one row per run, for spreadsheets.
void gait_score_csv_header(FILE *out);
void gait_score_csv_row(FILE *out, const gait_condition *condition, int64_t seed,
                        const gait_score *score, const char *run_folder);

#endif
