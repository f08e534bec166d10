// Turns what was asked for into racers, and names them.
#ifndef GAIT_VIEWER_RACE_ENTRIES_H
#define GAIT_VIEWER_RACE_ENTRIES_H

#include "viewer/race/race.h"

// Fills an empty race, and sets its learners to work. After a failure it may hold some racers.
bool gait_enter_racers(gait_race *race, const gait_race_def *def, gait_error *error);

#endif
