// The values of the variables on one robot, where formulas find them.
#ifndef GAIT_SIM_TASK_SHEET_H
#define GAIT_SIM_TASK_SHEET_H

#include "sim/task/variables.h"

int gait_scope_rows(gait_scope scope, const gait_robot *robot);
// The row of a named joint or foot; or GAIT_NO_INDEX, and an error with the nearest name.
int gait_scope_find(gait_scope scope, const gait_robot *robot, const char *name, gait_error *error);

// The values that the formulas of one environment read. Only those in use are kept up to date.
typedef struct {
    const gait_robot *robot; // NULL where formulas are only checked
    double **columns;        // per variable: its rows, or NULL while no formula uses it
    gait_rng *rng;           // from which random() draws
} gait_sheet;

gait_sheet gait_sheet_make(const gait_robot *robot);
void gait_sheet_free(gait_sheet *sheet);
double *gait_sheet_use(gait_sheet *sheet, const gait_variable *variable); // returns its column
// Reads the fixed variables if there is no decision, and otherwise the rest.
void gait_sheet_fill(const gait_sheet *sheet, const gait_moment *now);
// Gives all but the fixed ones made-up values, of any size.
void gait_sheet_scramble(const gait_sheet *sheet, gait_rng *rng);
void gait_sheet_mirror(const gait_sheet *sheet); // of a robot that has twins

#endif
