#include "sim/physics/wear.h"

#include "sim/physics/contacts.h"
#include "sim/stepping/footfall.h"
#include "sim/task/timing.h"

// Lengths are in leg lengths, times in the robot's own time, and masses in its mass.
typedef struct {
    gait_range friction, strength, gear_friction; // times the file's
    gait_range payload, mass_shift, push;
    gait_range backlash, delay; // beyond the servo's own
    gait_range horn_offset;
} figures;

// The ranges reach past the worn robot, so that it is no corner case.
static const figures FIGURES[] = {
    [GAIT_AS_WRITTEN] = {.friction = {NAN, NAN}, .strength = {1, 1}, .gear_friction = {1, 1}},
    [GAIT_RANDOMISED] = {.friction = {0.5, 1.2},
                         .strength = {0.78, 1.12},
                         .gear_friction = {0.5, 1.5},
                         .payload = {0, 0.14},
                         .mass_shift = {0, 0.04},
                         .push = {0, 0.15},
                         .backlash = {0, 1 * GAIT_DEGREE},
                         .delay = {0, 0.18},
                         .horn_offset = {0, 2 * GAIT_DEGREE}},
    [GAIT_WORN] = {.friction = {0.6, 0.6},
                   .strength = {0.85, 0.85},
                   .gear_friction = {1, 1},
                   .payload = {0.1, 0.1},
                   .backlash = {0.5 * GAIT_DEGREE, 0.5 * GAIT_DEGREE},
                   .delay = {0.15, 0.15},
                   .horn_offset = {1.5 * GAIT_DEGREE, 1.5 * GAIT_DEGREE}},
};

static gait_range scaled(gait_range range, double unit, double base)
{
    return (gait_range){base + unit * range.low, base + unit * range.high};
}

void gait_wear_apply(gait_conditions *conditions, const gait_robot *robot)
{
    const figures *wear = &FIGURES[conditions->wear];
    const double time = gait_time_scale(robot);
    conditions->friction = scaled(wear->friction, gait_ground_friction(robot), 0);
    // A biped's one standing foot bears all the shear, so it trains on slicker floors than it
    // meets.
    if (conditions->wear == GAIT_RANDOMISED && gait_must_balance(robot))
        conditions->friction.low *= 0.7;
    conditions->strength = wear->strength;
    conditions->gear_friction = wear->gear_friction;
    conditions->payload = scaled(wear->payload, robot->mass, 0);
    conditions->mass_shift = scaled(wear->mass_shift, robot->leg_length, 0);
    conditions->push = scaled(wear->push, robot->leg_length / time, 0);
    conditions->horn_offset = wear->horn_offset;
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_actuator *actuator = &robot->actuators[i];
        const gait_joint *joint = &robot->links[actuator->link].joint;
        conditions->servos[i] = (gait_servo_conditions){
            .backlash = scaled(wear->backlash, joint->type == GAIT_JOINT_HINGE, joint->backlash),
            .delay = scaled(wear->delay, time, actuator->delay),
            .resolution = {actuator->resolution, actuator->resolution},
        };
    }
}
