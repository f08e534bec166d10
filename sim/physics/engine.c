#include "sim/physics/engine.h"

#include "base/memory.h"
#include "sim/physics/ode_guard.h"
#include "sim/physics/welds.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(dReal) == sizeof(double), "gaitlab needs ODE built in double precision");

// The share of a joint's drift that a step removes. A high one also gives back the energy that a
// turning link loses by moving along its tangent.
static const double JOINT_ERP = 0.8;
// A loop closed in a plane repeats a constraint, which must therefore give a little.
static const double LOOP_SOFTNESS = 1e-4;
// The motor row of a joint that has no use for it. With it every joint is one whole block.
static const gait_row IDLE = {GAIT_ROW_JOINT, 0, 1e30, INFINITY};

// In ODE's units of speed: far above its rounding, and far below anything that shows.
static const double LARGEST_NUDGE = 1e-6;
static const double GOLDEN_SHARE = 0.6180339887498949; // its multiples never repeat

struct gait_engine {
    const gait_robot *robot;
    double timestep, payload;
    // ODE's solver loses its precision unless masses and inertias are near 1, so it works in units
    // of this many m and kg. Powers of two convert without rounding.
    double length_unit, per_length_unit, mass_unit;
    double nudge;  // added to the next row's speed; 0 unless ties are being broken
    bool poisoned; // a row or force of this step was not a usable number
    gait_ode_guard *guard;
    dWorldID world; // the guard's
    dJointGroupID rows;
    dContact contact; // scratch
    // Per link:
    double *held_at;
    gait_weld *welds;
    int *carriers;
    bool *driven;     // this step has a GAIT_ROW_JOINT for it
    dBodyID *bodies;  // its carrier's
    dJointID *joints; // NULL if it is free or held
};

static dBodyID body_of(const gait_engine *engine, int link)
{
    return link == GAIT_WORLD ? NULL : engine->bodies[link];
}

// A position, velocity or acceleration in ODE's units.
static gait_vec3 shrunk(const gait_engine *engine, gait_vec3 vector)
{
    return gait_scale(vector, engine->per_length_unit);
}

static void set_mass(const gait_engine *engine, int index)
{
    dMass mass = engine->welds[index].mass;
    dMassAdjust(&mass, mass.mass / engine->mass_unit);
    for (int i = 0; i < GAIT_COUNT(mass.I); i++)
        mass.I[i] /= engine->length_unit * engine->length_unit;
    dBodySetMass(engine->bodies[index], &mass);
}

// The motion of a frame that is fixed in a body.
static gait_body carried(const gait_body *body, gait_pose offset)
{
    const gait_pose pose = gait_compose(body->pose, offset);
    return (gait_body){pose, gait_body_velocity_at(body, pose.position), body->spin};
}

// Places a carrier's body so that the carrier has this state.
static void place_body(const gait_engine *engine, int link, const gait_body *state)
{
    dBodyID body = engine->bodies[link];
    gait_body whole = *state;
    if (engine->welds[link].shared)
        whole = carried(state, gait_pose_inverse(engine->welds[link].offset));
    const gait_vec3 at = shrunk(engine, whole.pose.position);
    const gait_vec3 velocity = shrunk(engine, whole.velocity);
    const gait_quat turn = state->pose.rotation;
    const dQuaternion exact = {turn.w, turn.x, turn.y, turn.z};
    dBodySetPosition(body, at.x, at.y, at.z);
    // dBodySetQuaternion would normalise again, and a resumed run would part from the original.
    memcpy((dReal *)dBodyGetQuaternion(body), exact, sizeof exact);
    dRfromQ((dReal *)dBodyGetRotation(body), exact);
    dBodySetLinearVel(body, velocity.x, velocity.y, velocity.z);
    dBodySetAngularVel(body, state->spin.x, state->spin.y, state->spin.z);
}

static dJointID attach(const gait_engine *engine, dJointID joint, int link, int other)
{
    dJointAttach(joint, body_of(engine, link), body_of(engine, other));
    return joint;
}

