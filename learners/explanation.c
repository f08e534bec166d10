#include "learners/explanation.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

void gait_equation_text(const gait_equation *equation, char *text, size_t size)
{
    char part[64];
    const double *term = equation->terms;
    text[0] = '\0';
    for (const char *rest = equation->pattern; *rest;) {
        const size_t length = strcspn(rest, "#");
        if (length > 0) {
            (void)snprintf(part, sizeof part, "%.*s", (int)length, rest);
        } else {
            const double number = *term++ + 0.0; // no -0
            (void)snprintf(part, sizeof part, number < 0 ? "(%.4g)" : "%.4g", number);
        }
        gait_text_append(text, size, part);
        rest += length > 0 ? length : 1;
    }
    (void)snprintf(part, sizeof part, " = %.4g", equation->result + 0.0);
    gait_text_append(text, size, part);
}

void gait_why_decide(gait_explanation *why, int drawn)
{
    why->drawn = drawn;
    why->slice_count = why->matched = 0;
}

void gait_why_offer(gait_explanation *why, gait_slice slice)
{
    why->matched++;
    int at = why->slice_count;
    if (at == GAIT_WHY_SLICES) {
        at -= why->slices[at - 1].rule == why->drawn ? 2 : 1;
        if (slice.rule != why->drawn && slice.chance <= why->slices[at].chance)
            return;
    } else {
        why->slice_count++;
    }
    for (; at > 0 && why->slices[at - 1].chance < slice.chance; at--)
        why->slices[at] = why->slices[at - 1];
    why->slices[at] = slice;
}

void gait_why_update(gait_explanation *why, gait_why_kind kind, const gait_outcome *outcome)
{
    why->kind = outcome->ending == GAIT_DIVERGED ? GAIT_WHY_NOTHING : kind;
    why->reward = outcome->reward;
    why->ending = outcome->ending;
    why->note = NULL;
    why->equation_count = 0;
}

void gait_why_equate(gait_explanation *why, gait_equation equation)
{
    assert(why->equation_count < GAIT_WHY_EQUATIONS);
    why->equations[why->equation_count++] = equation;
}

double gait_why_td_error(gait_explanation *why, double discount, double next_value, double value)
{
    why->discount = discount;
    why->next_value = next_value;
    why->value = value;
    why->td_error = why->reward + discount * next_value - value;
    gait_why_equate(why, (gait_equation){"δ = r + γ V(s′) − V(s)",
                                         "# + # × # − #",
                                         {why->reward, discount, next_value, value},
                                         why->td_error});
    return why->td_error;
}

void gait_why_tread(gait_explanation *why, int rule, int length, double reward, double ratio)
{
    // A resumed learner has no record of its earlier decisions.
    const int known = why->trail_count < GAIT_WHY_TRAIL ? why->trail_count + 1 : GAIT_WHY_TRAIL;
    why->trail_count = length < known ? length : known;
    memmove(why->trail + 1, why->trail, (GAIT_WHY_TRAIL - 1) * sizeof *why->trail);
    why->trail[0].rule = rule;
    for (int age = 0; age < why->trail_count; age++) {
        why->trail[age].credit = (float)reward;
        reward *= ratio;
    }
}
