// Every kind of actuator is shorthand for <general>, and all kinds in a class share one default.
#include "robots/mjcf/reader.h"

#include <string.h>

// The order of GAIT_MJCF_ACTUATORS.
enum {
    GENERAL,
    MOTOR,
    POSITION,
    VELOCITY,
    INTVELOCITY,
    DAMPER,
    CYLINDER,
    MUSCLE,
    ADHESION
};

// What a shorthand writes in its own words; NAN where it does not.
typedef struct {
    double kv, damping_ratio, time_constant[2], diameter;
} shorthand;

static void set_types(gait_mjcf_actuator *actuator, int dynamics, int gain, int bias)
{
    actuator->dynamics_type = dynamics;
    actuator->gain_type = gain;
    actuator->bias_type = bias;
}

static void expand_servo(const shorthand *own, gait_mjcf_actuator *actuator)
{
    const double lag = own->time_constant[0];
    const int dynamics = isnan(lag) ? actuator->dynamics_type
                         : lag > 0  ? GAIT_MJCF_FILTER_EXACT
                                    : GAIT_MJCF_PLAIN;
    set_types(actuator, dynamics, GAIT_MJCF_PLAIN, GAIT_MJCF_AFFINE);
    actuator->bias[1] = -actuator->gain[0];
    // MuJoCo keeps a damping ratio in the same slot, as a positive number.
    if (!isnan(own->kv) || !isnan(own->damping_ratio))
        actuator->bias[2] = isnan(own->kv) ? own->damping_ratio : -own->kv;
}

static void expand(int kind, const shorthand *own, gait_mjcf_actuator *actuator)
{
    double *gain = actuator->gain;
    if (!isnan(own->time_constant[0]))
        actuator->dynamics[0] = own->time_constant[0];
    if (kind != GENERAL && kind != POSITION)
        set_types(actuator, GAIT_MJCF_PLAIN, GAIT_MJCF_PLAIN, GAIT_MJCF_PLAIN);
    if (kind == DAMPER || kind == ADHESION)
        actuator->control.enforced = GAIT_MJCF_TRUE;
    switch (kind) {
    case MOTOR:
        gain[0] = 1;
        break;
    case POSITION:
        expand_servo(own, actuator);
        break;
    case INTVELOCITY:
        expand_servo(own, actuator);
        actuator->dynamics_type = GAIT_MJCF_INTEGRATOR;
        break;
    case VELOCITY:
        gain[0] = isnan(own->kv) ? gain[0] : own->kv;
        memcpy(actuator->bias, (double[]){0, 0, -gain[0]}, 3 * sizeof(double));
        actuator->bias_type = GAIT_MJCF_AFFINE;
        break;
    case DAMPER:
        gain[0] = 0;
        actuator->gain_type = GAIT_MJCF_AFFINE;
        break;
    case CYLINDER:
        gain[0] = isnan(own->diameter) ? gain[0] : GAIT_PI / 4 * own->diameter * own->diameter;
        set_types(actuator, GAIT_MJCF_FILTER, GAIT_MJCF_PLAIN, GAIT_MJCF_AFFINE);
        break;
    case MUSCLE:
        set_types(actuator, GAIT_MJCF_MUSCLE, GAIT_MJCF_MUSCLE_LAW, GAIT_MJCF_MUSCLE_LAW);
        break;
    default:
        break;
    }
}

bool gait_mjcf_overlay_actuator(gait_mjcf *reader, const xmlNode *node,
                                gait_mjcf_actuator *actuator)
{
    shorthand own = {NAN, NAN, {NAN, NAN}, NAN};
    const gait_xml_field fields[] = {
        {.names = "gear", .numbers = actuator->gear, .least = 1, .most = 6},
        GAIT_MJCF_FLAG("ctrllimited", &actuator->control.enforced),
        {.names = "ctrlrange", .numbers = actuator->control.ends, .most = 2, .unbounded = true},
        GAIT_MJCF_FLAG("forcelimited", &actuator->force.enforced),
        {.names = "forcerange", .numbers = actuator->force.ends, .most = 2, .unbounded = true},
        GAIT_MJCF_FLAG("actlimited", &actuator->activation.enforced),
        {.names = "actrange", .numbers = actuator->activation.ends, .most = 2, .unbounded = true},
        {.names = "inheritrange", .numbers = &actuator->inherit_range, .unsigned_only = true},
        {.names = "delay", .numbers = &actuator->delay, .unsigned_only = true},
        {.names = "kp area gain", .numbers = actuator->gain, .unsigned_only = true},
        {.names = "kv", .numbers = &own.kv, .unsigned_only = true},
        {.names = "dampratio", .numbers = &own.damping_ratio, .unsigned_only = true},
        {.names = "timeconst",
         .numbers = own.time_constant,
         .least = 1,
         .most = 2,
         .unsigned_only = true},
        {.names = "diameter", .numbers = &own.diameter},
        {.names = "gainprm", .numbers = actuator->gain, .least = 1, .most = 10},
        {.names = "biasprm bias", .numbers = actuator->bias, .least = 1, .most = 10},
        {.names = "dynprm", .numbers = actuator->dynamics, .least = 1, .most = 10},
        {.names = "gaintype",
         .choice = &actuator->gain_type,
         .choices = "fixed affine muscle user"},
        {.names = "biastype", .choice = &actuator->bias_type, .choices = "none affine muscle user"},
        {.names = "dyntype",
         .choice = &actuator->dynamics_type,
         .choices = "none filter filterexact integrator muscle user"},
        {.names = "armature damping", .remedy = "give it to the joint"},
        {.names = "site refsite body cranksite slidersite",
         .remedy = "drive a joint or a fixed tendon"},
        {.names =
             "name class joint jointinparent tendon group user lengthrange actearly actdim "
             "cranklength nsample interp range force scale lmin lmax vmax fpmax fvmax tausmooth"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    const int kind = gait_word_index(GAIT_MJCF_ACTUATORS, gait_xml_name(node));
    if (kind == MOTOR && (gait_xml_text(node, "kp") || !isnan(own.kv)))
        return gait_xml_reject(
            reader->error, node,
            "a <motor> gives torque and has no kp or kv; write <position> for a servo");
    expand(kind, &own, actuator);
    return true;
}
