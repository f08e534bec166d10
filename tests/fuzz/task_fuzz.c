// Reads a task file, and makes a decision under any that is accepted.
#include "tests/fuzz/input.h"

#include "base/memory.h"
#include "sim/task/walker.h"

#include <stdlib.h>

static void decide_once(gait_env *env)
{
    gait_rng rng = gait_rng_seeded(1, 0);
    float *observation = GAIT_NEW(float, env->spec.observations);
    env->type->reset(env, &rng, observation);
    if (env->spec.period < 0.25) // a long one would only slow the search
        env->type->step(env, (float[]){0.5F, -0.5F}, &rng, observation);
    free(observation);
    env->type->destroy(env);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gait_error error;
    gait_task_def task;
    gait_world_def world;
    gait_params_reset(gait_world_params, &world);
    gait_wiring *wiring = gait_task_read(input_file(data, size), &task, &error)
                              ? gait_wiring_design(crawler(), &task, &error)
                              : NULL;
    gait_env *env = wiring ? gait_walker_create(crawler(), wiring, &world, &task, &error) : NULL;
    if (env)
        decide_once(env);
    gait_wiring_destroy(wiring);
    return 0;
}
