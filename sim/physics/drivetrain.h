// One joint's motor, rotor, gear friction, backlash and stops, as rows for the solver.
// The rotor is not a body: over one step it obeys impedance * rate = drive - load, which a soft
// row expresses exactly. Units are a hinge's; a slide's are m and N.
#ifndef GAIT_SIM_PHYSICS_DRIVETRAIN_H
#define GAIT_SIM_PHYSICS_DRIVETRAIN_H

#include "sim/physics/engine.h"

enum {
    GAIT_DRIVETRAIN_ROWS = 5
};

// torque = clamp(bias + kp * (target - rotor angle) - kv * rotor rate, low, high)
typedef struct {
    double bias, target, kp, kv, low, high;
} gait_motor;

static inline bool gait_motor_equals(const gait_motor *a, const gait_motor *b)
{
    return a->bias == b->bias && a->target == b->target && a->kp == b->kp && a->kv == b->kv &&
           a->low == b->low && a->high == b->high;
}

// What the next step depends on.
typedef struct {
    double angle, rate; // of the link
    double gap;         // link angle less rotor angle
    double rotor_rate;
    double load; // torque that the rotor passed on during the last step
    double motor_torque;
} gait_gear;

typedef struct {
    const gait_joint *joint;
    double timestep;
    double inertia_scale; // of the robot about such a joint, which says what is stiff or small
    double play;          // total
    double friction;      // dry
    double jammed_at;     // NAN while the joint can move
    int held;             // 1 while it is welded at its angle, and takes no part in a step
    gait_motor motor;
    double coupling_torque, coupling_inertia; // from tendons
    gait_gear gear;

    // Guesses about the step in hand, which gait_drivetrain_review corrects.
    int saturation; // -1, 0 or 1: the motor's torque is at its low limit, between, or at its high
    bool doubtful;  // it may reach a limit, so it gets a bounded row in place of that guess
    int flank;      // the sign of the load if the teeth stay in touch; 0 leaves it to the solver
    bool near_low, near_high;
    double impedance, drive;
} gait_drivetrain;

// Begins a step by guessing, from the last one, what the motor, teeth and stops will do.
void gait_drivetrain_guess(gait_drivetrain *drivetrain);
// Returns how many rows it wrote. The first may be a GAIT_ROW_JOINT.
int gait_drivetrain_rows(gait_drivetrain *drivetrain, gait_row rows[GAIT_DRIVETRAIN_ROWS]);
// Given the link's solved rate, true if a guess was wrong enough to solve the step again.
bool gait_drivetrain_review(gait_drivetrain *drivetrain, double rate);
// Ends the step with the link's new angle and rate.
void gait_drivetrain_advance(gait_drivetrain *drivetrain, double angle, double rate);

// The one-sided row of a stop that is `clearance` ahead in the positive direction.
gait_row gait_drivetrain_stop(const gait_drivetrain *drivetrain, double clearance);

#endif