static dJointID make_joint(const gait_engine *engine, int index, gait_pose frame)
{
    const gait_link *link = &engine->robot->links[index];
    const gait_vec3 at = shrunk(engine, gait_transform(frame, link->joint.anchor));
    const gait_vec3 axis = gait_rotate(frame.rotation, link->joint.axis);
    dJointID joint = NULL;
    switch (link->joint.type) {
    case GAIT_JOINT_HINGE:
        joint = attach(engine, dJointCreateHinge(engine->world, NULL), index, link->parent);
        dJointSetHingeAnchor(joint, at.x, at.y, at.z);
        dJointSetHingeAxis(joint, axis.x, axis.y, axis.z);
        break;
    case GAIT_JOINT_SLIDE:
        joint = attach(engine, dJointCreateSlider(engine->world, NULL), index, link->parent);
        dJointSetSliderAxis(joint, axis.x, axis.y, axis.z);
        break;
    case GAIT_JOINT_BALL:
        joint = attach(engine, dJointCreateBall(engine->world, NULL), index, link->parent);
        dJointSetBallAnchor(joint, at.x, at.y, at.z);
        break;
    case GAIT_JOINT_FIXED:
        joint = attach(engine, dJointCreateFixed(engine->world, NULL), index, link->parent);
        dJointSetFixed(joint);
        break;
    case GAIT_JOINT_FREE:
        break;
    }
    return joint;
}

static void set_tie(void (*set)(dJointID, int, dReal), dJointID joint, gait_row row)
{
    set(joint, dParamVel, row.speed);
    set(joint, dParamCFM, row.compliance);
    set(joint, dParamFMax, row.bound);
}

static void drive_joint(const gait_engine *engine, int link, gait_row row)
{
    const gait_joint *joint = &engine->robot->links[link].joint;
    if (engine->joints[link] && gait_joint_has_value(joint))
        set_tie(joint->type == GAIT_JOINT_HINGE ? dJointSetHingeParam : dJointSetSliderParam,
                engine->joints[link], row);
}

static void close_loop(const gait_engine *engine, const gait_loop *loop, const gait_pose *frames)
{
    const int other = loop->links[1];
    if (body_of(engine, loop->links[0]) == body_of(engine, other))
        return;
    const gait_vec3 first =
        shrunk(engine, gait_transform(frames[loop->links[0]], loop->anchors[0]));
    // ODE takes the first anchor in the world, but the second from its body's centre of mass.
    const gait_vec3 second = shrunk(
        engine, other == GAIT_WORLD ? loop->anchors[1]
                                    : gait_transform(engine->welds[other].offset,
                                                     gait_sub(loop->anchors[1],
                                                              engine->robot->links[other].centre)));
    dJointID joint = attach(engine, dJointCreateBall(engine->world, NULL), loop->links[0], other);
    dJointSetBallAnchor(joint, first.x, first.y, first.z);
    dJointSetBallAnchor2(joint, second.x, second.y, second.z);
    dJointSetBallParam(joint, dParamCFM,
                       LOOP_SOFTNESS * engine->timestep * engine->mass_unit / engine->robot->mass);
}

// Joints are made with every link at rest, since ODE takes that pose as their zero.
static void build(gait_engine *engine)
{
    const gait_robot *robot = engine->robot;
    engine->guard = gait_ode_guard_create();
    engine->world = gait_ode_guard_world(engine->guard);
    engine->rows = dJointGroupCreate(0);
    const gait_vec3 gravity = shrunk(engine, robot->gravity);
    dWorldSetGravity(engine->world, gravity.x, gravity.y, gravity.z);
    dWorldSetERP(engine->world, JOINT_ERP);
    dWorldSetCFM(engine->world, 1e-10 * engine->timestep);

    gait_weld_links(robot, engine->held_at, engine->payload, engine->welds, engine->carriers);
    gait_pose *frames = GAIT_NEW(gait_pose, robot->link_count);
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        if (engine->carriers[i] != i) {
            const gait_joint_position held = {.value = engine->held_at[i]};
            frames[i] = gait_link_pose(link, frames[link->parent], &held);
            engine->bodies[i] = engine->bodies[link->parent];
            engine->joints[i] = NULL;
            continue;
        }
        frames[i] = link->parent == GAIT_WORLD ? link->rest
                                               : gait_compose(frames[link->parent], link->rest);
        const gait_body at_rest = {
            .pose = {gait_transform(frames[i], link->centre), frames[i].rotation}};
        engine->bodies[i] = dBodyCreate(engine->world);
        dBodySetFiniteRotationMode(engine->bodies[i], 1);
        set_mass(engine, i);
        place_body(engine, i, &at_rest);
        engine->joints[i] = make_joint(engine, i, frames[i]);
    }
    for (int i = 0; i < robot->loop_count; i++)
        close_loop(engine, &robot->loops[i], frames);
    free(frames);
}

