#include "sim/problems/answer.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static const double TIE = 1e-9; // relative difference below which two choices are equally good

static double mean_over_starts(const gait_problem *problem, const double *per_state)
{
    double total = 0;
    int starts = 0;
    for (int state = 0; state < problem->mdp.states; state++) {
        if (problem->states[state].is_start) {
            total += per_state[state];
            starts++;
        }
    }
    return total / starts;
}

static gait_answer answer_create(const gait_mdp *mdp)
{
    return (gait_answer){.policy = GAIT_NEW(double, mdp->states * mdp->choices),
                         .values = GAIT_NEW(double, mdp->states)};
}

static void summarise(const gait_problem *problem, gait_answer *answer)
{
    double *steps = GAIT_NEW(double, problem->mdp.states);
    gait_mdp_steps(&problem->mdp, answer->policy, steps);
    answer->steps = mean_over_starts(problem, steps);
    answer->start_value = mean_over_starts(problem, answer->values);
    free(steps);
}

gait_answer gait_answer_for(const gait_problem *problem, gait_chooser *chooser, const void *context,
                            double discount)
{
    const gait_mdp *mdp = &problem->mdp;
    gait_answer answer = answer_create(mdp);
    for (int state = 0; state < mdp->states; state++) {
        double *chances = &answer.policy[state * mdp->choices];
        for (int i = 0; i < mdp->choices; i++)
            chances[i] = 1.0 / mdp->choices;
        if (chooser)
            chooser(context, problem->states[state].observation, chances);
    }
    gait_mdp_evaluate(mdp, answer.policy, discount, answer.values);
    summarise(problem, &answer);
    return answer;
}

bool gait_answer_best(const gait_problem *problem, double discount, gait_answer *answer)
{
    const gait_mdp *mdp = &problem->mdp;
    *answer = answer_create(mdp);
    if (!gait_mdp_optimise(mdp, discount, answer->values, answer->policy))
        return false;
    for (int state = 0; state < mdp->states; state++) {
        double *worths = &answer->policy[state * mdp->choices], ties = 0;
        const double best = answer->values[state];
        for (int i = 0; i < mdp->choices; i++) {
            worths[i] = best - worths[i] <= TIE * fabs(best);
            ties += worths[i];
        }
        for (int i = 0; i < mdp->choices; i++)
            worths[i] /= ties;
    }
    summarise(problem, answer);
    return true;
}

void gait_answer_free(gait_answer *answer)
{
    free(answer->policy);
    free(answer->values);
    *answer = (gait_answer){0};
}
