// A report's numbers as CSV.
#include "train/report/report.h"

#include "base/csv.h"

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
