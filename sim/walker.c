#include "sim/walker.h"

#include "base/memory.h"
#include "sim/actions.h"
#include "sim/reward.h"
#include "sim/sensors.h"
#include "sim/symmetry.h"

#include <stdlib.h>
#include <string.h>

static const double MARK_SECONDS = 2;
static const double DRIFT_STRIDES = 8;
static const gait_range SECONDS_PER_COMMAND = {2, 5};
// A part that stands higher than this many leg lengths is not a foot.
static const double FOOT_HEIGHT = 0.3;
// A joint has reversed once it has gone back by this many rad.
static const double REVERSAL = 0.02;

// What an episode has come to. It has no padding, so it is saved whole.
typedef struct {
    int64_t decisions;
    gait_trunk trunk;
    gait_vec3 start, mark;
    double marked_path, next_mark;
    gait_steering steering;
    double next_steering; // s
    gait_pace pace;
    double drift;
    gait_walker_totals totals;
} episode;

// Where a joint last got to in the direction that it is going.
typedef struct {
    double furthest, direction;
} swing;

typedef struct {
    gait_env env;
    const gait_robot *robot;
    gait_task_def task;
    gait_world *world;
    int steps_per_decision;
    gait_sensors *sensors;
    gait_output *outputs;
    gait_reflection *action_mirror;
    gait_pose *standing; // per link
    gait_trunk standing_trunk;
    gait_joint_position *start; // scratch for a reset
    episode episode;
    gait_steering held; // NAN until someone steers
    float *past_actions;
    int past_count;
    swing *swings;
} walker;

static void observe(const walker *self, gait_rng *rng, float *observation)
{
    const episode *episode = &self->episode;
    const gait_sensor_view view = {self->world,        &episode->trunk,      self->past_actions,
                                   episode->decisions, episode->totals.turn, episode->steering};
    gait_sensors_read(self->sensors, &view, rng, observation);
}

