#include "sim/task/inputs.h"

#include "base/memory.h"
#include "sim/task/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    gait_inputs *inputs;
    const gait_input_plan *plan;
    double speed, rate; // m/s and rad/s that are a full scale for this robot
} layout;

// `twin` counts from the first input of the same quantity.
static void add(const layout *layout, gait_reading what, gait_reflection twin, const char *name,
                const char *suffix, gait_input input)
{
    gait_inputs *inputs = layout->inputs;
    const size_t count = (size_t)inputs->count++;
    inputs->items = gait_grow(inputs->items, count, sizeof *inputs->items);
    inputs->readings = gait_grow(inputs->readings, count, sizeof *inputs->readings);
    inputs->mirror = gait_grow(inputs->mirror, count, sizeof *inputs->mirror);
    (void)snprintf(input.name, sizeof input.name, "%s_%s", name, suffix);
    inputs->items[count] = input;
    inputs->readings[count] = what;
    inputs->mirror[count] = twin;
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
static void add_parts(const layout *layout, gait_quantity quantity, const char *name,
                      const char *const *parts, const char *signs, gait_input input)
{
    for (int i = 0; signs[i]; i++)
        add(layout, (gait_reading){quantity, i},
            (gait_reflection){i, signs[i] == '+' ? 1.0F : -1.0F}, name, parts[i], input);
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

static void add_servos(const layout *layout, gait_quantity quantity)
{
    const gait_input_plan *plan = layout->plan;
    for (int i = 0; i < plan->robot->actuator_count; i++) {
        const gait_actuator *actuator = &plan->robot->actuators[i];
        const gait_output *output = &plan->outputs[i];
        const bool slide = slides(plan->robot, actuator->link);
        gait_input input = slide ? sensed("m/s", layout->speed) : sensed("rad/s", layout->rate);
        if (quantity == GAIT_READ_SERVO_ANGLE) {
            const double span = (actuator->action_high - actuator->action_low) / 2;
            input = sensed(slide ? "m" : "rad", output->is_angle ? output->span : span);
            input.offset = output->is_angle ? output->centre : actuator->action_low + span;
        }
        if (!actuator->reports_position)
            input.source = GAIT_INPUT_PRIVILEGED;
        add(layout, (gait_reading){quantity, i}, twin_in(plan->action_mirror, i), actuator->name,
            quantity == GAIT_READ_SERVO_ANGLE ? "angle" : "rate", input);
    }
}

// Every hinge and slide below the trunk, driven or not, in the order of the tree.
static void add_joints(const layout *layout, gait_quantity quantity)
{
    const gait_robot *robot = layout->plan->robot;
    for (int i = robot->root + 1; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const bool slide = slides(robot, i);
        if (link->prop || !gait_joint_has_value(&link->joint))
            continue;
        gait_input input = privileged(slide ? "m/s" : "rad/s", 1);
        if (quantity == GAIT_READ_JOINT_ANGLE) {
            input.unit = slide ? "m" : "rad";
            input.offset = robot->standing[i].value;
        }
        add(layout, (gait_reading){quantity, i}, twin_in(layout->plan->twins, i), link->joint.name,
            quantity == GAIT_READ_JOINT_ANGLE ? "position" : "velocity", input);
    }
}

static void add_angles(const layout *layout)
{
    add_servos(layout, GAIT_READ_SERVO_ANGLE);
}

static void add_rates(const layout *layout)
{
    add_servos(layout, GAIT_READ_SERVO_RATE);
}

static void add_attitude(const layout *layout)
{
    add_parts(layout, GAIT_READ_UPWARD, "sky", BODY_AXES, "+-+", sensed("", 1));
}

static void add_spin(const layout *layout)
{
    add_parts(layout, GAIT_READ_SPIN, "spin", BODY_AXES, "-+-", sensed("rad/s", layout->rate));
}

// A goal that turns has no course to be off.
static void add_heading(const layout *layout)
{
    if (layout->plan->task->goal < GAIT_GOAL_TURN_LEFT)
        add_parts(layout, GAIT_READ_HEADING, "heading", PHASES, "-+", sensed("", 1));
}

static void add_velocity(const layout *layout)
{
    add_parts(layout, GAIT_READ_BODY_VELOCITY, "velocity", BODY_AXES, "+-+",
              privileged("m/s", layout->speed));
}

static void add_height(const layout *layout)
{
    add(layout, (gait_reading){GAIT_READ_HEIGHT, 0}, (gait_reflection){0, 1}, "trunk", "height",
        privileged("m", layout->plan->robot->leg_length));
}

static void add_commands(const layout *layout)
{
    const gait_input_plan *plan = layout->plan;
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
        add(layout, (gait_reading){GAIT_READ_PAST_ACTION, i}, twin, plan->outputs[action].name,
            suffix, input);
    }
}

// In a mirror the clock is half a turn on, so that the two sides take turns.
static void add_clock(const layout *layout)
{
    const gait_task_def *task = layout->plan->task;
    const int decisions = (int)fmax(round(task->stride / task->period), 2);
    for (int i = 0; i < GAIT_COUNT(PHASES); i++)
        add(layout, (gait_reading){GAIT_READ_CLOCK, i}, (gait_reflection){i, -1}, "clock",
            PHASES[i],
            (gait_input){
                .unit = "", .source = GAIT_INPUT_CLOCK, .index = i, .age = decisions, .scale = 1});
}

// MuJoCo's qpos without x and y.
static void add_positions(const layout *layout)
{
    add_height(layout);
    add_parts(layout, GAIT_READ_QUATERNION, "orientation", WORLD_AXES, "+-+-", privileged("", 1));
    add_joints(layout, GAIT_READ_JOINT_ANGLE);
}

// MuJoCo's qvel.
static void add_velocities(const layout *layout)
{
    add_parts(layout, GAIT_READ_WORLD_VELOCITY, "velocity", WORLD_AXES + 1, "+-+",
              privileged("m/s", 1));
    add_spin(layout);
    add_joints(layout, GAIT_READ_JOINT_RATE);
}

static void add_steering(const layout *layout)
{
    const gait_steering limits = layout->plan->steering_limits;
    add(layout, (gait_reading){GAIT_READ_STEERING, 0}, (gait_reflection){0, 1}, "wanted", "speed",
        (gait_input){.unit = "m/s", .source = GAIT_INPUT_COMMAND, .scale = 1 / limits.speed});
    add(layout, (gait_reading){GAIT_READ_STEERING, 1}, (gait_reflection){1, -1}, "wanted",
        "turn_rate",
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

static bool add_sensors(const layout *layout, gait_error *error)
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
    if (layout->inputs->count == 0)
        return gait_reject(error, "--sensors leaves the policy nothing to read; try angles");
    if (task->goal == GAIT_GOAL_FOLLOW)
        add_steering(layout);
    return true;
}

// Turns each twin's index within its quantity into its place among the inputs.
static void link_twins(gait_inputs *inputs)
{
    for (int i = 0; i < inputs->count; i++) {
        const gait_reading twin = {inputs->readings[i].quantity, inputs->mirror[i].source};
        int nearest = GAIT_NO_INDEX;
        for (int k = 0; k < inputs->count; k++)
            if (inputs->readings[k].quantity == twin.quantity &&
                inputs->readings[k].index == twin.index && (nearest == GAIT_NO_INDEX || k == i))
                nearest = k;
        inputs->mirror[i].source = nearest;
    }
}

bool gait_inputs_lay_out(gait_inputs *inputs, const gait_input_plan *plan, gait_error *error)
{
    const double rate = 1 / gait_time_scale(plan->robot);
    if (!add_sensors(&(layout){inputs, plan, plan->robot->leg_length * rate, rate}, error))
        return false;
    link_twins(inputs);
    return true;
}

void gait_inputs_free(gait_inputs *inputs)
{
    free(inputs->items);
    free(inputs->readings);
    free(inputs->mirror);
}
