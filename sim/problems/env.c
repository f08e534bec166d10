// The textbook problems as environments.
#include "sim/problems/problem.h"

#include "base/geometry.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    EPISODE_STEPS = 200
};

static const double REGULATOR_BOUND = 4, REGULATOR_NOISE = 0.5;

typedef struct {
    gait_env env;
    const gait_problem *problem;
    int state;          // of a table
    double position;    // of the regulator
    int first_branch[]; // of each state and choice, and then the count of all
} problem_env;

static void table_reset(gait_env *env, gait_rng *rng, float *observation)
{
    problem_env *self = (problem_env *)env;
    const gait_problem *problem = self->problem;
    int starts = 0;
    for (int i = 0; i < problem->mdp.states; i++)
        if (problem->states[i].is_start && gait_rng_below(rng, ++starts) == 0)
            self->state = i;
    *observation = (float)problem->states[self->state].observation;
}

static gait_outcome table_step(gait_env *env, const float *action, gait_rng *rng,
                               float *observation)
{
    problem_env *self = (problem_env *)env;
    const gait_problem *problem = self->problem;
    const int rule = self->state * problem->mdp.choices + (int)*action;
    const gait_branch *branch = &problem->mdp.branches[self->first_branch[rule]];
    const gait_branch *last = &problem->mdp.branches[self->first_branch[rule + 1] - 1];
    for (double draw = gait_rng_uniform(rng, 0, 1); branch < last; branch++) {
        draw -= branch->probability;
        if (draw < 0)
            break;
    }
    gait_outcome outcome = {(float)branch->reward, GAIT_RUNNING, branch->reward};
    if (branch->next == GAIT_MDP_END)
        outcome.ending = branch->at_goal ? GAIT_AT_GOAL : GAIT_FALLEN;
    else
        self->state = branch->next;
    *observation = (float)problem->states[self->state].observation;
    return outcome;
}

static void table_persist(gait_env *env, gait_archive *archive)
{
    problem_env *self = (problem_env *)env;
    gait_archive_int(archive, "state", &self->state, 0, self->problem->mdp.states - 1);
}

static void regulator_reset(gait_env *env, gait_rng *rng, float *observation)
{
    (void)rng;
    ((problem_env *)env)->position = 0;
    *observation = 0;
}

static gait_outcome regulator_step(gait_env *env, const float *action, gait_rng *rng,
                                   float *observation)
{
    problem_env *self = (problem_env *)env;
    const double x = self->position, push = *action;
    const double reward = -x * x - push * push;
    const double next = x + push + REGULATOR_NOISE * gait_rng_normal(rng);
    self->position = gait_clamp(next, -REGULATOR_BOUND, REGULATOR_BOUND);
    *observation = (float)self->position;
    return (gait_outcome){(float)reward, GAIT_RUNNING, reward};
}

static void regulator_persist(gait_env *env, gait_archive *archive)
{
    GAIT_PERSIST(archive, "position", ((problem_env *)env)->position);
}

double gait_regulator_best_gain(double discount)
{
    // The cost to go is k x^2, where discount k^2 + b k - 1 = 0.
    const double b = 1 - 2 * discount;
    const double k = 2 / (b + sqrt(b * b + 4 * discount));
    return -discount * k / (1 + discount * k);
}

static void destroy(gait_env *env)
{
    free(env);
}

// Counts a result twice where two lines, or two states that look alike, share it.
static int most_results(const gait_problem *problem)
{
    const gait_mdp *mdp = &problem->mdp;
    int *counts = GAIT_NEW(int, problem->observations * mdp->choices), most = 0;
    for (const gait_branch *branch = mdp->branches; branch < mdp->branches + mdp->branch_count;
         branch++) {
        int *count =
            &counts[problem->states[branch->state].observation * mdp->choices + branch->choice];
        most += ++*count > most && most < GAIT_MOST_RESULTS;
    }
    free(counts);
    return most;
}

gait_env *gait_problem_env_create(const gait_problem *problem)
{
    static const gait_env_type table = {table_reset, table_step, table_persist, destroy};
    static const gait_env_type regulator = {regulator_reset, regulator_step, regulator_persist,
                                            destroy};
    const gait_mdp *mdp = &problem->mdp;
    const int rules = mdp->states * mdp->choices;
    problem_env *self = gait_alloc(1, sizeof *self + (size_t)(rules + 1) * sizeof(int));
    self->env.type = mdp->states ? &table : &regulator;
    self->env.spec = (gait_env_spec){.observations = 1,
                                     .actions = 1,
                                     .states = problem->observations,
                                     .choices = mdp->choices,
                                     .results = mdp->states ? most_results(problem) : 0,
                                     .lesson_steps = problem->info.steps,
                                     .episode_steps = EPISODE_STEPS + mdp->states};
    self->problem = problem;
    self->state = mdp->states ? 0 : -1;
    for (int i = 0; i < mdp->branch_count; i++) {
        const gait_branch *branch = &mdp->branches[i];
        self->first_branch[branch->state * mdp->choices + branch->choice + 1] = i + 1;
    }
    return &self->env;
}

int gait_problem_env_state(const gait_env *env)
{
    return ((const problem_env *)env)->state;
}
