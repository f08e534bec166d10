// A user's formula, compiled by muParser against a sheet of values.
#ifndef GAIT_SIM_TASK_FORMULA_H
#define GAIT_SIM_TASK_FORMULA_H

#include "sim/task/sheet.h"

typedef struct gait_formula gait_formula;

typedef struct {
    const char *name; // with which its errors begin
    gait_scope scope; // it has a value for each row of this
    bool at_start;    // of an episode, when only the fixed variables are known
} gait_formula_role;

// Borrows the sheet, which must not move.
gait_formula *gait_formula_compile(const char *text, gait_formula_role role, gait_sheet *sheet,
                                   gait_error *error);
void gait_formula_destroy(gait_formula *formula); // accepts NULL
double gait_formula_value(gait_formula *formula, int row);
// All that can be checked without a robot.
bool gait_formula_check(const char *text, gait_formula_role role, gait_error *error);

extern const char gait_formula_functions[]; // their names, with spaces between

#endif
