// What a decision earned, and whether it ended in a fall.
#ifndef GAIT_SIM_TASK_REWARD_H
#define GAIT_SIM_TASK_REWARD_H

#include "sim/task/trunk.h"
#include "sim/task/walker.h"

// The trunk's motion along and about its own heading, with the sway of a stride smoothed out.
typedef struct {
    double ahead, aside; // m/s
    double turn_rate;    // rad/s
} gait_pace;

// What happened between one decision and the next.
typedef struct {
    double seconds;
    gait_vec3 move; // m along the course, to its left and up
    double turn;    // rad anticlockwise
    double off_course;
    double drift; // rad/s of turn, averaged over several strides before this one
    gait_steering wanted;
    gait_pace pace;
    double energy, slip; // as in gait_walker_totals
    double stumbling;    // s with more than the feet on the ground
    double trunk_down;   // s with the trunk on it
    double shake;        // mean square of the actions' second difference
    double control;      // sum of the squared actions
    double sag;          // m below the standing height
    gait_trunk trunk;    // at its end
} gait_stretch;

// Metres toward the goal. A turn counts as the arc that it sweeps at one leg length.
double gait_progress(const gait_task_def *task, const gait_robot *robot,
                     const gait_stretch *stretch);
bool gait_has_fallen(const gait_task_def *task, const gait_robot *robot,
                     const gait_stretch *stretch);
double gait_reward(const gait_task_def *task, const gait_robot *robot, const gait_stretch *stretch);
gait_steering gait_steering_limits(const gait_robot *robot);

#endif
