#include "sim/stepping/balance.h"

#include "sim/stepping/footfall.h"
#include "sim/stepping/kinematics.h"
#include "sim/task/timing.h"

// How far the feet move for a lean, as shares of how far the lean itself has swept them.
typedef struct {
    double press; // the low side's feet reach down
    double catch; // all feet move the way that it is falling
} gains;

// Leg lengths by which the servos would yield under the standing robot, mean over the legs.
static double sag_of(const gait_robot *robot)
{
    gait_kinematics legs = gait_kinematics_make(robot);
    const double load = robot->mass * GAIT_EARTH_GRAVITY / robot->leg_count;
    double sum = 0;
    for (int leg = 0; leg < robot->leg_count; leg++)
        for (int j = 0; j < robot->legs[leg].actuator_count; j++)
            sum += load * pow(legs.legs[leg].slopes[j].move.z, 2) /
                   robot->actuators[robot->legs[leg].actuators[j]].kp;
    gait_kinematics_free(&legs);
    return sum / robot->leg_count / robot->leg_length;
}

static void respond(const gait_robot *robot, int axis, gains gains, double scale, double *moves)
{
    const double lean = 0.02; // rad: small enough to be linear
    gait_kinematics legs = gait_kinematics_make(robot);
    gait_foot_shift goals[GAIT_MAX_STEPPING_LEGS];
    for (int leg = 0; leg < robot->leg_count; leg++) {
        const gait_vec3 swept =
            gait_scale(gait_cross(gait_axis_direction(2 * axis), legs.legs[leg].home), lean);
        goals[leg] = (gait_foot_shift){
            .move = gait_scale_axes(swept, (gait_vec3){-gains.catch, -gains.catch, gains.press})};
    }
    gait_kinematics_reach(&legs, goals);
    for (int a = 0; a < robot->actuator_count; a++)
        moves[a] = scale / lean *
                   (gait_actuator_angle(&robot->actuators[a], legs.positions) -
                    gait_actuator_angle(&robot->actuators[a], robot->standing));
    gait_kinematics_free(&legs);
}

// Stiff servos right the trunk by themselves, and would only be shaken by a reflex that comes late.
bool gait_design_balance(const gait_robot *robot, int axis, double *per_lean, double *per_spin)
{
    const gait_range stiff_to_soft = {0.03, 0.07};
    const double softness = gait_clamp(
        (sag_of(robot) - stiff_to_soft.low) / (stiff_to_soft.high - stiff_to_soft.low), 0, 1);
    if (robot->leg_count <= 2 || softness == 0)
        return false;
    respond(robot, axis, (gains){0.5, 0.5}, softness, per_lean);
    respond(robot, axis, (gains){0.2, 0}, softness * gait_time_scale(robot), per_spin);
    return true;
}
