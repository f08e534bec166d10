#include "sim/stepping/catching.h"

#include "assets/export/controller.h"

static const double NUDGE = 1e-4;   // rad or m
static const double HANDOVER = 0.1; // of a stride, from a foot's swinging to its standing and back
static const double SETTLING = 0.1; // likewise, before a leg that has landed shows the velocity
static const double EARLINESS = 0.01; // likewise, for the servos' lag

// What a foot does about the errors in one plane. Rates count times the time of a fall. What moves
// with the lean is a share of how far the lean itself has swept the foot.
typedef enum {
    KEEP,        // it stays where it has come to be, so that only the trunk's lean loads the hip
    RIGHT,       // standing, it goes on with the lean, which pushes the trunk back
    DAMP,        // and with the spin
    PRESS,       // and the low side's reaches down
    ANKLE_PLACE, // its sole turns against the body's distance from it
    ANKLE_SPEED, // and against the body's velocity
    ANKLE_LEAN,  // and against the lean
    STEP_SPEED,  // swinging, it lands the way that the body is moving
    STEP_PLACE,  // and the way that the body has left the other foot
    LEVEL,       // it undoes the lean
    LEAD,        // and the spin
    CLEAR,       // and the low side's draws up
    REACH,       // share of the swing in which it gets to where it will land
    TRUST,       // share by which a decision moves the estimate of velocity
    GAIN_COUNT
} gain;

// Forward and sideways. They are from evolutionary searches without a policy, in a randomised
// world: one over five robots with firm servos, and one over three with soft ones.
// clang-format off
static const double FIRM[GAIN_COUNT][2] = {
    [KEEP] = {0.6, 0.65}, [RIGHT] = {0.7, -0.04}, [DAMP] = {0.26, 0.01}, [PRESS] = {0, 0.23},
    [ANKLE_PLACE] = {0.43, 0.57}, [ANKLE_SPEED] = {0.87, 0.51}, [ANKLE_LEAN] = {1.29, 0.34},
    [STEP_SPEED] = {0.91, 0.55}, [STEP_PLACE] = {0.99, 0.51},
    [LEVEL] = {1.34, 1.14}, [LEAD] = {-0.19, 0.36}, [CLEAR] = {1.02, 0.69},
    [REACH] = {0.85, 0.85}, [TRUST] = {0.95, 0.95},
};
static const double SOFT[GAIN_COUNT][2] = {
    [KEEP] = {0.67, 0.34}, [RIGHT] = {1.28, 0.42}, [DAMP] = {0.32, 0.2}, [PRESS] = {0, 0.79},
    [ANKLE_PLACE] = {1.18, 0.14}, [ANKLE_SPEED] = {1.17, 1.16}, [ANKLE_LEAN] = {2.85, 0.89},
    [STEP_SPEED] = {0.82, 1.12}, [STEP_PLACE] = {0.97, 0.49},
    [LEVEL] = {0.76, 1.92}, [LEAD] = {0.08, 0.16}, [CLEAR] = {3.77, 2.78},
    [REACH] = {0.44, 0.44}, [TRUST] = {0.56, 0.56},
};
// clang-format on

typedef struct {
    gait_vec3 lean, spin, places[2], velocity;
} errors;

static double height_of(const gait_kinematics *standing)
{
    return fmax(-standing->legs[0].home.z, 0.3 * standing->robot->leg_length);
}

double gait_leg_softness(const gait_kinematics *standing)
{
    const gait_range firm_to_soft = {0.8,
                                     2.2}; // gravity's pull on a leaning leg, over its stiffness
    const gait_robot *robot = standing->robot;
    double compliance = 0;
    for (int j = 0; j < robot->legs[0].actuator_count; j++)
        compliance += pow(standing->legs[0].slopes[j].move.x, 2) /
                      robot->actuators[robot->legs[0].actuators[j]].kp;
    const double give = compliance * robot->mass * GAIT_EARTH_GRAVITY / height_of(standing);
    return gait_clamp((give - firm_to_soft.low) / (firm_to_soft.high - firm_to_soft.low), 0, 1);
}

