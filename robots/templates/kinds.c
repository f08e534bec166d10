// The shape of each kind of robot. Every joint is at 0, its servo's centre, when the robot stands.
// Stances are wide and low, so that a gait can do without sensors.
#include "robots/templates/template.h"

#include "base/memory.h"

#include <string.h>

static double settle(double *dimension, double usual)
{
    if (isnan(*dimension))
        *dimension = usual;
    return *dimension;
}

// A bar that hangs down, swung towards +x by so many degrees.
static gait_vec3 bar(double length, double swing)
{
    return (gait_vec3){length * sin(swing * GAIT_DEGREE), 0, -length * cos(swing * GAIT_DEGREE)};
}

// The length of such a bar that comes down by `drop`.
static double bar_length(double drop, double swing)
{
    return drop / cos(swing * GAIT_DEGREE);
}

static gait_segment segment(const char *role, const char *link, gait_vec3 axis, double range,
                            gait_vec3 reach)
{
    return (gait_segment){
        .role = role, .link = link, .axis = axis, .low = -range, .high = range, .reach = reach};
}

static gait_leg_plan *add_leg(gait_plan *plan, const char *name, gait_vec3 hip, double yaw,
                              const gait_segment *segments, int count)
{
    gait_leg_plan *leg = &plan->legs[plan->leg_count++];
    *leg = (gait_leg_plan){.name = name, .hip = hip, .yaw = yaw};
    memcpy(leg->segments, segments, (size_t)count * sizeof *segments);
    plan->segment_count = count;
    return leg;
}

// A left leg, and its mirror image on the right.
static void add_pair(gait_plan *plan, const char *left, const char *right, gait_vec3 hip,
                     double yaw, const gait_segment *segments, int count)
{
    const gait_vec3 mirror = {1, -1, 1};
    add_leg(plan, left, hip, yaw, segments, count);
    gait_leg_plan *twin = add_leg(plan, right, gait_scale_axes(hip, mirror), -yaw, segments, count);
    for (gait_segment *part = twin->segments; part < twin->segments + count; part++) {
        part->reach = gait_scale_axes(part->reach, mirror);
        part->case_along = gait_scale_axes(part->case_along, mirror);
        part->case_shift = gait_scale_axes(part->case_shift, mirror);
    }
}

// Gives the front left hip. The usual length and width leave room for servos in the corners.
static gait_vec3 flat_trunk(gait_plan *plan, double length, double width)
{
    gait_dimensions *size = &plan->dimensions;
    const double room = 1.5 * plan->servo_size.x;
    plan->trunk_size = (gait_vec3){settle(&size->trunk_length, fmax(length * size->leg, room)) / 2,
                                   settle(&size->trunk_width, fmax(width * size->leg, room)) / 2,
                                   fmin(0.35 * plan->servo_size.z, 0.2 * size->leg)};
    return (gait_vec3){plan->trunk_size.x, plan->trunk_size.y, 0};
}

// Gives the drop from the hip to the middle of the foot.
static double round_feet(gait_plan *plan)
{
    plan->foot_radius = fmin(0.075 * plan->dimensions.leg, plan->dimensions.shin / 3);
    return plan->dimensions.leg - plan->foot_radius;
}

// The knee lifts the foot, so the shin slants outwards.
static void lay_out_spider(gait_plan *plan)
{
    gait_dimensions *size = &plan->dimensions;
    const double slant = 35, drop = round_feet(plan);
    const gait_segment leg[] = {
        segment("hip", "thigh", GAIT_Z_AXIS, 40, bar(settle(&size->thigh, 0.4 * size->leg), 90)),
        segment("knee", "shin", GAIT_Y_AXIS, 35,
                bar(settle(&size->shin, bar_length(drop, slant)), slant)),
    };
    const gait_vec3 hip = flat_trunk(plan, 1.1, 0.8);
    add_pair(plan, "fl", "fr", hip, 55, leg, GAIT_COUNT(leg));
    add_pair(plan, "rl", "rr", (gait_vec3){-hip.x, hip.y, 0}, 125, leg, GAIT_COUNT(leg));
}

static void lay_out_hexapod(gait_plan *plan)
{
    gait_dimensions *size = &plan->dimensions;
    const double thigh_slant = 75, shin_slant = 10, usual_thigh = 0.48 * size->leg;
    const double drop = round_feet(plan) + bar(usual_thigh, thigh_slant).z;
    const gait_segment leg[] = {
        segment("hip", "coxa", GAIT_Z_AXIS, 35, bar(0.28 * size->leg, 90)),
        segment("lift", "thigh", GAIT_Y_AXIS, 50,
                bar(settle(&size->thigh, usual_thigh), thigh_slant)),
        segment("knee", "shin", GAIT_Y_AXIS, 45,
                bar(settle(&size->shin, bar_length(drop, shin_slant)), shin_slant)),
    };
    const gait_vec3 hip = flat_trunk(plan, 1.7, 0.85);
    add_pair(plan, "fl", "fr", hip, 55, leg, GAIT_COUNT(leg));
    add_pair(plan, "ml", "mr", (gait_vec3){0, hip.y, 0}, 90, leg, GAIT_COUNT(leg));
    add_pair(plan, "rl", "rr", (gait_vec3){-hip.x, hip.y, 0}, 125, leg, GAIT_COUNT(leg));
}

