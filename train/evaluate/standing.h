// The stand test: holding its standing pose, a robot should come to rest upright.
#ifndef GAIT_TRAIN_EVALUATE_STANDING_H
#define GAIT_TRAIN_EVALUATE_STANDING_H

#include "sim/physics/world.h"

typedef enum {
    GAIT_STANDS,
    GAIT_STAND_DIVERGES,
    GAIT_STAND_FALLS,
    GAIT_STAND_FLIES,
    GAIT_STAND_TOPPLES,
    GAIT_STAND_SINKS,
    GAIT_STAND_MOVES,
    GAIT_STAND_LIES,
} gait_stand_outcome;

typedef struct {
    gait_stand_outcome outcome;
    double seconds;
    double tilt;     // rad at the end
    double sag;      // m that the trunk has come down by then
    double speed;    // m/s of the fastest link, over the last quarter
    double *torques; // per actuator: its mean need over the last quarter; the caller frees them
} gait_stand_result;

// Resets a world to the standing pose, with every actuator holding it.
void gait_stand_up(gait_world *world);

bool gait_test_standing(const gait_robot *robot, const gait_world_def *def,
                        gait_stand_result *result, gait_error *error);
// What happened and, unless it stands, what to try.
const char *gait_stand_advice(gait_stand_outcome outcome);

// What a link's joint must give in the standing pose, if the legs share the weight evenly.
double gait_holding_torque(const gait_robot *robot, int link, double payload);
// False, with the figures and a remedy, for a robot that surely cannot walk: its motors cannot even
// hold it up, or nothing can stop it from falling one way. Most robots pass without a physics step.
bool gait_check_can_walk(const gait_robot *robot, const gait_world_def *def, gait_error *error);

#endif