gait_engine *gait_engine_create(const gait_robot *robot, double timestep)
{
    gait_engine *engine = GAIT_NEW(gait_engine, 1);
    engine->robot = robot;
    engine->timestep = timestep;
    engine->length_unit = exp2(round(log2(robot->leg_length / 4)));
    engine->per_length_unit = 1 / engine->length_unit;
    engine->mass_unit = exp2(round(log2(robot->mass / 32)));
    engine->held_at = GAIT_NEW(double, robot->link_count);
    for (int i = 0; i < robot->link_count; i++)
        engine->held_at[i] = NAN;
    engine->welds = GAIT_NEW(gait_weld, robot->link_count);
    engine->carriers = GAIT_NEW(int, robot->link_count);
    engine->driven = GAIT_NEW(bool, robot->link_count);
    engine->bodies = GAIT_NEW(dBodyID, robot->link_count);
    engine->joints = GAIT_NEW(dJointID, robot->link_count);
    build(engine);
    return engine;
}

static void demolish(const gait_engine *engine)
{
    dJointGroupDestroy(engine->rows);
    gait_ode_guard_destroy(engine->guard);
}

void gait_engine_destroy(gait_engine *engine)
{
    if (!engine)
        return;
    demolish(engine);
    free(engine->held_at);
    free(engine->welds);
    free(engine->carriers);
    free(engine->driven);
    free(engine->bodies);
    free(engine->joints);
    free(engine);
}

void gait_engine_assemble(gait_engine *engine, const double *held_at, double payload)
{
    const gait_robot *robot = engine->robot;
    const size_t size = (size_t)robot->link_count * sizeof *held_at;
    const bool welded_alike = memcmp(engine->held_at, held_at, size) == 0;
    if (welded_alike && payload == engine->payload)
        return;
    memcpy(engine->held_at, held_at, size);
    engine->payload = payload;
    // A load on one part of a body moves its centre of mass, from which its joints are measured.
    if (welded_alike && !engine->welds[robot->root].shared) {
        gait_weld_links(robot, held_at, payload, engine->welds, engine->carriers);
        set_mass(engine, robot->root);
    } else {
        demolish(engine);
        build(engine);
    }
}

const int *gait_engine_carriers(const gait_engine *engine)
{
    return engine->carriers;
}

void gait_engine_place(gait_engine *engine, const gait_body *bodies)
{
    for (int i = 0; i < engine->robot->link_count; i++)
        if (engine->carriers[i] == i)
            place_body(engine, i, &bodies[i]);
}

// A frictionless contact is ODE's one-sided linear row. It leaves the normal's length alone.
static void add_push(gait_engine *engine, const gait_freedom *freedom, gait_row row)
{
    const double sign = row.type == GAIT_ROW_AT_LEAST ? 1 : -1;
    const gait_vec3 normal = gait_scale(freedom->direction, sign);
    const gait_vec3 at = shrunk(engine, freedom->point);
    // Clearing a whole dContact for every row would cost more than making the joint.
    dContact *contact = &engine->contact;
    contact->surface.mode = dContactMotionN | dContactSoftCFM;
    contact->surface.motionN = sign * row.speed;
    contact->surface.soft_cfm = row.compliance;
    memcpy(contact->geom.pos, &at, sizeof at);
    memcpy(contact->geom.normal, &normal, sizeof normal);
    attach(engine, dJointCreateContact(engine->world, engine->rows, contact), freedom->link,
           freedom->other);
}

static void add_linear_tie(const gait_engine *engine, const gait_freedom *freedom, gait_row row)
{
    const gait_vec3 axis = freedom->direction;
    dJointID motor = attach(engine, dJointCreateLMotor(engine->world, engine->rows), freedom->link,
                            freedom->other);
    dJointSetLMotorNumAxes(motor, 1);
    dJointSetLMotorAxis(motor, 0, 0, axis.x, axis.y, axis.z);
    set_tie(dJointSetLMotorParam, motor, row);
}

static void add_angular(const gait_engine *engine, const gait_freedom *freedom, gait_row row)
{
    const gait_vec3 axis = freedom->direction;
    dJointID motor = attach(engine, dJointCreateAMotor(engine->world, engine->rows), freedom->link,
                            freedom->other);
    dJointSetAMotorNumAxes(motor, 1);
    dJointSetAMotorAxis(motor, 0, 0, axis.x, axis.y, axis.z);
    if (row.type == GAIT_ROW_TIE) {
        set_tie(dJointSetAMotorParam, motor, row);
        return;
    }
    // A stop is ODE's one-sided angular row. The motor's angle stays 0, so a stop at +-1 rad is
    // passed by exactly 1 rad, and its ERP sets the row's speed.
    const double sign = row.type == GAIT_ROW_AT_LEAST ? 1 : -1;
    dJointSetAMotorParam(motor, sign > 0 ? dParamLoStop : dParamHiStop, sign);
    dJointSetAMotorParam(motor, dParamStopERP, sign * row.speed * engine->timestep);
    dJointSetAMotorParam(motor, dParamStopCFM, row.compliance);
}

