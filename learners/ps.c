// Basis-function Profit Sharing. A rule is a basis function with an action and a weight. Rewards
// are shared back over the decisions before them, and a decision whose profit beats the aspiration
// level strengthens its rule. There are no state values, and nothing is bootstrapped.
#include "base/geometry.h"
#include "base/memory.h"
#include "learners/learner.h"
#include "learners/mirror.h"
#include "learners/moments.h"
#include "learners/swing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int rules, span;
    double width, sigma, share, fade, curiosity, caution;
    gait_priors_def priors;
} ps_def;

static const gait_param ps_params[] = {
    {"rules", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_def, rules), "48", 1, GAIT_MAX_WIDTH,
     "most rules kept", NULL},
    {"span", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_def, span), "5", 1, 100,
     "decisions that share in one reward or penalty", NULL},
    {"share", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, share), "0.89", 0.001, 1,
     "share of a reward passed on to the decision before", NULL},
    {"width", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, width), "0.22", 0.01, 10,
     "of a basis function, as a share of how far observations lie from their mean", NULL},
    {"sigma", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, sigma), "0.2", 0.001, 10,
     "least deviation of the noise on a rule's action", NULL},
    {"fade", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, fade), "0.012", 0, 0.5,
     "share of every weight lost at each decision", NULL},
    {"curiosity", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, curiosity), "0.03", 0, 1,
     "share of decisions that try something new", NULL},
    {"caution", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, caution), "15", 0, 100,
     "how strongly rules that have led to falls are avoided; 0 ignores falls", NULL},
    GAIT_PRIORS_PARAMS(ps_def),
    {0},
};

static const gait_dial ps_dials[] = {
    {"fade", 0, 0.05}, {"sigma", 0.01, 1}, {"curiosity", 0, 1}, {"share", 0.01, 1}, {0}};

static const double INFANCY = 200;  // decisions over which rules take over from trying things
static const double WILD_SIGMA = 1; // of the noise when trying something new
// A rule explores with this share of its successes' variance, on top of sigma.
static const double SCATTER_KEPT = 0.45;
static const double FIRST_SCATTER = 0.1;
// A decision belongs to a rule within this mean squared distance, in which its pose counts for less
// than its action.
static const double KINSHIP = 1.25;
static const double POSE_WEIGHT = 0.4;
static const double LIMIT = 1.1; // a little past a robot's range, so that a joint can use all of it
static const double ASPIRATION_RATE = 0.007;
static const double MOST_SURPLUS = 3; // deviations
static const double RISK_RATE = 0.05;
static const double FAINTEST = 1e-3;  // chance below which a rule is not said to match
static const double LIGHTEST = 1e-20; // keeps logarithms finite

typedef struct {
    ps_def def;
    gait_env_spec spec;
    gait_moments seen;
    double extent; // mean squared distance of observations from their mean

    int count;
    float *centres, *actions, *scatters; // a row per rule; scatter is its successes' variance
    double *weights;
    double *risks;     // how much of a penalty a use of the rule has lately led to
    float *priorities; // follow from the above

    int logged; // decisions that still await their profit, the oldest first
    float *past_observations, *past_actions, *past_rewards;
    double decisions, aspiration, surplus_square;
    gait_explanation *why;
} ps;

// Twice the variance of a basis function.
static double spread(const ps *self)
{
    return 2 * self->def.width * self->def.width * self->extent;
}

// Priority less squared distance is spread times the log of activation times cautious weight.
static void rank_rules(ps *self)
{
    self->extent = 1e-6;
    for (int i = 0; i < self->spec.observations; i++)
        self->extent += self->seen.variance[i];
    for (int r = 0; r < self->count; r++) {
        const double safety = self->def.caution * log(1 - self->risks[r] + LIGHTEST);
        self->priorities[r] = (float)(spread(self) * (log(self->weights[r]) + safety));
    }
}

static void *ps_create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)seed;
    if (!gait_plain_policy_fits(spec->observations, spec->actions, error))
        return NULL;
    const ps_def *settings = def;
    ps *self = GAIT_NEW(ps, 1);
    *self = (ps){
        .def = *settings,
        .spec = gait_assume(*spec, settings->priors),
        .seen = gait_moments_create(spec->observations, 30, 0.6),
        .centres = GAIT_NEW(float, settings->rules * spec->observations),
        .actions = GAIT_NEW(float, settings->rules * spec->actions),
        .scatters = GAIT_NEW(float, settings->rules * spec->actions),
        .weights = GAIT_NEW(double, settings->rules),
        .risks = GAIT_NEW(double, settings->rules),
        .priorities = GAIT_NEW(float, settings->rules),
        .past_observations = GAIT_NEW(float, settings->span * spec->observations),
        .past_actions = GAIT_NEW(float, settings->span * spec->actions),
        .past_rewards = GAIT_NEW(float, settings->span),
        .why = GAIT_NEW(gait_explanation, 1),
    };
    rank_rules(self);
    return self;
}