// Rotors that outweigh the robot itself answer late, and a strong reflex would only rock it.
static double authority_of(const gait_robot *robot, double height)
{
    const gait_leg *leg = &robot->legs[0];
    double rotor = 0;
    for (int j = 0; j < leg->actuator_count; j++)
        rotor += robot->links[robot->actuators[leg->actuators[j]].link].joint.armature /
                 leg->actuator_count;
    return 1 / (1 + 2 * rotor / (robot->mass * height * height));
}

gait_catching gait_catching_make(const gait_robot *robot, const gait_footfall *footfall)
{
    gait_catching self = {.standing = gait_kinematics_make(robot), .footfall = footfall};
    self.height = height_of(&self.standing);
    self.softness = gait_leg_softness(&self.standing);
    self.authority = authority_of(robot, self.height);
    return self;
}

void gait_catching_free(gait_catching *self)
{
    gait_kinematics_free(&self->standing);
}

static gait_vec3 angular_momentum(const gait_link *link, gait_quat rotation, gait_vec3 spin)
{
    const gait_vec3 own = gait_unrotate(rotation, spin);
    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] =
            link->inertia[i][0] * own.x + link->inertia[i][1] * own.y + link->inertia[i][2] * own.z;
    return gait_rotate(rotation, (gait_vec3){parts[0], parts[1], parts[2]});
}

// `nudged` has a pose per link.
static gait_feet_slopes slopes_to(const gait_catching *self, const gait_pose *nudged)
{
    const gait_robot *robot = self->standing.robot;
    const gait_pose *standing = self->standing.standing;
    gait_feet_slopes slopes;
    for (int l = 0; l < 2; l++) {
        const gait_leg *leg = &robot->legs[l];
        const gait_vec3 sole = gait_transform(standing[leg->foot], leg->sole);
        const gait_vec3 nudged_sole = gait_transform(nudged[leg->foot], leg->sole);
        gait_vec3 linear = {0}, angular = {0};
        for (int i = 0; i < robot->link_count; i++) {
            const gait_link *link = &robot->links[i];
            if (link->prop)
                continue;
            const gait_vec3 arm = gait_sub(gait_transform(standing[i], link->centre), sole);
            const gait_vec3 move =
                gait_sub(gait_sub(gait_transform(nudged[i], link->centre), nudged_sole), arm);
            const gait_vec3 turn = gait_quat_to_vector(
                gait_quat_mul(nudged[i].rotation, gait_quat_inverse(standing[i].rotation)));
            linear = gait_add_scaled(linear, move, link->mass);
            angular = gait_add_scaled(angular, gait_cross(arm, move), link->mass);
            angular = gait_add(angular, angular_momentum(link, standing[i].rotation, turn));
        }
        const double scale = -1 / (NUDGE * robot->mass);
        slopes.places[l] = gait_unrotate(self->standing.axes, gait_scale(linear, scale));
        slopes.velocities[l] =
            gait_unrotate(self->standing.axes,
                          gait_scale(gait_cross(angular, GAIT_Z_AXIS), scale / self->height));
    }
    return slopes;
}

gait_feet_slopes gait_slopes_of_turn(const gait_catching *self, gait_vec3 axis)
{
    const gait_kinematics *body = &self->standing;
    const gait_quat turn = gait_quat_about(gait_rotate(body->axes, axis), NUDGE);
    for (int i = 0; i < body->robot->link_count; i++)
        body->poses[i] = (gait_pose){.position = gait_rotate(turn, body->standing[i].position),
                                     .rotation = gait_quat_mul(turn, body->standing[i].rotation)};
    return slopes_to(self, body->poses);
}

gait_feet_slopes gait_slopes_of_joint(const gait_catching *self, int link)
{
    const gait_kinematics *body = &self->standing;
    for (int i = 0; i < body->robot->link_count; i++)
        body->nudged[i] = body->robot->standing[i];
    body->nudged[link].value += NUDGE;
    (void)gait_robot_follow(body->robot, body->nudged);
    gait_robot_poses(body->robot, body->nudged, body->poses);
    return slopes_to(self, body->poses);
}

