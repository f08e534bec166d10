// Parameters as the user typed them, before anything is known about what they apply to.
#ifndef GAIT_TRAIN_OPTIONS_H
#define GAIT_TRAIN_OPTIONS_H

#include "base/error.h"

typedef struct {
    char *name, *value; // "backlash", "2deg"
} gait_option;

// A zeroed list is empty, and so is a NULL one where it is only read. The later of two wins.
typedef struct {
    gait_option *items;
    int count;
} gait_options;

void gait_options_add(gait_options *options, const char *name, const char *value);
void gait_options_add_all(gait_options *options, const gait_options *more);
const char *gait_options_find(const gait_options *options, const char *name); // NULL if absent
void gait_options_free(gait_options *options);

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

// Appends a space and a word to a command line, quoted if a shell needs that. `line` is replaced.
void gait_shell_append(char **line, const char *word);

#endif
