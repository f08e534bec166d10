// How a biped catches itself: the standing leg rights the trunk, and the swinging foot lands the
// way that the body is falling. The law is linear in the errors that controller.h gauges.
#ifndef GAIT_SIM_STEPPING_CATCHING_H
#define GAIT_SIM_STEPPING_CATCHING_H

#include "sim/stepping/footfall.h"
#include "sim/stepping/kinematics.h"

typedef struct {
    gait_kinematics standing;
    const gait_footfall *footfall;
    double height; // m: of the centre of mass
    double softness;
    double authority; // share of the whole response that it makes
} gait_catching;

// From 0, for servos that hold a leg stiff under the robot, to 1 for ones that gravity overcomes.
double gait_leg_softness(const gait_kinematics *standing);

// Borrows both.
gait_catching gait_catching_make(const gait_robot *robot, const gait_footfall *footfall);
void gait_catching_free(gait_catching *self);

// How a motion of the standing robot shows at its feet, per unit, along its level axes.
typedef struct {
    gait_vec3 places[2]; // of each sole, from the whole robot's centre of mass
    // Likewise, if the angular momentum about that sole were all in the centre of mass. Unlike the
    // trunk's own velocity, this is not jolted by a swinging leg or by the hips.
    gait_vec3 velocities[2];
} gait_feet_slopes;

gait_feet_slopes gait_slopes_of_turn(const gait_catching *self,
                                     gait_vec3 axis); // of the whole robot
gait_feet_slopes gait_slopes_of_joint(const gait_catching *self, int link);

// In both of these, `time` is in strides.

// The share by which one decision moves the estimate of velocity toward what a leg shows.
double gait_catching_trust(const gait_catching *self, int leg, double time);
// How far the target of each of a leg's joints moves for a unit of one of the controller's errors.
void gait_catching_respond(const gait_catching *self, int leg, double time, int error,
                           double *moves);

#endif
