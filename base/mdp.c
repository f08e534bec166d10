#include "base/mdp.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_SWEEPS = 50000
};

static const double TOLERANCE = 1e-13; // relative, since values far from a reward are tiny

// V = R + P V. Each row holds its part of P, and then its R.
typedef struct {
    int size;
    double *cells;
} equations;

static equations equations_create(int size)
{
    return (equations){size, GAIT_NEW(double, (size_t)size *(size_t)(size + 1))};
}

static double *row_of(equations system, int state)
{
    return system.cells + (size_t)state * (size_t)(system.size + 1);
}

// Leaves a state's row in terms of later states alone.
static void remove_self_reference(equations system, int state)
{
    double *row = row_of(system, state);
    const double leaving = 1 - row[state];
    if (leaving > TOLERANCE) {
        for (int j = state + 1; j <= system.size; j++)
            row[j] /= leaving;
    } else if (row[system.size] != 0) {
        row[system.size] *= INFINITY;
    }
}

// Gaussian elimination. I - P is diagonally dominant, so it needs no pivoting. Zeros are skipped,
// which is quick on a maze and keeps an infinite value out of the states that cannot reach it.
static void solve_and_free(equations system, double *values)
{
    const int size = system.size;
    for (int k = 0; k < size; k++) {
        remove_self_reference(system, k);
        const double *pivot = row_of(system, k);
        for (int i = k + 1; i < size; i++) {
            double *row = row_of(system, i);
            if (row[k] == 0)
                continue;
            for (int j = k + 1; j <= size; j++)
                row[j] += row[k] * pivot[j];
        }
    }
    for (int i = size - 1; i >= 0; i--) {
        const double *row = row_of(system, i);
        values[i] = row[size];
        for (int j = i + 1; j < size; j++)
            if (row[j] != 0)
                values[i] += row[j] * values[j];
    }
    free(system.cells);
}

static int rule_of(const gait_mdp *mdp, const gait_branch *branch)
{
    return branch->state * mdp->choices + branch->choice;
}

void gait_mdp_evaluate(const gait_mdp *mdp, const double *policy, double discount, double *values)
{
    const equations system = equations_create(mdp->states);
    for (int i = 0; i < mdp->branch_count; i++) {
        const gait_branch *branch = &mdp->branches[i];
        const double chance = policy[rule_of(mdp, branch)] * branch->probability;
        double *row = row_of(system, branch->state);
        row[mdp->states] += chance * branch->reward;
        if (branch->next != GAIT_MDP_END)
            row[branch->next] += discount * chance;
    }
    solve_and_free(system, values);
}

void gait_mdp_steps(const gait_mdp *mdp, const double *policy, double *steps)
{
    gait_mdp counting = *mdp;
    counting.branches = gait_copy(mdp->branches, (size_t)mdp->branch_count, sizeof(gait_branch));
    for (int i = 0; i < mdp->branch_count; i++) {
        if (counting.branches[i].reward > 0)
            counting.branches[i].next = GAIT_MDP_END;
        counting.branches[i].reward = 1;
    }
    gait_mdp_evaluate(&counting, policy, 1, steps);
    free(counting.branches);
}

// One pass of value iteration. True if it changed nothing.
static bool sweep(const gait_mdp *mdp, double discount, double *values, double *worths)
{
    const gait_branch *branch = mdp->branches, *end = branch + mdp->branch_count;
    bool settled = true;
    for (int state = 0; state < mdp->states; state++) {
        double best = -INFINITY;
        for (int choice = 0; choice < mdp->choices; choice++) {
            double worth = 0;
            for (; branch < end && branch->state == state && branch->choice == choice; branch++) {
                const double future = branch->next == GAIT_MDP_END ? 0 : values[branch->next];
                worth += branch->probability * (branch->reward + discount * future);
            }
            worths[state * mdp->choices + choice] = worth;
            best = worth > best ? worth : best;
        }
        settled = settled && fabs(best - values[state]) <= TOLERANCE * fabs(best);
        values[state] = best;
    }
    return settled;
}

bool gait_mdp_optimise(const gait_mdp *mdp, double discount, double *values, double *worths)
{
    for (int i = 0; i < MAX_SWEEPS; i++)
        if (sweep(mdp, discount, values, worths))
            return true;
    return false;
}
