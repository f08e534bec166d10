// Least squares over a servo's figures, by Levenberg and Marquardt's method.
#ifndef GAIT_TRAIN_FIT_SEARCH_H
#define GAIT_TRAIN_FIT_SEARCH_H

#include "train/fit/fit.h"

// In the order of gait_fit_figures.
enum {
    GAIT_FIT_STALL,
    GAIT_FIT_SPEED,
    GAIT_FIT_KP,
    GAIT_FIT_ARMATURE,
    GAIT_FIT_FRICTION,
    GAIT_FIT_BACKLASH,
    GAIT_FIT_DELAY,
};

// A candidate servo. Each figure is log2(value + grain), so that steps are in proportion to it,
// and yet those with a grain can be 0.
typedef struct {
    double x[GAIT_FIT_FIGURES];
    double cost; // rad2, the mean over the rows
} gait_candidate;

typedef struct {
    gait_servo_sheet preset;
    const gait_rig *rig;
    const gait_servo_log *log;
    double timestep;
    double grain[GAIT_FIT_FIGURES], low[GAIT_FIT_FIGURES], high[GAIT_FIT_FIGURES];
    gait_candidate start; // the preset
    double outlier;       // rad beyond which a miss counts in proportion, not squared
    double nudge;         // the step in x over which slopes are taken
    double *misses;       // per row, of the candidate that was last tried
} gait_search;

// Free `misses` afterwards.
gait_search gait_search_begin(const gait_servo_sheet *preset, const gait_rig *rig,
                              const gait_servo_log *log, double timestep);
gait_servo_sheet gait_search_sheet(const gait_search *search, const gait_candidate *candidate);
// Brings a candidate within bounds, and sets its cost.
void gait_search_try(gait_search *search, gait_candidate *candidate);
// Improves all figures but those whose bit is in `held`. If `enough` is above 0, it stops
// as soon as it has that cost, or plainly never will.
void gait_search_descend(gait_search *search, gait_candidate *candidate, unsigned held,
                         double enough);

#endif
