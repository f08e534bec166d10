#include "learners/discrete/plan.h"

#include "base/mdp.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_STEPS_PER_PLAN = 100
};

void gait_plan_init(gait_plan *plan, gait_tabular *table)
{
    plan->values = gait_tabular_reals(table, GAIT_PART_POLICY, "values", table->states);
    plan->worths = gait_tabular_reals(table, GAIT_PART_POLICY, "worths", table->rules);
    gait_tabular_keep(table, GAIT_PART_TRAINING, "plan age", &plan->age, sizeof plan->age);
}

void gait_plan_solve(gait_plan *plan, const gait_experience *experience, double discount)
{
    const gait_tabular *table = experience->table;
    gait_mdp model = {.states = table->states, .choices = table->choices};
    for (int rule = 0; rule < table->rules; rule++) {
        const double uses = gait_experience_uses(experience, rule);
        for (int slot = rule * table->slots, end = gait_experience_end(experience, rule);
             slot < end; slot++) {
            const int next = experience->next[slot];
            const double count = experience->counts[slot];
            *GAIT_APPEND(model.branches, model.branch_count) =
                (gait_branch){rule / table->choices,
                              rule % table->choices,
                              next < 0 ? GAIT_MDP_END : next,
                              count / uses,
                              experience->rewards[slot] / count,
                              next == GAIT_SUCCESS};
        }
    }
    gait_mdp_optimise(&model, discount, plan->values, plan->worths); // settles, as discount < 1
    free(model.branches);
    plan->age = 0;
    table->why->note = "It solved its counted model afresh.";
}

bool gait_plan_is_stale(gait_plan *plan, const gait_tabular *table)
{
    return ++plan->age >= fmax(table->rules, LEAST_STEPS_PER_PLAN);
}
