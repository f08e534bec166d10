// Proximal Policy Optimisation: a batched actor-critic on two small networks.
#include "base/memory.h"
#include "learners/learner.h"
#include "learners/moments.h"
#include "learners/network.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int lanes, horizon, epochs, minibatch, depth, width;
    double rate, critic_rate, discount, trace, clip, sigma, sigma_rate, average, advice;
    bool mirror, springs, standard_values;
} ppo_def;

static const gait_param ppo_params[] = {
    {"lanes", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, lanes), "16", 1, 256,
     "robots that gather experience side by side", NULL},
    {"horizon", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, horizon), "64", 1, 2048,
     "decisions in each lane between updates", NULL},
    {"epochs", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, epochs), "10", 1, 100,
     "passes over each round's experience", NULL},
    {"minibatch", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, minibatch), "256", 1, 16384,
     "decisions in one gradient step", NULL},
    {"depth", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, depth), "2", 0, GAIT_MAX_DEPTH,
     "hidden layers in each network", NULL},
    {"width", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, width), "64", 1, GAIT_MAX_WIDTH,
     "units in each hidden layer", NULL},
    {"rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, rate), "0.001", 0, 1,
     "the actor's step size", NULL},
    {"critic-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, critic_rate), "0.004", 0, 1,
     "the critic's step size", NULL},
    {"discount", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, discount), "0.96", 0, 0.9999,
     "worth of a reward that comes one decision later", NULL},
    {"trace-decay", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, trace), "0.75", 0, 1,
     "share of later TD errors in an advantage (GAE's lambda)", NULL},
    {"clip", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, clip), "0.4", 0.001, 10,
     "change in an action's likelihood beyond which a round stops pushing", NULL},
    {"sigma", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, sigma), "0.2", 0.001, 10,
     "deviation of the exploring noise at the start", NULL},
    {"sigma-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, sigma_rate), "0.002", 0, 1,
     "step size of the noise's logarithm", NULL},
    {"average", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, average), "0", 0, 1,
     "share of the training so far over which the actor that performs is averaged, to steady it",
     NULL},
    {"standard-values", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, standard_values),
     "off", 0, 0,
     "fit the critic to values less their mean and over their spread, for a reward that varies "
     "little",
     NULL},
    {"advice", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, advice), "0.5", 0, 1000,
     "weight of the prior that a missed command is mended by trimming the stepping reference that "
     "way",
     NULL},
    {"mirror", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, mirror), "on", 0, 0,
     "learn the left and right of a symmetric robot as one", NULL},
    {"springs", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, springs), "on", 0, 0,
     "learn on top of reflexes: springs toward the standing pose where actions are torques, and "
     "one that rights a soft robot's trunk under a stepping reference",
     NULL},
    {0},
};

static const float max_gradient = 0.5F;
static const float input_limit = 5; // deviations from the mean

// One of the two networks. Each has all that its training writes, so the two train at once.
typedef struct {
    gait_network *network;
    gait_rng rng;
    int *order;             // the usable rows, shuffled
    float *inputs, *slopes; // of one minibatch
} trainee;

// (1 - discount) * value, which is a reward's size, is centre + spread * the critic's output.
typedef struct {
    double centre, spread;
} value_scale;

typedef struct {
    ppo_def def;
    gait_plain_policy policy;    // that explores
    gait_plain_policy performer; // the same, or with the mean of its recent weights
    gait_layer mean_layers[GAIT_MAX_DEPTH + 1];
    float *mean_weights; // NULL without averaging
    int64_t rounds;
    trainee actor, critic;
    value_scale scale_of_values;
    gait_weights log_sigmas;

    float *reflex_weights; // or NULL
    gait_layer reflex;

    // The critic reads an observation followed by the environment's view for critics.
    int critic_inputs;
    gait_reflection *critic_mirror; // of all that, or NULL
    gait_moments seen;              // likewise
    float *mean, *scale;

    const gait_batch *batch; // the round being learned, which the rest describe row by row
    int advice_delay;
    const float *emphasis; // the spec's
    int usable;            // rows that did not diverge
    float *actions;        // without the reflex
    float *inputs, *values, *log_likelihoods, *advantages, *targets;
} ppo;

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static bool create_trainee(trainee *self, const ppo *owner, gait_network_def shape, gait_rng rng,
                           gait_error *error)
{
    const ppo_def *def = &owner->def;
    shape.depth = def->depth;
    shape.width = def->width;
    shape.biased = true;
    shape.batch = def->minibatch;
    self->rng = rng;
    self->order = GAIT_NEW(int, def->lanes * def->horizon);
    self->inputs = GAIT_NEW(float, (shape.batch * shape.inputs));
    self->slopes = GAIT_NEW(float, (shape.batch * shape.outputs));
    self->network = gait_network_create(&shape, &self->rng, error);
    return self->network != NULL;
}

