#include "train/export/distil.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3,
    ROUND_STEPS = 4000,
    EPISODE_STEPS = 200, // short, so that it meets many worlds and commands
    UPDATES = 2500,      // in a round
    BATCH = 64
};

static const float FIRST_RATE = 0.01F;
static const double LEAST_DEVIATION = 0.05; // of an observation, so that a constant stays small

typedef struct {
    const gait_plain_policy *teacher;
    gait_network *pupil;
    gait_rng rng;
    float *seen, *answers; // a row per step
    int rows;
    float *mean, *scale; // with which the pupil is taught
} lesson;

static void normalise(const lesson *self, const float *observation, float *input)
{
    for (int i = 0; i < self->teacher->observations; i++)
        input[i] = (observation[i] - self->mean[i]) * self->scale[i];
}

static void gather(lesson *self, gait_env *env, bool pupil_drives)
{
    const int observations = self->teacher->observations, actions = self->teacher->actions;
    float observation[GAIT_MAX_WIDTH], input[GAIT_MAX_WIDTH], action[GAIT_MAX_WIDTH];
    for (int step = 0, left = 0; step < ROUND_STEPS; step++, self->rows++) {
        if (left == 0) {
            env->type->reset(env, &self->rng, observation);
            left = EPISODE_STEPS;
        }
        float *answer = self->answers + self->rows * actions;
        memcpy(self->seen + self->rows * observations, observation,
               (size_t)observations * sizeof *observation);
        gait_plain_policy_act(self->teacher, observation, answer);
        if (pupil_drives) {
            normalise(self, observation, input);
            gait_network_apply(self->pupil, input, action);
        }
        const gait_outcome outcome =
            env->type->step(env, pupil_drives ? action : answer, &self->rng, observation);
        left = outcome.ending == GAIT_RUNNING ? left - 1 : 0;
    }
}

static void measure_observations(lesson *self)
{
    const int observations = self->teacher->observations;
    for (int i = 0; i < observations; i++) {
        double mean = 0, square = 0;
        for (int row = 0; row < self->rows; row++) {
            const double value = self->seen[row * observations + i];
            mean += value / self->rows;
            square += value * value / self->rows;
        }
        self->mean[i] = (float)mean;
        self->scale[i] = (float)(1 / sqrt(fmax(square - mean * mean, pow(LEAST_DEVIATION, 2))));
    }
}

// Actions are clipped to 1, so past that any answer on the right side is as good as another.
static float error_of(float given, float answer)
{
    const float wanted = controller_clamp(answer, -1, 1);
    return fabsf(answer) >= 1 && given * wanted > 1 ? 0 : given - wanted;
}

static void study(lesson *self)
{
    const int observations = self->teacher->observations, actions = self->teacher->actions;
    float *inputs = GAIT_NEW(float, (BATCH * observations));
    float *slopes = GAIT_NEW(float, (BATCH * actions));
    for (int update = 0; update < UPDATES; update++) {
        int rows[BATCH];
        for (int b = 0; b < BATCH; b++) {
            rows[b] = gait_rng_below(&self->rng, self->rows);
            normalise(self, self->seen + rows[b] * observations, inputs + b * observations);
        }
        const float *given = gait_network_forward(self->pupil, inputs, BATCH);
        for (int i = 0; i < BATCH * actions; i++)
            slopes[i] =
                error_of(given[i], self->answers[rows[i / actions] * actions + i % actions]) /
                BATCH;
        gait_network_backward(self->pupil, inputs, slopes, BATCH);
        gait_weights_adam(&self->pupil->weights, FIRST_RATE * (float)(UPDATES - update) / UPDATES,
                          INFINITY);
    }
    free(inputs);
    free(slopes);
}

// Moves the normalisation into the first layer, where it costs nothing.
static void absorb_normalisation(const lesson *self)
{
    const gait_layer *first = &self->pupil->layers[0];
    float *weights = self->pupil->weights.values;
    float *biases = weights + first->inputs * first->outputs;
    for (int i = 0; i < first->inputs; i++) {
        for (int o = 0; o < first->outputs; o++) {
            weights[i * first->outputs + o] *= self->scale[i];
            biases[o] -= self->mean[i] * weights[i * first->outputs + o];
        }
    }
}

gait_network *gait_distil(const gait_setup *setup, const gait_plain_policy *teacher, int width,
                          gait_error *error)
{
    const gait_network_def def = {.inputs = teacher->observations,
                                  .outputs = teacher->actions,
                                  .depth = 1,
                                  .width = width,
                                  .biased = true,
                                  .batch = BATCH};
    lesson self = {.teacher = teacher, .rng = gait_rng_seeded(1, 0)};
    gait_env *env = gait_setup_training_env(setup, error);
    if (!env)
        return NULL;
    self.pupil = gait_network_create(&def, &self.rng, error);
    self.seen = GAIT_NEW(float, (ROUNDS * ROUND_STEPS * def.inputs));
    self.answers = GAIT_NEW(float, (ROUNDS * ROUND_STEPS * def.outputs));
    self.mean = GAIT_NEW(float, def.inputs);
    self.scale = GAIT_NEW(float, def.inputs);
    for (int round = 0; self.pupil && round < ROUNDS; round++) {
        gather(&self, env, round > 0);
        if (round == 0)
            measure_observations(&self);
        study(&self);
    }
    if (self.pupil)
        absorb_normalisation(&self);
    env->type->destroy(env);
    free(self.seen);
    free(self.answers);
    free(self.mean);
    free(self.scale);
    return self.pupil;
}
