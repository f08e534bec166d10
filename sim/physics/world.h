// A robot in motion. A world serves one thread at a time, and a step allocates nothing.
#ifndef GAIT_SIM_PHYSICS_WORLD_H
#define GAIT_SIM_PHYSICS_WORLD_H

#include "base/archive.h"
#include "base/random.h"
#include "robots/robot.h"
#include "sim/collision/terrain.h"
#include "sim/physics/conditions.h"

typedef struct gait_world gait_world;

typedef struct {
    gait_pose pose;     // of the link's frame
    gait_vec3 velocity; // m/s of its centre of mass, along the world's axes
    gait_vec3 spin;     // rad/s, along the world's axes
    double angle, rate; // of its hinge or slide, unwrapped, on the link's side of the backlash
    double rotor_angle, rotor_rate; // on the motor's side
    double target;                  // the angle that its servo is aiming at; NAN without one
    double motor_torque;            // over the last step
} gait_link_state;

// A contact that bore force during the last step.
typedef struct {
    int link, other; // `other` may be GAIT_WORLD
    gait_vec3 position, normal;
    gait_vec3 force; // N on `link`
    double slip;     // m/s
} gait_contact;

// The arrays are the world's, and are current until its next step or reset.
typedef struct {
    double time; // s since the reset
    const gait_link_state *links;
    const gait_contact *contacts;
    int contact_count;
    int64_t retries, divergences; // steps that the solver had to repeat or give up, ever
} gait_world_state;

// Borrows the robot. The time step is shortened if need be to divide `period`, which may be 0.
// The world starts in the robot's written pose, with the middle of every range.
gait_world *gait_world_create(const gait_robot *robot, const gait_world_def *def, double period,
                              gait_error *error);
void gait_world_destroy(gait_world *world); // accepts NULL
void gait_world_persist(gait_world *world, gait_archive *archive);

const gait_robot *gait_world_robot(const gait_world *world);
const gait_world_state *gait_world_now(const gait_world *world);
const gait_conditions *gait_world_conditions(const gait_world *world);
const gait_terrain *gait_world_terrain(const gait_world *world);
double gait_world_timestep(const gait_world *world);
double gait_world_height_of(const gait_world *world, gait_vec3 point); // above the ground under it

// This episode's conditions. The delay, in s, is the first actuator's.
typedef struct {
    double friction, strength, payload, delay;
} gait_world_draws;

gait_world_draws gait_world_drawn(const gait_world *world);

// Puts the robot at rest in a pose (one position per link), lifted clear of any terrain, with
// zero controls. Ranges are drawn from `rng`; NULL takes their middles.
void gait_world_reset(gait_world *world, const gait_joint_position *pose, gait_rng *rng);
// Promises that an actuator will only hold this angle. From the next reset its link is welded to
// its parent, which makes the joint rigid and nearly free to simulate. It is still reported, with
// no torque, and its commands are ignored. A jam or a cut frees it until it is mended and reset.
// One that pulls a tendon is only aimed there.
void gait_world_hold(gait_world *world, int actuator, double angle);
// Sets a control in the actuator's own units. It holds until the next, and acts after the delay.
void gait_world_control(gait_world *world, int actuator, double control);
// The same for a target angle, around which a torque motor is given a servo loop.
// A wheel is given a speed.
void gait_world_aim(gait_world *world, int actuator, double angle);
// What an actuator is doing. These are its link's figures, unless it pulls a tendon.
typedef struct {
    double angle, rate, rotor_rate, torque;
} gait_drive_state;

gait_drive_state gait_world_drive(const gait_world *world, int actuator);
// The angle of an actuator as its servo reports it, to its resolution.
double gait_world_read_angle(const gait_world *world, int actuator);
// False if the step could not be solved. The state is then the one before it, and needs a reset.
bool gait_world_step(gait_world *world);

// Called after every step, on the stepping thread, for traces and displays. NULL removes it.
typedef void gait_world_observer(void *context, const gait_world *world);
void gait_world_observe(gait_world *world, gait_world_observer *observer, void *context);

typedef enum {
    GAIT_SET_FRICTION, // `value` against the ground
    GAIT_SET_BACKLASH, // `value` rad in every driven joint
    GAIT_SET_STRENGTH, // `value` times the file's motors
    GAIT_JAM_JOINT,    // locks the joint of `link` at `value`, or where it is if that is NAN
    GAIT_CUT_JOINT,    // takes away its motor's power
    GAIT_MEND_JOINT,
    GAIT_PUSH_LINK, // `impulse` N s on `link` during the next step
} gait_change_type;

// Meddling with a running world. All but a push outlast resets, and all are persisted.
typedef struct {
    gait_change_type type;
    int link;
    double value;
    gait_vec3 impulse;
} gait_change;

void gait_world_change(gait_world *world, const gait_change *change);
// The present value of one of the three GAIT_SET_ settings; the largest where joints differ.
double gait_world_setting(const gait_world *world, gait_change_type setting);

#endif
