// A study folder: one run per condition and seed, each with its score. Such a pair is a cell.
#ifndef GAIT_TRAIN_STUDY_STUDY_H
#define GAIT_TRAIN_STUDY_STUDY_H

#include "train/study/score.h"

#include <stdio.h>

enum {
    GAIT_MAX_CONDITIONS = 10000,
    GAIT_MAX_SEEDS = 10000,
};

typedef struct {
    char subject[128]; // "quad"
    char label[256];   // "ac, backlash 1deg"; empty where nothing varies
} gait_condition;

// Names a subject under some options.
gait_condition gait_condition_of(const gait_setup *setup, const gait_options *options);
// Changes with the options, and with anything in the files of the robot, problem or task.
uint64_t gait_condition_identity(const gait_setup *setup, const gait_options *options);

typedef struct {
    char *folder;
    uint64_t identity; // of everything that shapes the cells
    int64_t first_seed;
    int seeds, condition_count;
    gait_condition *conditions;
} gait_study;

bool gait_study_exists(const char *folder);
// Whether a file that exists is the plan of a study, or the score of one of its cells.
bool gait_study_owns(const char *folder, const char *name);
// Free the study even after a failure.
bool gait_study_read(gait_study *study, const char *folder, gait_error *error);
bool gait_study_write(gait_study *study, gait_error *error);
void gait_study_free(gait_study *study);

// Cell number condition * seeds + i has seed first_seed + i.
int gait_study_cells(const gait_study *study);
int64_t gait_study_seed(const gait_study *study, int cell);
char *gait_study_run_folder(const gait_study *study, int cell); // the caller frees it

gait_score gait_study_score(const gait_study *study, int cell); // waiting if there is none
bool gait_study_record(const gait_study *study, int cell, gait_score *score, gait_error *error);

// A table with one row per run, for spreadsheets.
void gait_score_csv_header(FILE *out);
void gait_score_csv_row(FILE *out, const gait_condition *condition, int64_t seed,
                        const gait_score *score, const char *run_folder);

#endif
