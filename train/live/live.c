#include "train/live/live.h"

#include "base/clock.h"
#include "base/memory.h"
#include "sim/task/walker.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

static const double LEAD = 0.1;           // s by which the learner may run ahead of the display
static const double BATCH_LEAD = 0.3;     // the same, to cover the other lanes and the update
static const double NEWS_INTERVAL = 0.05; // s
// A textbook problem is shown ever faster, so that both its first moves and its last can be seen.
static const double FIRST_PACE = 10, QUICKENING = 30; // moves per s, and per s per s

struct gait_live {
    // The learner's thread has these to itself while it runs.
    gait_trainer *trainer;
    bool batched;      // a round is many decisions long
    bool just_changed; // since the last round
    double last_time;  // of the last snapshot, in its episode
    double last_news;  // on the clock
    int told_points, told_events;
    gait_error failure;

    pthread_t thread;
    bool joined;

    pthread_mutex_t lock; // guards the rest, and is never held for longer than a copy
    pthread_cond_t changed;
    _Atomic gait_live_mode mode;
    bool halted;
    gait_change *changes;
    int change_count;
    gait_reel reel;
    gait_news news; // its history is empty unless it has grown
    bool news_unread;
};

// These two need the lock.
static bool is_in_step(const gait_live *live)
{
    // Skipping the rest of a long round spares the user a wait of seconds for their change.
    return live->mode == GAIT_LIVE_IN_STEP && !live->halted &&
           !(live->batched && live->change_count);
}

static bool wait_for_display(gait_live *live)
{
    while (is_in_step(live) && live->reel.seconds > (live->batched ? BATCH_LEAD : LEAD))
        pthread_cond_wait(&live->changed, &live->lock);
    return is_in_step(live);
}

static void show_step(void *context, const gait_world *world)
{
    gait_live *live = context;
    if (live->mode != GAIT_LIVE_IN_STEP)
        return;
    pthread_mutex_lock(&live->lock);
    if (wait_for_display(live)) {
        const double time = gait_world_now(world)->time, step = gait_world_timestep(world);
        gait_reel_add_world(&live->reel, world, fabs(time - live->last_time - step) > step / 2);
        live->last_time = time;
    }
    pthread_mutex_unlock(&live->lock);
}

static void show_move(gait_live *live)
{
    const double moves = (double)gait_trainer_status(live->trainer)->steps;
    const int state = gait_problem_env_state(gait_trainer_env(live->trainer));
    pthread_mutex_lock(&live->lock);
    if (wait_for_display(live))
        gait_reel_add_state(&live->reel, state,
                            1 / sqrt(FIRST_PACE * FIRST_PACE + 2 * QUICKENING * moves));
    pthread_mutex_unlock(&live->lock);
}

static gait_history copy_history(const gait_history *history)
{
    gait_history copy = {
        .curve = gait_copy(history->curve, (size_t)history->curve_count, sizeof *history->curve),
        .kept = GAIT_NEW(gait_policy, history->kept_count),
        .events = gait_copy(history->events, (size_t)history->event_count, sizeof *history->events),
        .curve_count = history->curve_count,
        .kept_count = history->kept_count,
        .event_count = history->event_count,
    };
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_copy(&copy.kept[i], &history->kept[i]);
    return copy;
}

// Moves `newer` into `news`, and leaves in it what is out of date.
static void trade_news(gait_news *news, gait_news *newer)
{
    const gait_news older = *news;
    *news = *newer;
    *newer = older;
    if (!news->history.kept) {
        news->history = older.history;
        newer->history = (gait_history){0};
    }
}

static void publish(gait_live *live, bool learning)
{
    gait_news news = {.progress = *gait_trainer_status(live->trainer),
                      .learning = learning,
                      .failure = live->failure};
    if (learning || gait_trainer_env(live->trainer)->spec.lesson_steps > 0)
        gait_trainer_current(live->trainer, &news.policy);
    else
        gait_policy_copy(&news.policy, gait_trainer_best(live->trainer));
    const gait_history *history = gait_trainer_history(live->trainer);
    if (history->curve_count != live->told_points || history->event_count != live->told_events)
        news.history = copy_history(history);
    live->told_points = history->curve_count;
    live->told_events = history->event_count;
    live->last_news = gait_clock_now();

    pthread_mutex_lock(&live->lock);
    news.over = live->halted && !learning;
    trade_news(&live->news, &news);
    live->news_unread = true;
    pthread_mutex_unlock(&live->lock);
    gait_news_free(&news);
}

// Limits that the user gave always hold. The default one on time does not, as most of it may have
// gone on watching, and a learner that had stopped improving goes on if its world is changed.
static bool can_learn(const gait_live *live)
{
    const gait_stop stop = gait_trainer_status(live->trainer)->stop;
    const bool timed = !isnan(gait_trainer_setup(live->trainer)->settings.limits.time);
    return live->failure.status == GAIT_OK &&
           (stop == GAIT_STOP_NONE || (stop == GAIT_STOP_TIME && !timed) ||
            (stop == GAIT_STOP_PLATEAU && live->just_changed));
}

