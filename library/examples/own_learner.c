// Plugs in a learner of your own: hill climbing on a linear policy for a two-joint crawler.
//   cc own_learner.c $(pkg-config --cflags --libs gaitlab)
#include <gaitlab.h>

#include <stdio.h>

enum {
    JOINTS = 2,
    TRIAL_STEPS = 25,
};

typedef struct {
    float weights[JOINTS][JOINTS + 1]; // the last of each row is a bias
} policy;

typedef struct {
    policy best, trial;
    float best_reward, trial_reward;
    int steps;
} climber;

static void act(const void *state, const float *angles, gaitlab_random *random, float *targets)
{
    const climber *self = state;
    const policy *chosen = random ? &self->trial : &self->best;
    for (int i = 0; i < JOINTS; i++) {
        targets[i] = chosen->weights[i][JOINTS];
        for (int k = 0; k < JOINTS; k++)
            targets[i] += chosen->weights[i][k] * angles[k];
    }
}

static void learn(void *state, const gaitlab_transition *transition, gaitlab_random *random)
{
    climber *self = state;
    self->trial_reward += transition->outcome.reward;
    if (++self->steps % TRIAL_STEPS != 0)
        return;
    self->best_reward *= 0.98F; // so that one lucky trial cannot stand for ever
    if (self->trial_reward > self->best_reward) {
        self->best = self->trial;
        self->best_reward = self->trial_reward;
    }
    self->trial_reward = 0;
    for (int i = 0; i < JOINTS; i++)
        for (int k = 0; k <= JOINTS; k++)
            self->trial.weights[i][k] = self->best.weights[i][k] + (float)gaitlab_normal(random);
}

int main(void)
{
    const char *flags[] = {"task=classic", "steps=10000", NULL};
    gaitlab_env *env = gaitlab_open("crawler-a", flags);
    climber state = {0};
    const gaitlab_learner learner = {&state, sizeof state, act, learn};
    double speed = 0;
    const bool trained = env && gaitlab_train(env, &learner, &speed);
    gaitlab_close(env);
    if (!trained) {
        fprintf(stderr, "%s\n", gaitlab_error());
        return 1;
    }
    printf("%.3f m/s\n", speed);
    return 0;
}
