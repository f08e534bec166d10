#include "tests/support/pupil.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void apply(const gait_param *params, void *def, const char *settings)
{
    char *words = gait_format("%s", settings), *rest = words;
    for (char *name = strtok_r(words, "=", &rest); name; name = strtok_r(NULL, "=", &rest)) {
        const gait_param *param = gait_params_find(params, name);
        gait_error error;
        assert_non_null(param);
        assert_ok(gait_param_set(param, def, strtok_r(NULL, " ", &rest), &error), error);
    }
    free(words);
}

pupil pupil_create(const char *problem, const char *learner, const char *settings, int seed)
{
    gait_error error;
    pupil self = {.rng = gait_rng_seeded((uint64_t)seed, 1)};
    assert_ok(self.problem = gait_problem_read(problem, &error), error);
    assert_ok(self.type = gait_learner_find(learner, &error), error);
    self.env = gait_problem_env_create(self.problem);
    void *def = gait_alloc(1, self.type->def_size);
    gait_params_reset(self.type->params, def);
    apply(self.type->params, def, settings);
    assert_ok(self.learner = self.type->create(def, &self.env->spec, (uint64_t)seed, &error),
              error);
    free(def);
    self.env->type->reset(self.env, &self.rng, &self.observation);
    return self;
}

void pupil_destroy(pupil *self)
{
    self->type->destroy(self->learner);
    self->env->type->destroy(self->env);
    gait_problem_destroy(self->problem);
}

void pupil_show(pupil *self, float observation, float action, gait_outcome outcome, float next)
{
    const gait_batch batch = {.round = {1, 1}, &observation, &action, &next, &outcome};
    self->type->learn(self->learner, &batch, NULL);
}

static gait_outcome take_action(pupil *self)
{
    const float seen = self->observation;
    const gait_outcome outcome =
        self->env->type->step(self->env, &self->action, &self->rng, &self->observation);
    pupil_show(self, seen, self->action, outcome, self->observation);
    if (outcome.ending != GAIT_RUNNING ||
        (self->type->wants_reset && self->type->wants_reset(self->learner)))
        self->env->type->reset(self->env, &self->rng, &self->observation);
    return outcome;
}

gait_outcome pupil_step(pupil *self)
{
    self->type->act(self->learner, &self->observation, GAIT_EXPLORE, &self->rng, &self->action);
    return take_action(self);
}

gait_outcome pupil_force(pupil *self, int choice)
{
    self->action = (float)choice;
    return take_action(self);
}

void pupil_run(pupil *self, int steps)
{
    for (int i = 0; i < steps; i++)
        pupil_step(self);
}

void pupil_run_trials(pupil *self, int trials)
{
    while (trials > 0) {
        const gait_outcome outcome = pupil_step(self);
        trials -= outcome.reward > 0 || outcome.ending != GAIT_RUNNING;
    }
}

int pupil_state(const pupil *self, const char *name)
{
    for (int state = 0; state < self->problem->mdp.states; state++)
        if (strcmp(self->problem->states[state].name, name) == 0)
            return state;
    fail_msg("there is no state %s", name);
    return 0;
}

static int seen_in(const pupil *self, const char *state)
{
    return self->problem->states[pupil_state(self, state)].observation;
}

double pupil_value(const pupil *self, const char *state)
{
    return self->type->value(self->learner, &(float){(float)seen_in(self, state)});
}

double pupil_worth(const pupil *self, const char *state, int choice)
{
    return self->type->worth(self->learner, seen_in(self, state), choice);
}

double pupil_chance(const pupil *self, const char *state, int choice)
{
    double chances[4];
    self->type->policy(self->learner, seen_in(self, state), chances);
    return chances[choice];
}

double pupil_steps(const pupil *self)
{
    gait_answer answer = gait_answer_for(self->problem, self->type->policy, self->learner, 0.9);
    const double steps = answer.steps;
    gait_answer_free(&answer);
    return steps;
}

gait_archive pupil_save(const pupil *self)
{
    gait_archive archive = {0};
    self->type->persist_policy(self->learner, &archive);
    self->type->persist_training(self->learner, &archive);
    return archive;
}
