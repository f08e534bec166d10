// What a policy and its critic read of a robot, with its sensors' noise and bias.
#ifndef GAIT_SIM_TASK_SENSES_H
#define GAIT_SIM_TASK_SENSES_H

#include "sim/wiring/binding.h"

typedef struct {
    const gait_wiring *wiring;
    const gait_binding *binding;
    const gait_meter *meter;
    double *biases;     // of each reading, in this episode
    float *inputs;      // the readings, and room for the commands after them
    float *critic_view; // without noise
} gait_senses;

// Borrows all three.
gait_senses gait_senses_make(const gait_wiring *wiring, const gait_binding *binding,
                             const gait_meter *meter);
void gait_senses_free(gait_senses *senses);
void gait_senses_reset(gait_senses *senses, gait_rng *rng); // for a new episode
void gait_senses_read(gait_senses *senses, gait_rng *rng);
void gait_senses_persist(gait_senses *senses, gait_archive *archive);

#endif