static void ps_destroy(void *learner)
{
    ps *self = learner;
    gait_moments_free(&self->seen);
    free(self->centres);
    free(self->actions);
    free(self->scatters);
    free(self->weights);
    free(self->risks);
    free(self->priorities);
    free(self->past_observations);
    free(self->past_actions);
    free(self->past_rewards);
    free(self->why);
    free(self);
}

static gait_plain_policy ps_plain_policy(const void *learner)
{
    const ps *self = learner;
    return (gait_plain_policy){
        .observations = self->spec.observations,
        .actions = self->spec.actions,
        .rules = {self->count, self->centres, self->actions, self->priorities}};
}

static double distance_to(const ps *self, int rule, const float *observation)
{
    const int size = self->spec.observations;
    return gait_squared_distance(observation, self->centres + rule * size, size);
}

static int draw_rule(const ps *self, const float *observation, gait_rng *rng)
{
    double odds[GAIT_MAX_WIDTH];
    double best = -INFINITY;
    for (int r = 0; r < self->count; r++) {
        odds[r] = self->priorities[r] - distance_to(self, r, observation);
        best = fmax(best, odds[r]);
    }
    double total = 0;
    for (int r = 0; r < self->count; r++) {
        odds[r] = exp((odds[r] - best) / spread(self));
        total += odds[r];
    }
    const int drawn = gait_rng_roulette(rng, odds, self->count);
    gait_why_decide(self->why, drawn);
    for (int r = 0; r < self->count; r++)
        if (r == drawn || odds[r] > FAINTEST * total)
            gait_why_offer(
                self->why,
                (gait_slice){r, expf(self->priorities[r] / (float)spread(self)),
                             (float)exp(-distance_to(self, r, observation) / spread(self)),
                             (float)(odds[r] / total)});
    return drawn;
}

static void ps_act(const void *learner, const float *observation, gait_manner manner, gait_rng *rng,
                   float *action)
{
    const ps *self = learner;
    const int actions = self->spec.actions;
    if (manner == GAIT_PERFORM) {
        const gait_plain_policy policy = ps_plain_policy(self);
        gait_plain_policy_act(&policy, observation, action);
    } else if (self->count == 0 || gait_rng_uniform(rng, 0, 1) <
                                       self->def.curiosity + exp(-self->decisions / INFANCY)) {
        gait_why_decide(self->why, GAIT_NO_RULE);
        gait_swing(&self->spec, observation, action);
        for (int a = 0; a < actions; a++)
            action[a] += (float)(WILD_SIGMA * gait_rng_normal(rng));
    } else {
        const int row = draw_rule(self, observation, rng) * actions;
        for (int a = 0; a < actions; a++) {
            const double variance =
                self->def.sigma * self->def.sigma + SCATTER_KEPT * self->scatters[row + a];
            action[a] = self->actions[row + a] + (float)(sqrt(variance) * gait_rng_normal(rng));
        }
    }
}

// The rule that a decision counts as a use of: the nearest in both observation and action.
static int rule_of(const ps *self, const float *observation, const float *action)
{
    const int actions = self->spec.actions;
    int nearest = GAIT_NO_RULE;
    double least = KINSHIP;
    for (int r = 0; r < self->count; r++) {
        const double distance =
            POSE_WEIGHT * distance_to(self, r, observation) / self->extent +
            gait_squared_distance(action, self->actions + r * actions, actions) / (double)actions;
        if (distance < least) {
            least = distance;
            nearest = r;
        }
    }
    return nearest;
}

// Room for a new rule, in place of the lightest if that is lighter than `credit`.
static int make_rule(ps *self, double credit)
{
    int rule = 0;
    if (self->count < self->def.rules) {
        rule = self->count++;
    } else {
        for (int r = 1; r < self->count; r++)
            rule = self->weights[r] < self->weights[rule] ? r : rule;
        if (self->weights[rule] > credit)
            return GAIT_NO_RULE;
    }
    self->weights[rule] = self->risks[rule] = 0;
    memset(self->centres + rule * self->spec.observations, 0,
           (size_t)self->spec.observations * sizeof(float));
    memset(self->actions + rule * self->spec.actions, 0,
           (size_t)self->spec.actions * sizeof(float));
    return rule;
}

