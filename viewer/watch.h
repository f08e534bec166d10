// The window in which robots learn.
#ifndef GAIT_VIEWER_WATCH_H
#define GAIT_VIEWER_WATCH_H

#include "base/param.h"
#include "viewer/window/roster.h"

typedef struct {
    char learner[GAIT_TEXT_SIZE], out[GAIT_TEXT_SIZE], resume[GAIT_TEXT_SIZE], gait[GAIT_TEXT_SIZE];
    char vary[GAIT_TEXT_SIZE], panels[GAIT_TEXT_SIZE];
    int tempo, quality; // 0 is auto; then each gait_tempo or gait_quality
    int width, height;
    bool ghost, close;
} gait_watch_def;

extern const gait_param gait_watch_params[];

// How the window hears from its caller, and answers.
typedef struct {
    bool (*interrupted)(void);                 // asked every frame; true closes the window
    void (*on_robot)(const gait_robot *robot); // each one that is loaded from its file
    gait_saved_listener *on_saved;
    void *context; // for `on_saved`
} gait_watch_hooks;

// Over the frames that were drawn while a learner was at work.
typedef struct {
    int frames;
    double seconds;
    const char *quality; // at the end
} gait_watch_report;

// Returns when the window closes, with every run saved. `subjects` are robots, problems and runs.
bool gait_watch(const gait_watch_def *def, const char *const *subjects, int count,
                const gait_options *options, const gait_grid *varied, const gait_watch_hooks *hooks,
                gait_watch_report *report, gait_error *error);

#endif
