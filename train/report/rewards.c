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

// True if some value has that sign.
static bool reaches(const gait_curve *curve, int sign)
{
    for (int i = 0; i < curve->count; i++)
        if (sign * curve->y[i].median > 0)
            return true;
    return false;
}

void gait_report_rewards(const gait_history *history, FILE *out)
{
    static const char *const names[TERMS] = {"in training", "in trials", NULL};
    const int count = history->curve_count;
    double *steps = GAIT_NEW(double, count);
    gait_estimate *values = GAIT_NEW(gait_estimate, SERIES * count);
    // Costs are small beside gains, so they have a scale of their own.
    gait_curve totals[TERMS] = {0}, gains[GAIT_MAX_REWARD_TERMS], costs[GAIT_MAX_REWARD_TERMS];
    int gain_count = 0, cost_count = 0;
    for (int series = 0; series < TERMS + history->term_count; series++) {
        gait_estimate *own = values + series * count;
        for (int i = 0; i < count; i++) {
            const double value = value_at(&history->curve[i], series);
            steps[i] = (double)history->curve[i].steps;
            own[i] = (gait_estimate){value, value, value};
        }
        const gait_curve curve = {series < TERMS ? names[series]
                                                 : history->term_names[series - TERMS],
                                  count, steps, own};
        if (series < TERMS)
            totals[series] = curve;
        else if (reaches(&curve, 1))
            gains[gain_count++] = curve;
        else if (reaches(&curve, -1))
            costs[cost_count++] = curve;
    }
    const char *const unit = "reward per decision";
    const struct {
        gait_plot_labels labels;
        const gait_curve *curves;
        int count;
    } panels[] = {
        {{"Reward", "decisions", unit}, totals, 2},
        {{"Tracking error, at the worst stage of the tour", "decisions", "% of the top command"},
         &totals[MISS],
         reaches(&totals[MISS], 1)},
        {{"Terms that pay, in training", "decisions", unit}, gains, gain_count},
        {{"Terms that cost, in training", "decisions", unit}, costs, cost_count},
    };
    int shown = 0;
    for (int i = 0; i < GAIT_COUNT(panels); i++)
        shown += panels[i].count > 0;
    gait_figure figure = gait_figure_begin(out, shown);
    for (int i = 0; i < GAIT_COUNT(panels); i++)
        if (panels[i].count > 0)
            gait_plot_curves(&figure, panels[i].labels, panels[i].curves, panels[i].count);
    gait_figure_end(&figure);
    free(values);
    free(steps);
}
