// Measures what a robot does, over each decision and over the episode.
#ifndef GAIT_SIM_TASK_METER_H
#define GAIT_SIM_TASK_METER_H

#include "sim/task/task.h"
#include "sim/task/trunk.h"

// What happened between one decision and the next. Shares are of that time.
typedef struct {
    double seconds;
    gait_trunk trunk;    // at its end
    gait_vec3 move;      // m along the course, to its left and up
    double turn;         // rad anticlockwise
    double off_course;   // rad
    double drift;        // rad/s of turn, averaged over several strides before this decision
    gait_twist velocity; // with the sway of a stride smoothed out
    double sag;          // m below the standing height
    double energy;       // J of positive motor work
    double strain;       // mean square of the motors' torques, each over its limit
    double saturation;   // share with a motor at its limit, mean over motors
    double slip;         // m slid by the contacts, each weighted by its share of the robot's weight
    double stumbling;    // share with more than the feet on the ground
    double trunk_down;   // share with the trunk on it
    double flight;       // share with nothing on it
    const double *footing; // per leg: share with its foot on it
} gait_transition;

// Since the last reset.
typedef struct {
    double seconds;
    double progress;   // m toward the goal
    gait_twist travel; // m ahead, rad turned and m to the left, each along the heading of its time
    double path;       // m covered by the trunk, in straight lines between marks 2 s apart
    double displacement; // m from the start
    double energy, slip; // as in gait_transition
    gait_twist error;    // integral of the velocity's distance from the command
} gait_totals;

// What an episode has come to. It has no padding, so it is saved whole.
typedef struct {
    int64_t decisions;
    gait_trunk trunk;
    gait_twist velocity;
    double drift;
    gait_vec3 start, mark;
    double marked_path; // m up to the mark
    gait_totals totals;
} gait_episode_state;

typedef struct {
    const gait_robot *robot;
    const gait_world *world;
    const gait_task_def *task;
    gait_pose *standing; // per link
    gait_trunk standing_trunk;
    double *footing;
    gait_vec3 target; // in the world, for this episode
    gait_episode_state episode;
} gait_meter;

// Borrows both. The robot must be in its standing pose.
gait_meter gait_meter_make(const gait_world *world, const gait_task_def *task);
void gait_meter_free(gait_meter *meter);
void gait_meter_reset(gait_meter *meter); // after the world's own

// A transition is opened, tallied after each physics step and closed. Once it has been rewarded,
// it is added to the episode.
gait_transition gait_meter_open(const gait_meter *meter);
void gait_meter_tally(const gait_meter *meter, gait_transition *transition);
void gait_meter_close(const gait_meter *meter, gait_transition *transition);
void gait_meter_add(gait_meter *meter, const gait_transition *transition, gait_twist command,
                    double progress);

// Blends one decision's velocity into a running one, as a transition's own is.
gait_twist gait_meter_smooth(const gait_meter *meter, gait_twist before, gait_twist now);

// A motor's torque over its limit, from 0 to 1.
double gait_motor_load(const gait_world *world, int actuator);
#define GAIT_SATURATED 0.98 // of that

// Of a leg's sole, above the ground under it.
double gait_sole_height(const gait_world *world, const gait_leg *leg);
bool gait_is_on_ground(const gait_world_state *now, int link);

// How the ground bears the robot at this moment.
typedef struct {
    bool flying, stumbling; // nothing is on it; more than the feet are
    double slip;            // m/s, weighted as in gait_transition
} gait_support;

gait_support gait_meter_support(const gait_meter *meter);

#endif
