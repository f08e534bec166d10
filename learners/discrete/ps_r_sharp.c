// PS-r#: fixes a state's choice once a rewarded trial has needed no other there. The criterion is
// our own, since the published one was not available.
#include "learners/discrete/tabular.h"

typedef struct {
    int patience;
} ps_r_sharp_def;

typedef struct {
    gait_tabular table;
    ps_r_sharp_def def;
    int *fixed, *latest; // choices; the latest is of this trial
    int *has_varied;     // per state, in this trial
    double waited;       // steps since the last reward
} ps_r_sharp_learner;

static const gait_param PARAMS[] = {
    {"patience", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_r_sharp_def, patience), "1000", 1, 1e9,
     "steps without reward after which every state chooses at random again", NULL},
    {0},
};

static void prefer(const void *learner, int state, gait_manner manner, double *weights)
{
    const ps_r_sharp_learner *self = learner;
    (void)manner;
    gait_prefer_one(&self->table, self->fixed[state], weights);
}

static void observe(void *learner, const gait_move *move)
{
    ps_r_sharp_learner *self = learner;
    int *latest = &self->latest[move->state];
    self->has_varied[move->state] |= *latest != GAIT_NO_CHOICE && *latest != move->choice;
    *latest = move->choice;
    self->table.why->note = "It notes whether this trial has needed several choices here.";
    if (move->reward > 0) {
        self->table.why->note = "A reward: each state that needed only one choice is fixed to it.";
        self->waited = 0;
        for (int state = 0; state < self->table.states; state++)
            if (self->latest[state] != GAIT_NO_CHOICE && !self->has_varied[state])
                self->fixed[state] = self->latest[state];
    } else if (++self->waited >= self->def.patience) {
        self->table.why->note = "No reward for too long: every state chooses at random again.";
        gait_tabular_forget(&self->table, self->fixed);
        self->waited = 0;
    }
}

static void close_trial(void *learner)
{
    ps_r_sharp_learner *self = learner;
    gait_tabular_forget(&self->table, self->latest);
    for (int state = 0; state < self->table.states; state++)
        self->has_varied[state] = false;
}

static void *create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)seed, (void)error;
    static const gait_tabular_methods methods = {prefer, observe, close_trial};
    ps_r_sharp_learner *self = gait_tabular_create(sizeof *self, &methods, spec);
    self->def = *(const ps_r_sharp_def *)def;
    gait_tabular *table = &self->table;
    self->fixed = gait_tabular_memory(table, GAIT_PART_POLICY, "fixed");
    self->latest = gait_tabular_memory(table, GAIT_PART_TRAINING, "latest");
    self->has_varied = gait_tabular_flags(table, GAIT_PART_TRAINING, "varied", table->states);
    gait_tabular_keep(table, GAIT_PART_TRAINING, "waited", &self->waited, sizeof self->waited);
    return self;
}

const gait_learner_type gait_ps_r_sharp = {
    .name = "ps-r-sharp",
    .summary = "PS-r#: judges confusion from how often rules were chosen",
    .kind = GAIT_LEARNS_DISCRETE,
    .params = PARAMS,
    .def_size = sizeof(ps_r_sharp_def),
    .create = create,
    GAIT_TABULAR_METHODS,
};
