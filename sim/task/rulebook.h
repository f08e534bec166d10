// The part of a task that is written as formulas, as text.
#ifndef GAIT_SIM_TASK_RULEBOOK_H
#define GAIT_SIM_TASK_RULEBOOK_H

#include "sim/task/formula.h"

enum {
    GAIT_MAX_NAMED_TERMS = 24,
    GAIT_TERM_NAME_LENGTH = 31,
    GAIT_RULEBOOK_PARAMS = GAIT_RULE_COUNT + 2
};

extern const gait_param gait_rulebook_params[GAIT_RULEBOOK_PARAMS]; // a gait_rule indexes it

gait_formula_role gait_rule_role(gait_rule rule);

typedef struct {
    struct {
        const char *name, *formula;
    } items[GAIT_MAX_NAMED_TERMS];
    int count;
    char text[GAIT_TEXT_SIZE]; // that the items point into
} gait_named_terms;

// Reads "NAME = FORMULA; NAME = FORMULA", and checks the names.
bool gait_named_terms_split(gait_named_terms *terms, const char *list, gait_error *error);

// Checks the formulas of a task file where they stand, and moves its `term NAME = FORMULA` lines
// from the text into the task. The other lines are left for gait_params_parse.
bool gait_rulebook_read(gait_task_def *task, char *text, const char *path, gait_error *error);

#endif
