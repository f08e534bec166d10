#include "cli/command.h"
#include "cli/console.h"
#include "robots/doctor.h"
#include "train/evaluate/standing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_MARGIN 2 // walking puts the weight on about half the legs

typedef struct {
    double period;
} check_def;

static const gait_param params[] = {
    {"period", GAIT_PARAM_REAL, GAIT_UNIT_TIME, offsetof(check_def, period), "auto", 1e-4, 100,
     "time between updates of the controls; a held pose is the same at any", NULL},
    {0},
};

static const char *const joint_types[] = {"free", "hinge", "slide", "ball", "fixed"};

static double torque_limit(const gait_actuator *actuator)
{
    return fmin(actuator->torque_high, -actuator->torque_low);
}

// The limit over the torque needed to stand; infinite for a joint that carries next to nothing.
static double margin(const gait_robot *robot, const gait_stand_result *test, int actuator)
{
    const double ratio = torque_limit(&robot->actuators[actuator]) / test->torques[actuator];
    return ratio < 1000 ? ratio : INFINITY;
}

static int depth(const gait_robot *robot, int link)
{
    const int parent = robot->links[link].parent;
    return parent == GAIT_WORLD ? 0 : 1 + depth(robot, parent);
}

// The columns that printf pads a UTF-8 text to, for it to take up `columns`.
static int padded(const char *text, int columns)
{
    for (; *text; text++)
        columns += (*text & 0xc0) == 0x80;
    return columns;
}

// Significant digits, and more where fewer would give an exponent.
static int digits_for(double value, int fewest)
{
    return (int)gait_clamp(floor(log10(value + 0.5)) + 1, fewest, 6);
}

static void print_drive(const gait_robot *robot, const gait_stand_result *test, int link)
{
    const gait_joint *joint = &robot->links[link].joint;
    const int actuator = gait_link_actuator(robot, link);
    if (actuator != GAIT_NO_INDEX) {
        const gait_actuator *drive = &robot->actuators[actuator];
        const double spare = margin(robot, test, actuator);
        // Next to nothing, beside the robot's weight on a leg, is the solver's noise.
        const bool idle =
            test->torques[actuator] < 1e-4 * robot->mass * GAIT_EARTH_GRAVITY * robot->leg_length;
        const double limit = torque_limit(drive), need = idle ? 0 : test->torques[actuator];
        printf("  %s %7.*g %7.*g", (const char *[]){"motor", "servo", "wheel"}[drive->type],
               digits_for(limit, 3), limit, digits_for(need, 2), need);
        if (idle || isinf(spare))
            printf(" %6s", "-");
        else
            printf(" %6.1f", spare);
    } else if (joint->leader != GAIT_NO_INDEX) {
        printf("  follows %s", robot->links[joint->leader].joint.name);
    }
    if (joint->backlash > 0)
        printf("  backlash %.2g deg", joint->backlash / GAIT_DEGREE);
}

static void print_tree(const gait_robot *robot, const gait_stand_result *test)
{
    int link_width = 4, joint_width = 5;
    for (int i = 0; i < robot->link_count; i++) {
        link_width = (int)fmax(link_width, depth(robot, i) + (int)strlen(robot->links[i].name));
        joint_width = (int)fmax(joint_width, (int)strlen(robot->links[i].joint.name));
    }
    printf("\n%-*s %8s  %-*s %-5s %7s %7s %7s  %s %7s %7s %6s\n", link_width, "link", "kg",
           joint_width, "joint", "type", "low", "high", "stands", "drive", "limit", "needs",
           "margin");
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const gait_joint *joint = &link->joint;
        printf("%*s%-*s %8.3g  %-*s %s", depth(robot, i), "",
               padded(link->name, link_width - depth(robot, i)), link->name, link->mass,
               padded(joint->name, joint_width), joint->name, joint_types[joint->type]);
        const bool hinge = joint->type == GAIT_JOINT_HINGE;
        const double unit = hinge ? GAIT_DEGREE : 1;
        if (gait_joint_has_value(joint))
            printf(hinge ? " %7.0f %7.0f %7.0f" : " %7.3f %7.3f %7.3f", joint->low / unit,
                   joint->high / unit, gait_shown(robot->standing[i].value / unit, hinge ? 0 : 3));
        print_drive(robot, test, i);
        puts(link->prop ? "  (prop)" : "");
    }
    puts("Hinges are in degrees and N m, slides in m and N. "
         "The margin is the limit over the need.");
}

