// Where a racer's motion comes from: a learner at work, a run folder, a written gait, or the best
// policy of another feed.
#ifndef GAIT_VIEWER_RACE_FEED_H
#define GAIT_VIEWER_RACE_FEED_H

#include "train/live/live.h"
#include "train/live/replay.h"
#include "train/run/run.h"
#include "train/setup/priors.h"

#define GAIT_LATEST INT64_MAX // in place of a count of decisions

enum {
    GAIT_MAX_DIALS = 4
};

typedef struct gait_feed {
    const gait_setup *setup;
    gait_priors priors; // empty unless a robot has a policy
    char *folder;       // of its run; NULL for a written gait

    // It has one of these four sources.
    gait_trainer *trainer; // in the hands of `live` until that has finished
    gait_live *live;
    gait_news news;
    double dials[GAIT_MAX_DIALS]; // as the user has set them, in the learner's order
    gait_reasoning sample;        // of a recent decision, held long enough to be read
    double next_sample;           // on the clock
    gait_run *run;
    gait_options overrides; // of the run's own settings
    double next_refresh; // on the clock, while another process trains the run; otherwise infinite
    gait_setup *cycle_setup;
    gait_script script;
    const struct gait_feed *haunted;

    gait_replay *replay;
    int64_t rewound_to;    // the decisions of the policy that is asked for, or GAIT_LATEST
    int64_t shown_steps;   // of the policy that `replay` has
    double shown_speed;    // NAN if that was never evaluated
    bool on_trial;         // it shows the learner's own trials instead
    bool switched;         // to another source since the last snapshot
    gait_changes meddling; // what the user has done to the world
    gait_changes changes;  // that, on top of what the policy was trained under
} gait_feed;

// Takes over a trainer, which has yet to begin. It may be NULL, with the error already set.
gait_feed *gait_feed_learn(gait_trainer *trainer, gait_error *error);
// Gives it a thread and, if it has none, a run folder: under runs/ if `folder` is NULL.
bool gait_feed_begin(gait_feed *feed, const char *folder, gait_error *error);
// The options override the run's own. The folder is only read.
gait_feed *gait_feed_run(const char *folder, const gait_options *options, gait_error *error);
// With a NULL gait the robot stands.
gait_feed *gait_feed_gait(const char *robot, const char *gait, const gait_options *options,
                          gait_error *error);
// Plays the best policy so far of a learner or a run, which it borrows.
gait_feed *gait_feed_ghost(const gait_feed *haunted, gait_error *error);
void gait_feed_destroy(gait_feed *feed); // accepts NULL

// Takes in what has been learned since the last call, and sets how a learner goes on.
void gait_feed_update(gait_feed *feed, gait_live_mode mode);
// As gait_reel_take. False only while a learner that is on trial has fallen behind.
bool gait_feed_take(gait_feed *feed, gait_snapshot *snapshot);

const gait_history *gait_feed_history(const gait_feed *feed); // empty for a written gait
int64_t gait_feed_steps(const gait_feed *feed);               // decisions of training so far
bool gait_feed_is_learning(const gait_feed *feed);            // here or in another process
// Shows the kept policy that is nearest to a count of decisions, from a standing start.
void gait_feed_rewind(gait_feed *feed, int64_t steps);
// Changes the world on show, and the learner's too if there is one.
void gait_feed_change(gait_feed *feed, const gait_change *change);
// Turns a dial of a learner at work.
void gait_feed_tune(gait_feed *feed, int dial, double value);
// GAIT_JAM_JOINT, GAIT_CUT_JOINT, or GAIT_MEND_JOINT for a sound joint.
gait_change_type gait_feed_damage(const gait_feed *feed, int link);

#endif
