// DQN on one-hot states, and DQN with Profit Sharing, which also trains the network on each
// reward as it is shared back over the trial.
#include "learners/discrete/tabular.h"

#include "base/memory.h"
#include "learners/network.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STATES = 4096,
    SHARING_PARAMS = 2, // at the head of the table; plain DQN's table starts after them
};

typedef enum {
    ADAM,
    SGD,
} dqn_optimiser;

typedef struct {
    bool sharing;
    double ratio;
    double discount, rate, epsilon, reward_scale;
    dqn_optimiser optimiser;
    int depth, width, batch, memory, sync;
} dqn_def;

typedef struct {
    gait_tabular table;
    dqn_def def;
    gait_network *network;
    gait_rng rng;
    // The target network's max Q for each state. States are few, so its answers stand in for it.
    double *targets;
    // A ring of past moves, with their rewards scaled.
    int *past_rules, *past_results;
    double *past_rewards;
    uint64_t steps, trial_steps;
    // Scratch with a row per sample. The inputs and slopes are zero between uses.
    float *inputs, *slopes;
    int *sample_rules;
    double *sample_goals;
} dqn_learner;

static const char *const OPTIMISERS[] = {"adam", "sgd", NULL};

static const gait_param PARAMS[] = {
    {"sharing", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(dqn_def, sharing), "on", 0, 0,
     "also learn from shared reward; off is plain DQN", NULL},
    {"ratio", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(dqn_def, ratio), "0.9", 0, 1,
     "a step's share of the reward over the next one's", NULL},
    {"discount", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(dqn_def, discount), "0.9", 0, 1,
     "worth of a reward one step later", NULL},
    {"rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(dqn_def, rate), "0.002", 0, 1,
     "step size of the optimiser", NULL},
    {"epsilon", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(dqn_def, epsilon), "0.3", 0, 1,
     "share of choices made at random", NULL},
    {"reward-scale", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(dqn_def, reward_scale), "0.01", 1e-9,
     1e9, "factor that brings rewards to about 1", NULL},
    {"optimiser", GAIT_PARAM_CHOICE, GAIT_UNIT_NONE, offsetof(dqn_def, optimiser), "adam", 0, 0,
     "how the weights follow the gradient", OPTIMISERS},
    {"depth", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(dqn_def, depth), "1", 0, GAIT_MAX_DEPTH,
     "hidden layers; 0 is a linear map with no bias", NULL},
    {"width", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(dqn_def, width), "32", 1, GAIT_MAX_WIDTH,
     "units in each hidden layer", NULL},
    {"batch", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(dqn_def, batch), "16", 0, 1024,
     "past moves replayed at each step", NULL},
    {"memory", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(dqn_def, memory), "10000", 1, 1e7,
     "past moves kept", NULL},
    {"sync", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(dqn_def, sync), "100", 1, 1e9,
     "steps between copies to the target network", NULL},
    {0},
};

static const gait_dial DIALS[] = {{"rate", 0, 0.02}, {"epsilon", 0, 1}, {"discount", 0, 1}, {0}};

static void estimate(const dqn_learner *self, int state, double *worths)
{
    float input[MAX_STATES], outputs[GAIT_MAX_CHOICES];
    memset(input, 0, (size_t)self->table.states * sizeof *input);
    input[state] = 1;
    gait_network_apply(self->network, input, outputs);
    for (int i = 0; i < self->table.choices; i++)
        worths[i] = outputs[i];
}

static double best_estimate(const dqn_learner *self, int state)
{
    double worths[GAIT_MAX_CHOICES];
    estimate(self, state, worths);
    return gait_tabular_best(&self->table, worths);
}

static void prefer(const void *learner, int state, gait_manner manner, double *weights)
{
    const dqn_learner *self = learner;
    estimate(self, state, weights);
    gait_prefer_mostly(&self->table, weights, manner == GAIT_EXPLORE ? self->def.epsilon : 0,
                       weights);
}

static int full_batch(const dqn_learner *self)
{
    return self->def.batch > 0 ? self->def.batch : 1;
}

