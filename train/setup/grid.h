// The parameters that vary in a table, a study or a race.
#ifndef GAIT_TRAIN_SETUP_GRID_H
#define GAIT_TRAIN_SETUP_GRID_H

#include "base/error.h"
#include "train/setup/options.h"

// Every combination of several values of several parameters. A zeroed grid has one empty cell.
typedef struct {
    gait_options *axes; // the items of an axis share one name
    int count;
} gait_grid;

// Adds an axis from values with commas between them, such as "ac,ps".
bool gait_grid_add(gait_grid *grid, const char *name, const char *values, gait_error *error);
// The same from the argument of --vary, such as "backlash=0deg,1deg".
bool gait_grid_vary(gait_grid *grid, const char *text, gait_error *error);
int gait_grid_size(const gait_grid *grid); // at most a million
// Adds one option per axis. From cell to cell the last axis changes fastest.
void gait_grid_pick(const gait_grid *grid, int cell, gait_options *options);
void gait_grid_free(gait_grid *grid);

#endif