// ODE asserts on a NaN deep inside its step, so whatever could lead to one is kept from it.
static bool accepts(gait_engine *engine, double size)
{
    engine->poisoned = engine->poisoned || !(size < 1e60);
    return !engine->poisoned;
}

void gait_engine_break_ties(gait_engine *engine)
{
    engine->nudge = LARGEST_NUDGE / 2;
}

void gait_engine_add_row(gait_engine *engine, const gait_freedom *freedom, gait_row row)
{
    const double stiffness = fabs(row.compliance) > 1e-60 ? 0 : INFINITY;
    if (!accepts(engine, fabs(row.speed) + row.compliance + stiffness +
                             gait_dot(freedom->direction, freedom->direction)))
        return;
    const double force_unit =
        engine->mass_unit * engine->length_unit * (freedom->linear ? 1 : engine->length_unit);
    const double per_speed_unit = freedom->linear ? engine->per_length_unit : 1;
    row = (gait_row){row.type, row.speed * per_speed_unit,
                     row.compliance * force_unit * per_speed_unit, row.bound / force_unit};
    if (engine->nudge > 0) {
        row.speed += engine->nudge;
        engine->nudge = fmod(engine->nudge + GOLDEN_SHARE * LARGEST_NUDGE, LARGEST_NUDGE);
    }
    engine->driven[freedom->link] |= row.type == GAIT_ROW_JOINT;
    if (row.type == GAIT_ROW_JOINT)
        drive_joint(engine, freedom->link, row);
    else if (!freedom->linear)
        add_angular(engine, freedom, row);
    else if (row.type == GAIT_ROW_TIE)
        add_linear_tie(engine, freedom, row);
    else
        add_push(engine, freedom, row);
}

void gait_engine_add_force(gait_engine *engine, int link, gait_vec3 force)
{
    force = gait_scale(shrunk(engine, force), 1 / engine->mass_unit);
    const gait_vec3 at = shrunk(engine, engine->welds[link].offset.position);
    if (accepts(engine, gait_dot(force, force)))
        dBodyAddForceAtRelPos(engine->bodies[link], force.x, force.y, force.z, at.x, at.y, at.z);
}

void gait_engine_add_torque(gait_engine *engine, int link, gait_vec3 torque)
{
    torque = gait_scale(shrunk(engine, shrunk(engine, torque)), 1 / engine->mass_unit);
    if (accepts(engine, gait_dot(torque, torque)))
        dBodyAddTorque(engine->bodies[link], torque.x, torque.y, torque.z);
}

static gait_vec3 vector(const dReal *values)
{
    return (gait_vec3){values[0], values[1], values[2]};
}

static gait_body read_body(const gait_engine *engine, dBodyID body)
{
    const dReal *turn = dBodyGetQuaternion(body);
    return (gait_body){
        .pose = {gait_scale(vector(dBodyGetPosition(body)), engine->length_unit),
                 {turn[0], turn[1], turn[2], turn[3]}},
        .velocity = gait_scale(vector(dBodyGetLinearVel(body)), engine->length_unit),
        .spin = vector(dBodyGetAngularVel(body)),
    };
}

bool gait_engine_solve(gait_engine *engine, gait_body *bodies)
{
    for (int i = 0; i < engine->robot->link_count; i++) {
        if (!engine->driven[i])
            drive_joint(engine, i, IDLE);
        engine->driven[i] = false;
    }
    const gait_step_result result = engine->poisoned
                                        ? GAIT_STEP_UNSOLVED
                                        : gait_ode_guard_step(engine->guard, engine->timestep);
    const bool stepped = !engine->poisoned && result != GAIT_STEP_BROKEN;
    engine->poisoned = false;
    engine->nudge = 0;
    if (!stepped) {
        demolish(engine);
        build(engine);
        return false;
    }
    dJointGroupEmpty(engine->rows);
    for (int i = engine->robot->link_count - 1; i >= 0; i--) {
        bodies[i] = read_body(engine, engine->bodies[i]);
        if (!engine->welds[i].shared)
            continue;
        bodies[i] = carried(&bodies[i], engine->welds[i].offset);
        // The links' states are what is saved, so the next step must depend on them alone.
        if (engine->carriers[i] == i)
            place_body(engine, i, &bodies[i]);
    }
    return result == GAIT_STEP_SOLVED;
}
