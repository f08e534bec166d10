#include "sim/sensors.h"

#include "base/memory.h"
#include "robots/mass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum {
    SERVO_ANGLE, // `index` is an actuator
    SERVO_RATE,
    JOINT_ANGLE, // a link
    JOINT_RATE,
    UPWARD, // an axis
    SPIN,
    BODY_VELOCITY,
    WORLD_VELOCITY,
    QUATERNION,
    HEADING, // 0 for its sine, 1 for its cosine
    HEIGHT,
    PAST_ACTION, // a place in the past actions
    CLOCK,
    STEERING,
} quantity;

typedef struct {
    quantity quantity;
    int index;
} reading;

struct gait_sensors {
    gait_input *inputs;
    reading *readings;
    gait_reflection *mirror;
    float *springs;
    int count;
    double noise;
};

typedef struct {
    gait_sensors *sensors;
    const gait_sensor_plan *plan;
    double speed, rate; // m/s and rad/s that are a full scale for this robot
} layout;

// `twin` counts from the first input of the same quantity.
static gait_input *add(const layout *layout, reading what, gait_reflection twin, const char *name,
                       const char *suffix, gait_input input)
{
    gait_sensors *sensors = layout->sensors;
    const size_t count = (size_t)sensors->count++;
    sensors->inputs = gait_grow(sensors->inputs, count, sizeof *sensors->inputs);
    sensors->readings = gait_grow(sensors->readings, count, sizeof *sensors->readings);
    sensors->mirror = gait_grow(sensors->mirror, count, sizeof *sensors->mirror);
    (void)snprintf(input.name, sizeof input.name, "%s_%s", name, suffix);
    sensors->inputs[count] = input;
    sensors->readings[count] = what;
    sensors->mirror[count] = twin;
    return &sensors->inputs[count];
}

static gait_input sensed(const char *unit, double full_scale)
{
    return (gait_input){.unit = unit, .source = GAIT_INPUT_SENSED, .scale = 1 / full_scale};
}

static gait_input privileged(const char *unit, double full_scale)
{
    return (gait_input){.unit = unit, .source = GAIT_INPUT_PRIVILEGED, .scale = 1 / full_scale};
}

// `signs` has a + or - for each part: what a mirror does to it.
static void add_parts(const layout *layout, quantity quantity, const char *name,
                      const char *const *parts, const char *signs, gait_input input)
{
    for (int i = 0; signs[i]; i++)
        add(layout, (reading){quantity, i}, (gait_reflection){i, signs[i] == '+' ? 1.0F : -1.0F},
            name, parts[i], input);
}

static const char *const BODY_AXES[] = {"forward", "left", "up"};
static const char *const WORLD_AXES[] = {"w", "x", "y", "z"};
static const char *const PHASES[] = {"sin", "cos"};

static gait_reflection twin_in(const gait_reflection *mirror, int index)
{
    return mirror ? mirror[index] : (gait_reflection){index, 1};
}

static bool slides(const gait_robot *robot, int link)
{
    return robot->links[link].joint.type == GAIT_JOINT_SLIDE;
}

static void add_servos(const layout *layout, quantity quantity)
{
    const gait_sensor_plan *plan = layout->plan;
    for (int i = 0; i < plan->robot->actuator_count; i++) {
        const gait_actuator *actuator = &plan->robot->actuators[i];
        const gait_output *output = &plan->outputs[i];
        const bool slide = slides(plan->robot, actuator->link);
        gait_input input = slide ? sensed("m/s", layout->speed) : sensed("rad/s", layout->rate);
        if (quantity == SERVO_ANGLE) {
            const double span = (actuator->action_high - actuator->action_low) / 2;
            input = sensed(slide ? "m" : "rad", output->is_angle ? output->span : span);
            input.offset = output->is_angle ? output->centre : actuator->action_low + span;
        }
        if (!actuator->reports_position)
            input.source = GAIT_INPUT_PRIVILEGED;
        add(layout, (reading){quantity, i}, twin_in(plan->action_mirror, i), actuator->name,
            quantity == SERVO_ANGLE ? "angle" : "rate", input);
    }
}

