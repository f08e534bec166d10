#include "sim/task/reward.h"

#include "sim/task/timing.h"

// Work per weight and distance. Heavy rotors can take ten times this for any gait at all.
static const double MOST_TRANSPORT_COST = 2;
// Commands are gentle, so following them must pay more by the metre to outweigh the costs.
static const double FOLLOWING_PAY = 4;
// Radians of drift in one unit of time that leave no doubt of its side.
static const double PLAIN_DRIFT = 0.03;

gait_steering gait_steering_limits(const gait_robot *robot)
{
    const double rate = 1 / gait_time_scale(robot);
    return (gait_steering){0.3 * robot->leg_length * rate, 0.12 * rate};
}

// Following pays the fastest command's distance, less the distance from what was asked. Missing
// the whole of the fastest turn costs as much as missing the whole of the fastest speed.
static double following(const gait_robot *robot, const gait_stretch *stretch)
{
    const gait_steering most = gait_steering_limits(robot);
    const double astray =
        hypot(stretch->pace.ahead - stretch->wanted.speed, stretch->pace.aside / 2);
    const double misturned = fabs(stretch->pace.turn_rate - stretch->wanted.turn_rate);
    return (most.speed - astray - most.speed * misturned / most.turn_rate) * stretch->seconds;
}

double gait_progress(const gait_task_def *task, const gait_robot *robot,
                     const gait_stretch *stretch)
{
    switch (task->goal) {
    case GAIT_GOAL_FORWARD:
        return stretch->move.x;
    case GAIT_GOAL_BACKWARD:
        return -stretch->move.x;
    case GAIT_GOAL_LEFT:
        return stretch->move.y;
    case GAIT_GOAL_RIGHT:
        return -stretch->move.y;
    case GAIT_GOAL_TURN_LEFT:
        return robot->leg_length * stretch->turn;
    case GAIT_GOAL_TURN_RIGHT:
        return -robot->leg_length * stretch->turn;
    case GAIT_GOAL_FOLLOW:
        return following(robot, stretch);
    }
    return 0;
}

bool gait_has_fallen(const gait_task_def *task, const gait_robot *robot,
                     const gait_stretch *stretch)
{
    const gait_trunk *trunk = &stretch->trunk;
    return trunk->uprightness < cos(task->fall_tilt) ||
           (task->fall_on_trunk && robot->trunk_stands_clear && stretch->trunk_down > 0) ||
           trunk->height < task->fall_heights.low || trunk->height > task->fall_heights.high;
}

// With a fixed course, what costs is facing away from it, and otherwise the turning itself. A slow
// drift hides under the trunk's sway, so turning with it costs more and turning against it pays.
static double turning_cost(const gait_task_def *task, const gait_stretch *stretch, double time)
{
    if (task->goal >= GAIT_GOAL_TURN_LEFT)
        return 0;
    const double rate = stretch->turn * time / stretch->seconds;
    const double astray = task->course == GAIT_COURSE_WORLD ? stretch->off_course : rate;
    return task->weights.turning * fabs(astray) +
           task->weights.drift * rate * gait_clamp(stretch->drift * time / PLAIN_DRIFT, -1, 1);
}

double gait_reward(const gait_task_def *task, const gait_robot *robot, const gait_stretch *stretch)
{
    const gait_reward_weights *weights = &task->weights;
    const double length = task->by_size ? robot->leg_length : 1;
    const double time = task->by_size ? gait_time_scale(robot) : 1;
    const double force = task->by_size ? robot->mass * GAIT_EARTH_GRAVITY : 1;
    const double per_distance = time / (length * stretch->seconds); // from m to a speed
    const double speed = gait_progress(task, robot, stretch) * per_distance;

    // Shaking and effort cost at most in step with speed, or a slow robot would never start.
    const double power = stretch->energy / force * per_distance;
    const double effort = 1 / (1 / power + 1 / (MOST_TRANSPORT_COST * fabs(speed)));
    double cost = turning_cost(task, stretch, time) +
                  weights->shake * stretch->shake * fabs(speed) +
                  weights->control * stretch->control + weights->effort * effort;
    // A robot that lies on the ground has to drag, bend and touch it.
    if (robot->trunk_stands_clear)
        cost += weights->slip * stretch->slip * per_distance +
                weights->tilt * 2 * (1 - stretch->trunk.uprightness) +
                weights->bounce * (stretch->sag / length) * (stretch->sag / length) +
                weights->stumble * stretch->stumbling / stretch->seconds;
    const double survival = gait_has_fallen(task, robot, stretch) ? -weights->fall : weights->alive;
    const double paid =
        task->goal == GAIT_GOAL_FOLLOW ? FOLLOWING_PAY * speed : fmin(speed, task->pace);
    return weights->progress * paid + survival - cost;
}