static void free_trainee(trainee *self)
{
    gait_network_destroy(self->network);
    free(self->order);
    free(self->inputs);
    free(self->slopes);
}

static void ppo_destroy(void *learner)
{
    ppo *self = learner;
    free_trainee(&self->actor);
    free_trainee(&self->critic);
    gait_weights_free(&self->log_sigmas);
    gait_moments_free(&self->seen);
    void *arrays[] = {self->reflex_weights,  self->actions,     self->mean,
                      self->scale,           self->inputs,      self->values,
                      self->log_likelihoods, self->advantages,  self->targets,
                      self->critic_mirror,   self->mean_weights};
    for (int i = 0; i < GAIT_COUNT(arrays); i++)
        free(arrays[i]);
    free(self);
}

static gait_reflection *join_mirrors(const gait_env_spec *spec)
{
    gait_reflection *joined = GAIT_NEW(gait_reflection, spec->observations + spec->critic_readings);
    memcpy(joined, spec->observation_mirror, (size_t)spec->observations * sizeof *joined);
    for (int i = 0; i < spec->critic_readings; i++)
        joined[spec->observations + i] = (gait_reflection){
            spec->observations + spec->critic_mirror[i].source, spec->critic_mirror[i].sign};
    return joined;
}

static void make_performer(ppo *self)
{
    const gait_network *actor = self->actor.network;
    self->performer = self->policy;
    if (self->def.average == 0)
        return;
    self->mean_weights =
        gait_copy(actor->weights.values, (size_t)actor->weights.count, sizeof(float));
    for (int l = 0; l < actor->layer_count; l++) {
        gait_layer *layer = &self->mean_layers[l];
        *layer = actor->layers[l];
        layer->weights = self->mean_weights + (layer->weights - actor->weights.values);
        layer->biases = self->mean_weights + (layer->biases - actor->weights.values);
    }
    self->performer.layers = self->mean_layers;
}

static void *ppo_create(const void *def, const gait_env_spec *spec, uint64_t seed,
                        gait_error *error)
{
    ppo *self = GAIT_NEW(ppo, 1);
    self->def = *(const ppo_def *)def;
    self->policy =
        (gait_plain_policy){.observations = spec->observations, .actions = spec->actions};
    self->scale_of_values.spread = 1;
    self->emphasis = spec->emphasis;
    self->advice_delay = spec->advice_delay;
    self->critic_inputs = spec->observations + spec->critic_readings;
    self->critic_mirror = self->def.mirror && spec->observation_mirror ? join_mirrors(spec) : NULL;
    const gait_network_def actor = {.inputs = spec->observations,
                                    .outputs = spec->actions,
                                    .output_gain = 0.01F,
                                    .input_mirror = self->critic_mirror,
                                    .output_mirror = spec->action_mirror};
    const gait_network_def critic = {.inputs = self->critic_inputs,
                                     .outputs = 1,
                                     .output_gain = 0.1F,
                                     .input_mirror = self->critic_mirror};
    if (!create_trainee(&self->actor, self, actor, gait_rng_seeded(seed, 0), error) ||
        !create_trainee(&self->critic, self, critic, gait_rng_seeded(seed, 1), error)) {
        ppo_destroy(self);
        return NULL;
    }
    self->log_sigmas = gait_weights_create(spec->actions);
    for (int a = 0; a < spec->actions; a++)
        self->log_sigmas.values[a] = (float)log(self->def.sigma);
    if (self->critic_mirror) {
        self->log_sigmas.twins = GAIT_NEW(gait_reflection, spec->actions);
        for (int a = 0; a < spec->actions; a++)
            self->log_sigmas.twins[a] = (gait_reflection){spec->action_mirror[a].source, 1};
    }

    self->seen = gait_moments_create(self->critic_inputs, 1, 1);
    self->policy.mean = self->mean = GAIT_NEW(float, self->critic_inputs);
    self->policy.scale = self->scale = GAIT_NEW(float, self->critic_inputs);
    for (int i = 0; i < self->critic_inputs; i++)
        self->scale[i] = 1;
    self->policy.limit = input_limit;
    if (self->def.springs && spec->posture_reflex) {
        self->reflex_weights = gait_copy(
            spec->posture_reflex, (size_t)(spec->observations * spec->actions), sizeof(float));
        self->reflex =
            (gait_layer){spec->observations, spec->actions, self->reflex_weights, NULL, false};
        self->policy.reflex = &self->reflex;
    }
    self->policy.layers = self->actor.network->layers;
    self->policy.layer_count = self->actor.network->layer_count;
    make_performer(self);

    const int rows = self->def.lanes * self->def.horizon;
    self->inputs = GAIT_NEW(float, rows * self->critic_inputs);
    self->actions = GAIT_NEW(float, rows * spec->actions);
    self->values = GAIT_NEW(float, rows);
    self->log_likelihoods = GAIT_NEW(float, rows);
    self->advantages = GAIT_NEW(float, rows);
    self->targets = GAIT_NEW(float, rows);
    return self;
}

