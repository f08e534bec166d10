// What a display is told of a learner that works on another thread.
#ifndef GAIT_TRAIN_LIVE_NEWS_H
#define GAIT_TRAIN_LIVE_NEWS_H

#include "train/live/snapshot.h"
#include "train/loop/trainer.h"

// A zeroed one is empty.
typedef struct {
    gait_training_status progress;
    gait_policy policy; // as it is now, or the best once learning is over
    gait_policy best;
    gait_history history;
    gait_reasoning reasoning; // of the last decision
    bool batched;             // a round is many decisions long, so it cannot be paced
    bool learning;            // false at a limit, after gait_live_halt, and after a failure
    bool over;                // its thread has ended
    gait_error failure;       // its status is GAIT_OK unless something stopped the learner
} gait_news;

// Moves `newer` into `news`, and leaves in it what is out of date. An empty history is no news.
void gait_news_trade(gait_news *news, gait_news *newer);
void gait_news_free(gait_news *news);

#endif
