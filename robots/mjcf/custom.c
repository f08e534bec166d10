// What MJCF has no words for, kept where MuJoCo passes over it:
//   <text name="gaitlab:servo:*_knee" data="backlash=2deg, reports-position=off"/>
//   <text name="gaitlab:imu" data="off"/>
#include "base/memory.h"
#include "robots/mjcf/reader.h"
#include "robots/servo_sheet.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "gaitlab:"
#define SERVO_PREFIX PREFIX "servo:"

typedef struct {
    double backlash, resolution, delay;
    bool reports_position;
} servo_traits;

#define FIELD(name) offsetof(servo_traits, name)

static const gait_param trait_params[] = {
    {"backlash", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(backlash), "0", 0, 20 * GAIT_DEGREE, NULL,
     NULL},
    {"resolution", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(resolution), "0", 0, 20 * GAIT_DEGREE,
     NULL, NULL},
    {"delay", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(delay), "0", 0, 2, NULL, NULL},
    {"reports-position", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, FIELD(reports_position), "on", 0, 0,
     NULL, NULL},
    {0},
};

static bool set_traits(gait_actuator *actuator, gait_joint *joint, const char *data,
                       gait_error *error)
{
    servo_traits traits = {joint->backlash, actuator->resolution, actuator->delay,
                           actuator->reports_position};
    char *lines = gait_format("%s", data);
    for (char *comma = lines; (comma = strchr(comma, ','));)
        *comma = '\n';
    const bool read = gait_params_parse(trait_params, &traits, lines, (gait_place){0}, error);
    free(lines);
    joint->backlash = traits.backlash;
    actuator->resolution = traits.resolution;
    actuator->delay = traits.delay;
    actuator->reports_position = traits.reports_position;
    return read;
}

static bool read_servo(gait_robot *robot, const char *joints, const char *data, gait_error *error)
{
    gait_suggestion nearest = {.typed = joints};
    bool found = false;
    for (int i = 0; i < robot->actuator_count; i++) {
        gait_actuator *actuator = &robot->actuators[i];
        gait_joint *joint = &robot->links[actuator->link].joint;
        if (joint->type != GAIT_JOINT_HINGE)
            continue;
        gait_suggest(&nearest, joint->name);
        if (!gait_joints_match(joints, joint->name, actuator->name))
            continue;
        if (!set_traits(actuator, joint, data, error))
            return false;
        found = true;
    }
    return found || gait_reject(error, "no driven hinge is called '%s'%s", joints,
                                nearest.hint[0] ? nearest.hint : "; remove this <text>");
}

static bool read_entry(gait_draft *draft, const char *name, const char *data)
{
    static const gait_param imu = {"imu", GAIT_PARAM_SWITCH, .initial = "off"};
    if (strncmp(name, SERVO_PREFIX, strlen(SERVO_PREFIX)) == 0)
        return read_servo(draft->robot, name + strlen(SERVO_PREFIX), data, draft->error);
    if (strcmp(name, PREFIX "imu") != 0)
        return gait_reject(draft->error,
                           "unknown entry '%s'; use " PREFIX "imu or " SERVO_PREFIX "JOINT", name);
    bool on = false;
    const bool read = gait_param_set(&imu, &on, data, draft->error);
    draft->imu = on ? GAIT_IMU_ON : GAIT_IMU_OFF;
    return read;
}

static bool read_text(gait_mjcf *reader, xmlNode *node)
{
    const char *name = gait_xml_text(node, "name"), *data = gait_xml_text(node, "data");
    if (!name || strncmp(name, PREFIX, strlen(PREFIX)) != 0 ||
        read_entry(reader->draft, name, data ? data : ""))
        return true;
    gait_error_locate(reader->error, gait_xml_place(node));
    return false;
}

bool gait_mjcf_read_custom(gait_mjcf *reader)
{
    return gait_mjcf_visit(reader, "custom", "text", read_text);
}
