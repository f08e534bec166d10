// Simulated seconds per second under random actions, with a task's sensing and resets included.
// Usage: bench_step ROBOT TASK SECONDS [NAME=VALUE...], where the names are world flags.
#include "base/clock.h"
#include "base/memory.h"
#include "robots/load.h"
#include "sim/task/walker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool set_flags(gait_world_def *world, char **words, gait_error *error)
{
    gait_params_reset(gait_world_params, world);
    for (; *words; words++) {
        char *value = *words;
        const gait_param *param = gait_params_find(gait_world_params, strsep(&value, "="));
        if (!param || !value)
            return gait_reject(error, "'%s' is not like backlash=0", *words);
        if (!gait_param_set(param, world, value, error))
            return false;
    }
    return true;
}

static void measure(gait_env *env, double seconds)
{
    float *observation = GAIT_NEW(float, env->spec.observations);
    float *action = GAIT_NEW(float, env->spec.actions);
    gait_rng rng = gait_rng_seeded(1, 0);
    env->type->reset(env, &rng, observation);
    const double start = gait_clock_now();
    double decisions = 0;
    while (gait_clock_now() - start < seconds) {
        for (int i = 0; i < env->spec.actions; i++)
            action[i] = (float)gait_rng_uniform(&rng, -1, 1);
        if (env->type->step(env, action, &rng, observation).ending != GAIT_RUNNING)
            env->type->reset(env, &rng, observation);
        decisions++;
    }
    const double rate = decisions * env->spec.period / (gait_clock_now() - start);
    printf("{\"rate\": %.1f, \"timestep\": %g}\n", rate,
           gait_world_timestep(gait_walker_world(env)));
    free(observation);
    free(action);
}

int main(int argc, char **argv)
{
    gait_error error = {.message = "usage: bench_step ROBOT TASK SECONDS [NAME=VALUE...]"};
    gait_world_def world;
    gait_task_def task;
    const bool asked =
        argc > 3 && set_flags(&world, argv + 4, &error) && gait_task_read(argv[2], &task, &error);
    gait_robot *robot = asked ? gait_robot_load(argv[1], NULL, &error) : NULL;
    gait_wiring *wiring = robot ? gait_wiring_design(robot, &task, &error) : NULL;
    gait_env *env = wiring ? gait_walker_create(robot, wiring, &world, &task, &error) : NULL;
    if (env) {
        measure(env, strtod(argv[3], NULL));
        env->type->destroy(env);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    gait_wiring_destroy(wiring);
    gait_robot_destroy(robot);
    return env ? EXIT_SUCCESS : EXIT_FAILURE;
}
