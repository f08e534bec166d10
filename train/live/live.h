// Training on a thread of its own, for a display: snapshots and news come out, commands go in.
// No call but gait_live_finish waits for the learner, and only a change alters what it learns.
#ifndef GAIT_TRAIN_LIVE_LIVE_H
#define GAIT_TRAIN_LIVE_LIVE_H

#include "train/live/snapshot.h"
#include "train/loop/trainer.h"

typedef struct gait_live gait_live;

typedef enum {
    GAIT_LIVE_HELD,     // no new round starts
    GAIT_LIVE_IN_STEP,  // the first lane's trials come out, and it waits for them to be taken
    GAIT_LIVE_FLAT_OUT, // nothing comes out but news
} gait_live_mode;

// A zeroed one is empty.
typedef struct {
    gait_training_status progress;
    gait_policy policy; // as it is now, or the best once learning is over
    gait_history history;
    bool learning;      // false at a limit, after gait_live_halt, and after a failure
    bool over;          // its thread has ended
    gait_error failure; // its status is GAIT_OK unless something stopped the learner
} gait_news;

// Borrows a trainer, which nobody else may use until it has finished. It starts held.
gait_live *gait_live_start(gait_trainer *trainer);
// Stops the learner and saves its run. After a failure it may be called again.
bool gait_live_finish(gait_live *live, gait_error *error);
void gait_live_destroy(gait_live *live); // accepts NULL; finishes first, but reports nothing

// Asks for what gait_live_finish does, which will not wait once the news says that it is over.
void gait_live_halt(gait_live *live);
void gait_live_set_mode(gait_live *live, gait_live_mode mode);
// The change is made and recorded at the end of the present round.
void gait_live_change(gait_live *live, const gait_change *change);

// Brings `news` up to date. False if there is nothing new.
bool gait_live_read(gait_live *live, gait_news *news);
void gait_news_free(gait_news *news);
// As gait_reel_take, for the trials that come out in step.
bool gait_live_take(gait_live *live, gait_snapshot *snapshot);

#endif
