// A robot, a world and a task, joined into an environment.
#ifndef GAIT_SIM_TASK_WALKER_H
#define GAIT_SIM_TASK_WALKER_H

#include "base/env.h"
#include "sim/physics/world.h"
#include "sim/task/task.h"

#define GAIT_EPISODE_SECONDS 20.0 // of an evaluation

// Borrows the robot. Each reset starts it slightly disturbed from its standing pose.
gait_env *gait_walker_create(const gait_robot *robot, const gait_world_def *world,
                             const gait_task_def *task, gait_error *error);

// The functions below take only an environment made by gait_walker_create.
gait_world *gait_walker_world(const gait_env *env);

// Totals since the last reset.
typedef struct {
    double seconds;
    double progress;     // m toward the goal
    double path;         // m covered by the trunk, in straight lines between marks 2 s apart
    double displacement; // m from the start
    double turn;         // rad of heading, anticlockwise, unwrapped
    double energy;       // J of positive motor work
    double slip;         // m slid by the contacts, each weighted by its share of the robot's weight
    double reversals;    // times that a driven joint changed direction, mean over joints
    double speed_error, turn_error; // integrals of the distance from the command, m and rad
} gait_walker_totals;

gait_walker_totals gait_walker_totals_now(const gait_env *env);

// What GAIT_GOAL_FOLLOW asks for.
typedef struct {
    double speed;     // m/s ahead
    double turn_rate; // rad/s anticlockwise
} gait_steering;

#define GAIT_REVERSE_SHARE 0.6 // of the top speed, that training asks for backward

gait_steering gait_walker_steering_limits(const gait_env *env); // the most that training asks for
// Holds a command, in place of the random ones, from now on.
void gait_walker_steer(gait_env *env, gait_steering steering);

typedef enum {
    GAIT_INPUT_SENSED,      // read from a sensor that small robots commonly have
    GAIT_INPUT_PRIVILEGED,  // known in simulation, but hard to measure on this robot
    GAIT_INPUT_COMMAND,     // chosen by whoever steers
    GAIT_INPUT_PAST_ACTION, // the clipped action `index` of `age` decisions ago; 0 at the start
    GAIT_INPUT_CLOCK,       // sin(2 pi (decisions since the start / `age` + `index` / 4))
} gait_input_source;

// One element of the observation: (reading - offset) * scale.
typedef struct {
    char name[GAIT_NAME_SIZE + 32];
    const char *unit;
    gait_input_source source;
    int index, age;
    double offset, scale;
} gait_input;

// One element of the action, which sets clamp(centre + span * clamp(action, -1, 1), low, high).
typedef struct {
    const char *name, *unit;
    bool is_angle; // for gait_world_aim; otherwise for gait_world_control
    double centre, span, low, high;
} gait_output;

const gait_input *gait_walker_inputs(const gait_env *env);   // spec.observations of them
const gait_output *gait_walker_outputs(const gait_env *env); // spec.actions of them

#endif
