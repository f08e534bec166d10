// A report's figure, and its numbers as CSV.
#include "train/report/report.h"

#include "train/csv.h"

#include <string.h>

enum {
    MOST_CURVES = 7 // in one panel
};

void gait_report_runs_csv(const gait_report *report, FILE *out)
{
    gait_score_csv_header(out);
    for (int i = 0; i < report->count; i++) {
        const gait_report_group *group = &report->groups[i];
        for (const gait_report_run *run = group->runs; run < group->runs + group->run_count; run++)
            gait_score_csv_row(out, &group->condition, run->seed, &run->score, run->folder);
    }
}

void gait_report_curves_csv(const gait_report *report, FILE *out)
{
    fputs("robot,condition,steps,median,low,high\n", out);
    for (int i = 0; i < report->count; i++) {
        const gait_report_group *group = &report->groups[i];
        for (int point = 0; point < group->point_count; point++) {
            const gait_estimate speed = group->speeds[point];
            gait_csv_text(out, group->condition.subject);
            fputc(',', out);
            gait_csv_text(out, group->condition.label);
            fprintf(out, ",%.0f,%.6g,%.6g,%.6g\n", group->steps[point], speed.median, speed.low,
                    speed.high);
        }
    }
}

// How many groups from `first` on share a panel: neighbours with one subject, and so one scale.
static int panel_size(const gait_report *report, int first)
{
    const gait_report_group *groups = report->groups + first;
    int count = 1;
    while (count < MOST_CURVES && first + count < report->count &&
           strcmp(groups[count].condition.subject, groups[0].condition.subject) == 0)
        count++;
    return count;
}

static void plot_groups(gait_figure *figure, const gait_report_group *groups, int count)
{
    gait_curve curves[MOST_CURVES];
    gait_plot_bar bars[MOST_CURVES];
    for (int i = 0; i < count; i++) {
        const gait_report_group *group = &groups[i];
        const char *name = group->condition.label[0] ? group->condition.label : "defaults";
        curves[i] = (gait_curve){name, group->point_count, group->steps, group->speeds};
        bars[i] = (gait_plot_bar){NULL, name, group->speed};
    }
    const char *measure = groups->is_robot ? "speed (m/s)" : "reward per decision";
    char title[160];
    snprintf(title, sizeof title, "%s: learning", groups->condition.subject);
    gait_plot_curves(figure, (gait_plot_labels){title, "decisions", measure}, curves, count);
    snprintf(title, sizeof title, "%s: saved policies", groups->condition.subject);
    gait_plot_bars(figure, (gait_plot_labels){title, measure, NULL}, bars, count);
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
