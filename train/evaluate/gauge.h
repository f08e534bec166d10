// Watches every physics step of an episode, for what tells a good gait from a bad one.
#ifndef GAIT_TRAIN_EVALUATE_GAUGE_H
#define GAIT_TRAIN_EVALUATE_GAUGE_H

#include "sim/task/meter.h"

// Shares are of the episode's time.
typedef struct {
    double reversals;   // times a second that a driven joint changed direction, mean over joints
    double foot_lift;   // m at the top of a swing, for the foot that lifts least; NAN without legs
    double flight;      // share with nothing on the ground
    double stumbling;   // share with more than the feet on it
    double saturation;  // share with a motor at its limit, mean over motors
    double motor_load;  // RMS torque over the limit, of the hottest motor
    double uprightness; // mean cosine of the trunk's tilt
} gait_style;

typedef struct gait_gauge gait_gauge;

gait_gauge *gait_gauge_create(const gait_meter *meter); // borrows it, just after a reset
// A gait_world_observer whose context is the gauge.
void gait_gauge_step(void *gauge, const gait_world *world);
gait_style gait_gauge_finish(gait_gauge *gauge); // and destroys it

#endif
