// The definitions of the bundled problems.
#ifndef GAIT_SIM_PROBLEMS_CATALOGUE_H
#define GAIT_SIM_PROBLEMS_CATALOGUE_H

#include "sim/problems/problem.h"

// A gait_branch between named places.
typedef struct {
    const char *from;
    int choice;
    const char *to;
    double probability, reward;
} gait_named_branch;

// A problem has a maze, or a picture with branches, or else it is the regulator.
typedef struct {
    gait_problem_info info;
    const char *maze;
    // Places by name, row by row, ended by NULL: # is a wall, G a goal and X a pit. States whose
    // names differ only in a last small letter look alike.
    const char *const *picture;
    int columns;
    bool starts_anywhere; // otherwise in the first state
    const gait_problem_choice *choices;
    const gait_named_branch *branches; // in the order of the picture, ended by {0}
} gait_problem_source;

extern const gait_problem_source gait_problem_sources[]; // ended by one with no name

#endif