// Of a leg, from the middle of its stance: -0.5 to 0.5.
static double phase_of(const gait_catching *self, int leg, double time)
{
    return remainder(time - self->footfall->phases[leg] - self->footfall->duty / 2, 1);
}

// 1 within `half` of the middle of the stance, easing to 0 outside it.
static double within(double phase, double half)
{
    return gait_clamp(0.5 + (half - fabs(phase)) / HANDOVER, 0, 1);
}

static double gain_of(const gait_catching *self, int plane, gain which)
{
    return FIRM[which][plane] + self->softness * (SOFT[which][plane] - FIRM[which][plane]);
}

double gait_catching_trust(const gait_catching *self, int leg, double time)
{
    return gain_of(self, 0, TRUST) * within(phase_of(self, leg, time - SETTLING), 0.25);
}

static gait_vec3 mix(double a, gait_vec3 u, double b, gait_vec3 v)
{
    return gait_add_scaled(gait_scale(u, a), v, b);
}

static gait_foot_shift standing_goal(const gait_catching *self, const double *gains,
                                     const errors *off, int leg)
{
    const gait_vec3 home = self->standing.legs[leg].home;
    const gait_vec3 righting = mix(gains[RIGHT], off->lean, gains[DAMP], off->spin);
    const gait_vec3 behind =
        mix(gains[ANKLE_PLACE], off->places[leg], gains[ANKLE_SPEED], off->velocity);
    gait_foot_shift goal = {
        .move = mix(1, gait_cross(righting, home), gains[KEEP], off->places[leg]),
        .turn =
            mix(1 / self->height, gait_cross(behind, GAIT_Z_AXIS), gains[ANKLE_LEAN], off->lean)};
    goal.move.z = gains[PRESS] * gait_cross(off->lean, home).z;
    return goal;
}

static gait_foot_shift swinging_goal(const gait_catching *self, const double *gains,
                                     const errors *off, int leg, double swung)
{
    const gait_vec3 home = self->standing.legs[leg].home;
    const double progress = gait_clamp(swung / gains[REACH], 0, 1);
    const gait_vec3 landing =
        mix(-gains[STEP_SPEED], off->velocity, -gains[STEP_PLACE], off->places[1 - leg]);
    const gait_vec3 place = mix(progress, landing, (1 - progress) * gains[KEEP], off->places[leg]);
    const gait_vec3 lean = mix(gains[LEVEL], off->lean, gains[LEAD], off->spin);
    gait_foot_shift goal = {.move = gait_add(place, gait_cross(home, lean)),
                            .turn = gait_scale(off->lean, -1)};
    goal.move.z = gains[CLEAR] * gait_cross(home, off->lean).z;
    return goal;
}

void gait_catching_respond(const gait_catching *self, int leg, double time, int error,
                           double *moves)
{
    const double fall = sqrt(self->height / GAIT_EARTH_GRAVITY); // s
    errors off = {0};
    gait_vec3 *pairs[] = {&off.lean, &off.spin, &off.places[0], &off.places[1], &off.velocity};
    gait_vec3 *pair = pairs[error / 2];
    *pair = gait_scale(gait_axis_direction(2 * (error % 2)),
                       self->authority * (pair == &off.spin || pair == &off.velocity ? fall : 1));
    // A turn about the forward axis is in the sideways plane.
    const int plane = error < CONTROLLER_PLACE ? 1 - error % 2 : error % 2;
    double gains[GAIN_COUNT];
    for (int i = 0; i < GAIN_COUNT; i++)
        gains[i] = gain_of(self, plane, (gain)i);

    const double phase = phase_of(self, leg, time), half = self->footfall->duty / 2;
    const double stands = within(phase + EARLINESS, half);
    const double swung = (phase - floor(phase) - half) / (1 - 2 * half);
    const gait_foot_shift down = standing_goal(self, gains, &off, leg);
    const gait_foot_shift up = swinging_goal(self, gains, &off, leg, swung);
    const gait_foot_shift goal = {.move = mix(stands, down.move, 1 - stands, up.move),
                                  .turn = mix(stands, down.turn, 1 - stands, up.turn)};
    gait_leg_moves(&self->standing, leg, &goal, moves);
}
