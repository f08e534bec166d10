// Real servos: their figures, from assets/servos or the user's files, and which joint has which.
#ifndef GAIT_ROBOTS_SERVO_SHEET_H
#define GAIT_ROBOTS_SERVO_SHEET_H

#include "base/param.h"
#include "robots/robot.h"

#include <stdio.h>

// All at the output shaft. A figure that the file leaves out is estimated, so none is missing.
typedef struct {
    char name[GAIT_NAME_SIZE];
    double stall_torque, no_load_speed;
    double kp, kv, armature, friction, backlash, resolution, delay;
    double mass;
    gait_vec3 size; // of the case: length, width, and height along the shaft
    bool reports_position;
    char estimated[GAIT_TEXT_SIZE]; // names the figures that are not measured
} gait_servo_sheet;

typedef struct {
    char joints[GAIT_NAME_SIZE]; // a name, or a pattern such as *_knee
    gait_servo_sheet sheet;
} gait_servo_rule;

// Where several rules match a joint, the last holds.
typedef struct {
    gait_servo_rule *rules;
    int count;
} gait_servo_list;

// `choice` is as --servo takes it: "sg90", "my.servo" or "sg90,*_knee=mg90s". On success, free
// `rules`.
bool gait_servo_list_read(gait_servo_list *list, const char *choice, gait_error *error);
// One servo file that makes the same choice. The caller frees it.
char *gait_servo_list_text(const char *choice, gait_error *error);
// The rule that holds for a joint, by its own name or its actuator's, or GAIT_NO_INDEX.
int gait_servo_list_find(const gait_servo_list *list, const char *joint, const char *actuator);
bool gait_joints_match(const char *pattern, const char *joint, const char *actuator);

// The viscous drag, for back-EMF and friction together, that gives a servo its top speed.
double gait_servo_damping(const gait_servo_sheet *sheet);
// Makes an actuator and its joint behave as this servo.
void gait_servo_mount(const gait_servo_sheet *sheet, gait_actuator *actuator, gait_joint *joint);
// The lines of a servo file.
void gait_servo_sheet_write(const gait_servo_sheet *sheet, FILE *out);

#endif
