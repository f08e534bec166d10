// What the parts of the MDP reader share.
#ifndef GAIT_SIM_PROBLEMS_MDP_READER_H
#define GAIT_SIM_PROBLEMS_MDP_READER_H

#include "base/table.h"
#include "sim/problems/problem.h"

enum {
    GAIT_MDP_MOST_STATES = 500,
    GAIT_MDP_UNKNOWN = -1,
};

typedef enum {
    GAIT_MDP_SUMMARY,
    GAIT_MDP_LEARNER,
    GAIT_MDP_STEPS,
    GAIT_MDP_DISCOUNT,
    GAIT_MDP_START,
    GAIT_MDP_GOALS,
    GAIT_MDP_PITS,
    GAIT_MDP_PICTURE,
    GAIT_MDP_SETTINGS,
} gait_mdp_setting;

typedef struct {
    gait_problem *problem;
    const char *file;
    gait_error *error;
    struct {
        char *value; // NULL if the file leaves it out
        gait_place place;
    } settings[GAIT_MDP_SETTINGS];
    gait_csv_row goals, pits; // the names that end an episode
} gait_mdp_reader;

// Takes the settings, titles and comments out of `text`, which leaves the table on its own lines.
bool gait_mdp_take_settings(gait_mdp_reader *reader, char *text);
// Once the states and branches are known.
bool gait_mdp_apply_settings(gait_mdp_reader *reader);

int gait_mdp_state_named(const gait_problem *problem, const char *name); // or GAIT_MDP_UNKNOWN
// The state, goal or pit of this name. Any other name is refused.
bool gait_mdp_find_place(const gait_mdp_reader *reader, const char *name, gait_place at,
                         gait_cell *place);

#endif