static gait_round ppo_round(const void *learner)
{
    const ppo *self = learner;
    return (gait_round){self->def.lanes, self->def.horizon};
}

static void ppo_act(const void *learner, const float *observation, gait_manner manner,
                    gait_rng *rng, float *action)
{
    const ppo *self = learner;
    gait_plain_policy_act(manner == GAIT_EXPLORE ? &self->policy : &self->performer, observation,
                          action);
    for (int a = 0; manner == GAIT_EXPLORE && a < self->policy.actions; a++)
        action[a] += expf(self->log_sigmas.values[a]) * (float)gait_rng_normal(rng);
}

// Row `row` of observations and of the views beside them. Without views, it takes their means.
static void join(const ppo *self, const float *observations, const float *views, ptrdiff_t row,
                 float *joined)
{
    const int seen = self->policy.observations, hidden = self->critic_inputs - seen;
    memcpy(joined, observations + row * seen, (size_t)seen * sizeof *joined);
    for (int i = 0; i < hidden; i++)
        joined[seen + i] = views ? views[row * hidden + i] : self->mean[seen + i];
}

static void normalise(const ppo *self, float *joined)
{
    gait_plain_policy wider = self->policy;
    wider.observations = self->critic_inputs;
    network_normalise(&wider, joined, joined);
}

static double as_value(const ppo *self, float output)
{
    return (self->scale_of_values.centre + self->scale_of_values.spread * output) /
           (1 - self->def.discount);
}

static double value_of(const ppo *self, const float *observations, const float *views,
                       ptrdiff_t row)
{
    float input[GAIT_MAX_WIDTH];
    float output = 0;
    join(self, observations, views, row, input);
    normalise(self, input);
    gait_network_apply(self->critic.network, input, &output);
    return as_value(self, output);
}

static double ppo_value(const void *learner, const float *observation)
{
    return value_of(learner, observation, NULL, 0);
}

static void normalise_inputs(ppo *self, int rows)
{
    for (ptrdiff_t row = 0; row < rows; row++) {
        float *input = self->inputs + row * self->critic_inputs;
        join(self, self->batch->observations, self->batch->critic_views, row, input);
        normalise(self, input);
    }
}

// Passes some rows of the round through a network, which reads as much of each as it has inputs.
static const float *forward(const ppo *self, trainee *pupil, const int *rows, int count)
{
    const ptrdiff_t width = pupil->network->layers[0].inputs;
    for (int i = 0; i < count; i++)
        memcpy(pupil->inputs + i * width, self->inputs + (ptrdiff_t)rows[i] * self->critic_inputs,
               (size_t)width * sizeof(float));
    return gait_network_forward(pupil->network, pupil->inputs, count);
}

