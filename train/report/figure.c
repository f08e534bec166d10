// A report's learning curves and final speeds, as one SVG figure.
#include "train/report/report.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_CURVES = 7 // in one panel
};

// How many groups from `first` on share a panel: those of one subject, and so one scale.
static int panel_size(const gait_report *report, int first)
{
    const gait_report_group *groups = report->groups + first;
    int count = 1;
    while (count < MOST_CURVES && first + count < report->count &&
           groups[count].by_reward == groups[0].by_reward &&
           strcmp(groups[count].condition.subject, groups[0].condition.subject) == 0)
        count++;
    return count;
}

// A robot that stands still creeps by micrometres, which must not fill the chart.
static gait_estimate bar_of(const gait_report_group *group)
{
    const gait_estimate speed = group->speed;
    if (!group->is_robot || group->by_reward)
        return speed;
    return (gait_estimate){gait_shown(speed.median, 3), gait_shown(speed.low, 3),
                           gait_shown(speed.high, 3)};
}

static void plot_groups(gait_figure *figure, const gait_report_group *groups, int count)
{
    gait_curve curves[MOST_CURVES];
    gait_plot_bar bars[MOST_CURVES];
    char *names[MOST_CURVES];
    for (int i = 0; i < count; i++) {
        const gait_report_group *group = &groups[i];
        const char *name = group->condition.label[0] ? group->condition.label : "defaults";
        curves[i] = (gait_curve){name, group->point_count, group->steps, group->speeds};
        names[i] = group->collapsed ? gait_format("%d collapsed: %s", group->collapsed, name)
                                    : gait_format("%s", name);
        bars[i] = (gait_plot_bar){NULL, names[i], bar_of(group)};
    }
    const char *measure =
        groups->is_robot && !groups->by_reward ? "speed (m/s)" : "reward per decision";
    char title[160];
    snprintf(title, sizeof title, "%s: learning", groups->condition.subject);
    gait_plot_curves(figure, (gait_plot_labels){title, "decisions", measure}, curves, count);
    snprintf(title, sizeof title, "%s: saved policies", groups->condition.subject);
    gait_plot_bars(figure, (gait_plot_labels){title, measure, NULL}, bars, count);
    for (int i = 0; i < count; i++)
        free(names[i]);
}

void gait_report_svg(const gait_report *report, FILE *out)
{
    int panels = 0;
    for (int first = 0; first < report->count; first += panel_size(report, first))
        panels += 2;
    gait_figure figure = gait_figure_begin(out, panels);
    for (int first = 0; first < report->count; first += panel_size(report, first))
        plot_groups(&figure, report->groups + first, panel_size(report, first));
    gait_figure_end(&figure);
}
