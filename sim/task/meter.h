// Measures what a walker does, over each decision and over the episode.
#ifndef GAIT_SIM_TASK_METER_H
#define GAIT_SIM_TASK_METER_H

#include "sim/task/reward.h"

// What an episode has come to. It has no padding, so it is saved whole.
typedef struct {
    int64_t decisions;
    gait_trunk trunk;
    gait_vec3 start, mark;
    double marked_path, next_mark; // m up to the mark, and s
    gait_steering steering;
    double next_steering; // s
    gait_pace pace;
    double drift; // as in gait_stretch
    gait_walker_totals totals;
} gait_journey;

// Where a joint last got to in the direction that it is going.
typedef struct {
    double furthest, direction;
} gait_joint_swing;

typedef struct {
    const gait_robot *robot;
    const gait_world *world;
    const gait_task_def *task;
    gait_pose *standing; // per link
    gait_trunk standing_trunk;
    gait_journey journey;
    gait_joint_swing *swings; // per actuator
} gait_meter;

// Borrows both. The robot must be in its standing pose.
gait_meter gait_meter_make(const gait_world *world, const gait_task_def *task);
void gait_meter_free(gait_meter *meter);
void gait_meter_reset(gait_meter *meter); // after the world's own

// A decision's stretch is tallied after each physics step, measured at its end, and then added to
// the journey.
void gait_meter_tally(gait_meter *meter, gait_stretch *stretch);
void gait_meter_measure(const gait_meter *meter, gait_stretch *stretch);
void gait_meter_add(gait_meter *meter, const gait_stretch *stretch, double progress);

#endif
