#include "base/pool.h"

#include "base/clock.h"
#include "base/memory.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// Waking a sleeper costs more than most gaps between two runs, so a thread polls this long first.
static const double POLL_SECONDS = 300e-6;

struct gait_pool {
    // The run under way. It is read only by a thread that holds one of its jobs.
    gait_job *job;
    void *context;
    int count;

    atomic_int unclaimed, unfinished;
    atomic_bool closing;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    locale_t locale; // of the thread that made it
    int worker_count;
    pthread_t *workers;
};

int gait_core_count(void)
{
#ifdef CPU_COUNT // a cluster or container may grant only some of the cores
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

static bool needs_workers(const gait_pool *pool)
{
    return pool->unclaimed > 0 || pool->closing;
}

static bool is_finished(const gait_pool *pool)
{
    return pool->unfinished == 0;
}

static void wait_until(gait_pool *pool, bool (*holds)(const gait_pool *))
{
    const double deadline = gait_clock_now() + POLL_SECONDS;
    while (gait_clock_now() < deadline) {
        if (holds(pool))
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (!holds(pool))
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(gait_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void take_jobs(gait_pool *pool)
{
    int left = pool->unclaimed;
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->job(pool->context, pool->count - left);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1)
            wake_sleepers(pool);
        left = pool->unclaimed;
    }
}

static void *work(void *context)
{
    gait_pool *pool = context;
    uselocale(pool->locale);
    while (!pool->closing) {
        wait_until(pool, needs_workers);
        take_jobs(pool);
    }
    return NULL;
}

gait_pool *gait_pool_create(int threads)
{
    gait_pool *pool = GAIT_NEW(gait_pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->locale = uselocale((locale_t)0);
    pool->workers = GAIT_NEW(pthread_t, threads);
    // If the system grants fewer threads, the same jobs only take longer.
    while (pool->worker_count < threads - 1 &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    return pool;
}

void gait_pool_destroy(gait_pool *pool)
{
    if (!pool)
        return;
    pool->closing = true;
    wake_sleepers(pool);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}

void gait_pool_run(gait_pool *pool, gait_job *job, void *context, int count)
{
    if (!pool || pool->worker_count == 0 || count < 2) {
        for (int i = 0; i < count; i++)
            job(context, i);
        return;
    }
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    wake_sleepers(pool);
    take_jobs(pool);
    wait_until(pool, is_finished);
}
