// PS-r*: follows rational rules, but chooses at random where a test shows that one observation
// hides several states. What follows a rule in one true state cannot depend on the policy.
#include "learners/discrete/chi_square.h"
#include "learners/discrete/experience.h"

#include "base/memory.h"

enum {
    LEAST_USES = 30 // of a rule, for the test to be trusted
};

_Static_assert(2 * GAIT_MOST_RESULTS <= GAIT_MAX_COLUMNS, "two rules' results must fit one test");

typedef struct {
    int random_trials, test_steps;
} ps_r_star_def;

typedef struct {
    gait_tabular table;
    ps_r_star_def def;
    int *latest, *rational; // choices: the last in this trial, and the last before a reward
    int *is_confused;       // per state
    gait_experience at_random, following; // counts under the two policies
    struct {
        double rewards;    // in the random phase
        double steps_left; // of the present test; 0 once a test has marked nothing
    } phase;
} ps_r_star_learner;

static const gait_param PARAMS[] = {
    {"random-trials", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_r_star_def, random_trials), "100",
     1, 1e9, "rewards to collect by choosing at random, before any test", NULL},
    {"test-steps", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_r_star_def, test_steps), "300", 1,
     1e9, "steps of following the rules in each test", NULL},
    {0},
};

static bool is_random_phase(const ps_r_star_learner *self)
{
    return self->phase.rewards < self->def.random_trials;
}

static void prefer(const void *learner, int state, gait_manner manner, double *weights)
{
    const ps_r_star_learner *self = learner;
    const bool at_random =
        self->is_confused[state] || (manner == GAIT_EXPLORE && is_random_phase(self));
    gait_prefer_one(&self->table, at_random ? GAIT_NO_CHOICE : self->rational[state], weights);
}

static bool depends_on_policy(const ps_r_star_learner *self, int rule)
{
    if (gait_experience_uses(&self->following, rule) < LEAST_USES)
        return false;
    gait_contingency results = {0};
    for (int next = GAIT_PENALTY; next < self->table.states; next++) {
        const double before = gait_experience_count(&self->at_random, rule, next);
        const double now = gait_experience_count(&self->following, rule, next);
        if (before > 0 || now > 0) {
            results.counts[0][results.columns] = before;
            results.counts[1][results.columns++] = now;
        }
    }
    return gait_rows_differ(&results);
}

static void finish_test(ps_r_star_learner *self)
{
    for (int state = 0; state < self->table.states; state++) {
        if (!self->is_confused[state] && self->rational[state] != GAIT_NO_CHOICE &&
            depends_on_policy(self, state * self->table.choices + self->rational[state])) {
            self->is_confused[state] = true;
            self->phase.steps_left = self->def.test_steps;
        }
    }
    gait_experience_clear(&self->following);
}

static void observe_at_random(ps_r_star_learner *self, const gait_move *move)
{
    gait_experience_add(&self->at_random, move);
    self->latest[move->state] = move->choice;
    if (move->reward <= 0)
        return;
    self->phase.rewards++;
    gait_tabular_copy_choices(&self->table, self->latest, self->rational);
}

static void observe(void *learner, const gait_move *move)
{
    ps_r_star_learner *self = learner;
    const char **note = &self->table.why->note;
    *note = "Testing is over: it follows its rules, except where it found confusion.";
    if (is_random_phase(self)) {
        *note = "It chooses at random, and counts what follows each rule.";
        observe_at_random(self, move);
    } else if (self->phase.steps_left > 0) {
        *note = "It follows its rules, to test whether the same things follow them now.";
        gait_experience_add(&self->following, move);
        if (--self->phase.steps_left == 0)
            finish_test(self);
    }
}

static void close_trial(void *learner)
{
    ps_r_star_learner *self = learner;
    gait_tabular_forget(&self->table, self->latest);
}

static char *remark(const void *learner)
{
    const ps_r_star_learner *self = learner;
    if (is_random_phase(self))
        return gait_format("It has had %.0f of the %d rewards that it needs before testing.",
                           self->phase.rewards, self->def.random_trials);
    int confused = 0;
    for (int state = 0; state < self->table.states; state++)
        confused += self->is_confused[state];
    return gait_format("The test marked %d of %d observations as hiding several states.", confused,
                       self->table.states);
}

static void *create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)seed, (void)error;
    static const gait_tabular_methods methods = {prefer, observe, close_trial};
    ps_r_star_learner *self = gait_tabular_create(sizeof *self, &methods, spec);
    self->def = *(const ps_r_star_def *)def;
    self->phase.steps_left = self->def.test_steps;
    gait_tabular *table = &self->table;
    self->latest = gait_tabular_memory(table, GAIT_PART_TRAINING, "first memory");
    self->rational = gait_tabular_memory(table, GAIT_PART_POLICY, "rules");
    self->is_confused = gait_tabular_flags(table, GAIT_PART_POLICY, "confused", table->states);
    self->at_random = gait_experience_create(table);
    self->following = gait_experience_create(table);
    gait_tabular_keep(table, GAIT_PART_POLICY, "phase", &self->phase, sizeof self->phase);
    return self;
}

const gait_learner_type gait_ps_r_star = {
    .name = "ps-r-star",
    .summary = "PS-r*: chooses at random only where a chi-square test finds confusion",
    .kind = GAIT_LEARNS_DISCRETE,
    .params = PARAMS,
    .def_size = sizeof(ps_r_star_def),
    .create = create,
    .remark = remark,
    GAIT_TABULAR_METHODS,
};
