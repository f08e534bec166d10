// Steps an ODE world so that worlds can run in parallel, and so that a failure inside ODE neither
// ends the process nor leaks.
#ifndef GAIT_SIM_STEPPER_H
#define GAIT_SIM_STEPPER_H

#include <ode/ode.h>

typedef struct gait_stepper gait_stepper;

typedef enum {
    GAIT_STEP_SOLVED,
    GAIT_STEP_UNSOLVED, // the bodies have moved by forces that mean nothing
    GAIT_STEP_BROKEN,   // ODE gave up halfway, so the world is fit only to be destroyed
} gait_step_result;

// Readies ODE for the calling thread. The functions below do so themselves.
void gait_ode_enter(void);

gait_stepper *gait_stepper_create(void);
void gait_stepper_destroy(gait_stepper *stepper); // and its world
dWorldID gait_stepper_world(const gait_stepper *stepper);
gait_step_result gait_stepper_step(gait_stepper *stepper, double timestep);

#endif