static void print_anatomy(const gait_robot *robot)
{
    static const char *const sides[] = {"right", "middle", "left"};
    printf("\nUp is the trunk's %s axis and forward its %s. Its sides %s. ",
           gait_axis_name(robot->up), gait_axis_name(robot->forward),
           robot->twins ? "mirror each other" : "are not mirror twins");
    if (robot->leg_count == 0)
        puts("It stands on no legs.");
    else
        printf("It has %d leg%s:\n", robot->leg_count, robot->leg_count == 1 ? "" : "s");
    for (int i = 0; i < robot->leg_count; i++) {
        const gait_leg *leg = &robot->legs[i];
        printf("- %s %d, %.3g m, on %s'%s':", sides[leg->side + 1], leg->row + 1, leg->length,
               leg->flat ? "the flat sole of " : "", robot->links[leg->foot].name);
        for (int k = 0; k < leg->actuator_count; k++)
            printf("%s %s", k > 0 ? "," : "", robot->actuators[leg->actuators[k]].name);
        putchar('\n');
    }
}

static void print_lines(const char *heading, const json_t *lines)
{
    if (json_array_size(lines) > 0)
        printf("\n%s\n", heading);
    for (size_t i = 0; i < json_array_size(lines); i++)
        printf("- %s\n", json_string_value(json_array_get(lines, i)));
}

static void print_report(const gait_robot *robot, const gait_stand_result *test,
                         const json_t *report)
{
    printf("%s: %.4g kg, %d actuators, leg length %.3g m, %d pairs of shapes that may collide\n",
           robot->name, robot->mass, robot->actuator_count, robot->leg_length, robot->pair_count);
    print_tree(robot, test);
    print_anatomy(robot);
    print_lines("Assumed or repaired:", json_object_get(report, "notes"));
    print_lines("Suspected:", json_object_get(report, "suspicions"));
    printf("\nHolding its pose for %.2g s, it sags %.1f mm and tilts %.1f deg: %s.\n",
           test->seconds, gait_shown(1000 * test->sag, 1), test->tilt / GAIT_DEGREE,
           gait_stand_advice(test->outcome));
    const char *obstacle = json_string_value(json_object_get(report, "cannot_walk"));
    if (obstacle)
        printf("Verdict: %s.\n", obstacle);
}

static void append_line(void *lines, const char *line)
{
    json_array_append_new(lines, gait_json_string(line));
}

static json_t *add_array(json_t *report, const char *key)
{
    json_t *array = json_array();
    json_object_set_new(report, key, array);
    return array;
}

static json_t *describe_link(const gait_robot *robot, const gait_stand_result *test, int index)
{
    const gait_link *link = &robot->links[index];
    json_t *object = json_object();
    gait_json_text(object, "name", link->name);
    gait_json_text(object, "parent",
                   link->parent == GAIT_WORLD ? "world" : robot->links[link->parent].name);
    gait_json_real(object, "mass", link->mass);
    gait_json_text(object, "joint", link->joint.name);
    gait_json_text(object, "type", joint_types[link->joint.type]);
    if (gait_joint_has_value(&link->joint)) {
        gait_json_real(object, "low", link->joint.low);
        gait_json_real(object, "high", link->joint.high);
        gait_json_real(object, "standing", robot->standing[index].value);
        gait_json_real(object, "backlash", link->joint.backlash);
    }
    const int actuator = gait_link_actuator(robot, index);
    if (actuator != GAIT_NO_INDEX) {
        gait_json_real(object, "torque_limit", torque_limit(&robot->actuators[actuator]));
        gait_json_real(object, "standing_torque", test->torques[actuator]);
    }
    return object;
}

static json_t *describe_leg(const gait_robot *robot, const gait_leg *leg)
{
    json_t *object =
        json_pack("{s:i, s:i, s:b}", "side", leg->side, "row", leg->row, "flat", leg->flat);
    gait_json_text(object, "foot", robot->links[leg->foot].name);
    gait_json_real(object, "length", leg->length);
    json_t *actuators = add_array(object, "actuators");
    for (int i = 0; i < leg->actuator_count; i++)
        append_line(actuators, robot->actuators[leg->actuators[i]].name);
    return object;
}

static void describe_anatomy(const gait_robot *robot, json_t *report)
{
    gait_json_real(report, "leg_length", robot->leg_length);
    gait_json_text(report, "up", gait_axis_name(robot->up));
    gait_json_text(report, "forward", gait_axis_name(robot->forward));
    json_object_set_new(report, "symmetric", json_boolean(robot->twins));
    json_t *legs = add_array(report, "legs"), *feet = add_array(report, "feet");
    for (int i = 0; i < robot->leg_count; i++)
        json_array_append_new(legs, describe_leg(robot, &robot->legs[i]));
    for (int i = 0; i < robot->foot_count && robot->feet[i].expected; i++)
        append_line(feet, robot->feet[i].name);
}