// One step down (goal - Q)^2 / 2, summed over the first `rows` samples, per full batch.
static void descend(dqn_learner *self, int rows)
{
    const int states = self->table.states, choices = self->table.choices;
    for (int row = 0; row < rows; row++)
        self->inputs[row * states + self->sample_rules[row] / choices] = 1;
    const float *outputs = gait_network_forward(self->network, self->inputs, rows);
    for (int row = 0; row < rows; row++) {
        const int output = row * choices + self->sample_rules[row] % choices;
        self->slopes[output] =
            (float)((outputs[output] - self->sample_goals[row]) / full_batch(self));
    }
    gait_network_backward(self->network, self->inputs, self->slopes, rows);
    if (self->def.optimiser == ADAM)
        gait_weights_adam(&self->network->weights, (float)self->def.rate, INFINITY);
    else
        gait_weights_sgd(&self->network->weights, (float)self->def.rate, INFINITY);
    memset(self->inputs, 0, (size_t)rows * (size_t)states * sizeof *self->inputs);
    memset(self->slopes, 0, (size_t)rows * (size_t)choices * sizeof *self->slopes);
}

static int capped_by_memory(const dqn_learner *self, uint64_t moves)
{
    return moves < (uint64_t)self->def.memory ? (int)moves : self->def.memory;
}

static int slot_of(const dqn_learner *self, uint64_t step)
{
    return (int)(step % (uint64_t)self->def.memory);
}

static void replay(dqn_learner *self)
{
    for (int row = 0; row < self->def.batch; row++) {
        const int slot = gait_rng_below(&self->rng, capped_by_memory(self, self->steps + 1));
        const int next = self->past_results[slot];
        self->sample_rules[row] = self->past_rules[slot];
        self->sample_goals[row] =
            self->past_rewards[slot] + (next < 0 ? 0 : self->def.discount * self->targets[next]);
    }
    descend(self, self->def.batch);
}

// The trial goes in batches too, so that a shared sample weighs as much as a replayed one.
static void share(dqn_learner *self, double reward)
{
    int rows = 0;
    for (int age = capped_by_memory(self, self->trial_steps) - 1; age >= 0; age--) {
        self->sample_rules[rows] = self->past_rules[slot_of(self, self->steps - (uint64_t)age)];
        self->sample_goals[rows++] = reward * pow(self->def.ratio, age);
        if (rows == full_batch(self) || age == 0) {
            descend(self, rows);
            rows = 0;
        }
    }
}

// In the reward's own units.
static void explain_move(const dqn_learner *self, const gait_move *move)
{
    gait_explanation *why = self->table.why;
    const double future = move->next < 0 ? 0 : self->targets[move->next] / self->def.reward_scale;
    why->note = "The move joins the memory, from which a batch pulls Q(s,a) toward its y.";
    gait_why_equate(why, (gait_equation){"y = r + γ max Q′(s′,·)",
                                         "# + # × #",
                                         {move->reward, self->def.discount, future},
                                         move->reward + self->def.discount * future});
    if (self->def.sharing)
        gait_why_tread(why, move->rule, capped_by_memory(self, self->trial_steps),
                       fmax(move->reward, 0), self->def.ratio);
}

static void observe(void *learner, const gait_move *move)
{
    dqn_learner *self = learner;
    const int slot = slot_of(self, self->steps);
    self->past_rules[slot] = move->rule;
    self->past_results[slot] = move->next;
    self->past_rewards[slot] = move->reward * self->def.reward_scale;
    self->trial_steps++;
    explain_move(self, move);
    if (self->def.batch > 0)
        replay(self);
    if (self->def.sharing && move->reward > 0)
        share(self, self->past_rewards[slot]);
    if (++self->steps % (uint64_t)self->def.sync == 0)
        for (int state = 0; state < self->table.states; state++)
            self->targets[state] = best_estimate(self, state);
}

static void close_trial(void *learner)
{
    dqn_learner *self = learner;
    self->trial_steps = 0;
}

static double value(const void *learner, const float *observation)
{
    const dqn_learner *self = learner;
    return best_estimate(self, (int)*observation) / self->def.reward_scale;
}