static void update_normalisation(ppo *self, int rows)
{
    const int width = self->critic_inputs;
    for (ptrdiff_t row = 0; row < rows; row++) {
        float joined[GAIT_MAX_WIDTH];
        join(self, self->batch->observations, self->batch->critic_views, row, joined);
        gait_moments_add(&self->seen, joined);
    }
    const double *means = self->seen.mean;
    const double *variances = self->seen.variance;
    const double least_variance = 1e-4; // so that an input that barely moves is not all noise
    for (int i = 0; i < width; i++) {
        // As if the mirror image of each observation had been seen too.
        const gait_reflection twin =
            self->critic_mirror ? self->critic_mirror[i] : (gait_reflection){i, 1};
        const double image = twin.sign * means[twin.source];
        const double apart = (means[i] - image) / 2;
        const double variance = (variances[i] + variances[twin.source]) / 2;
        self->mean[i] = (float)((means[i] + image) / 2);
        self->scale[i] =
            (float)((self->emphasis && i < self->policy.observations ? self->emphasis[i] : 1) /
                    sqrt(variance + apart * apart + least_variance));
    }
}

static void find_precisions(const ppo *self, float *precisions)
{
    for (int a = 0; a < self->policy.actions; a++)
        precisions[a] = expf(-self->log_sigmas.values[a]);
}

// Of a row's action, but for a constant. `scores` gets the action's distance from the mean, in
// deviations.
static float log_likelihood(const ppo *self, ptrdiff_t row, const float *mean,
                            const float *precisions, float *scores)
{
    const float *action = self->actions + row * self->policy.actions;
    float sum = 0;
    for (int a = 0; a < self->policy.actions; a++) {
        scores[a] = (action[a] - mean[a]) * precisions[a];
        sum -= scores[a] * scores[a] / 2 + self->log_sigmas.values[a];
    }
    return sum;
}

static void recall_likelihoods(ppo *self, int rows)
{
    const gait_plain_policy *policy = &self->policy;
    memcpy(self->actions, self->batch->actions, (size_t)(rows * policy->actions) * sizeof(float));
    for (ptrdiff_t row = 0; row < rows; row++)
        gait_plain_policy_add_reflex(policy, self->batch->observations + row * policy->observations,
                                     -1, self->actions + row * policy->actions);

    float precisions[GAIT_MAX_WIDTH];
    float scores[GAIT_MAX_WIDTH];
    find_precisions(self, precisions);
    for (int first = 0; first < rows; first += self->def.minibatch) {
        const int count = smaller(self->def.minibatch, rows - first);
        const float *mean = forward(self, &self->actor, self->actor.order + first, count);
        for (int row = first; row < first + count; row++, mean += self->policy.actions)
            self->log_likelihoods[row] = log_likelihood(self, row, mean, precisions, scores);
    }
}

static void recall_values(ppo *self, int rows)
{
    for (int first = 0; first < rows; first += self->def.minibatch) {
        const int count = smaller(self->def.minibatch, rows - first);
        const float *outputs = forward(self, &self->critic, self->critic.order + first, count);
        for (int i = 0; i < count; i++)
            self->values[first + i] = (float)as_value(self, outputs[i]);
    }
}

// What the two networks made of the round while it was played.
static void recall(void *learner, int job)
{
    ppo *self = learner;
    (job == 0 ? recall_likelihoods : recall_values)(self, self->def.lanes * self->def.horizon);
}

// Generalised advantage estimation. A fall has no future; an episode cut short still has one.
static void estimate_advantages(ppo *self, int rows)
{
    const gait_batch *batch = self->batch;
    const double discount = self->def.discount;
    double advantage = 0;
    self->usable = 0;
    for (int row = rows - 1; row >= 0; row--) {
        const gait_outcome *outcome = &batch->outcomes[row];
        if (outcome->ending == GAIT_DIVERGED) {
            advantage = 0;
            continue;
        }
        double future = 0;
        if (outcome->ending == GAIT_RUNNING && (row + 1) % self->def.horizon != 0)
            future = self->values[row + 1] + self->def.trace * advantage;
        else if (gait_has_future(outcome->ending))
            future = value_of(self, batch->next_observations, batch->next_critic_views, row);
        const double worth = outcome->reward + discount * future;
        advantage = worth - self->values[row];
        self->advantages[row] = (float)advantage;
        self->targets[row] = (float)(worth * (1 - discount));
        self->actor.order[self->usable] = self->critic.order[self->usable] = row;
        self->usable++;
    }
}

