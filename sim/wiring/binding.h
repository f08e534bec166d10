// Finds a wiring's names on a robot, which need not be the one that it was designed for.
#ifndef GAIT_SIM_WIRING_BINDING_H
#define GAIT_SIM_WIRING_BINDING_H

#include "sim/wiring/wiring.h"

typedef struct {
    int *subjects, *critic_subjects; // per reading: the index that its quantity reads
    int *actuators;                  // per output
    // All NULL unless left and right are alike in the robot and in the wiring.
    gait_reflection *observation_mirror, *critic_mirror, *action_mirror;
} gait_binding;

// Takes a zeroed binding, which must be freed whether or not this succeeds.
bool gait_bind(gait_binding *binding, const gait_wiring *wiring, const gait_robot *robot,
               gait_error *error);
void gait_binding_free(gait_binding *binding);

// A quantity's subjects are its parts, or the robot's actuators, links or legs.
int gait_subject_count(const gait_robot *robot, const gait_quantity *quantity);
// NULL for a link that has no value to read.
const char *gait_subject_name(const gait_robot *robot, const gait_quantity *quantity, int index);

// Each is GAIT_NO_INDEX if there is none of that name.
int gait_find_subject(const gait_robot *robot, const gait_reading *reading);
int gait_find_actuator(const gait_robot *robot, const char *name);
int gait_find_output(const gait_wiring *wiring, const char *name);

// The link whose joint a reading is of, or GAIT_NO_INDEX.
int gait_link_read(const gait_robot *robot, const gait_reading *reading);
bool gait_reads_slide(const gait_robot *robot, const gait_reading *reading);
// Of an input of the controller, and of an output, on a robot that the wiring binds to.
const char *gait_input_unit(const gait_wiring *wiring, const gait_robot *robot, int index);
const char *gait_output_unit(const gait_wiring *wiring, const gait_robot *robot, int index);

#endif
