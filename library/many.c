// Steps a set of environments on a pool of threads.
#include "library/env.h"

#include "base/memory.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_MEMBERS = 65536
};

struct gaitlab_many {
    gait_setup *setup;
    gaitlab_env **members;
    int count;
    gait_pool *pool;
    pid_t process; // that made the pool
};

typedef struct {
    const gaitlab_many *many;
    const float *actions; // NULL resets them all
    float *observations;
    gaitlab_outcome *outcomes;
    float *terms;
} round_job;

gaitlab_many *gaitlab_open_many(const char *robot, const char *const *flags, int count)
{
    GAIT_VISIT;
    if (count < 1 || count > MOST_MEMBERS) {
        (void)gait_reject(gait_last_error(), "a set has from 1 to %d environments, not %d",
                          MOST_MEMBERS, count);
        return NULL;
    }
    gaitlab_many *many = GAIT_NEW(gaitlab_many, 1);
    many->setup = gait_library_setup(robot, flags);
    many->members = GAIT_NEW(gaitlab_env *, count);
    for (; many->count < count; many->count++) {
        gaitlab_env *member = many->members[many->count] = gait_library_env(many->setup);
        if (!member) {
            gaitlab_close_many(many);
            return NULL;
        }
        member->set = many->members;
        member->set_size = count;
        gaitlab_seed(member, (uint64_t)many->setup->settings.train.seed + (uint64_t)many->count);
    }
    return many;
}

void gaitlab_close_many(gaitlab_many *many)
{
    if (!many)
        return;
    GAIT_VISIT;
    if (many->process == getpid())
        gait_pool_destroy(many->pool);
    for (int i = 0; i < many->count; i++)
        gaitlab_close(many->members[i]);
    gait_setup_destroy(many->setup);
    free((void *)many->members);
    free(many);
}

gaitlab_env *gaitlab_member(gaitlab_many *many, int index)
{
    return index >= 0 && index < many->count ? many->members[index] : NULL;
}

static void advance(void *context, int index)
{
    const round_job *job = context;
    gaitlab_env *member = job->many->members[index];
    const gait_env_spec *spec = &member->env->spec;
    const ptrdiff_t row = index;
    float *observation = job->observations + row * spec->observations;
    const bool steps = job->actions && member->running;
    if (!steps)
        gait_library_reset(member, observation);
    if (job->outcomes)
        job->outcomes[row] =
            steps ? gait_library_step(member, job->actions + row * spec->actions, observation)
                  : (gaitlab_outcome){0};
    for (int i = 0; job->terms && i < spec->term_count; i++)
        job->terms[row * spec->term_count + i] = steps ? member->env->terms[i] : 0;
}

// A forked child has none of its parent's threads, so it leaves their pool and makes its own.
static void run_round(gaitlab_many *many, round_job job)
{
    GAIT_VISIT;
    if (many->process != getpid()) {
        const int asked = many->setup->settings.limits.threads;
        const int threads = asked > 0 ? asked : gait_core_count();
        many->pool = gait_pool_create(threads < many->count ? threads : many->count);
        many->process = getpid();
    }
    gait_pool_run(many->pool, advance, &job, many->count);
}

void gaitlab_reset_many(gaitlab_many *many, float *observations)
{
    run_round(many, (round_job){many, .observations = observations});
}

bool gaitlab_step_many(gaitlab_many *many, const float *actions, float *observations,
                       gaitlab_outcome *outcomes, float *terms)
{
    run_round(many, (round_job){many, actions, observations, outcomes, terms});
    for (int i = 0; i < many->count; i++)
        if (!gaitlab_check(many->members[i]))
            return false;
    return true;
}
