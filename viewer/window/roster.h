// The race on show, and the swapping of it for another. One that leaves is kept until it is saved.
#ifndef GAIT_VIEWER_WINDOW_ROSTER_H
#define GAIT_VIEWER_WINDOW_ROSTER_H

#include "viewer/race/race.h"

// Told of each run that has been saved for the last time. Its trainer may be read.
typedef void gait_saved_listener(void *context, const gait_feed *feed);

typedef struct gait_roster gait_roster;

// Borrows the def's options and grid.
gait_roster *gait_roster_create(const gait_race_def *def, gait_saved_listener *on_saved,
                                void *context, gait_error *error);
// Stops and saves every learner, and frees the roster even if that fails. Accepts NULL.
bool gait_roster_close(gait_roster *roster, gait_error *error);
gait_race *gait_roster_race(const gait_roster *roster);

// When one of these fails, the race on show goes on.
// Moves along the bundled robots, or the textbook problems.
bool gait_roster_cycle(gait_roster *roster, int direction, gait_error *error);
// Takes robots, mazes or runs, or one gait for the robot on show.
bool gait_roster_load(gait_roster *roster, char *const *paths, int count, gait_error *error);
// Call every frame. Reloads files that have been saved, and lets go of races that have been.
bool gait_roster_update(gait_roster *roster, gait_error *error);

#endif
