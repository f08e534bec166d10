// Plans a study and trains its cells.
#ifndef GAIT_TRAIN_STUDY_SWEEP_H
#define GAIT_TRAIN_STUDY_SWEEP_H

#include "train/run/folder.h"
#include "train/setup/grid.h"
#include "train/study/study.h"

// The conditions are every subject with every cell of the grid.
typedef struct {
    const char *const *subjects;
    int subject_count;
    const gait_options *options; // the same for all
    gait_grid grid;
    gait_study study;
    int *choices;         // per condition of the study: its number among the subjects and grid here
    uint64_t options_key; // of `options`, with the files that they named when it was planned
    gait_folder lock;
} gait_sweep;

void gait_sweep_free(gait_sweep *sweep); // the subjects and options are borrowed

// Fills in the study, given its seeds. Without a folder it gets one named after its identity.
// Refuses a subject or value that no condition can start with, as that is a mistake in the command.
// One that fails only in some company is left to be listed among the failed cells.
bool gait_sweep_plan(gait_sweep *sweep, gait_error *error);
// Refuses a folder that holds anything but this study, with as many seeds or fewer. Where it holds
// this study, the conditions take the order and the names that they have there.
bool gait_sweep_fit_folder(gait_sweep *sweep, gait_error *error);
// Makes the folder and locks it.
bool gait_sweep_claim(gait_sweep *sweep, gait_error *error);

// Trains and scores a cell on this thread, from where it was left. `interrupted` is asked after
// each round. A cell's own failure goes into its score; false means that could not be saved.
bool gait_sweep_cell(const gait_sweep *sweep, int cell, bool (*interrupted)(void),
                     gait_error *error);

#endif
