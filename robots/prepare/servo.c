// Real servos by name, from the files in assets/servos or the user's own.
#include "robots/prepare/stages.h"

#include <stdlib.h>

const gait_asset_kind gait_servo_assets = {"servos", ".servo", "servo"};

// All at the output shaft.
typedef struct {
    double stall_torque, no_load_speed;
    double kp, kv, armature, friction, backlash, resolution;
    bool reports_position;
    char estimated[GAIT_TEXT_SIZE];
} servo_def;

#define SERVO_REAL(key, field, in, most, text)                                                     \
    {                                                                                              \
        .name = (key), .type = GAIT_PARAM_REAL, .unit = (in),                                      \
        .offset = offsetof(servo_def, field), .initial = "0", .max = (most), .help = (text)        \
    }

static const gait_param servo_params[] = {
    SERVO_REAL("stall-torque", stall_torque, GAIT_UNIT_NONE, 1e5, "N m"),
    SERVO_REAL("no-load-speed", no_load_speed, GAIT_UNIT_NONE, 1e3, "rad/s"),
    SERVO_REAL("kp", kp, GAIT_UNIT_NONE, 1e7, "N m/rad"),
    SERVO_REAL("kv", kv, GAIT_UNIT_NONE, 1e6, "N m s/rad, besides back-EMF"),
    SERVO_REAL("armature", armature, GAIT_UNIT_NONE, 1e3, "kg m2"),
    SERVO_REAL("friction", friction, GAIT_UNIT_NONE, 1e5, "N m"),
    SERVO_REAL("backlash", backlash, GAIT_UNIT_ANGLE, 20 * GAIT_DEGREE, "total play"),
    SERVO_REAL("resolution", resolution, GAIT_UNIT_ANGLE, 20 * GAIT_DEGREE, "smallest step"),
    {.name = "reports-position",
     .type = GAIT_PARAM_SWITCH,
     .offset = offsetof(servo_def, reports_position),
     .initial = "off",
     .help = "whether a controller can read its angle"},
    {.name = "estimated",
     .type = GAIT_PARAM_TEXT,
     .offset = offsetof(servo_def, estimated),
     .initial = "",
     .help = "the figures that are not measured"},
    {0},
};

static bool read_servo(const char *path, servo_def *servo, gait_error *error)
{
    gait_params_reset(servo_params, servo);
    if (!gait_params_read(servo_params, servo, path, error))
        return false;
    const gait_place place = {path, 0};
    if (servo->stall_torque == 0 || servo->no_load_speed == 0)
        return gait_reject_at(
            error, place, "a servo needs stall-torque (N m) and no-load-speed (rad/s); add them");
    if (servo->friction >= servo->stall_torque)
        return gait_reject_at(error, place, "friction must be below stall-torque; lower it");
    return true;
}

static void fit(const servo_def *servo, gait_actuator *actuator, gait_joint *joint)
{
    // Damping alone sets the top speed. It stands for back-EMF and viscous friction together.
    joint->damping = (servo->stall_torque - servo->friction) / servo->no_load_speed;
    joint->armature = servo->armature > 0 ? servo->armature : 0.02 * joint->damping;
    joint->friction = servo->friction;
    joint->backlash = servo->backlash;
    actuator->type = GAIT_ACTUATOR_SERVO;
    actuator->gear = 1;
    actuator->control_low = joint->low;
    actuator->control_high = joint->high;
    actuator->torque_low = -servo->stall_torque;
    actuator->torque_high = servo->stall_torque;
    actuator->kp = servo->kp > 0 ? servo->kp : servo->stall_torque / (10 * GAIT_DEGREE);
    actuator->kv = servo->kv;
    actuator->resolution = servo->resolution;
    actuator->reports_position = servo->reports_position;
}

bool gait_fit_servo(gait_draft *draft, const char *name_or_path)
{
    if (!name_or_path[0])
        return true;
    char *path = gait_asset_find(gait_servo_assets, name_or_path, draft->error);
    servo_def servo;
    const bool read = path && read_servo(path, &servo, draft->error);
    free(path);
    if (!read)
        return false;
    gait_robot *robot = draft->robot;
    for (int i = 0; i < robot->actuator_count; i++) {
        gait_joint *joint = &robot->links[robot->actuators[i].link].joint;
        if (joint->type == GAIT_JOINT_HINGE)
            fit(&servo, &robot->actuators[i], joint);
    }
    gait_draft_note(draft, "hinges are driven by %s: %.3g N m at stall, %.3g rad/s unloaded%s%s",
                    name_or_path, servo.stall_torque, servo.no_load_speed,
                    servo.estimated[0] ? "; estimated: " : "", servo.estimated);
    return true;
}
