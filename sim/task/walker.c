#include "sim/task/walker.h"

#include "base/memory.h"
#include "sim/task/actions.h"
#include "sim/task/meter.h"
#include "sim/task/posture_reflex.h"
#include "sim/task/sensors.h"
#include "sim/task/timing.h"

#include <stdlib.h>
#include <string.h>

static const gait_range SECONDS_PER_COMMAND = {2, 5};

typedef struct {
    gait_env env;
    const gait_robot *robot;
    gait_task_def task;
    gait_world *world;
    int steps_per_decision;
    gait_inputs inputs;
    float *springs;
    gait_output *outputs;
    gait_reflection *action_mirror;
    gait_joint_position *start; // scratch for a reset
    gait_meter meter;
    gait_steering held; // NAN until someone steers
    float *past_actions;
    int past_count;
} walker;

static void observe(const walker *self, gait_rng *rng, float *observation)
{
    const gait_journey *journey = &self->meter.journey;
    const gait_sensor_view view = {self->world,        &journey->trunk,      self->past_actions,
                                   journey->decisions, journey->totals.turn, journey->steering};
    gait_sensors_read(&self->inputs, self->task.noise, &view, rng, observation);
}

static void steer_when_due(walker *self, gait_rng *rng)
{
    gait_journey *journey = &self->meter.journey;
    if (!isnan(self->held.speed)) {
        journey->steering = self->held;
    } else if (self->task.goal == GAIT_GOAL_FOLLOW &&
               journey->totals.seconds >= journey->next_steering) {
        // Some commands are exactly 0, since those are the ones that people give most.
        const gait_steering most = gait_steering_limits(self->robot);
        const double speed = most.speed * gait_rng_uniform(rng, -GAIT_REVERSE_SHARE, 1);
        const double turn_rate = most.turn_rate * gait_rng_uniform(rng, -1, 1);
        journey->steering.speed = gait_rng_below(rng, 6) == 0 ? 0 : speed;
        journey->steering.turn_rate = gait_rng_below(rng, 3) == 0 ? 0 : turn_rate;
        journey->next_steering +=
            gait_rng_uniform(rng, SECONDS_PER_COMMAND.low, SECONDS_PER_COMMAND.high);
    }
}

static void reset(gait_env *env, gait_rng *rng, float *observation)
{
    walker *self = (walker *)env;
    const gait_robot *robot = self->robot;
    memcpy(self->start, robot->standing, (size_t)robot->link_count * sizeof *self->start);
    // Jitter would tear a closed loop open.
    const double jitter = robot->loop_count > 0 ? 0 : self->task.jitter;
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_joint *joint = &robot->links[robot->actuators[i].link].joint;
        const double most = jitter * (joint->type == GAIT_JOINT_SLIDE ? robot->leg_length : 1);
        double *value = &self->start[robot->actuators[i].link].value;
        *value = gait_clamp(*value + most * gait_rng_uniform(rng, -1, 1), joint->low, joint->high);
    }
    gait_world_reset(self->world, self->start, rng);
    if (robot->loop_count > 0) {
        const double nudge =
            robot->mass * self->task.jitter * robot->leg_length / gait_time_scale(robot);
        const gait_vec3 way = {gait_rng_uniform(rng, -1, 1), gait_rng_uniform(rng, -1, 1), 0};
        gait_world_change(self->world, &(gait_change){.type = GAIT_PUSH_LINK,
                                                      .link = robot->root,
                                                      .impulse = gait_scale(way, nudge)});
    }
    memset(self->past_actions, 0, (size_t)self->past_count * sizeof *self->past_actions);
    gait_meter_reset(&self->meter);
    steer_when_due(self, rng);
    observe(self, rng, observation);
}

static void command(walker *self, const float *action, gait_stretch *stretch)
{
    const int count = self->env.spec.actions;
    float *past = self->past_actions;
    memmove(past + count, past, (size_t)(self->past_count - count) * sizeof *past);
    for (int i = 0; i < count; i++) {
        const gait_output *output = &self->outputs[i];
        past[i] = (float)gait_clamp(action[i], -1, 1);
        const double jerk = past[i] - 2.0 * past[count + i] + past[2 * count + i];
        stretch->shake += jerk * jerk / count;
        stretch->control += past[i] * past[i];
        const double value =
            gait_clamp(output->centre + output->span * past[i], output->low, output->high);
        (output->is_angle ? gait_world_aim : gait_world_control)(self->world, i,
                                                                 isnan(action[i]) ? NAN : value);
    }
}

static gait_outcome step(gait_env *env, const float *action, gait_rng *rng, float *observation)
{
    walker *self = (walker *)env;
    const gait_task_def *task = &self->task;
    gait_stretch stretch = {.seconds = task->period,
                            .wanted = self->meter.journey.steering,
                            .drift = self->meter.journey.drift};
    command(self, action, &stretch);
    for (int i = 0; i < self->steps_per_decision; i++) {
        if (!gait_world_step(self->world)) {
            observe(self, rng, observation);
            return (gait_outcome){.ending = GAIT_DIVERGED};
        }
        gait_meter_tally(&self->meter, &stretch);
    }
    gait_meter_measure(&self->meter, &stretch);
    gait_outcome outcome = {.reward = (float)gait_reward(task, self->robot, &stretch),
                            .progress = gait_progress(task, self->robot, &stretch)};
    gait_meter_add(&self->meter, &stretch, outcome.progress);
    if (gait_has_fallen(task, self->robot, &stretch))
        outcome.ending = GAIT_FALLEN;
    else if (task->episode > 0 &&
             self->meter.journey.totals.seconds + task->period / 2 > task->episode)
        outcome.ending = GAIT_OUT_OF_TIME;
    steer_when_due(self, rng);
    observe(self, rng, observation);
    return outcome;
}

