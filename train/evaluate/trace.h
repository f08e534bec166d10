// Streams the trunk's pose, each joint's angle, target and torque, and each foot's load to a CSV
// file.
#ifndef GAIT_TRAIN_EVALUATE_TRACE_H
#define GAIT_TRAIN_EVALUATE_TRACE_H

#include "sim/physics/world.h"

typedef struct gait_trace gait_trace;

gait_trace *gait_trace_open(const char *path, const gait_robot *robot, gait_error *error);
// A gait_world_observer whose context is the trace.
void gait_trace_row(void *trace, const gait_world *world);
// False if any row could not be written. Accepts NULL.
bool gait_trace_close(gait_trace *trace, gait_error *error);

#endif
