// Pictures and films of a race, made with no display.
#ifndef GAIT_VIEWER_RECORD_H
#define GAIT_VIEWER_RECORD_H

#include "base/param.h"
#include "viewer/race/race.h"

// A size of 0, and any real number that is NAN, is chosen to suit the format.
typedef struct {
    char out[GAIT_TEXT_SIZE], gait[GAIT_TEXT_SIZE], drive[GAIT_TEXT_SIZE];
    bool progress, strip, forces, captions;
    double start, time; // s
    int moments, fps, width, height;
    double yaw, pitch, zoom;
} gait_record_def;

extern const gait_param gait_record_params[];

// Told how much is done, from 0 to 1, after every frame. Returning false gives up.
typedef bool gait_record_listener(void *context, double share);

// `subjects` are runs and robots, and `options` override their settings.
bool gait_record(const gait_record_def *def, const char *const *subjects, int count,
                 const gait_options *options, gait_record_listener *listen, void *context,
                 gait_error *error);

#endif