static void steer_when_due(walker *self, gait_rng *rng)
{
    episode *episode = &self->episode;
    if (!isnan(self->held.speed)) {
        episode->steering = self->held;
    } else if (self->task.goal == GAIT_GOAL_FOLLOW &&
               episode->totals.seconds >= episode->next_steering) {
        // Some commands are exactly 0, since those are the ones that people give most.
        const gait_steering most = gait_steering_limits(self->robot);
        const double speed = most.speed * gait_rng_uniform(rng, -GAIT_REVERSE_SHARE, 1);
        const double turn_rate = most.turn_rate * gait_rng_uniform(rng, -1, 1);
        episode->steering.speed = gait_rng_below(rng, 6) == 0 ? 0 : speed;
        episode->steering.turn_rate = gait_rng_below(rng, 3) == 0 ? 0 : turn_rate;
        episode->next_steering +=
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
        self->swings[i] = (swing){*value, 0};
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
    const gait_trunk trunk = gait_trunk_now(self->world);
    self->episode = (episode){
        .trunk = trunk, .start = trunk.position, .mark = trunk.position, .next_mark = MARK_SECONDS};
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

static bool is_foot(const walker *self, const gait_contact *contact)
{
    const gait_pose now = gait_world_now(self->world)->links[contact->link].pose;
    const gait_vec3 on_link = gait_transform(gait_pose_inverse(now), contact->position);
    const double floor = self->standing_trunk.position.z - self->standing_trunk.height;
    return gait_transform(self->standing[contact->link], on_link).z - floor <
           FOOT_HEIGHT * self->robot->leg_length;
}

static void tally_contacts(const walker *self, gait_stretch *stretch)
{
    const gait_robot *robot = self->robot;
    const gait_world_state *now = gait_world_now(self->world);
    const double h = gait_world_timestep(self->world);
    bool stumbling = false;
    bool trunk_down = false;
    for (int i = 0; i < now->contact_count; i++) {
        const gait_contact *contact = &now->contacts[i];
        if (contact->other != GAIT_WORLD || robot->links[contact->link].prop)
            continue;
        const double share =
            gait_dot(contact->force, contact->normal) / (robot->mass * GAIT_EARTH_GRAVITY);
        stretch->slip += h * contact->slip * share;
        stumbling = stumbling || !is_foot(self, contact);
        trunk_down = trunk_down || contact->link == robot->root;
    }
    stretch->stumbling += stumbling ? h : 0;
    stretch->trunk_down += trunk_down ? h : 0;
}

static void tally_joints(walker *self, gait_stretch *stretch)
{
    const gait_robot *robot = self->robot;
    const gait_link_state *links = gait_world_now(self->world)->links;
    const double h = gait_world_timestep(self->world);
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_link_state *link = &links[robot->actuators[i].link];
        stretch->energy += h * fmax(link->motor_torque * link->rotor_rate, 0);
        swing *swing = &self->swings[i];
        const double moved = link->angle - swing->furthest;
        if (moved * swing->direction <= 0 && fabs(moved) < REVERSAL)
            continue;
        if (moved * swing->direction < 0)
            self->episode.totals.reversals += 1.0 / robot->actuator_count;
        swing->furthest = link->angle;
        swing->direction = moved;
    }
}

static void measure_motion(const walker *self, gait_stretch *stretch)
{
    const gait_trunk *before = &self->episode.trunk;
    stretch->trunk = gait_trunk_now(self->world);
    stretch->turn = remainder(stretch->trunk.heading - before->heading, 2 * GAIT_PI);
    stretch->off_course = remainder(self->episode.totals.turn + stretch->turn, 2 * GAIT_PI);
    const bool fixed =
        self->task.course == GAIT_COURSE_WORLD && self->task.goal != GAIT_GOAL_FOLLOW;
    const double course =
        fixed ? self->standing_trunk.heading : before->heading + stretch->turn / 2;
    stretch->move = gait_unrotate(gait_quat_about(GAIT_Z_AXIS, course),
                                  gait_sub(stretch->trunk.position, before->position));
    const gait_pace *pace = &self->episode.pace;
    const double smoothing = self->task.stride / 2;
    const double span = smoothing + stretch->seconds;
    stretch->pace = (gait_pace){(pace->ahead * smoothing + stretch->move.x) / span,
                                (pace->aside * smoothing + stretch->move.y) / span,
                                (pace->turn_rate * smoothing + stretch->turn) / span};
    stretch->sag = self->standing_trunk.height - stretch->trunk.height;
}

static double level_distance(gait_vec3 a, gait_vec3 b)
{
    return gait_length(gait_across(gait_sub(a, b), GAIT_Z_AXIS));
}

static void add_to_episode(walker *self, const gait_stretch *stretch, double progress)
{
    episode *episode = &self->episode;
    gait_walker_totals *totals = &episode->totals;
    const gait_vec3 position = stretch->trunk.position;
    const double seconds = stretch->seconds;
    episode->trunk = stretch->trunk;
    totals->seconds = (double)++episode->decisions * seconds;
    totals->progress += progress;
    totals->turn += stretch->turn;
    totals->energy += stretch->energy;
    totals->slip += stretch->slip;
    totals->displacement = level_distance(position, episode->start);
    totals->path = episode->marked_path + level_distance(position, episode->mark);
    if (totals->seconds + seconds / 2 > episode->next_mark) {
        episode->mark = position;
        episode->marked_path = totals->path;
        episode->next_mark += MARK_SECONDS;
    }
    episode->pace = stretch->pace;
    episode->drift +=
        (stretch->turn - episode->drift * seconds) / (seconds + DRIFT_STRIDES * self->task.stride);
    totals->speed_error += seconds * fabs(stretch->pace.ahead - stretch->wanted.speed);
    totals->turn_error += seconds * fabs(stretch->pace.turn_rate - stretch->wanted.turn_rate);
}

static gait_outcome step(gait_env *env, const float *action, gait_rng *rng, float *observation)
{
    walker *self = (walker *)env;
    const gait_task_def *task = &self->task;
    gait_stretch stretch = {
        .seconds = task->period, .wanted = self->episode.steering, .drift = self->episode.drift};
    command(self, action, &stretch);
    for (int i = 0; i < self->steps_per_decision; i++) {
        if (!gait_world_step(self->world)) {
            observe(self, rng, observation);
            return (gait_outcome){.ending = GAIT_DIVERGED};
        }
        tally_contacts(self, &stretch);
        tally_joints(self, &stretch);
    }
    measure_motion(self, &stretch);
    gait_outcome outcome = {.reward = (float)gait_reward(task, self->robot, &stretch),
                            .progress = gait_progress(task, self->robot, &stretch)};
    add_to_episode(self, &stretch, outcome.progress);
    if (gait_has_fallen(task, self->robot, &stretch))
        outcome.ending = GAIT_FALLEN;
    else if (task->episode > 0 && self->episode.totals.seconds + task->period / 2 > task->episode)
        outcome.ending = GAIT_OUT_OF_TIME;
    steer_when_due(self, rng);
    observe(self, rng, observation);
    return outcome;
}

static void persist(gait_env *env, gait_archive *archive)
{
    walker *self = (walker *)env;
    gait_world_persist(self->world, archive);
    GAIT_PERSIST(archive, "walk", self->episode);
    GAIT_PERSIST(archive, "held steering", self->held);
    GAIT_PERSIST_ARRAY(archive, "past actions", self->past_actions, self->past_count);
    GAIT_PERSIST_ARRAY(archive, "swings", self->swings, env->spec.actions);
}

static void destroy(gait_env *env)
{
    walker *self = (walker *)env;
    gait_world_destroy(self->world);
    gait_sensors_destroy(self->sensors);
    free(self->outputs);
    free(self->action_mirror);
    free(self->standing);
    free(self->start);
    free(self->past_actions);
    free(self->swings);
    free(self);
}

static bool make_interface(walker *self, gait_error *error)
{
    const gait_robot *robot = self->robot;
    for (int i = 0; i < robot->actuator_count; i++)
        self->outputs[i] = gait_output_for(robot, &self->task, i);
    gait_reflection *twins = gait_find_twins(robot);
    self->action_mirror = gait_mirror_actions(self->world, self->task.goal, twins);
    self->env.spec = (gait_env_spec){
        .actions = robot->actuator_count,
        .episode_steps = (int)ceil(GAIT_EPISODE_SECONDS / self->task.period - 1e-9),
        .period = self->task.period,
        .action_mirror = self->action_mirror,
    };
    const gait_sensor_plan plan = {robot,
                                   &self->task,
                                   self->standing,
                                   self->outputs,
                                   self->action_mirror ? twins : NULL,
                                   self->action_mirror,
                                   gait_steering_limits(robot)};
    self->sensors = gait_sensors_create(&plan, &self->env.spec, error);
    free(twins);
    return self->sensors != NULL;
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
        .standing = GAIT_NEW(gait_pose, robot->link_count),
        .start = GAIT_NEW(gait_joint_position, robot->link_count),
        .held = {NAN, NAN},
        .past_actions = GAIT_NEW(float, past_count),
        .past_count = past_count,
        .swings = GAIT_NEW(swing, robot->actuator_count),
    };
    gait_pace_task(&self->task, robot);
    gait_robot_poses(robot, robot->standing, self->standing);
    gait_world_def stepped = *world;
    if (isnan(world->timestep))
        stepped.timestep =
            fmin(gait_default_timestep(robot), task->longest_step * sqrt(robot->scale));
    self->world = gait_world_create(robot, &stepped, self->task.period, error);
    if (!self->world || !make_interface(self, error)) {
        destroy(&self->env);
        return NULL;
    }
    self->steps_per_decision = (int)lround(self->task.period / gait_world_timestep(self->world));

    gait_world_reset(self->world, robot->standing, NULL);
    self->standing_trunk = gait_trunk_now(self->world);
    return &self->env;
}

gait_world *gait_walker_world(const gait_env *env)
{
    return ((const walker *)env)->world;
}

gait_walker_totals gait_walker_totals_now(const gait_env *env)
{
    return ((const walker *)env)->episode.totals;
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
    return gait_sensors_inputs(((const walker *)env)->sensors);
}

const gait_output *gait_walker_outputs(const gait_env *env)
{
    return ((const walker *)env)->outputs;
}
