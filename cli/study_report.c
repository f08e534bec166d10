#include "cli/study_report.h"

#include "base/memory.h"
#include "cli/console.h"
#include "train/report/statistics.h"
#include "train/run/shell.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int robot, label;
} column_widths;

// Prints a condition's line of the table, or adds it to `rows`, and counts its cells by state.
static void summarise_condition(const gait_study *study, int index, column_widths widths,
                                json_t *rows, int states[GAIT_SCORE_STATES])
{
    double *speeds = GAIT_NEW(double, study->seeds), *finals = GAIT_NEW(double, study->seeds);
    int done = 0, collapsed = 0;
    bool by_reward = false;
    for (int i = 0; i < study->seeds; i++) {
        const gait_score score = gait_study_score(study, index * study->seeds + i);
        speeds[i] = gait_score_merit(&score);
        finals[i] = gait_score_final_merit(&score);
        by_reward = by_reward || score.by_reward;
        collapsed += gait_score_collapsed(&score);
        states[score.state]++;
        done += score.state == GAIT_SCORE_DONE;
    }
    const gait_estimate speed = gait_estimate_of(speeds, study->seeds);
    const double final = gait_estimate_of(finals, study->seeds).median;
    free(speeds);
    free(finals);
    const gait_condition *condition = &study->conditions[index];
    if (rows) {
        json_t *row = json_object();
        gait_json_text(row, "robot", condition->subject);
        gait_json_text(row, "condition", condition->label);
        gait_json_int(row, "done", done);
        gait_json_real(row, by_reward ? "reward" : "speed", speed.median);
        gait_json_real(row, by_reward ? "reward_low" : "speed_low", speed.low);
        gait_json_real(row, by_reward ? "reward_high" : "speed_high", speed.high);
        gait_json_real(row, by_reward ? "final_reward" : "final_speed", final);
        gait_json_int(row, "collapsed", collapsed);
        json_array_append_new(rows, row);
        return;
    }
    printf("%-*s %-*s %4d/%-4d", widths.robot, condition->subject, widths.label, condition->label,
           done, study->seeds);
    char *interval =
        gait_format("%.3f to %.3f", gait_shown(speed.low, 3), gait_shown(speed.high, 3));
    if (done > 0)
        printf(" %8.3f  %-16s %8.3f", gait_shown(speed.median, 3), interval, gait_shown(final, 3));
    free(interval);
    if (by_reward)
        fputs("  (reward per decision)", stdout);
    if (collapsed > 0)
        printf("  (%d collapsed)", collapsed);
    putchar('\n');
}

static void summarise(const gait_study *study, json_t *json, int states[GAIT_SCORE_STATES])
{
    json_t *rows = json ? json_array() : NULL;
    column_widths widths = {14, 32};
    for (int i = 0; i < study->condition_count; i++) {
        widths.robot = (int)fmax(widths.robot, (double)strlen(study->conditions[i].subject));
        widths.label = (int)fmax(widths.label, (double)strlen(study->conditions[i].label));
    }
    if (!json)
        printf("%-*s %-*s %9s %8s  %-16s %8s\n", widths.robot, "robot", widths.label, "condition",
               "done  ", "speed", "interval", "final");
    for (int i = 0; i < study->condition_count; i++)
        summarise_condition(study, i, widths, rows, states);
    fflush(stdout);
    if (json) {
        gait_json_text(json, "study", study->folder);
        gait_json_int(json, "cells", gait_study_cells(study));
        gait_json_int(json, "done", states[GAIT_SCORE_DONE]);
        json_object_set_new(json, "conditions", rows);
    }
}

// Writes results.csv, and names each failed cell.
static bool list_cells(const gait_study *study, gait_error *error)
{
    gait_text_buffer table;
    gait_score_csv_header(gait_text_open(&table));
    for (int cell = 0; cell < gait_study_cells(study); cell++) {
        const gait_score score = gait_study_score(study, cell);
        char *folder = gait_study_run_folder(study, cell);
        gait_score_csv_row(table.out, &study->conditions[cell / study->seeds],
                           gait_study_seed(study, cell), &score,
                           folder + strlen(study->folder) + 1);
        if (score.state == GAIT_SCORE_FAILED)
            fprintf(stderr, "%s failed: %s\n", folder, score.verdict);
        free(folder);
    }
    char *path = gait_format("%s/" GAIT_RESULTS_FILE, study->folder);
    const bool written = gait_text_save(&table, path, error);
    free(path);
    return written;
}

bool gait_report_study(const gait_study *study, json_t *json, gait_error *error)
{
    int states[GAIT_SCORE_STATES] = {0};
    summarise(study, json, states);
    if (!list_cells(study, error))
        return false;
    if (states[GAIT_SCORE_DONE] < gait_study_cells(study))
        return gait_fail(error, "%d cells failed and %d are unfinished; the same command goes on",
                         states[GAIT_SCORE_FAILED],
                         states[GAIT_SCORE_WAITING] + states[GAIT_SCORE_STALE]);
    char *next = gait_format("gaitlab report");
    gait_shell_append(&next, study->folder);
    fprintf(stderr, "Next: %s -o report.html\n", next);
    free(next);
    return true;
}

void gait_report_plan(const gait_study *study, json_t *json)
{
    int states[GAIT_SCORE_STATES] = {0};
    summarise(study, json, states);
    if (!json)
        printf("%d conditions x %d seeds = %d cells in %s, %d still to train\n",
               study->condition_count, study->seeds, gait_study_cells(study), study->folder,
               gait_study_cells(study) - states[GAIT_SCORE_DONE]);
}
