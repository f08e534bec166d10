// The textbook problems: bundled ones by name, and grid mazes and MDPs from a user's text file.
#ifndef GAIT_SIM_PROBLEMS_PROBLEM_H
#define GAIT_SIM_PROBLEMS_PROBLEM_H

#include "base/env.h"
#include "base/mdp.h"

enum {
    GAIT_PROBLEM_REWARD = 100, // for reaching a maze's goal
    GAIT_PROBLEM_NAME_SIZE = 32,
    GAIT_PROBLEM_MOST_CHOICES = 64,
};

typedef struct {
    char *name;                           // for a user's problem, its path
    char summary[120];                    // one line for `gaitlab list`
    char learner[GAIT_PROBLEM_NAME_SIZE]; // the one to use when the user names none
    long learner_line;                    // on which the file names it, or 0
    int64_t steps;   // decisions that suffice for it, for when the user sets no limit
    double discount; // to use when the user gives none; NAN leaves it to the learner
} gait_problem_info;

typedef enum {
    GAIT_CELL_WALL,
    GAIT_CELL_STATE,
    GAIT_CELL_GOAL,
    GAIT_CELL_PIT, // ends the episode as a failure
} gait_cell_kind;

typedef struct {
    gait_cell_kind kind;
    int state; // of a GAIT_CELL_STATE
} gait_cell;

typedef struct {
    char name[GAIT_PROBLEM_NAME_SIZE];
    char seen_as[GAIT_PROBLEM_NAME_SIZE]; // the name of its observation; empty in a maze
    int observation; // what a learner sees here; states that look alike share one
    bool is_start;   // an episode opens in any of these, with equal chance
} gait_problem_state;

typedef struct {
    char name[GAIT_PROBLEM_NAME_SIZE];
    int right, down; // the way that it points on the grid; both 0 if it is not a direction
} gait_problem_choice;

// Immutable, so threads may share it. The regulator is continuous: it has no states and no grid.
typedef struct {
    gait_problem_info info;
    gait_mdp mdp;
    int observations;
    gait_problem_state *states;
    const gait_problem_choice *choices;
    gait_problem_choice own_choices[GAIT_PROBLEM_MOST_CHOICES]; // which those of an MDP file are
    int rows, columns;
    gait_cell *cells; // a picture of the problem, row by row from the top
    char *maze;       // the text of a grid maze; otherwise NULL
    char *table;      // the text of an MDP file; otherwise NULL
} gait_problem;

const char *gait_problem_listed(int index); // the name of a bundled one; NULL past the last
// True for a bundled problem's name, and for a path that ends in .txt, .maze or .mdp.
bool gait_problem_is_meant(const char *name_or_path);

gait_problem *gait_problem_read(const char *name_or_path, gait_error *error);
void gait_problem_destroy(gait_problem *problem);                               // accepts NULL
const char *gait_problem_seen_as(const gait_problem *problem, int observation); // its name
// A run keeps this in place of the user's file.
void gait_problem_save(const gait_problem *problem, gait_archive *archive);
gait_problem *gait_problem_load(gait_archive *archive); // NULL if the archive is broken

// Borrows the problem. It never runs out of time: an evaluation stops at spec.episode_steps.
gait_env *gait_problem_env_create(const gait_problem *problem);
// The true state of an environment made above, for display; -1 for the regulator.
int gait_problem_env_state(const gait_env *env);

// The factor w for which the regulator's best action is w x, leaving aside the bounds on x.
double gait_regulator_best_gain(double discount);

#endif
