// The robot's rigid bodies in ODE, and the extra constraint rows that last for one step.
#ifndef GAIT_SIM_PHYSICS_ENGINE_H
#define GAIT_SIM_PHYSICS_ENGINE_H

#include "robots/robot.h"

typedef struct gait_engine gait_engine;

// A link's centre of mass and axes, and their motion along the world's axes.
typedef struct {
    gait_pose pose;
    gait_vec3 velocity, spin;
} gait_body;

// A way in which `link` can move against `other`: a turn about `direction`, or a move along it.
typedef struct {
    int link, other;
    bool linear;
    gait_vec3 direction;
    gait_vec3 point; // where a linear force acts
} gait_freedom;

typedef enum {
    GAIT_ROW_JOINT,    // a tie along the link's own hinge or slide, which costs least; one a step
    GAIT_ROW_TIE,      // any force up to `bound`, either way
    GAIT_ROW_AT_LEAST, // only a positive force
    GAIT_ROW_AT_MOST,  // only a negative force
} gait_row_type;

// Applies force = (speed - the freedom's speed after the step) / compliance, as far as allowed.
typedef struct {
    gait_row_type type;
    double speed, compliance, bound;
} gait_row;

gait_engine *gait_engine_create(const gait_robot *robot, double timestep);
void gait_engine_destroy(gait_engine *engine); // accepts NULL

// Welds each link to its parent at a value of its joint, unless that is NAN, and loads the trunk
// with so many kg. The bodies must then be placed again.
void gait_engine_assemble(gait_engine *engine, const double *held_at, double payload);
// Per link, the first of those that it is welded to, or itself. No row may act between these.
const int *gait_engine_carriers(const gait_engine *engine);
// Takes one body per link, bit for bit.
void gait_engine_place(gait_engine *engine, const gait_body *bodies);
void gait_engine_add_row(gait_engine *engine, const gait_freedom *freedom, gait_row row);
void gait_engine_add_force(gait_engine *engine, int link, gait_vec3 force);
void gait_engine_add_torque(gait_engine *engine, int link, gait_vec3 torque);
// Steps, and forgets the rows and forces. After a failure the bodies must be placed again.
bool gait_engine_solve(gait_engine *engine, gait_body *bodies);

static inline gait_vec3 gait_body_velocity_at(const gait_body *body, gait_vec3 point)
{
    return gait_add(body->velocity, gait_cross(body->spin, gait_sub(point, body->pose.position)));
}

// The velocity of `link` against `other` at a point. Lever arms come from `posed` and motion from
// `moving`, so that it can be what a row saw during a step.
gait_vec3 gait_relative_velocity(const gait_body *posed, const gait_body *moving, int link,
                                 int other, gait_vec3 point);
double gait_freedom_speed(const gait_freedom *freedom, const gait_body *posed,
                          const gait_body *moving);

#endif