// A thigh and shin that fold at the knee, forwards for a positive `bend`. Whatever their lengths,
// the foot is under the hip until the plan leans.
static void fold(gait_plan *plan, double drop, double bend, gait_vec3 *thigh, gait_vec3 *shin)
{
    const double usual = bar_length(drop / 2, bend);
    const gait_vec3 upper = bar(settle(&plan->dimensions.thigh, usual), bend);
    const gait_vec3 foot = gait_add(upper, bar(settle(&plan->dimensions.shin, usual), -bend));
    const double swing = atan2(foot.x, -foot.z) / GAIT_DEGREE + plan->lean;
    *thigh = bar(plan->dimensions.thigh, bend - swing);
    *shin = bar(plan->dimensions.shin, -bend - swing);
}

static void lay_out_dog(gait_plan *plan)
{
    gait_vec3 thigh, shin;
    fold(plan, round_feet(plan), -38, &thigh, &shin);
    const double out = fmax(0.22 * plan->dimensions.leg, 0.7 * plan->servo_size.z);
    const gait_segment leg[] = {
        segment("roll", "shoulder", GAIT_X_AXIS, 30, (gait_vec3){0, out, 0}),
        segment("hip", "thigh", GAIT_Y_AXIS, 55, thigh),
        segment("knee", "shin", GAIT_Y_AXIS, 55, shin),
    };
    const gait_vec3 hip = flat_trunk(plan, 1.45, 0.6);
    add_pair(plan, "fl", "fr", hip, 0, leg, GAIT_COUNT(leg));
    add_pair(plan, "rl", "rr", (gait_vec3){-hip.x, hip.y, 0}, 0, leg, GAIT_COUNT(leg));
}

// Roll and pitch share a spot at the hip and at the ankle, with the roll servo behind it.
static void lay_out_biped(gait_plan *plan)
{
    gait_dimensions *size = &plan->dimensions;
    const gait_vec3 servo = plan->servo_size;
    const double pelvis = fmin(servo.z, 0.15 * size->leg), ankle = fmin(servo.y, 0.12 * size->leg);
    const double apart = settle(&size->trunk_width, 0.36 * size->leg);
    plan->sole_size =
        (gait_vec3){0.23 * size->leg, fmin(0.13 * size->leg, 0.38 * apart), 0.016 * size->leg};
    gait_vec3 thigh, shin;
    fold(plan, size->leg - pelvis - ankle, 22, &thigh, &shin);
    gait_segment leg[] = {
        segment("hip_yaw", "pelvis", GAIT_Z_AXIS, 30, bar(pelvis, 0)),
        segment("hip_roll", "hip", GAIT_X_AXIS, 25, (gait_vec3){0}),
        segment("hip_pitch", "thigh", GAIT_Y_AXIS, 55, thigh),
        segment("knee", "shin", GAIT_Y_AXIS, 70, shin),
        segment("ankle_pitch", "ankle", GAIT_Y_AXIS, 45, (gait_vec3){0}),
        segment("ankle_roll", "foot", GAIT_X_AXIS, 25, bar(ankle - plan->sole_size.z, 0)),
    };
    leg[0].case_along = gait_scale(GAIT_X_AXIS, -1);
    leg[1].case_along = gait_scale(GAIT_Z_AXIS, -1);
    leg[3].low = -40; // just short of straight
    leg[4].case_along = leg[5].case_along = GAIT_Z_AXIS;
    leg[1].case_shift = leg[5].case_shift = (gait_vec3){-(servo.y + servo.z) / 2, 0, 0};
    add_pair(plan, "left", "right", (gait_vec3){0, apart / 2, 0}, 0, leg, GAIT_COUNT(leg));
    plan->trunk_size = (gait_vec3){settle(&size->trunk_length, 0.3 * size->leg) / 2,
                                   (apart + servo.y) / 2, 0.15 * size->leg};
    plan->trunk_centre.z = plan->trunk_size.z + 0.3 * pelvis;
}

// The sled lies on the floor, and the arm arches over to touch it ahead.
static void lay_out_crawler(gait_plan *plan)
{
    gait_dimensions *size = &plan->dimensions;
    round_feet(plan);
    const double upper = settle(&size->thigh, 0.5 * size->leg);
    const double lower = settle(&size->shin, 0.5 * size->leg);
    const double front = flat_trunk(plan, 0.9, 0.6).x;
    plan->trunk_size.z = fmin(plan->trunk_size.z, 0.08 * size->leg);
    plan->height = plan->trunk_size.z;
    const gait_vec3 shoulder = {0.8 * front, 0, 2 * plan->trunk_size.z};
    const double drop = plan->height + shoulder.z - plan->foot_radius;
    const double rise = asin(gait_clamp((lower - drop) / upper, -0.9, 0.6));
    const double slant = acos(gait_clamp((drop + upper * sin(rise)) / lower, 0, 1));
    const gait_segment arm[] = {
        segment("shoulder", "boom", GAIT_Y_AXIS, 30, bar(upper, 90 + rise / GAIT_DEGREE)),
        segment("elbow", "forearm", GAIT_Y_AXIS, 40, bar(lower, slant / GAIT_DEGREE)),
    };
    add_leg(plan, "arm", shoulder, 0, arm, GAIT_COUNT(arm));
}

// In a tripod the middle leg of one side takes as much as both corners of the other.
const gait_template gait_templates[] = {
    {"spider", "Four sprawling legs on 8 servos", "sg90", 3.6, "on two legs", 0.5, lay_out_spider},
    {"dog", "Four upright legs on 12 servos", "mg996r", 3.9, "on two legs", 0.5, lay_out_dog},
    {"hexapod", "Six sprawling legs on 18 servos", "mg90s", 3.6, "on three legs", 0.5,
     lay_out_hexapod},
    {"biped", "Two legs with flat feet, on 12 servos", "xl430", 4.1, "on one leg", 1,
     lay_out_biped},
    {"crawler", "A sled that drags itself by an arm on 2 servos", "sg90", 5.4,
     "with its front lifted", 0.35, lay_out_crawler},
    {0},
};