// A rule is the mean of the decisions that it was credited for, weighted by their credit.
static void strengthen(ps *self, int rule, const float *observation, const float *action,
                       double credit)
{
    const bool is_new = self->weights[rule] == 0;
    const double limit = self->spec.period > 0 ? LIMIT : INFINITY;
    self->weights[rule] += credit;
    const float part = (float)(credit / self->weights[rule]);
    float *centre = self->centres + rule * self->spec.observations;
    for (int i = 0; i < self->spec.observations; i++)
        centre[i] += part * (observation[i] - centre[i]);
    for (int a = 0, at = rule * self->spec.actions; a < self->spec.actions; a++, at++) {
        const float miss = action[a] - self->actions[at];
        self->actions[at] = (float)gait_clamp(self->actions[at] + part * miss, -limit, limit);
        self->scatters[at] = is_new
                                 ? (float)FIRST_SCATTER
                                 : self->scatters[at] + part * (miss * miss - self->scatters[at]);
    }
}

static void judge_rule(ps *self, const float *observation, const float *action, double credit,
                       double penalty)
{
    int rule = rule_of(self, observation, action);
    if (rule != GAIT_NO_RULE)
        self->risks[rule] += RISK_RATE * (penalty - self->risks[rule]);
    if (credit < LIGHTEST)
        return;
    rule = rule == GAIT_NO_RULE ? make_rule(self, credit) : rule;
    if (rule != GAIT_NO_RULE)
        strengthen(self, rule, observation, action, credit);
}

// The oldest decision's profit is its share of each reward since. Only the part above the
// aspiration level earns credit, or any gait that moves at all would do. Cubing it lets the rare
// very good decision outweigh many fair ones.
static double earn_credit(ps *self)
{
    double profit = 0, shares = 0;
    for (int t = self->logged - 1; t >= 0; t--) {
        profit = self->past_rewards[t] + self->def.share * profit;
        shares = 1 + self->def.share * shares;
    }
    const double aspiration = self->aspiration, surplus = profit / shares - aspiration;
    const double rate = fmax(1 / self->decisions, ASPIRATION_RATE);
    self->aspiration += rate * surplus;
    self->surplus_square += rate * (surplus * surplus - self->surplus_square);
    // With no swing to start from, its infancy is spent on finding what random moves earn.
    if (!self->spec.observes_actions && self->decisions <= INFANCY) {
        self->why->note = "It is still finding out what profit is usual, so nothing earns credit.";
        return 0;
    }
    const double deviation = sqrt(self->surplus_square + 1e-30);
    const double merit = gait_clamp(surplus / deviation, 0, MOST_SURPLUS), credit = pow(merit, 3);
    gait_explanation *why = self->why;
    why->equation_count = 0;
    gait_why_equate(
        why, (gait_equation){
                 "profit = Σ share^i r / Σ share^i", "# / #", {profit, shares}, profit / shares});
    gait_why_equate(why, (gait_equation){"z = (profit − aspiration) / deviation",
                                         "(# − #) / #",
                                         {profit / shares, aspiration, deviation},
                                         surplus / deviation});
    gait_why_equate(why, (gait_equation){"credit = z³, with z held within 0 to 3",
                                         "# × # × #",
                                         {merit, merit, merit},
                                         credit});
    why->note = credit > 0 ? "The oldest decision beat the aspiration level, so its rule gains."
                           : "The oldest decision fell short of the aspiration level.";
    return credit;
}

static void drop_first_row(float *rows, int count, int size)
{
    memmove(rows, rows + size, (size_t)((count - 1) * size) * sizeof *rows);
}

// A decision that led to a fall earns nothing, and shares in the penalty instead.
static void settle_oldest(ps *self, bool fell)
{
    const gait_env_spec *spec = &self->spec;
    const double credit = fell ? 0 : earn_credit(self);
    const double penalty = fell ? pow(self->def.share, self->logged - 1) : 0;
    judge_rule(self, self->past_observations, self->past_actions, credit, penalty);
    if (spec->action_mirror) {
        float observation[GAIT_MAX_WIDTH], action[GAIT_MAX_WIDTH];
        gait_reflect((gait_mirror){spec->observation_mirror, spec->observations},
                     self->past_observations, observation);
        gait_reflect((gait_mirror){spec->action_mirror, spec->actions}, self->past_actions, action);
        judge_rule(self, observation, action, credit, penalty);
    }
    drop_first_row(self->past_observations, self->logged, spec->observations);
    drop_first_row(self->past_actions, self->logged, spec->actions);
    drop_first_row(self->past_rewards, self->logged, 1);
    self->logged--;
}

