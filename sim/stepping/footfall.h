// When each foot is on the ground within a stride.
#ifndef GAIT_SIM_STEPPING_FOOTFALL_H
#define GAIT_SIM_STEPPING_FOOTFALL_H

#include "base/param.h"
#include "robots/robot.h"

enum {
    GAIT_MAX_STEPPING_LEGS = 64
};

typedef struct {
    int leg_count;                         // 0 leaves the stepping to the learner
    double duty;                           // share of a stride that a foot is on the ground
    double phases[GAIT_MAX_STEPPING_LEGS]; // per leg: when it lands, as a share of a stride
} gait_footfall;

// Where a foot should be.
typedef struct {
    double along;   // share of its stroke, from 0.5 on landing to -0.5 on leaving
    double height;  // share of its lift
    double support; // 1 while it bears its full part of the weight, and 0 in the air
} gait_foot_plan;

// Reads --footfall, and replaces `auto` in its text. Unless `allowed`, the footfall is free.
bool gait_choose_footfall(gait_footfall *footfall, char text[GAIT_TEXT_SIZE],
                          const gait_robot *robot, bool allowed, gait_error *error);
// Neighbours along a side and across the body take turns: a walk on two legs, a trot on four and a
// tripod on six. With fewer than two it has no legs.
gait_footfall gait_usual_footfall(const gait_robot *robot);

// `time` is in strides.
gait_foot_plan gait_plan_foot(const gait_footfall *footfall, int leg, double time);

// Its feet stand abreast, so that it stays up only by balancing.
bool gait_must_balance(const gait_robot *robot);
// For a quadruped that stands wide, like a lizard: how far its feet are from its middle plane, in
// leg lengths. Otherwise 0.
double gait_sprawl(const gait_robot *robot);
// The leg that is another's mirror image, in a robot with twins.
int gait_twin_leg(const gait_robot *robot, int leg);
// What a left-right mirror does to the clock: -1 where the sides take turns, 1 where they move
// together, and 0 where they do neither.
float gait_footfall_mirror(const gait_footfall *footfall, const gait_robot *robot);

#endif
