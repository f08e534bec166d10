// Charts as SVG, which stands alone as a file or sits inside an HTML page.
#ifndef GAIT_TRAIN_REPORT_PLOT_H
#define GAIT_TRAIN_REPORT_PLOT_H

#include "train/report/statistics.h"

#include <stdbool.h>
#include <stdio.h>

// Writes a user's text so that it stays text in XML and HTML, within quotes too.
void gait_write_markup_text(FILE *out, const char *text);

// Each gait_plot_ call between begin and end fills the next panel, two to a row.
typedef struct {
    FILE *out;
    int drawn;
} gait_figure;

gait_figure gait_figure_begin(FILE *out, int panels);
void gait_figure_end(gait_figure *figure);

// An axis label carries its unit: "speed (m/s)".
typedef struct {
    const char *title, *x, *y;
} gait_plot_labels;

// A line through the medians, inside a band from low to high. NaN points are left out.
typedef struct {
    const char *name;
    int count;
    const double *x;
    const gait_estimate *y;
} gait_curve;

void gait_plot_curves(gait_figure *figure, gait_plot_labels labels, const gait_curve *curves,
                      int count);

// Bars lie flat, along labels.x. Neighbours with the same group, which may be NULL, sit together.
// Bars of the same name share a colour.
typedef struct {
    const char *group, *name;
    gait_estimate value;
} gait_plot_bar;

void gait_plot_bars(gait_figure *figure, gait_plot_labels labels, const gait_plot_bar *bars,
                    int count);

typedef struct {
    int feet, samples;
    const char *const *names;
    const bool *down;     // down[sample * feet + foot]
    double start, period; // s
} gait_footfalls;

void gait_plot_footfalls(gait_figure *figure, const char *title, const gait_footfalls *footfalls);

#endif
