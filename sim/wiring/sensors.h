// All that a policy or a critic can read, in one table.
#ifndef GAIT_SIM_WIRING_SENSORS_H
#define GAIT_SIM_WIRING_SENSORS_H

#include "sim/task/meter.h"

// What a quantity has one value for.
typedef enum {
    GAIT_PER_PART,     // each of its `parts`
    GAIT_PER_ACTUATOR, // each that the policy moves
    GAIT_PER_JOINT,    // each hinge and slide below the trunk, driven or not
    GAIT_PER_LEG,
} gait_quantity_spread;

// What measures it on a real robot.
typedef enum {
    GAIT_BY_NOTHING, // that small robots commonly have
    GAIT_BY_SERVO,
    GAIT_BY_IMU,
} gait_device;

// The reading that a policy sees as 1, and the one that it sees as 0.
typedef enum {
    GAIT_SCALE_ONE,      // 1 and 0
    GAIT_SCALE_STANDING, // 1 from the joint's standing value
    GAIT_SCALE_BAND,     // the end and the centre of the band that the joint's actions span
    GAIT_SCALE_LENGTH,   // the robot's own units, and 0
    GAIT_SCALE_SPEED,
    GAIT_SCALE_RATE,
} gait_full_scale;

// A quantity, and the inputs NAME_PART or JOINT_NAME that it gives.
typedef struct {
    const char *sensor; // as --sensors spells it; several quantities may share one
    const char *name;
    const char *unit; // where it begins "rad", a slide's begins "m"
    // `index` is a part, an actuator, a link or a leg.
    double (*read)(const gait_meter *meter, int index);
    gait_quantity_spread spread;
    const char *const *parts;
    const char *mirror; // a + or - for each part: what a left-right mirror does to it
    gait_full_scale scale;
    gait_device device;
    double noise, bias; // deviations for a cheap sensor, in the unit
} gait_quantity;

extern const gait_quantity gait_quantities[]; // a NULL sensor ends it

// Two sensors read nothing, since the controller knows them.
#define GAIT_PAST_ACTIONS_SENSOR "commands"
#define GAIT_CLOCK_SENSOR "clock"

// Adds every sensor's name to a text, with commas between them.
void gait_list_sensors(char *text, size_t size);
// Whether a list with commas, such as that of --sensors, names this one.
bool gait_sensors_include(const char *list, const char *sensor);
// Refuses an unknown name with the nearest one.
bool gait_sensors_check(const char *flag, const char *list, gait_error *error);
// Whether the robot has what it takes to measure it.
bool gait_can_measure(const gait_robot *robot, const gait_quantity *quantity);

#endif
