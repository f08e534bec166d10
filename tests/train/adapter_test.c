// Discrete learners on walkers: first one leg without physics, and then a real crawler.
#include "train/setup/pairing.h"

#include "base/memory.h"
#include "tests/support/test.h"
#include "train/lessons/bench.h"

#include <stdlib.h>

// A leg with a stroke and a lift gains the area that it sweeps, at best 0.25 per step.
typedef struct {
    gait_env env;
    float stroke, lift;
    gait_ending ending;
} leg;

static void leg_reset(gait_env *env, gait_rng *rng, float *observation)
{
    (void)rng;
    observation[0] = ((leg *)env)->stroke = 0;
    observation[1] = ((leg *)env)->lift = 0;
}

static gait_outcome leg_step(gait_env *env, const float *action, gait_rng *rng, float *observation)
{
    (void)rng;
    leg *self = (leg *)env;
    const float gain = (self->stroke - action[0]) * (2 - self->lift - action[1]) / 8;
    observation[0] = self->stroke = action[0];
    observation[1] = self->lift = action[1];
    return (gait_outcome){gain, self->ending, gain};
}

static void leg_destroy(gait_env *env)
{
    free(env);
}

static gait_env *adapted_leg(int levels)
{
    static const gait_env_type type = {leg_reset, leg_step, NULL, leg_destroy};
    leg *self = GAIT_NEW(leg, 1);
    self->env = (gait_env){
        &type, .spec = {.observations = 2, .actions = 2, .episode_steps = 100, .period = 0.2}};
    gait_adapter_def def;
    gait_params_reset(gait_adapter_params, &def);
    def.levels = levels;
    return gait_adapter_create(&self->env, &def);
}

static gait_outcome choose(gait_env *env, int pose)
{
    float observation;
    return env->type->step(env, &(float){(float)pose}, NULL, &observation);
}

// Over 1,000 steps round a cycle of poses, which is a text of digits.
static int count_rewards(gait_env *env, const char *cycle, int length)
{
    int rewards = 0;
    for (int i = 0; i < 1000; i++)
        rewards += choose(env, cycle[i % length] - '0').reward > 0;
    return rewards;
}

static void only_strides_near_the_record_pay(void **state)
{
    (void)state;
    gait_env *env = adapted_leg(2);
    assert_int_equal(count_rewards(env, "3201", 4), 0); // backward
    assert_int_equal(count_rewards(env, "10", 2), 0);   // to and fro
    assert_near(count_rewards(env, "102", 3), 333, 1);  // 1/6 per step
    assert_near(count_rewards(env, "1023", 4), 250, 1); // 1/4 per step
    assert_true(count_rewards(env, "102", 3) <= 1);
    env->type->destroy(env);
}

static void poses_span_the_range_and_a_fall_is_a_penalty(void **state)
{
    (void)state;
    gait_env *env = adapted_leg(3);
    leg *inner = (leg *)env->walker;
    assert_int_equal(env->spec.choices, 9);
    assert_int_equal(env->spec.states, 81);
    choose(env, 7);
    assert_true(inner->stroke == 0 && inner->lift == 1);
    inner->ending = GAIT_FALLEN;
    const gait_outcome outcome = choose(env, 2);
    assert_true(inner->stroke == 1 && inner->lift == -1);
    assert_true(outcome.ending == GAIT_FALLEN && outcome.reward < 0);
    env->type->destroy(env);
}

// Gives the progress per step.
static double walk(gait_env *env, const gait_learner_type *type, void *learner, gait_manner manner,
                   int steps, int seed)
{
    gait_rng rng = gait_rng_seeded(1, (uint64_t)seed);
    double progress = 0;
    float now, action, next;
    env->type->reset(env, &rng, &next);
    for (int i = 0; i < steps; i++) {
        now = next;
        type->act(learner, &now, manner, &rng, &action);
        const gait_outcome outcome = env->type->step(env, &action, &rng, &next);
        progress += outcome.progress;
        if (manner == GAIT_EXPLORE)
            type->learn(learner, &(gait_batch){.round = {1, 1}, &now, &action, &next, &outcome},
                        NULL);
        if (outcome.ending != GAIT_RUNNING || type->wants_reset(learner))
            env->type->reset(env, &rng, &next);
    }
    return progress / steps;
}

static void every_control_learner_finds_half_the_best_speed(void **state)
{
    (void)state;
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        if ((*type)->kind != GAIT_LEARNS_DISCRETE)
            continue;
        gait_env *env = adapted_leg(2), *stage = adapted_leg(2);
        gait_error error;
        void *def = gait_alloc(1, (*type)->def_size);
        gait_params_reset((*type)->params, def);
        void *learner = (*type)->create(def, &env->spec, 1, &error);
        assert_ok(learner, error);
        double speed = 0;
        for (int i = 0; i < 20 && speed < 0.125; i++) {
            walk(env, *type, learner, GAIT_EXPLORE, 500, i);
            speed = walk(stage, *type, learner, GAIT_PERFORM, 1000, i);
        }
        if (speed < 0.125)
            fail_msg("%s gains only %g per step", (*type)->name, speed);
        (*type)->destroy(learner);
        free(def);
        env->type->destroy(env);
        stage->type->destroy(stage);
    }
}

static void profit_sharing_moves_a_real_crawler(void **state)
{
    (void)state;
    gait_error error;
    double curve[GAIT_CURVE_POINTS], speed;
    gait_options options = gait_bench_options("learner=ps-table threads=1");
    gait_trainer *trainer = gait_bench_walker(&(gait_case){.subject = "crawler-a", .length = 4000},
                                              &options, curve, &error);
    assert_ok(trainer, error);
    assert_ok(gait_bench_speed(trainer, NULL, "", &speed, &error), error);
    assert_true(speed > 0.05); // about the written gait's speed
    gait_trainer_destroy(trainer);
    gait_options_free(&options);
}

static void a_run_through_the_adapter_resumes_exactly(void **state)
{
    (void)state;
    assert_int_equal(
        run_gaitlab("train crawler-a --learner hybrid --steps 1200 --out whole").status, 0);
    assert_int_equal(run_gaitlab("train crawler-a --learner hybrid --steps 777 --out split").status,
                     0);
    assert_int_equal(run_gaitlab("train --resume split --steps 1200").status, 0);
    assert_int_equal(run_shell("cmp whole/checkpoint.bin split/checkpoint.bin").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_strides_near_the_record_pay),
        cmocka_unit_test(poses_span_the_range_and_a_fall_is_a_penalty),
        cmocka_unit_test(every_control_learner_finds_half_the_best_speed),
        cmocka_unit_test(profit_sharing_moves_a_real_crawler),
        cmocka_unit_test(a_run_through_the_adapter_resumes_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
