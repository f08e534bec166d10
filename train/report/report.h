// Gathers runs and studies for comparison, and writes them out as a page, a figure or tables.
#ifndef GAIT_TRAIN_REPORT_REPORT_H
#define GAIT_TRAIN_REPORT_REPORT_H

#include "train/report/plot.h"
#include "train/run/run.h"
#include "train/setup/priors.h"
#include "train/study/study.h"

typedef struct {
    char *folder;
    char *command; // that repeats it; NULL if it never started
    int64_t seed;
    gait_score score;
    gait_history history; // only the curve, and only if it is done
} gait_report_run;

// Runs that differ only in their seed and length.
typedef struct {
    gait_condition condition;
    uint64_t identity; // of its robot and settings; 0 if none of its runs could be read
    bool is_robot;
    bool by_reward;     // its speeds below are rewards, as its task has its own
    gait_priors priors; // empty if that is not known
    gait_report_run *runs;
    int run_count;
    gait_estimate speed, final_speed;
    int collapsed; // runs
    int typical;   // the run nearest the median speed, or -1 if none is done
    // The learning curve over all seeds.
    int point_count;
    double *steps;
    gait_estimate *speeds;
} gait_report_group;

typedef struct {
    gait_report_group *groups;
    int count;
} gait_report;

// Each folder is a run or a study. Free the report even after a failure.
bool gait_report_gather(gait_report *report, const char *const *folders, int count,
                        gait_error *error);
void gait_report_free(gait_report *report);

void gait_report_runs_csv(const gait_report *report, FILE *out);
void gait_report_curves_csv(const gait_report *report, FILE *out);
void gait_report_svg(const gait_report *report, FILE *out); // learning curves and final speeds

// What only the viewer can draw. Each returns a file's bytes, which the caller frees, or NULL.
typedef struct {
    unsigned char *(*png)(const gait_robot *robot, int width, int height, size_t *size,
                          gait_error *error);
    unsigned char *(*gif)(const gait_run *run, size_t *size, gait_error *error);
} gait_illustrator;

// `illustrator` may be NULL. The page of a single run has a film and more detail.
void gait_report_html(const gait_report *report, const gait_illustrator *illustrator, FILE *out);

// Draws a run's reward and its terms over training, and a controller's tracking error.
void gait_report_rewards(const gait_history *history, FILE *out);
// Plays a robot's saved policy, and draws which feet touch the ground once it is under way.
void gait_report_footfalls(const gait_run *run, const char *title, FILE *out);

#endif
