// The way from a setpoint to a motor law: limits, resolution, delay, strength and lost power.
#ifndef GAIT_SIM_PHYSICS_SERVO_H
#define GAIT_SIM_PHYSICS_SERVO_H

#include "base/archive.h"

#include "sim/physics/drivetrain.h"

// A target angle, or where that is NAN a torque.
typedef struct {
    double target, torque;
} gait_setpoint;

typedef struct {
    const gait_actuator *actuator;
    double delay;      // in steps
    double lag;        // in steps: the time constant of its filter
    double resolution; // rad
    double offset;     // rad: the joint's angle when the servo is at its own zero
    int cut;           // 1 while it has no power
    gait_setpoint latest;
    gait_setpoint lagging; // what its filter has made of the setpoints so far
    gait_setpoint *sent;   // a ring of the setpoints at past steps
    int sent_count, newest;
} gait_servo;

// `longest_delay` is in steps. Free `sent` afterwards.
gait_servo gait_servo_make(const gait_actuator *actuator, double longest_delay);
void gait_servo_persist(gait_servo *servo, gait_archive *archive);
// Until the first setpoint arrives, a position servo holds `angle`.
void gait_servo_reset(gait_servo *servo, double angle);

void gait_servo_control(gait_servo *servo, double control);
void gait_servo_aim(gait_servo *servo, double angle);
// The nearest angle that the servo can be told or can report.
double gait_servo_round(const gait_servo *servo, double angle);
// Moves on by one step, and gives the law for it. Its target is 0 without a loop, as is its kp.
gait_motor gait_servo_tick(gait_servo *servo, double strength);
// Adds a motor's drag to that law. A loop around it can ask only for what its controls allow.
void gait_servo_add_drag(const gait_servo *servo, double strength, double angle, double rate,
                         gait_motor *motor);

#endif