static void standardise_advantages(ppo *self)
{
    const int *rows = self->actor.order;
    double mean = 0;
    double variance = 0;
    for (int i = 0; i < self->usable; i++)
        mean += self->advantages[rows[i]] / (double)self->usable;
    for (int i = 0; i < self->usable; i++)
        variance += pow(self->advantages[rows[i]] - mean, 2) / self->usable;
    for (int i = 0; i < self->usable; i++)
        self->advantages[rows[i]] =
            (float)((self->advantages[rows[i]] - mean) / sqrt(variance + 1e-12));
}

// Until it has learned better, the critic takes the first round's reward to go on for ever.
static void centre_on_rewards(ppo *self, int rows)
{
    double sum = 0;
    for (int row = 0; row < rows; row++)
        sum += self->batch->outcomes[row].reward;
    self->scale_of_values = (value_scale){sum / rows, 0.05 * fabs(sum / rows) + 1e-6};
}

// Moves the scale toward that of this round's targets, and the critic's last layer the other way,
// so that no value changes (PopArt).
static void standardise_targets(ppo *self)
{
    const double follow = 0.1;
    const value_scale old = self->scale_of_values;
    const int *rows = self->critic.order;
    double mean = 0, square = 0;
    for (int i = 0; i < self->usable; i++) {
        const double gap = self->targets[rows[i]] - old.centre;
        mean += gap / self->usable;
        square += gap * gap / self->usable;
    }
    const value_scale next = {old.centre + follow * mean,
                              sqrt((1 - follow) * old.spread * old.spread + follow * square) +
                                  1e-6};
    gait_network_rescale(self->critic.network, (float)(old.spread / next.spread),
                         (float)((old.centre - next.centre) / next.spread));
    for (int i = 0; i < self->usable; i++)
        self->targets[rows[i]] = (float)((self->targets[rows[i]] - next.centre) / next.spread);
    self->scale_of_values = next;
}

// What hindsight says of a row's action, or NULL if its lane's episode or round ended too soon.
static const float *advice_on(const ppo *self, int row)
{
    const int later = row + self->advice_delay;
    if (self->advice_delay == 0 || later / self->def.horizon != row / self->def.horizon)
        return NULL;
    for (int step = row; step <= later; step++)
        if (self->batch->outcomes[step].ending != GAIT_RUNNING)
            return NULL;
    return self->batch->advice + (ptrdiff_t)later * self->policy.actions;
}

// The clipped surrogate: a row stops pushing once its likelihood has moved far enough its way.
static void step_actor(ppo *self, const int *rows, int count, const float *means)
{
    const int actions = self->policy.actions;
    float precisions[GAIT_MAX_WIDTH];
    float scores[GAIT_MAX_WIDTH];
    find_precisions(self, precisions);
    memset(self->log_sigmas.gradient, 0, (size_t)actions * sizeof(float));
    float *slopes = self->actor.slopes;
    for (int i = 0; i < count; i++, means += actions, slopes += actions) {
        const float advantage = self->advantages[rows[i]];
        const float ratio = expf(log_likelihood(self, rows[i], means, precisions, scores) -
                                 self->log_likelihoods[rows[i]]);
        const bool spent = (advantage > 0 ? ratio - 1 : 1 - ratio) > self->def.clip;
        const float pull = spent ? 0 : -advantage * ratio / (float)count;
        for (int a = 0; a < actions; a++) {
            slopes[a] = pull * scores[a] * precisions[a];
            self->log_sigmas.gradient[a] += pull * (scores[a] * scores[a] - 1);
        }
        const float *advice = advice_on(self, rows[i]);
        for (int a = 0; advice && a < actions; a++)
            slopes[a] -= (float)self->def.advice * advice[a] / (float)count;
    }
    gait_network_backward(self->actor.network, self->actor.inputs, self->actor.slopes, count);
    gait_weights_adam(&self->actor.network->weights, (float)self->def.rate, max_gradient);
    gait_weights_adam(&self->log_sigmas, (float)self->def.sigma_rate, max_gradient);
}

static void step_critic(ppo *self, const int *rows, int count, const float *outputs)
{
    for (int i = 0; i < count; i++)
        self->critic.slopes[i] = (outputs[i] - self->targets[rows[i]]) / (float)count;
    gait_network_backward(self->critic.network, self->critic.inputs, self->critic.slopes, count);
    gait_weights_adam(&self->critic.network->weights, (float)self->def.critic_rate, max_gradient);
}

