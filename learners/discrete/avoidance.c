#include "learners/discrete/avoidance.h"

enum {
    CORNERED_STEPS = 200 // shunning every risk can mean going round in circles for ever
};

void *gait_avoidance_create(size_t size, const gait_tabular_methods *methods,
                            const gait_env_spec *spec, const gait_credit_def *def)
{
    gait_avoidance *self = gait_credit_create(size, methods, spec, def);
    gait_tabular *table = &self->credit.table;
    self->marked = gait_tabular_flags(table, GAIT_PART_POLICY, "marked", table->rules);
    self->uses = gait_tabular_reals(table, GAIT_PART_POLICY, "uses", table->rules);
    self->failures = gait_tabular_reals(table, GAIT_PART_POLICY, "failures", table->rules);
    gait_tabular_keep(table, GAIT_PART_TRAINING, "cornered", &self->cornered,
                      sizeof self->cornered);
    return self;
}

bool gait_avoidance_avoids(const void *self, int state, int choice)
{
    const gait_avoidance *avoidance = self;
    return avoidance->marked[state * avoidance->credit.table.choices + choice];
}

int gait_avoidance_open_rules(const gait_avoidance *self, int state)
{
    int open = 0;
    for (int choice = 0; choice < self->credit.table.choices; choice++)
        open += !gait_avoidance_avoids(self, state, choice);
    return open;
}

double gait_avoidance_failure_rate(const gait_avoidance *self, int rule)
{
    return self->uses[rule] > 0 ? self->failures[rule] / self->uses[rule] : 0;
}

void gait_avoidance_prefer(const void *self, int state, gait_manner manner, double *weights)
{
    const gait_avoidance *avoidance = self;
    const gait_tabular *table = &avoidance->credit.table;
    if (gait_avoidance_open_rules(avoidance, state) > 0) {
        gait_credit_choose(&avoidance->credit, state, manner, avoidance->marked, weights);
        return;
    }
    for (int i = 0; i < table->choices; i++)
        weights[i] = -gait_avoidance_failure_rate(avoidance, state * table->choices + i);
    gait_prefer_best(table, weights, weights);
}

void gait_avoidance_observe(gait_avoidance *self, const gait_move *move, bool failed)
{
    gait_tabular *table = &self->credit.table;
    gait_credit_observe(self, move);
    self->uses[move->rule]++;
    self->failures[move->rule] += failed;
    gait_why_equate(table->why,
                    (gait_equation){"risk(s,a) = failures / uses",
                                    "# / #",
                                    {self->failures[move->rule], self->uses[move->rule]},
                                    gait_avoidance_failure_rate(self, move->rule)});
    if (failed)
        table->why->note = "The rule led to a penalty, which counts against it.";
    self->cornered += gait_avoidance_open_rules(self, move->state) < table->choices;
    table->gives_up = self->cornered >= CORNERED_STEPS;
}

void gait_avoidance_close_trial(void *self)
{
    gait_credit_close_trial(self);
    ((gait_avoidance *)self)->cornered = 0;
}
