// One stride at a steady command, worked out from the robot's geometry and masses alone.
#ifndef GAIT_SIM_STEPPING_STRIDE_H
#define GAIT_SIM_STEPPING_STRIDE_H

#include "sim/stepping/footfall.h"
#include "sim/stepping/kinematics.h"
#include "sim/task/twist.h"

// What one motor does at one moment.
typedef struct {
    double angle, rate;
    double torque; // to bear its load, move its leg and overcome its own damping
} gait_joint_plan;

typedef struct {
    double lift;       // leg lengths, at the top of a swing
    double splay;      // likewise, outward
    double lead;       // likewise, by which the trunk stays ahead of where it stands
    double squareness; // above 0, a foot leaves and lands more steeply than on a sine
    double trail;      // share of a stroke by which the feet stay behind the trunk
    double sway;       // times the sway of an ideal pendulum
} gait_step_style;

typedef struct {
    gait_kinematics kinematics;
    const gait_footfall *footfall;
    int ticks;
    gait_step_style style;
    double *inertias;        // per actuator
    gait_joint_plan *joints; // per tick and actuator
    gait_joint_plan *still;  // per actuator, standing on all feet
    // Per axis: the share of a small stroke that the legs can follow. Below 1, a leg lacks a joint
    // for it, and the plan asks for more to make up.
    gait_twist yield;
} gait_stride;

// Borrows both.
gait_stride gait_stride_make(const gait_robot *robot, const gait_footfall *footfall, int ticks);
void gait_stride_free(gait_stride *stride);

// Fills `joints` for the middle of each tick, `lead` s later. Returns the share of the stroke that
// the feet made.
double gait_stride_plan(gait_stride *stride, double seconds, gait_twist command, double lead);

#endif