static void ps_learn(void *learner, const gait_batch *batch, gait_pool *pool)
{
    (void)pool;
    ps *self = learner;
    const gait_outcome *outcome = batch->outcomes;
    gait_why_update(self->why, GAIT_WHY_BASES, outcome);
    if (outcome->ending == GAIT_DIVERGED || !isfinite(outcome->reward)) {
        self->logged = 0;
        return;
    }
    const int t = self->logged++;
    memcpy(self->past_observations + t * self->spec.observations, batch->observations,
           (size_t)self->spec.observations * sizeof(float));
    memcpy(self->past_actions + t * self->spec.actions, batch->actions,
           (size_t)self->spec.actions * sizeof(float));
    self->past_rewards[t] = outcome->reward;
    self->decisions++;
    gait_why_tread(self->why, self->why->drawn, self->logged, outcome->reward, self->def.share);
    self->why->note = outcome->ending == GAIT_FALLEN
                          ? "A fall: these decisions earn nothing, and their rules grow riskier."
                          : "No decision has had its whole span of rewards yet.";
    gait_moments_add(&self->seen, batch->observations);

    for (int r = 0; r < self->count; r++)
        self->weights[r] = fmax(self->weights[r] * (1 - self->def.fade), LIGHTEST);
    const int may_wait = outcome->ending == GAIT_RUNNING ? self->def.span - 1 : 0;
    while (self->logged > may_wait)
        settle_oldest(self, outcome->ending == GAIT_FALLEN);
    rank_rules(self);
}

static bool ps_basis(const void *learner, int index, gait_basis *basis)
{
    const ps *self = learner;
    if (index >= self->count)
        return false;
    *basis = (gait_basis){self->centres + index * self->spec.observations,
                          self->actions + index * self->spec.actions,
                          exp(self->priorities[index] / spread(self)), sqrt(spread(self) / 2)};
    return true;
}

static void ps_explain(const void *learner, gait_explanation *why)
{
    *why = *((const ps *)learner)->why;
}

static void ps_retune(void *learner, const void *def)
{
    ((ps *)learner)->def = *(const ps_def *)def;
}

static void ps_persist_policy(void *learner, gait_archive *archive)
{
    ps *self = learner;
    gait_moments_persist(&self->seen, archive);
    gait_archive_int(archive, "rules", &self->count, 0, self->def.rules);
    GAIT_PERSIST_ARRAY(archive, "centres", self->centres, self->count * self->spec.observations);
    GAIT_PERSIST_ARRAY(archive, "actions", self->actions, self->count * self->spec.actions);
    GAIT_PERSIST_ARRAY(archive, "scatters", self->scatters, self->count * self->spec.actions);
    GAIT_PERSIST_ARRAY(archive, "weights", self->weights, self->count);
    GAIT_PERSIST_ARRAY(archive, "risks", self->risks, self->count);
    GAIT_PERSIST(archive, "decisions", self->decisions);
    GAIT_PERSIST(archive, "aspiration", self->aspiration);
    GAIT_PERSIST(archive, "surplus square", self->surplus_square);
    rank_rules(self);
}

static void ps_persist_training(void *learner, gait_archive *archive)
{
    ps *self = learner;
    gait_archive_int(archive, "logged", &self->logged, 0, self->def.span - 1);
    GAIT_PERSIST_ARRAY(archive, "past observations", self->past_observations,
                       self->logged * self->spec.observations);
    GAIT_PERSIST_ARRAY(archive, "past actions", self->past_actions,
                       self->logged * self->spec.actions);
    GAIT_PERSIST_ARRAY(archive, "past rewards", self->past_rewards, self->logged);
}

const gait_learner_type gait_ps = {
    .name = "ps",
    .summary = "basis-function Profit Sharing with penalty avoidance",
    .task = "classic",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = ps_params,
    .def_size = sizeof(ps_def),
    .create = ps_create,
    .destroy = ps_destroy,
    .round = gait_online_round,
    .act = ps_act,
    .learn = ps_learn,
    .persist_policy = ps_persist_policy,
    .persist_training = ps_persist_training,
    .basis = ps_basis,
    .explain = ps_explain,
    .dials = ps_dials,
    .retune = ps_retune,
    .plain_policy = ps_plain_policy,
};
