// From a kind's shape to a whole plan: its servos, masses, balance and loads.
#include "robots/templates/template.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define PLASTIC_DENSITY 1240 // kg/m3, of PLA
#define BRACKET_SHARE 0.2    // of a servo's mass, for what holds it
#define BOARD_MASS 0.025     // kg, an Arduino Uno
#define HALF_STEP 0.15       // of the leg: how far a loaded foot gets ahead of its place, or behind

static const gait_template *find_kind(const char *name)
{
    for (const gait_template *kind = gait_templates; kind->name; kind++)
        if (strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

bool gait_template_is_meant(const char *name)
{
    if (!find_kind(name))
        return false;
    gait_error no_file;
    char *path = gait_asset_find(gait_robot_assets, name, &no_file);
    const bool meant = !path;
    free(path);
    return meant;
}

bool gait_dimensions_match(const gait_dimensions *a, const gait_dimensions *b)
{
    double first[sizeof *a / sizeof(double)], second[GAIT_COUNT(first)];
    memcpy(first, a, sizeof first);
    memcpy(second, b, sizeof second);
    for (int i = 0; i < GAIT_COUNT(first); i++)
        if (first[i] != second[i] && !(isnan(first[i]) && isnan(second[i])))
            return false;
    return true;
}

bool gait_dimensions_are_given(const gait_dimensions *dimensions)
{
    const gait_dimensions none = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    return !gait_dimensions_match(dimensions, &none);
}

// The kind's own servo drives the joints for which the user names none.
static bool choose_servos(gait_plan *plan, const char *choice, gait_error *error)
{
    gait_servo_list named = {0}, *list = &plan->servos;
    if (choice[0] && !gait_servo_list_read(&named, choice, error))
        return false;
    if (named.count > 0 && strcmp(named.rules[0].joints, "*") == 0) {
        *list = named;
    } else {
        const bool read = gait_servo_list_read(list, plan->kind->servo, error);
        if (read)
            list->rules = gait_resize(list->rules, (size_t)named.count + 1, sizeof *list->rules);
        for (int i = 0; i < named.count && read; i++)
            list->rules[list->count++] = named.rules[i];
        free(named.rules);
        if (!read)
            return false;
    }
    for (int i = 0; i < list->count; i++) {
        gait_servo_sheet *sheet = &list->rules[i].sheet;
        if (!isnan(plan->dimensions.servo_mass))
            sheet->mass = plan->dimensions.servo_mass;
        if (sheet->size.x > plan->servo_size.x)
            plan->servo_size = sheet->size;
    }
    return true;
}

const gait_servo_sheet *gait_plan_servo(const gait_plan *plan, const gait_segment *segment)
{
    return &plan->servos.rules[segment->servo].sheet;
}

// The shaft comes out a quarter of the way along the case.
gait_vec3 gait_plan_case(const gait_plan *plan, const gait_segment *segment, gait_vec3 *along)
{
    *along =
        gait_length(segment->case_along) > 0 ? segment->case_along : gait_normalize(segment->reach);
    return gait_add_scaled(segment->case_shift, *along, gait_plan_servo(plan, segment)->size.x / 4);
}

static void assign_servos(gait_plan *plan)
{
    plan->servos_mass = 0;
    for (gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++) {
        for (int i = 0; i < plan->segment_count; i++) {
            gait_segment *part = &leg->segments[i];
            snprintf(part->joint, sizeof part->joint, "%s_%s", leg->name, part->role);
            part->servo = gait_servo_list_find(&plan->servos, part->joint, part->joint);
            plan->servos_mass += gait_plan_servo(plan, part)->mass;
        }
    }
}

// Printed bars and plates are as thick as suits the servos that they carry.
static void weigh(gait_plan *plan, const gait_dimensions *given)
{
    const double width = plan->servo_size.y, plate = 0.1 * width * PLASTIC_DENSITY;
    const gait_vec3 trunk = plan->trunk_size;
    const double sole = 8 * plan->sole_size.x * plan->sole_size.y * plate;
    plan->trunk_plastic = 4 * (trunk.x * trunk.y + trunk.z * (trunk.x + trunk.y)) * plate;
    double plastic = plan->trunk_plastic;
    for (gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++) {
        for (int i = 0; i < plan->segment_count; i++) {
            gait_segment *part = &leg->segments[i];
            part->plastic = BRACKET_SHARE * gait_plan_servo(plan, part)->mass +
                            3 * width * gait_length(part->reach) * plate +
                            (i + 1 == plan->segment_count ? sole : 0);
            plastic += part->plastic;
        }
    }
    gait_dimensions *size = &plan->dimensions;
    size->plastic_mass = isnan(given->plastic_mass) ? plastic : given->plastic_mass;
    plan->trunk_plastic *= size->plastic_mass / plastic;
    for (gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++)
        for (int i = 0; i < plan->segment_count; i++)
            leg->segments[i].plastic *= size->plastic_mass / plastic;
    if (isnan(given->battery_mass))
        size->battery_mass = 0.015 + plan->servos_mass / 5;
    if (isnan(given->board_mass))
        size->board_mass = BOARD_MASS;
    plan->mass = plan->servos_mass + size->plastic_mass + size->battery_mass + size->board_mass;
}

static gait_vec3 in_trunk(const gait_leg_plan *leg, gait_vec3 direction)
{
    return gait_rotate(gait_quat_about(GAIT_Z_AXIS, leg->yaw * GAIT_DEGREE), direction);
}

// The joint of a segment in the trunk's frame. The one past the last is the foot.
static gait_vec3 joint_at(const gait_leg_plan *leg, int segment)
{
    gait_vec3 point = leg->hip;
    for (int i = 0; i < segment; i++)
        point = gait_add(point, in_trunk(leg, leg->segments[i].reach));
    return point;
}

// How far the middle of the feet is ahead of the centre of mass.
static double feet_ahead(const gait_plan *plan)
{
    double feet = 0, moment = 0;
    for (const gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++) {
        feet += joint_at(leg, plan->segment_count).x / plan->leg_count;
        for (int i = 0; i < plan->segment_count; i++) {
            const gait_segment *part = &leg->segments[i];
            gait_vec3 along;
            const double joint = joint_at(leg, i).x;
            moment += gait_plan_servo(plan, part)->mass *
                      (joint + in_trunk(leg, gait_plan_case(plan, part, &along)).x);
            moment += part->plastic * (joint + in_trunk(leg, part->reach).x / 2);
        }
    }
    return feet - moment / plan->mass;
}

// A foot pushes straight up, anywhere along a short step. One that carries all is under the middle.
static void find_loads(gait_plan *plan)
{
    const double lift = plan->kind->share * plan->mass * GAIT_EARTH_GRAVITY;
    for (gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++) {
        gait_vec3 foot = joint_at(leg, plan->segment_count);
        foot.y = plan->kind->share == 1 ? 0 : foot.y;
        // A leg that sprawls steps by turning its hip, which changes no lever.
        const double step = leg->yaw == 0 ? HALF_STEP * plan->dimensions.leg : 0;
        for (int i = 0; i < plan->segment_count; i++) {
            const gait_vec3 axis = in_trunk(leg, leg->segments[i].axis);
            const double lever = gait_cross(axis, gait_sub(foot, joint_at(leg, i))).z;
            leg->segments[i].load = lift * (fabs(lever) + step * fabs(axis.y));
        }
    }
}

// It goes by the thigh and shin if both are given, and else by the servo.
static double usual_leg(const gait_plan *plan)
{
    const double links = plan->dimensions.thigh + plan->dimensions.shin;
    gait_plan usual = *plan;
    usual.dimensions.leg =
        fmax(round(100 * plan->kind->leg_in_servos * plan->servo_size.x), 2) / 100;
    if (isnan(links))
        return usual.dimensions.leg;
    usual.dimensions.thigh = usual.dimensions.shin = NAN;
    plan->kind->lay_out(&usual);
    return usual.dimensions.leg * links / (usual.dimensions.thigh + usual.dimensions.shin);
}

static void refuse_kind(const char *name, gait_error *error)
{
    gait_suggestion nearest = {.typed = name};
    char kinds[128] = "";
    for (const gait_template *kind = gait_templates; kind->name; kind++) {
        gait_suggest(&nearest, kind->name);
        gait_text_append(kinds, sizeof kinds, kind == gait_templates ? "" : ", ");
        gait_text_append(kinds, sizeof kinds, kind->name);
    }
    (void)gait_reject(error, "%s: not a template; only these are made to measure: %s%s", name,
                      kinds, nearest.hint);
}

bool gait_plan_make(gait_plan *plan, const char *kind, const gait_robot_def *def, gait_error *error)
{
    *plan = (gait_plan){.kind = find_kind(kind), .dimensions = def->dimensions};
    if (!plan->kind) {
        refuse_kind(kind, error);
        return false;
    }
    if (!choose_servos(plan, def->servo, error))
        return false;
    if (isnan(plan->dimensions.leg))
        plan->dimensions.leg = usual_leg(plan);
    // Only folded legs heed the lean, and each round leaves them a third of their imbalance.
    for (int round = 0; round < 6; round++) {
        plan->leg_count = 0;
        plan->kind->lay_out(plan);
        assign_servos(plan);
        weigh(plan, &def->dimensions);
        const double drop = plan->dimensions.thigh + plan->dimensions.shin;
        plan->lean = gait_clamp(plan->lean + 1.3 * feet_ahead(plan) / drop / GAIT_DEGREE, -15, 15);
    }
    const double sole = plan->foot_radius + plan->sole_size.z;
    plan->height = fmax(plan->height, sole - joint_at(plan->legs, plan->segment_count).z);
    find_loads(plan);
    bool all_report = true;
    for (const gait_leg_plan *leg = plan->legs; leg < plan->legs + plan->leg_count; leg++)
        for (int i = 0; i < plan->segment_count; i++)
            all_report &= gait_plan_servo(plan, &leg->segments[i])->reports_position;
    plan->has_imu = def->imu == GAIT_IMU_AUTO ? all_report : def->imu == GAIT_IMU_ON;
    return true;
}

void gait_plan_free(gait_plan *plan)
{
    free(plan->servos.rules);
}

gait_robot_source *gait_plan_source(const gait_plan *plan, gait_error *error)
{
    char *text = gait_plan_mjcf(plan);
    gait_robot_source *source = gait_robot_source_of_text(plan->kind->name, text, error);
    free(text);
    return source;
}

gait_robot_source *gait_template_source(const char *kind, const gait_robot_def *def,
                                        gait_error *error)
{
    gait_plan plan;
    if (!gait_plan_make(&plan, kind, def, error))
        return NULL;
    gait_robot_source *source = gait_plan_source(&plan, error);
    gait_plan_free(&plan);
    return source;
}
