// Finds the figures with which our servo model follows a log best, and how far the log proves them.
#ifndef GAIT_TRAIN_FIT_FIT_H
#define GAIT_TRAIN_FIT_FIT_H

#include "train/fit/rig.h"

enum {
    GAIT_FIT_FIGURES = 7
};

typedef struct {
    const char *name; // its key in a servo file
    size_t offset;    // in gait_servo_sheet
    const char *unit; // as people read it
    double unit_size; // in SI units
} gait_fit_figure;

extern const gait_fit_figure gait_fit_figures[GAIT_FIT_FIGURES];

static inline double gait_fit_value(const gait_servo_sheet *sheet, int figure)
{
    return *(const double *)((const char *)sheet + gait_fit_figures[figure].offset);
}

typedef enum {
    GAIT_FIGURE_FITTED, // half as much again, or a third less, fits worse whatever the others do
    GAIT_FIGURE_KEPT,   // the log cannot tell, so it is the preset's
    GAIT_FIGURE_LOOSE,  // the log cannot tell, except that the preset's does not go with the rest
} gait_figure_standing;

// A servo's attempt at the log.
typedef struct {
    double *angles; // one per row, with the offset added
    double offset;  // rad by which the log's zero seems to be out
    double error;   // rad, root mean square
} gait_fit_replay;

typedef struct {
    gait_servo_sheet sheet;
    gait_figure_standing standings[GAIT_FIT_FIGURES];
    gait_fit_replay before, after;
} gait_fit;

// Refuses a log that no servo like ours could have made. Free the fit after success.
bool gait_fit_servo(gait_fit *fit, const gait_servo_sheet *preset, const gait_rig *rig,
                    const gait_servo_log *log, gait_error *error);
void gait_fit_free(gait_fit *fit);

// The log beside both servos, and their errors, as SVG.
void gait_fit_draw(const gait_fit *fit, const gait_servo_log *log, FILE *out);

#endif