static void persist(gait_env *env, gait_archive *archive)
{
    walker *self = (walker *)env;
    gait_world_persist(self->world, archive);
    GAIT_PERSIST(archive, "walk", self->meter.journey);
    GAIT_PERSIST(archive, "held steering", self->held);
    GAIT_PERSIST_ARRAY(archive, "past actions", self->past_actions, self->past_count);
    GAIT_PERSIST_ARRAY(archive, "swings", self->meter.swings, env->spec.actions);
}

static void destroy(gait_env *env)
{
    walker *self = (walker *)env;
    gait_world_destroy(self->world);
    gait_inputs_free(&self->inputs);
    free(self->springs);
    free(self->outputs);
    free(self->action_mirror);
    gait_meter_free(&self->meter);
    free(self->start);
    free(self->past_actions);
    free(self);
}

static void fill_spec(walker *self)
{
    const gait_quantity first = self->inputs.readings[0].quantity;
    self->env.spec = (gait_env_spec){
        .observations = self->inputs.count,
        .actions = self->robot->actuator_count,
        .episode_steps = (int)ceil(GAIT_EPISODE_SECONDS / self->task.period - 1e-9),
        .period = self->task.period,
        .priors = self->task.priors,
        .observes_actions = self->outputs[0].is_angle &&
                            (first == GAIT_READ_SERVO_ANGLE || first == GAIT_READ_PAST_ACTION),
        .observation_mirror = self->action_mirror ? self->inputs.mirror : NULL,
        .action_mirror = self->action_mirror,
        .springs = self->springs,
    };
}

static bool make_interface(walker *self, gait_error *error)
{
    const gait_robot *robot = self->robot;
    for (int i = 0; i < robot->actuator_count; i++)
        self->outputs[i] = gait_output_for(robot, &self->task, i);
    const gait_reflection *twins = self->task.priors ? robot->twins : NULL;
    self->action_mirror = gait_mirror_actions(self->world, self->task.goal, twins);
    const gait_input_plan plan = {
        .robot = robot,
        .task = &self->task,
        .standing = self->meter.standing,
        .outputs = self->outputs,
        .twins = self->action_mirror ? twins : NULL,
        .action_mirror = self->action_mirror,
        .steering_limits = gait_steering_limits(robot),
    };
    const bool made = gait_inputs_lay_out(&self->inputs, &plan, error);
    if (made) {
        self->springs = self->task.priors ? gait_design_springs(&self->inputs, &plan) : NULL;
        fill_spec(self);
    }
    return made;
}

static bool make_world(walker *self, gait_world_def def, gait_error *error)
{
    const gait_robot *robot = self->robot;
    if (isnan(def.timestep))
        def.timestep =
            fmin(gait_default_timestep(robot), self->task.longest_step * sqrt(robot->scale));
    self->world = gait_world_create(robot, &def, self->task.period, error);
    if (!self->world)
        return false;
    self->steps_per_decision = (int)lround(self->task.period / gait_world_timestep(self->world));
    gait_world_reset(self->world, robot->standing, NULL);
    self->meter = gait_meter_make(self->world, &self->task);
    return true;
}

static bool can_walk(const gait_robot *robot, gait_goal goal, gait_error *error)
{
    if (robot->mobile && goal > GAIT_GOAL_BACKWARD && goal != GAIT_GOAL_FOLLOW &&
        robot->links[robot->root].joint.type != GAIT_JOINT_FREE)
        return gait_reject(error, "'%s' moves only in a plane; use --goal forward or backward",
                           robot->name);
    if (robot->actuator_count == 0)
        return gait_reject(error, "'%s' has no actuator to learn with; add a <position> or <motor>",
                           robot->name);
    return robot->mobile ||
           gait_reject(error, "'%s' is fixed to the world; give its trunk a <freejoint/>",
                       robot->name);
}

gait_env *gait_walker_create(const gait_robot *robot, const gait_world_def *world,
                             const gait_task_def *task, gait_error *error)
{
    static const gait_env_type type = {reset, step, persist, destroy};
    if (!can_walk(robot, task->goal, error))
        return NULL;
    walker *self = GAIT_NEW(walker, 1);
    // The cost of shaking looks two decisions back from the newest.
    const int past_count = robot->actuator_count * (task->history > 3 ? task->history : 3);
    *self = (walker){
        .env.type = &type,
        .robot = robot,
        .task = *task,
        .outputs = GAIT_NEW(gait_output, robot->actuator_count),
        .start = GAIT_NEW(gait_joint_position, robot->link_count),
        .held = {NAN, NAN},
        .past_actions = GAIT_NEW(float, past_count),
        .past_count = past_count,
    };
    gait_choose_timing(&self->task, robot);
    if (make_world(self, *world, error) && make_interface(self, error))
        return &self->env;
    destroy(&self->env);
    return NULL;
}

gait_world *gait_walker_world(const gait_env *env)
{
    return ((const walker *)env)->world;
}

gait_walker_totals gait_walker_totals_now(const gait_env *env)
{
    return ((const walker *)env)->meter.journey.totals;
}

gait_steering gait_walker_steering_limits(const gait_env *env)
{
    return gait_steering_limits(((const walker *)env)->robot);
}

void gait_walker_steer(gait_env *env, gait_steering steering)
{
    ((walker *)env)->held = steering;
}

const gait_input *gait_walker_inputs(const gait_env *env)
{
    return ((const walker *)env)->inputs.items;
}

const gait_output *gait_walker_outputs(const gait_env *env)
{
    return ((const walker *)env)->outputs;
}