// Every hinge and slide below the trunk, driven or not, in the order of the tree.
static void add_joints(const layout *layout, quantity quantity)
{
    const gait_robot *robot = layout->plan->robot;
    for (int i = robot->root + 1; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const bool slide = slides(robot, i);
        if (link->prop || !gait_joint_has_value(&link->joint))
            continue;
        gait_input input = privileged(slide ? "m/s" : "rad/s", 1);
        if (quantity == JOINT_ANGLE) {
            input.unit = slide ? "m" : "rad";
            input.offset = robot->standing[i].value;
        }
        add(layout, (reading){quantity, i}, twin_in(layout->plan->twins, i), link->joint.name,
            quantity == JOINT_ANGLE ? "position" : "velocity", input);
    }
}

static void add_angles(const layout *layout)
{
    add_servos(layout, SERVO_ANGLE);
}

static void add_rates(const layout *layout)
{
    add_servos(layout, SERVO_RATE);
}

static void add_attitude(const layout *layout)
{
    add_parts(layout, UPWARD, "sky", BODY_AXES, "+-+", sensed("", 1));
}

static void add_spin(const layout *layout)
{
    add_parts(layout, SPIN, "spin", BODY_AXES, "-+-", sensed("rad/s", layout->rate));
}

// A goal that turns has no course to be off.
static void add_heading(const layout *layout)
{
    if (layout->plan->task->goal < GAIT_GOAL_TURN_LEFT)
        add_parts(layout, HEADING, "heading", PHASES, "-+", sensed("", 1));
}

static void add_velocity(const layout *layout)
{
    add_parts(layout, BODY_VELOCITY, "velocity", BODY_AXES, "+-+",
              privileged("m/s", layout->speed));
}

static void add_height(const layout *layout)
{
    add(layout, (reading){HEIGHT, 0}, (gait_reflection){0, 1}, "trunk", "height",
        privileged("m", layout->plan->robot->leg_length));
}

static void add_commands(const layout *layout)
{
    const gait_sensor_plan *plan = layout->plan;
    const int actions = plan->robot->actuator_count;
    for (int i = 0; i < plan->task->history * actions; i++) {
        const int action = i % actions;
        gait_reflection twin = twin_in(plan->action_mirror, action);
        twin.source += i - action;
        const gait_input input = {.unit = "",
                                  .source = GAIT_INPUT_PAST_ACTION,
                                  .index = action,
                                  .age = 1 + i / actions,
                                  .scale = 1};
        char suffix[24];
        (void)snprintf(suffix, sizeof suffix, "command_%d", input.age);
        add(layout, (reading){PAST_ACTION, i}, twin, plan->outputs[action].name, suffix, input);
    }
}

// In a mirror the clock is half a turn on, so that the two sides take turns.
static void add_clock(const layout *layout)
{
    const gait_task_def *task = layout->plan->task;
    const int decisions = (int)fmax(round(task->stride / task->period), 2);
    for (int i = 0; i < GAIT_COUNT(PHASES); i++)
        add(layout, (reading){CLOCK, i}, (gait_reflection){i, -1}, "clock", PHASES[i],
            (gait_input){
                .unit = "", .source = GAIT_INPUT_CLOCK, .index = i, .age = decisions, .scale = 1});
}

// MuJoCo's qpos without x and y.
static void add_positions(const layout *layout)
{
    add_height(layout);
    add_parts(layout, QUATERNION, "orientation", WORLD_AXES, "+-+-", privileged("", 1));
    add_joints(layout, JOINT_ANGLE);
}

// MuJoCo's qvel.
static void add_velocities(const layout *layout)
{
    add_parts(layout, WORLD_VELOCITY, "velocity", WORLD_AXES + 1, "+-+", privileged("m/s", 1));
    add_spin(layout);
    add_joints(layout, JOINT_RATE);
}

static void add_steering(const layout *layout)
{
    const gait_steering limits = layout->plan->steering_limits;
    add(layout, (reading){STEERING, 0}, (gait_reflection){0, 1}, "wanted", "speed",
        (gait_input){.unit = "m/s", .source = GAIT_INPUT_COMMAND, .scale = 1 / limits.speed});
    add(layout, (reading){STEERING, 1}, (gait_reflection){1, -1}, "wanted", "turn_rate",
        (gait_input){.unit = "rad/s", .source = GAIT_INPUT_COMMAND, .scale = 1 / limits.turn_rate});
}

