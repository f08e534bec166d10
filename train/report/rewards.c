// One run's reward over training, term by term, and a controller's tracking error.
#include "train/report/report.h"

#include "base/memory.h"

#include <stdlib.h>

// The series that are drawn. Each term is one, from TERMS on.
enum {
    TRAINING,
    TRIAL,
    MISS,
    TERMS,
    SERIES = TERMS + GAIT_MAX_REWARD_TERMS
};

static double value_at(const gait_curve_point *point, int series)
{
    switch (series) {
    case TRAINING:
        return point->steps > 0 ? point->reward : NAN;
    case TRIAL:
        return point->score.reward;
    case MISS:
        return 100 * point->score.miss;
    default:
        return point->terms[series - TERMS];
    }
}

static bool has_values(const gait_curve *curve)
{
    for (int i = 0; i < curve->count; i++)
        if (fabs(curve->y[i].median) > 0)
            return true;
    return false;
}

void gait_report_rewards(const gait_history *history, FILE *out)
{
    static const char *const names[TERMS] = {"in training", "in trials", NULL};
    const int count = history->curve_count;
    double *steps = GAIT_NEW(double, count);
    gait_estimate *values = GAIT_NEW(gait_estimate, SERIES * count);
    gait_curve curves[SERIES];
    int end = 0; // of the curves, which leave out terms that are always 0
    for (int series = 0; series < TERMS + history->term_count; series++) {
        gait_estimate *own = values + series * count;
        for (int i = 0; i < count; i++) {
            const double value = value_at(&history->curve[i], series);
            steps[i] = (double)history->curve[i].steps;
            own[i] = (gait_estimate){value, value, value};
        }
        curves[end] =
            (gait_curve){series < TERMS ? names[series] : history->term_names[series - TERMS],
                         count, steps, own};
        end += series < TERMS || has_values(&curves[end]);
    }
    const bool tracks = has_values(&curves[MISS]);
    gait_figure figure = gait_figure_begin(out, 1 + (end > TERMS) + tracks);
    gait_plot_curves(&figure, (gait_plot_labels){"Reward", "decisions", "reward per decision"},
                     curves, has_values(&curves[TRIAL]) ? 2 : 1);
    if (end > TERMS)
        gait_plot_curves(
            &figure,
            (gait_plot_labels){"Its terms, in training", "decisions", "reward per decision"},
            curves + TERMS, end - TERMS);
    if (tracks)
        gait_plot_curves(&figure,
                         (gait_plot_labels){"Tracking error, at the worst stage of the tour",
                                            "decisions", "% of the top command"},
                         &curves[MISS], 1);
    gait_figure_end(&figure);
    free(values);
    free(steps);
}
