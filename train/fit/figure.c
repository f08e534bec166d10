// A fit as a picture: the log beside the preset and beside the fitted servo, and the errors of
// both.
#include "train/fit/fit.h"

#include "base/memory.h"
#include "train/report/plot.h"

#include <stdlib.h>

#define CLOSE_UP 4 // s

enum {
    MOST_POINTS = 1500
};

typedef struct {
    double time[MOST_POINTS];
    gait_estimate target[MOST_POINTS], logged[MOST_POINTS], model[MOST_POINTS], miss[MOST_POINTS];
    int count;
} excerpt;

static gait_estimate degrees(double angle)
{
    const double value = angle / GAIT_DEGREE;
    return (gait_estimate){value, value, value};
}

static void take(excerpt *part, const gait_servo_log *log, const gait_fit_replay *replay, int first,
                 int end)
{
    const int stride = (end - first - 1) / MOST_POINTS + 1;
    part->count = 0;
    for (int i = first; i < end; i += stride) {
        const gait_log_row *row = &log->rows[i];
        const int point = part->count++;
        part->time[point] = row->time;
        part->target[point] = degrees(row->target);
        part->logged[point] = degrees(row->angle);
        part->model[point] = degrees(replay->angles[i]);
        part->miss[point] = degrees(replay->angles[i] - row->angle);
    }
}

// The rows of the few seconds in which the target travels furthest.
static void find_busiest(const gait_servo_log *log, int *first, int *end)
{
    double travel = 0, most = -1;
    for (int from = 0, to = 1; from + 1 < log->count; from++) {
        for (; to < log->count && log->rows[to - 1].time < log->rows[from].time + CLOSE_UP; to++)
            travel += fabs(log->rows[to].target - log->rows[to - 1].target);
        if (travel > most + 1e-9) {
            most = travel;
            *first = from;
            *end = to;
        }
        travel -= fabs(log->rows[from + 1].target - log->rows[from].target);
    }
}

void gait_fit_draw(const gait_fit *fit, const gait_servo_log *log, FILE *out)
{
    const gait_fit_replay *replays[] = {&fit->before, &fit->after};
    const char *const names[] = {"preset", "fitted"};
    excerpt *parts = GAIT_NEW(excerpt, 2);
    gait_figure figure = gait_figure_begin(out, 4);
    int first = 0, end = log->count;
    find_busiest(log, &first, &end);
    for (int i = 0; i < 2; i++) {
        excerpt *part = &parts[i];
        take(part, log, replays[i], first, end);
        char title[80];
        snprintf(title, sizeof title, "%s: off by %.2f deg", i == 0 ? "Before" : "After",
                 replays[i]->error / GAIT_DEGREE);
        const gait_curve curves[] = {{"log", part->count, part->time, part->logged},
                                     {names[i], part->count, part->time, part->model},
                                     {"target", part->count, part->time, part->target}};
        gait_plot_curves(&figure, (gait_plot_labels){title, "time (s)", "angle (deg)"}, curves,
                         GAIT_COUNT(curves));
    }
    for (int panel = 0; panel < 2; panel++) {
        gait_curve misses[2];
        for (int i = 0; i < 2; i++) {
            take(&parts[i], log, replays[i], panel ? 0 : first, panel ? log->count : end);
            misses[i] = (gait_curve){names[i], parts[i].count, parts[i].time, parts[i].miss};
        }
        gait_plot_curves(&figure,
                         (gait_plot_labels){panel ? "Error over the whole log" : "Error, close up",
                                            "time (s)", "model less log (deg)"},
                         misses, GAIT_COUNT(misses));
    }
    gait_figure_end(&figure);
    free(parts);
}