// Inputs come in this order, however the list is written.
static const struct {
    const char *name;
    void (*add)(const layout *layout);
    bool needs_nothing; // a robot with no sensor at all knows it
} SENSORS[] = {
    {"angles", add_angles, false},       {"rates", add_rates, false},
    {"positions", add_positions, false}, {"velocities", add_velocities, false},
    {"attitude", add_attitude, false},   {"spin", add_spin, false},
    {"heading", add_heading, false},     {"velocity", add_velocity, false},
    {"height", add_height, false},       {"commands", add_commands, true},
    {"clock", add_clock, true},
};

static bool parse_list(const char *text, bool wanted[GAIT_COUNT(SENSORS)], gait_error *error)
{
    char list[GAIT_TEXT_SIZE];
    (void)snprintf(list, sizeof list, "%s", text);
    char *rest = NULL;
    for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        gait_suggestion suggestion = {.typed = name};
        int index = 0;
        while (index < GAIT_COUNT(SENSORS) && strcasecmp(name, SENSORS[index].name) != 0)
            gait_suggest(&suggestion, SENSORS[index++].name);
        if (index == GAIT_COUNT(SENSORS))
            return gait_reject(error, "--sensors: there is no sensor '%s' (see --help)%s", name,
                               suggestion.hint);
        wanted[index] = true;
    }
    return true;
}

static bool servos_report(const gait_robot *robot)
{
    bool all = true;
    for (int i = 0; i < robot->actuator_count; i++)
        all = all && robot->actuators[i].reports_position;
    return all;
}

static bool lay_out(const layout *layout, gait_error *error)
{
    const gait_task_def *task = layout->plan->task;
    const bool usual = strcasecmp(task->sensors, "auto") == 0;
    const bool blind = usual && !servos_report(layout->plan->robot);
    bool wanted[GAIT_COUNT(SENSORS)] = {false};
    if (!parse_list(usual ? task->usual_sensors : task->sensors, wanted, error))
        return false;
    for (int i = 0; i < GAIT_COUNT(SENSORS); i++) {
        const bool stands_in = blind && SENSORS[i].add == add_commands;
        if (stands_in || (wanted[i] && (!blind || SENSORS[i].needs_nothing)))
            SENSORS[i].add(layout);
    }
    if (layout->sensors->count == 0)
        return gait_reject(error, "--sensors leaves the policy nothing to read; try angles");
    if (task->goal == GAIT_GOAL_FOLLOW)
        add_steering(layout);
    return true;
}

// Turns each twin's index within its quantity into its place among the inputs.
static void link_twins(gait_sensors *sensors)
{
    for (int i = 0; i < sensors->count; i++) {
        const reading twin = {sensors->readings[i].quantity, sensors->mirror[i].source};
        int nearest = GAIT_NO_INDEX;
        for (int k = 0; k < sensors->count; k++)
            if (sensors->readings[k].quantity == twin.quantity &&
                sensors->readings[k].index == twin.index && (nearest == GAIT_NO_INDEX || k == i))
                nearest = k;
        sensors->mirror[i].source = nearest;
    }
}

// The actuator whose joint a reading is the angle or rate of, or GAIT_NO_INDEX.
static int actuator_read(const gait_robot *robot, reading reading)
{
    if (reading.quantity == SERVO_ANGLE || reading.quantity == SERVO_RATE)
        return reading.index;
    if (reading.quantity == JOINT_ANGLE || reading.quantity == JOINT_RATE)
        return gait_link_actuator(robot, reading.index);
    return GAIT_NO_INDEX;
}