static double worth(const void *learner, int state, int choice)
{
    const dqn_learner *self = learner;
    double worths[GAIT_MAX_CHOICES];
    estimate(self, state, worths);
    return worths[choice] / self->def.reward_scale;
}

static void persist_policy(void *learner, gait_archive *archive)
{
    gait_weights_persist_values(&((dqn_learner *)learner)->network->weights, archive);
}

static void persist_training(void *learner, gait_archive *archive)
{
    gait_weights_persist_adam(&((dqn_learner *)learner)->network->weights, archive);
    gait_tabular_persist_training(learner, archive);
}

static void destroy(void *learner)
{
    dqn_learner *self = learner;
    if (!self)
        return;
    gait_network_destroy(self->network);
    free(self->inputs);
    free(self->slopes);
    free(self->sample_rules);
    free(self->sample_goals);
    gait_tabular_destroy(self);
}

static void make_tables(dqn_learner *self)
{
    gait_tabular *table = &self->table;
    const gait_part part = GAIT_PART_TRAINING;
    const int memory = self->def.memory, rows = full_batch(self);
    self->targets = gait_tabular_reals(table, part, "targets", table->states);
    self->past_rules = gait_tabular_indices(table, part, "rules", memory, 0, table->rules - 1);
    self->past_results =
        gait_tabular_indices(table, part, "results", memory, GAIT_PENALTY, table->states - 1);
    self->past_rewards = gait_tabular_reals(table, part, "rewards", memory);
    gait_tabular_keep(table, part, "rng", &self->rng, sizeof self->rng);
    gait_tabular_keep(table, part, "steps", &self->steps, sizeof self->steps);
    gait_tabular_keep(table, part, "trial steps", &self->trial_steps, sizeof self->trial_steps);
    self->inputs = GAIT_NEW(float, rows * table->states);
    self->slopes = GAIT_NEW(float, rows * table->choices);
    self->sample_rules = GAIT_NEW(int, rows);
    self->sample_goals = GAIT_NEW(double, rows);
}

static void retune(void *learner, const void *def)
{
    dqn_learner *self = learner;
    const bool sharing = self->def.sharing; // plain DQN's def leaves it unset
    self->def = *(const dqn_def *)def;
    self->def.sharing = sharing;
}

static void *create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    static const gait_tabular_methods methods = {prefer, observe, close_trial};
    assert(spec->states <= MAX_STATES);
    dqn_learner *self = gait_tabular_create(sizeof *self, &methods, spec);
    self->def = *(const dqn_def *)def;
    self->rng = gait_rng_seeded(seed, 0);
    const gait_network_def shape = {.inputs = spec->states,
                                    .outputs = spec->choices,
                                    .depth = self->def.depth,
                                    .width = self->def.width,
                                    .biased = self->def.depth > 0,
                                    .batch = full_batch(self)};
    make_tables(self);
    self->network = gait_network_create(&shape, &self->rng, error);
    if (!self->network) {
        destroy(self);
        return NULL;
    }
    return self;
}

static void *create_plain(const void *def, const gait_env_spec *spec, uint64_t seed,
                          gait_error *error)
{
    dqn_def plain = *(const dqn_def *)def;
    plain.sharing = false;
    return create(&plain, spec, seed, error);
}

#define DQN_METHODS                                                                                \
    GAIT_TABULAR_ACTING, .kind = GAIT_LEARNS_DISCRETE, .def_size = sizeof(dqn_def),                \
                         .destroy = destroy, .persist_policy = persist_policy,                     \
                         .persist_training = persist_training, .value = value, .worth = worth,     \
                         .dials = DIALS, .retune = retune

const gait_learner_type gait_dqn = {
    .name = "dqn",
    .summary = "Q-learning on a network, with replay and a target network",
    .params = PARAMS + SHARING_PARAMS,
    .create = create_plain,
    DQN_METHODS,
};

const gait_learner_type gait_dqn_ps = {
    .name = "dqn-ps",
    .summary = "DQN that also learns from Profit Sharing's shared reward",
    .params = PARAMS,
    .create = create,
    DQN_METHODS,
};
