#include "learners/discrete/experience.h"

#include <math.h>

gait_experience gait_experience_create(gait_tabular *table)
{
    const int slots = table->rules * table->slots;
    gait_experience self = {.table = table};
    self.next = gait_tabular_indices(table, GAIT_PART_TRAINING, "results", slots, GAIT_PENALTY,
                                     table->states - 1);
    self.counts = gait_tabular_reals(table, GAIT_PART_TRAINING, "counts", slots);
    self.rewards = gait_tabular_reals(table, GAIT_PART_TRAINING, "rewards", slots);
    return self;
}

void gait_experience_clear(gait_experience *self)
{
    for (int slot = 0; slot < self->table->rules * self->table->slots; slot++)
        self->counts[slot] = self->rewards[slot] = 0;
}

int gait_experience_end(const gait_experience *self, int rule)
{
    int slot = rule * self->table->slots;
    while (slot < (rule + 1) * self->table->slots && self->counts[slot] > 0)
        slot++;
    return slot;
}

// The slot that holds this result, or else the first of the emptiest.
static int slot_for(const gait_experience *self, int rule, int next)
{
    int rarest = rule * self->table->slots;
    for (int slot = rarest; slot < (rule + 1) * self->table->slots; slot++) {
        if (self->counts[slot] == 0 || self->next[slot] == next)
            return slot;
        if (self->counts[slot] < self->counts[rarest])
            rarest = slot;
    }
    return rarest;
}

bool gait_experience_add(gait_experience *self, const gait_move *move)
{
    const int slot = slot_for(self, move->rule, move->next);
    if (self->next[slot] != move->next)
        self->counts[slot] = self->rewards[slot] = 0;
    const bool is_news = self->counts[slot] == 0 || (move->reward > 0 && self->rewards[slot] <= 0);
    self->next[slot] = move->next;
    self->counts[slot]++;
    self->rewards[slot] += move->reward;
    return is_news;
}

double gait_experience_uses(const gait_experience *self, int rule)
{
    double uses = 0;
    for (int slot = rule * self->table->slots, end = gait_experience_end(self, rule); slot < end;
         slot++)
        uses += self->counts[slot];
    return uses;
}

double gait_experience_count(const gait_experience *self, int rule, int next)
{
    const int slot = slot_for(self, rule, next);
    return self->next[slot] == next ? self->counts[slot] : 0;
}

double gait_experience_nearest(const gait_experience *self, int rule, const double *distances)
{
    double nearest = INFINITY;
    for (int slot = rule * self->table->slots, end = gait_experience_end(self, rule); slot < end;
         slot++)
        if (self->next[slot] >= 0 && distances[self->next[slot]] < nearest)
            nearest = distances[self->next[slot]];
    return nearest;
}

void gait_experience_spread(const gait_experience *self, const int *barred, double *distances)
{
    const int rules = self->table->rules;
    // Sweeps change direction, so that news travels quickly either way.
    for (bool changed = true, backward = false; changed; backward = !backward) {
        changed = false;
        for (int i = 0; i < rules; i++) {
            const int rule = backward ? rules - 1 - i : i;
            double *distance = &distances[rule / self->table->choices];
            if (*distance == 0 || (barred && barred[rule]))
                continue;
            const double through = 1 + gait_experience_nearest(self, rule, distances);
            if (through < *distance) {
                *distance = through;
                changed = true;
            }
        }
    }
}