// Each torque motor gets a lightly damped spring that swings its joint at the pace of a stride, or
// slower if decisions are too far apart for that. Noise then moves a leg in rhythm, where it would
// otherwise drift to a stop and stay. NULL if there is no such motor.
static float *design_springs(const gait_sensors *sensors, const gait_sensor_plan *plan)
{
    const gait_robot *robot = plan->robot;
    const double pace = fmin(3 / gait_time_scale(robot), 0.6 / plan->task->period); // rad/s
    const double damping_ratio = 0.3;
    float *springs = NULL;
    for (int i = 0; i < sensors->count; i++) {
        const quantity read = sensors->readings[i].quantity;
        const int index = actuator_read(robot, sensors->readings[i]);
        if (index == GAIT_NO_INDEX || plan->outputs[index].is_angle ||
            robot->actuators[index].type != GAIT_ACTUATOR_MOTOR)
            continue;
        const gait_actuator *motor = &robot->actuators[index];
        const double gain =
            read == SERVO_ANGLE || read == JOINT_ANGLE ? pace * pace : 2 * damping_ratio * pace;
        const double torque = gain * gait_joint_inertia(robot, plan->standing, motor->link) /
                              sensors->inputs[i].scale;
        springs = springs ? springs : GAIT_NEW(float, sensors->count * robot->actuator_count);
        springs[i * robot->actuator_count + index] =
            (float)(-torque / (motor->gear * plan->outputs[index].span));
    }
    return springs;
}

gait_sensors *gait_sensors_create(const gait_sensor_plan *plan, gait_env_spec *spec,
                                  gait_error *error)
{
    gait_sensors *sensors = GAIT_NEW(gait_sensors, 1);
    sensors->noise = plan->task->noise;
    const double rate = 1 / gait_time_scale(plan->robot);
    if (!lay_out(&(layout){sensors, plan, plan->robot->leg_length * rate, rate}, error)) {
        gait_sensors_destroy(sensors);
        return NULL;
    }
    link_twins(sensors);
    const quantity first = sensors->readings[0].quantity;
    spec->observations = sensors->count;
    spec->springs = sensors->springs = design_springs(sensors, plan);
    spec->observes_actions =
        plan->outputs[0].is_angle && (first == SERVO_ANGLE || first == PAST_ACTION);
    spec->observation_mirror = plan->twins ? sensors->mirror : NULL;
    return sensors;
}

void gait_sensors_destroy(gait_sensors *sensors)
{
    if (!sensors)
        return;
    free(sensors->inputs);
    free(sensors->readings);
    free(sensors->mirror);
    free(sensors->springs);
    free(sensors);
}

const gait_input *gait_sensors_inputs(const gait_sensors *sensors)
{
    return sensors->inputs;
}

static double part_of(gait_vec3 vector, int index)
{
    return (double[]){vector.x, vector.y, vector.z}[index];
}

static double measure(reading reading, const gait_input *input, const gait_sensor_view *view)
{
    const gait_link_state *links = gait_world_now(view->world)->links;
    const gait_trunk *trunk = view->trunk;
    const gait_quat attitude = trunk->attitude;
    const int index = reading.index;
    switch (reading.quantity) {
    case SERVO_ANGLE:
        return gait_world_read_angle(view->world, index);
    case SERVO_RATE:
        return links[gait_world_robot(view->world)->actuators[index].link].rate;
    case JOINT_ANGLE:
        return links[index].angle;
    case JOINT_RATE:
        return links[index].rate;
    case UPWARD:
        return part_of(gait_unrotate(attitude, GAIT_Z_AXIS), index);
    case SPIN:
        return part_of(trunk->spin, index);
    case BODY_VELOCITY:
        return part_of(gait_unrotate(attitude, trunk->velocity), index);
    case WORLD_VELOCITY:
        return part_of(trunk->velocity, index);
    case QUATERNION:
        return (double[]){attitude.w, attitude.x, attitude.y, attitude.z}[index];
    case HEADING:
        return index == 0 ? sin(view->off_course) : cos(view->off_course);
    case HEIGHT:
        return trunk->height;
    case PAST_ACTION:
        return view->past_actions[index];
    case CLOCK:
        return sin(2 * GAIT_PI *
                   ((double)(view->decisions % input->age) / input->age + index / 4.0));
    case STEERING:
        return index == 0 ? view->steering.speed : view->steering.turn_rate;
    }
    return 0;
}

void gait_sensors_read(const gait_sensors *sensors, const gait_sensor_view *view, gait_rng *rng,
                       float *observation)
{
    for (int i = 0; i < sensors->count; i++) {
        const gait_input *input = &sensors->inputs[i];
        double value = (measure(sensors->readings[i], input, view) - input->offset) * input->scale;
        if (sensors->noise > 0 &&
            (input->source == GAIT_INPUT_SENSED || input->source == GAIT_INPUT_PRIVILEGED))
            value += sensors->noise * gait_rng_normal(rng);
        observation[i] = (float)value;
    }
}