static void suspect_weakness(const gait_robot *robot, const gait_stand_result *test, json_t *lines)
{
    int weakest = 0;
    for (int i = 1; i < robot->actuator_count; i++)
        weakest = margin(robot, test, i) < margin(robot, test, weakest) ? i : weakest;
    if (robot->actuator_count == 0 || margin(robot, test, weakest) >= LEAST_MARGIN)
        return;
    char line[512];
    snprintf(line, sizeof line,
             "joint '%s' needs %.0f%% of its torque just to stand, and walking takes about twice "
             "as much; use a stronger servo, shorter legs or less mass",
             robot->links[robot->actuators[weakest].link].joint.name,
             100 / margin(robot, test, weakest));
    append_line(lines, line);
}

static void describe(const gait_robot *robot, const gait_stand_result *test, json_t *report)
{
    gait_json_text(report, "name", robot->name);
    gait_json_real(report, "mass", robot->mass);
    describe_anatomy(robot, report);
    json_object_set_new(report, "stands", json_boolean(test->outcome == GAIT_STANDS));
    gait_json_text(report, "stand_test", gait_stand_advice(test->outcome));
    json_t *actuators = add_array(report, "actuators"), *notes = add_array(report, "notes");
    json_t *suspicions = add_array(report, "suspicions"), *links = add_array(report, "links");
    for (int i = 0; i < robot->actuator_count; i++)
        append_line(actuators, robot->actuators[i].name);
    for (int i = 0; i < robot->note_count; i++)
        append_line(notes, robot->notes[i]);
    gait_robot_examine(robot, append_line, suspicions);
    suspect_weakness(robot, test, suspicions);
    for (int i = 0; i < robot->link_count; i++)
        json_array_append_new(links, describe_link(robot, test, i));
}

static double middle_of(gait_range range)
{
    return (range.low + range.high) / 2;
}

// Writes the world's flags into the robot, so that it is described as it was tested.
static bool apply_conditions(gait_robot *robot, const gait_world_def *def, gait_error *error)
{
    gait_conditions conditions;
    if (!gait_conditions_resolve(&conditions, def, robot, 0, error))
        return false;
    const double strength = middle_of(conditions.strength);
    for (int i = 0; i < robot->actuator_count; i++) {
        gait_actuator *actuator = &robot->actuators[i];
        actuator->torque_low = strength > 0 ? strength * actuator->torque_low : 0;
        actuator->torque_high = strength > 0 ? strength * actuator->torque_high : 0;
        gait_joint *joint = &robot->links[actuator->link].joint;
        if (joint->type == GAIT_JOINT_HINGE)
            joint->backlash = middle_of(conditions.servos[i].backlash);
    }
    robot->links[robot->root].mass += middle_of(conditions.payload);
    robot->mass += middle_of(conditions.payload);
    free(conditions.servos);
    return true;
}

static bool run_check(const gait_call *call, gait_error *error)
{
    gait_settings settings;
    gait_settings_reset(&settings, GAIT_GROUP_ROBOT | GAIT_GROUP_WORLD);
    if (!gait_settings_apply(&settings, &call->shared, error))
        return false;
    gait_robot *robot = gait_robot_load(call->operands[0], &settings.robot, error);
    gait_stand_result test = {0};
    bool tested = robot && gait_test_standing(robot, &settings.world, &test, error);
    gait_error obstacle = {0};
    const bool may_walk = tested && gait_check_can_walk(robot, &settings.world, &obstacle);
    tested = tested && apply_conditions(robot, &settings.world, error);
    if (tested) {
        json_t *report = call->json ? json_incref(call->json) : json_object();
        describe(robot, &test, report);
        json_object_set_new(report, "cannot_walk",
                            may_walk ? json_null() : gait_json_string(obstacle.message));
        if (!may_walk && call->json)
            append_line(json_object_get(report, "suspicions"), obstacle.message);
        if (!call->json)
            print_report(robot, &test, report);
        json_decref(report);
    }
    free(test.torques);
    gait_robot_destroy(robot);
    return tested;
}

const gait_subcommand gait_check_subcommand = {
    .name = "check",
    .summary = "Explain a robot file and test whether it stands",
    .operands = "ROBOT",
    .details = "Shows the joint tree with masses, ranges and the torque needed to stand; the\n"
               "legs, up and forward; every assumption and repair; and suspected slips of unit or\n"
               "inertia. It exits 0 for any robot that loads, whether it stands or not.",
    .examples = (const char *const[]){"gaitlab check quad", "gaitlab check quad --servo sg90",
                                      "gaitlab check dog.urdf --up y --pose '*_knee=-80deg'", NULL},
    .min_operands = 1,
    .max_operands = 1,
    .params = params,
    .def_size = sizeof(check_def),
    .groups = GAIT_GROUP_ROBOT | GAIT_GROUP_WORLD,
    .run = run_check,
};