// Waits until there is something to do, and makes any changes. False once halted.
static bool obey(gait_live *live)
{
    pthread_mutex_lock(&live->lock);
    while (!live->halted && !live->change_count &&
           (live->mode == GAIT_LIVE_HELD || !can_learn(live)))
        pthread_cond_wait(&live->changed, &live->lock);
    gait_change *changes = live->changes;
    const int count = live->change_count;
    const bool halted = live->halted;
    live->changes = NULL;
    live->change_count = 0;
    pthread_mutex_unlock(&live->lock);

    for (int i = 0; i < count && live->failure.status == GAIT_OK; i++)
        gait_trainer_change(live->trainer, &changes[i], &live->failure);
    free(changes);
    live->just_changed |= count > 0;
    return !halted;
}

static void run_round(gait_live *live)
{
    live->just_changed = false;
    if (gait_trainer_round(live->trainer, &live->failure) &&
        gait_trainer_env(live->trainer)->spec.lesson_steps > 0)
        show_move(live);
}

static void *learn(void *context)
{
    gait_live *live = context;
#ifdef __linux__
    // On Linux this yields for the one thread, so that drawing comes first when cores are few.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
#endif
    while (obey(live)) {
        if (can_learn(live) && live->mode != GAIT_LIVE_HELD)
            run_round(live);
        if (!can_learn(live))
            gait_trainer_save(live->trainer, &live->failure);
        if (!can_learn(live) || live->mode == GAIT_LIVE_HELD ||
            gait_clock_now() > live->last_news + NEWS_INTERVAL)
            publish(live, can_learn(live));
    }
    gait_trainer_save(live->trainer, &live->failure);
    publish(live, false);
    return NULL;
}

gait_live *gait_live_start(gait_trainer *trainer)
{
    const gait_setup *setup = gait_trainer_setup(trainer);
    gait_live *live = GAIT_NEW(gait_live, 1);
    live->trainer = trainer;
    live->batched = setup->settings.learner->round(gait_trainer_learner(trainer)).horizon > 1;
    live->last_time = -1;
    live->told_points = -1;
    pthread_mutex_init(&live->lock, NULL);
    pthread_cond_init(&live->changed, NULL);
    if (setup->robot) {
        live->reel.link_count = setup->robot->link_count;
        live->reel.walker = gait_trainer_env(trainer)->walker;
        gait_world_observe(gait_walker_world(live->reel.walker), show_step, live);
    }
    publish(live, true);
    if (pthread_create(&live->thread, NULL, learn, live) != 0)
        gait_out_of_memory(); // for its stack
    return live;
}

static void signal_and_unlock(gait_live *live)
{
    pthread_cond_signal(&live->changed);
    pthread_mutex_unlock(&live->lock);
}

void gait_live_halt(gait_live *live)
{
    pthread_mutex_lock(&live->lock);
    live->halted = true;
    signal_and_unlock(live);
}

static void join(gait_live *live)
{
    gait_live_halt(live);
    if (!live->joined)
        pthread_join(live->thread, NULL);
    live->joined = true;
}

bool gait_live_finish(gait_live *live, gait_error *error)
{
    join(live);
    return gait_trainer_save(live->trainer, error);
}

void gait_live_destroy(gait_live *live)
{
    if (!live)
        return;
    join(live);
    pthread_cond_destroy(&live->changed);
    pthread_mutex_destroy(&live->lock);
    gait_reel_free(&live->reel);
    gait_news_free(&live->news);
    free(live->changes);
    free(live);
}

void gait_live_set_mode(gait_live *live, gait_live_mode mode)
{
    pthread_mutex_lock(&live->lock);
    live->mode = mode;
    if (mode == GAIT_LIVE_FLAT_OUT)
        gait_reel_clear(&live->reel);
    signal_and_unlock(live);
}

void gait_live_change(gait_live *live, const gait_change *change)
{
    pthread_mutex_lock(&live->lock);
    *GAIT_APPEND(live->changes, live->change_count) = *change;
    signal_and_unlock(live);
}

bool gait_live_read(gait_live *live, gait_news *news)
{
    gait_news newer = {0};
    pthread_mutex_lock(&live->lock);
    const bool unread = live->news_unread;
    if (unread)
        trade_news(&newer, &live->news);
    live->news_unread = false;
    pthread_mutex_unlock(&live->lock);
    if (unread)
        trade_news(news, &newer);
    gait_news_free(&newer);
    return unread;
}

void gait_news_free(gait_news *news)
{
    gait_policy_free(&news->policy);
    gait_history_free(&news->history);
}

bool gait_live_take(gait_live *live, gait_snapshot *snapshot)
{
    pthread_mutex_lock(&live->lock);
    const bool taken = gait_reel_take(&live->reel, snapshot);
    signal_and_unlock(live);
    return taken;
}