static void shuffle(int *items, int count, gait_rng *rng)
{
    for (int i = count - 1; i > 0; i--) {
        const int other = gait_rng_below(rng, i + 1);
        const int item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

static void train(void *learner, int job)
{
    ppo *self = learner;
    trainee *pupil = job == 0 ? &self->actor : &self->critic;
    for (int epoch = 0; epoch < self->def.epochs; epoch++) {
        shuffle(pupil->order, self->usable, &pupil->rng);
        for (int first = 0; first < self->usable; first += self->def.minibatch) {
            const int count = smaller(self->def.minibatch, self->usable - first);
            const int *rows = pupil->order + first;
            (job == 0 ? step_actor : step_critic)(self, rows, count,
                                                  forward(self, pupil, rows, count));
        }
    }
}

// Each round jolts the weights about where they should be, and their mean is nearer to it.
static void average_actor(ppo *self)
{
    const gait_weights *weights = &self->actor.network->weights;
    const float share = (float)(1 / (1 + self->def.average * (double)self->rounds++));
    for (int i = 0; self->mean_weights && i < weights->count; i++)
        self->mean_weights[i] += share * (weights->values[i] - self->mean_weights[i]);
}

static void ppo_learn(void *learner, const gait_batch *batch, gait_pool *pool)
{
    ppo *self = learner;
    const int rows = self->def.lanes * self->def.horizon;
    self->batch = batch;
    for (int row = 0; row < rows; row++)
        self->actor.order[row] = self->critic.order[row] = row;
    normalise_inputs(self, rows);
    if (self->def.standard_values && self->scale_of_values.spread == 1)
        centre_on_rewards(self, rows);
    gait_pool_run(pool, recall, self, 2);
    estimate_advantages(self, rows);
    standardise_advantages(self);
    if (self->def.standard_values)
        standardise_targets(self);
    // Training comes after the change of scale, so the networks are fitted to what they will see.
    update_normalisation(self, rows);
    normalise_inputs(self, rows);
    gait_pool_run(pool, train, self, 2);
    average_actor(self);
}

static void ppo_persist_policy(void *learner, gait_archive *archive)
{
    ppo *self = learner;
    const int width = self->policy.observations;
    gait_weights_persist_values(&self->actor.network->weights, archive);
    gait_weights_persist_values(&self->critic.network->weights, archive);
    gait_weights_persist_values(&self->log_sigmas, archive);
    gait_moments_persist(&self->seen, archive);
    if (self->def.standard_values)
        GAIT_PERSIST(archive, "value scale", self->scale_of_values);
    if (self->mean_weights)
        GAIT_PERSIST_ARRAY(archive, "mean weights", self->mean_weights,
                           self->actor.network->weights.count);
    if (self->reflex_weights)
        GAIT_PERSIST_ARRAY(archive, "springs", self->reflex_weights, width * self->policy.actions);
    GAIT_PERSIST_ARRAY(archive, "mean", self->mean, self->critic_inputs);
    GAIT_PERSIST_ARRAY(archive, "scale", self->scale, self->critic_inputs);
}

static void ppo_persist_training(void *learner, gait_archive *archive)
{
    ppo *self = learner;
    gait_weights_persist_adam(&self->actor.network->weights, archive);
    gait_weights_persist_adam(&self->critic.network->weights, archive);
    gait_weights_persist_adam(&self->log_sigmas, archive);
    if (!gait_archive_is_format_1(archive))
        GAIT_PERSIST(archive, "rounds", self->rounds);
    GAIT_PERSIST(archive, "actor rng", self->actor.rng);
    GAIT_PERSIST(archive, "critic rng", self->critic.rng);
}

static gait_plain_policy ppo_plain_policy(const void *learner)
{
    return ((const ppo *)learner)->performer;
}

const gait_learner_type gait_ppo = {
    .name = "ppo",
    .summary = "batched actor-critic on a small network; copes with any robot",
    .task = "walk",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = ppo_params,
    .def_size = sizeof(ppo_def),
    .create = ppo_create,
    .destroy = ppo_destroy,
    .round = ppo_round,
    .act = ppo_act,
    .learn = ppo_learn,
    .persist_policy = ppo_persist_policy,
    .persist_training = ppo_persist_training,
    .value = ppo_value,
    .plain_policy = ppo_plain_policy,
};
