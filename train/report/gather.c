#include "train/report/report.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Fills the group's curve. A run that stopped early holds its last value, since dropping it would
// make the band jump.
static void pool_curves(gait_report_group *group, const gait_history *histories)
{
    const gait_history *longest = &histories[0];
    for (int i = 0; i < group->run_count; i++)
        if (histories[i].curve_count > longest->curve_count)
            longest = &histories[i];
    group->point_count = longest->curve_count;
    group->steps = GAIT_NEW(double, group->point_count);
    group->speeds = GAIT_NEW(gait_estimate, group->point_count);
    double *speeds = GAIT_NEW(double, group->run_count);
    int *passed = GAIT_NEW(int, group->run_count);
    for (int point = 0; point < group->point_count; point++) {
        const int64_t steps = longest->curve[point].steps;
        for (int i = 0; i < group->run_count; i++) {
            const gait_curve_point *curve = histories[i].curve;
            while (passed[i] < histories[i].curve_count && curve[passed[i]].steps <= steps)
                passed[i]++;
            speeds[i] = passed[i] ? curve[passed[i] - 1].speed : NAN;
        }
        group->steps[point] = (double)steps;
        group->speeds[point] = gait_estimate_of(speeds, group->run_count);
    }
    free(passed);
    free(speeds);
}

static void pool_scores(gait_report_group *group)
{
    double *speeds = GAIT_NEW(double, group->run_count);
    for (int i = 0; i < group->run_count; i++)
        speeds[i] = group->runs[i].score.speed;
    group->speed = gait_estimate_of(speeds, group->run_count);
    group->typical = -1;
    double nearest = INFINITY;
    for (int i = 0; i < group->run_count; i++) {
        if (fabs(speeds[i] - group->speed.median) < nearest) {
            nearest = fabs(speeds[i] - group->speed.median);
            group->typical = i;
        }
    }
    free(speeds);
}

// Reads a run's command and, if it is done, its curve. One that cannot be read counts as failed.
static void read_run(gait_report_group *group, gait_report_run *entry, gait_history *history)
{
    const bool done = entry->score.state == GAIT_SCORE_DONE;
    gait_error error;
    gait_run *run = gait_run_open(entry->folder, &error);
    const bool read = run && gait_run_refresh(run, &error);
    if (read) {
        entry->command = gait_run_command(run);
        group->is_robot = run->setup->robot != NULL;
    }
    if (read && done) {
        history->curve_count = run->history.curve_count;
        history->curve =
            gait_copy(run->history.curve, (size_t)history->curve_count, sizeof *history->curve);
    } else if (done) {
        entry->score = gait_score_failure(&error);
    }
    gait_run_close(run);
}

static void summarise(void *report, int index)
{
    gait_report_group *group = &((gait_report *)report)->groups[index];
    gait_history *histories = GAIT_NEW(gait_history, group->run_count);
    for (int i = 0; i < group->run_count; i++)
        read_run(group, &group->runs[i], &histories[i]);
    pool_curves(group, histories);
    pool_scores(group);
    for (int i = 0; i < group->run_count; i++)
        gait_history_free(&histories[i]);
    free(histories);
}

// It goes after the last group of the same subject, with which it will share a chart.
static gait_report_group *add_group(gait_report *report, gait_condition condition)
{
    int place = report->count;
    for (int i = 0; i < report->count; i++)
        if (strcmp(report->groups[i].condition.subject, condition.subject) == 0)
            place = i + 1;
    report->groups = gait_grow(report->groups, (size_t)report->count, sizeof *report->groups);
    gait_report_group *group = &report->groups[place];
    memmove(group + 1, group, (size_t)(report->count++ - place) * sizeof *group);
    *group = (gait_report_group){.condition = condition, .is_robot = true};
    return group;
}

static bool add_study(gait_report *report, const char *folder, gait_error *error)
{
    gait_study study;
    const bool read = gait_study_read(&study, folder, error);
    for (int index = 0; read && index < study.condition_count; index++) {
        gait_report_group *group = add_group(report, study.conditions[index]);
        for (int cell = index * study.seeds; cell < (index + 1) * study.seeds; cell++)
            *GAIT_APPEND(group->runs, group->run_count) =
                (gait_report_run){.folder = gait_study_run_folder(&study, cell),
                                  .seed = gait_study_seed(&study, cell),
                                  .score = gait_study_score(&study, cell)};
    }
    gait_study_free(&study);
    return read;
}

// Finds the group of runs that differ from this one only in their seed, or starts one.
static gait_report_group *group_for(gait_report *report, const gait_setup *setup)
{
    gait_options options = {0};
    gait_options_add(&options, "learner", setup->settings.learner->name);
    for (int i = 0; i < setup->options.count; i++) {
        const gait_option *option = &setup->options.items[i];
        if (strcmp(option->name, "seed") != 0 && strcmp(option->name, "learner") != 0)
            gait_options_add(&options, option->name, option->value);
    }
    const gait_condition condition = gait_condition_of(setup, &options);
    const uint64_t identity = gait_condition_identity(setup, &options);
    gait_options_free(&options);

    for (int index = 0; index < report->count; index++) {
        gait_report_group *group = &report->groups[index];
        bool joins = group->identity == identity;
        for (int i = 0; joins && i < group->run_count; i++) // a repeated seed is no new sample
            joins = group->runs[i].seed != setup->settings.train.seed;
        if (joins)
            return group;
    }
    gait_report_group *group = add_group(report, condition);
    group->identity = identity;
    return group;
}

static bool add_run(gait_report *report, const char *folder, gait_pool *pool, gait_error *error)
{
    gait_run *run = gait_run_open(folder, error);
    const bool read = run && gait_run_refresh(run, error);
    if (read) {
        gait_report_group *group = group_for(report, run->setup);
        *GAIT_APPEND(group->runs, group->run_count) =
            (gait_report_run){.folder = gait_format("%s", folder),
                              .seed = run->setup->settings.train.seed,
                              .score = gait_score_policy(run->setup, &run->best, run->steps, pool)};
    }
    gait_run_close(run);
    return read;
}

// Groups from different folders may bear one name; all but the first then get a number.
static void number_namesakes(gait_report *report)
{
    for (int i = report->count - 1; i > 0; i--) {
        gait_condition *condition = &report->groups[i].condition;
        int earlier = 0;
        for (int k = 0; k < i; k++)
            earlier += strcmp(report->groups[k].condition.subject, condition->subject) == 0 &&
                       strcmp(report->groups[k].condition.label, condition->label) == 0;
        const size_t used = strlen(condition->label);
        if (earlier)
            snprintf(condition->label + used, sizeof condition->label - used, " (%d)", earlier + 1);
    }
}

bool gait_report_gather(gait_report *report, const char *const *folders, int count,
                        gait_error *error)
{
    *report = (gait_report){0};
    gait_pool *pool = gait_pool_create(gait_core_count());
    bool read = true;
    for (int i = 0; read && i < count; i++)
        read = gait_study_exists(folders[i]) ? add_study(report, folders[i], error)
                                             : add_run(report, folders[i], pool, error);
    if (read) {
        gait_pool_run(pool, summarise, report, report->count);
        number_namesakes(report);
    }
    gait_pool_destroy(pool);
    return read;
}

void gait_report_free(gait_report *report)
{
    for (int i = 0; i < report->count; i++) {
        gait_report_group *group = &report->groups[i];
        for (int k = 0; k < group->run_count; k++) {
            free(group->runs[k].folder);
            free(group->runs[k].command);
        }
        free(group->runs);
        free(group->steps);
        free(group->speeds);
    }
    free(report->groups);
}
