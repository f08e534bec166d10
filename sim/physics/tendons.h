// What acts on several joints at once: tendons, mimic joints, and actuators that pull a tendon.
// ODE's rows join only two bodies, so these are torques worked out before the step. A limit is as
// stiff as the inertia along it can bear, and inertia is added only where that is too little.
#ifndef GAIT_SIM_PHYSICS_TENDONS_H
#define GAIT_SIM_PHYSICS_TENDONS_H

#include "sim/physics/joints.h"

typedef struct gait_tendons gait_tendons;

// The motor of an actuator that pulls a tendon.
typedef struct {
    gait_motor motor;
    double torque; // over the last step
} gait_winch;

// Borrows the joints. NULL for a robot with nothing of the kind.
gait_tendons *gait_tendons_create(const gait_robot *robot, gait_joints *joints, double timestep);
void gait_tendons_destroy(gait_tendons *tendons); // accepts NULL
void gait_tendons_persist(gait_tendons *tendons, gait_archive *archive);
void gait_tendons_reset(gait_tendons *tendons);

gait_winch *gait_tendons_winch(gait_tendons *tendons, int actuator);
// Hands the drivetrains their torques for the step that starts from `bodies`.
void gait_tendons_pull(gait_tendons *tendons, const gait_body *bodies);

// The value and rate of a sum of joints.
void gait_joints_sum(gait_joints *joints, const gait_joint_sum *sum, double *value, double *rate);

#endif
