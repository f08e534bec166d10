// Reads a task file, and makes a decision under any that is accepted.
#include "tests/fuzz/input.h"

#include "base/memory.h"
#include "robots/load.h"
#include "sim/walker.h"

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
    static const gait_robot *robot;
    static const char *path;
    gait_error error;
    if (!robot) {
        robot = gait_robot_load("crawler-a", NULL, &error);
        assert_ok(robot, error);
        path = scratch_path("fuzz.task");
    }
    write_bytes(path, data, size);
    gait_task_def task;
    gait_world_def world;
    gait_params_reset(gait_task_params, &task);
    gait_params_reset(gait_world_params, &world);
    gait_env *env = gait_task_read(path, &task, &error)
                        ? gait_walker_create(robot, &world, &task, &error)
                        : NULL;
    if (env)
        decide_once(env);
    return 0;
}
