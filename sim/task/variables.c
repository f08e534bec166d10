#include "sim/task/variables.h"

#include "sim/task/poses.h"

// Readers share one signature, and most have no use for the row.
#define READER(name, value)                                                                        \
    static double name(const gait_moment *now, int row)                                            \
    {                                                                                              \
        (void)row;                                                                                 \
        return value;                                                                              \
    }

static const gait_transition *change(const gait_moment *now)
{
    return now->decision->transition;
}

static const gait_trunk *trunk(const gait_moment *now)
{
    return &change(now)->trunk;
}

static gait_vec3 along(double heading, gait_vec3 vector)
{
    return gait_unrotate(gait_quat_about(GAIT_Z_AXIS, heading), vector);
}

gait_vec3 gait_target_from(const gait_meter *meter, const gait_trunk *trunk)
{
    return along(trunk->heading, gait_sub(meter->target, trunk->position));
}

static double distance_to_target(const gait_moment *now, const gait_trunk *from)
{
    return gait_length(gait_across(gait_sub(now->meter->target, from->position), GAIT_Z_AXIS));
}

static gait_vec3 place(const gait_moment *now)
{
    return along(now->meter->standing_trunk.heading,
                 gait_sub(trunk(now)->position, now->meter->episode.start));
}

static gait_vec3 velocity_along(const gait_moment *now, double heading)
{
    const gait_vec3 moved = gait_sub(trunk(now)->position, now->meter->episode.trunk.position);
    return gait_scale(along(heading, moved), 1 / change(now)->seconds);
}

static gait_vec3 own_velocity(const gait_moment *now)
{
    return velocity_along(now, trunk(now)->heading - change(now)->turn / 2);
}

static gait_vec3 sky(const gait_moment *now)
{
    return gait_unrotate(trunk(now)->attitude, GAIT_Z_AXIS);
}

static double bearing(gait_vec3 way)
{
    return atan2(way.y, way.x);
}

READER(seconds, now->meter->episode.totals.seconds + change(now)->seconds)
READER(x, place(now).x)
READER(y, place(now).y)
READER(height, trunk(now)->height)
READER(roll, atan2(sky(now).y, sky(now).z))
READER(pitch, asin(gait_clamp(-sky(now).x, -1, 1)))
READER(heading, change(now)->off_course)
READER(tilt, acos(gait_clamp(trunk(now)->uprightness, -1, 1)))
READER(forward_speed, own_velocity(now).x)
READER(side_speed, own_velocity(now).y)
READER(vertical_speed, own_velocity(now).z)
READER(x_speed, velocity_along(now, now->meter->standing_trunk.heading).x)
READER(y_speed, velocity_along(now, now->meter->standing_trunk.heading).y)
READER(turn_rate, change(now)->turn / change(now)->seconds)
READER(roll_rate, trunk(now)->spin.x)
READER(pitch_rate, trunk(now)->spin.y)
READER(wanted_speed, now->decision->command.axes[GAIT_SPEED])
READER(wanted_turn_rate, now->decision->command.axes[GAIT_TURN])
READER(wanted_side_speed, now->decision->command.axes[GAIT_SIDE])
READER(target_distance, distance_to_target(now, trunk(now)))
READER(target_bearing, bearing(gait_target_from(now->meter, trunk(now))))
READER(approach_speed,
       (distance_to_target(now, &now->meter->episode.trunk) - target_distance(now, row)) /
           change(now)->seconds)
READER(power, change(now)->energy / change(now)->seconds)
READER(slip_speed, change(now)->slip / change(now)->seconds)
READER(trunk_contact, change(now)->trunk_down)
READER(stumbling, change(now)->stumbling)
READER(airborne, change(now)->flight)
READER(period, now->meter->task->wiring.period)
READER(standing_height, now->meter->standing_trunk.height)
READER(leg_length, now->meter->robot->leg_length)
READER(mass, now->meter->robot->mass)
READER(gravity, gait_length(now->meter->robot->gravity))

static const gait_actuator *actuator(const gait_moment *now, int row)
{
    return &now->meter->robot->actuators[row];
}

static const gait_link_state *joint(const gait_moment *now, int row)
{
    return &gait_world_now(now->meter->world)->links[actuator(now, row)->link];
}

static double action_among(const gait_moment *now, const float *actions, int row)
{
    for (int i = 0; i < now->action_count; i++)
        if (now->actuators[i] == row)
            return actions[i];
    return 0;
}

static double leg_joint(const gait_moment *now, int row)
{
    const gait_robot *robot = now->meter->robot;
    for (const gait_leg *leg = robot->legs; leg < robot->legs + robot->leg_count; leg++)
        for (int i = 0; i < leg->actuator_count; i++)
            if (leg->actuators[i] == row)
                return i + 1;
    return 0;
}

READER(angle, joint(now, row)->angle)
READER(rate, joint(now, row)->rate)
READER(torque, joint(now, row)->motor_torque)
READER(load, gait_motor_load(now->meter->world, row))
READER(action, action_among(now, now->actions, row))
READER(last_action, action_among(now, now->actions + now->action_count, row))
READER(standing_angle, now->meter->robot->standing[actuator(now, row)->link].value)
READER(folded_angle, gait_folded_angle(now->meter->robot, row))
READER(lowest_angle, actuator(now, row)->action_low)
READER(highest_angle, actuator(now, row)->action_high)

static double foot_force(const gait_moment *now, int row)
{
    const gait_world_state *world = gait_world_now(now->meter->world);
    double sum = 0;
    for (int i = 0; i < world->contact_count; i++) {
        const gait_contact *contact = &world->contacts[i];
        if (contact->link == now->meter->robot->legs[row].foot && contact->other == GAIT_WORLD)
            sum += gait_dot(contact->force, contact->normal);
    }
    return sum;
}

static double foot_speed(const gait_moment *now, int row)
{
    const gait_robot *robot = now->meter->robot;
    const gait_leg *leg = &robot->legs[row];
    const gait_link_state *foot = &gait_world_now(now->meter->world)->links[leg->foot];
    const gait_vec3 arm =
        gait_rotate(foot->pose.rotation, gait_sub(leg->sole, robot->links[leg->foot].centre));
    return gait_length(
        gait_across(gait_add(foot->velocity, gait_cross(foot->spin, arm)), GAIT_Z_AXIS));
}

READER(contact, change(now)->footing[row])
READER(foot_height, gait_sole_height(now->meter->world, &now->meter->robot->legs[row]))
READER(air_time, now->air_times[row])

// clang-format off
const gait_variable gait_variables[] = {
    {"time", "s", seconds, GAIT_OF_BODY, GAIT_EVEN, "since the episode began"},
    {"x", "m", x, GAIT_OF_BODY, GAIT_EVEN, "the trunk's place ahead of where it started"},
    {"y", "m", y, GAIT_OF_BODY, GAIT_ODD, "and to the left of that"},
    {"height", "m", height, GAIT_OF_BODY, GAIT_EVEN, "of the trunk above the ground under it"},
    {"roll", "rad", roll, GAIT_OF_BODY, GAIT_ODD, "positive with the right side down"},
    {"pitch", "rad", pitch, GAIT_OF_BODY, GAIT_EVEN, "positive with the nose down"},
    {"heading", "rad", heading, GAIT_OF_BODY, GAIT_ODD, "to the left of where it faced at the start, from -pi to pi"},
    {"tilt", "rad", tilt, GAIT_OF_BODY, GAIT_EVEN, "away from upright, from 0 to pi"},
    {"forward_speed", "m/s", forward_speed, GAIT_OF_BODY, GAIT_EVEN, "along its own heading, over the decision"},
    {"side_speed", "m/s", side_speed, GAIT_OF_BODY, GAIT_ODD, "to its own left, over the decision"},
    {"vertical_speed", "m/s", vertical_speed, GAIT_OF_BODY, GAIT_EVEN, "upward, over the decision"},
    {"x_speed", "m/s", x_speed, GAIT_OF_BODY, GAIT_EVEN, "of x, over the decision"},
    {"y_speed", "m/s", y_speed, GAIT_OF_BODY, GAIT_ODD, "of y, over the decision"},
    {"turn_rate", "rad/s", turn_rate, GAIT_OF_BODY, GAIT_ODD, "to the left, over the decision"},
    {"roll_rate", "rad/s", roll_rate, GAIT_OF_BODY, GAIT_ODD, "about its forward axis"},
    {"pitch_rate", "rad/s", pitch_rate, GAIT_OF_BODY, GAIT_EVEN, "about its left axis"},
    {"wanted_speed", "m/s", wanted_speed, GAIT_OF_BODY, GAIT_EVEN, "the command ahead, under --goal follow"},
    {"wanted_turn_rate", "rad/s", wanted_turn_rate, GAIT_OF_BODY, GAIT_ODD, "the command to turn"},
    {"wanted_side_speed", "m/s", wanted_side_speed, GAIT_OF_BODY, GAIT_ODD, "the command to the left"},
    {"target_distance", "m", target_distance, GAIT_OF_BODY, GAIT_EVEN, "over the ground to the target"},
    {"target_bearing", "rad", target_bearing, GAIT_OF_BODY, GAIT_ODD, "of the target, to the left of straight ahead"},
    {"approach_speed", "m/s", approach_speed, GAIT_OF_BODY, GAIT_EVEN, "at which the target came nearer, over the decision"},
    {"power", "W", power, GAIT_OF_BODY, GAIT_EVEN, "of all the motors where it is positive, over the decision"},
    {"slip_speed", "m/s", slip_speed, GAIT_OF_BODY, GAIT_EVEN, "of the contacts over the decision, each times its share of the weight"},
    {"trunk_contact", "", trunk_contact, GAIT_OF_BODY, GAIT_EVEN, "share of the decision with the trunk on the ground"},
    {"stumbling", "", stumbling, GAIT_OF_BODY, GAIT_EVEN, "share of it with more than the feet on the ground"},
    {"airborne", "", airborne, GAIT_OF_BODY, GAIT_EVEN, "share of it with nothing on the ground"},
    {"period", "s", period, GAIT_OF_BODY, GAIT_FIXED, "between decisions"},
    {"standing_height", "m", standing_height, GAIT_OF_BODY, GAIT_FIXED, "the height in the standing pose"},
    {"leg_length", "m", leg_length, GAIT_OF_BODY, GAIT_FIXED, "as `gaitlab check` gives it"},
    {"mass", "kg", mass, GAIT_OF_BODY, GAIT_FIXED, "of the robot"},
    {"gravity", "m/s^2", gravity, GAIT_OF_BODY, GAIT_FIXED, "in its world"},
    {"angle", "rad", angle, GAIT_OF_JOINT, GAIT_ODD, "of a driven joint; m for a slide"},
    {"rate", "rad/s", rate, GAIT_OF_JOINT, GAIT_ODD, "of that angle"},
    {"torque", "N m", torque, GAIT_OF_JOINT, GAIT_ODD, "of its motor; N for a slide"},
    {"load", "", load, GAIT_OF_JOINT, GAIT_EVEN, "that torque over its limit, from 0 to 1"},
    {"action", "", action, GAIT_OF_JOINT, GAIT_ODD, "of this decision, from -1 to 1"},
    {"last_action", "", last_action, GAIT_OF_JOINT, GAIT_ODD, "of the decision before"},
    {"standing_angle", "rad", standing_angle, GAIT_OF_JOINT, GAIT_FIXED, "its angle in the standing pose"},
    {"folded_angle", "rad", folded_angle, GAIT_OF_JOINT, GAIT_FIXED, "its angle with the feet drawn up, as for lying down"},
    {"lowest_angle", "rad", lowest_angle, GAIT_OF_JOINT, GAIT_FIXED, "that a policy may ask for"},
    {"highest_angle", "rad", highest_angle, GAIT_OF_JOINT, GAIT_FIXED, "that a policy may ask for"},
    {"leg_joint", "", leg_joint, GAIT_OF_JOINT, GAIT_FIXED, "1 for a leg's first joint, 2 for its next, and 0 outside the legs"},
    {"contact", "", contact, GAIT_OF_FOOT, GAIT_EVEN, "share of the decision with the foot on the ground"},
    {"foot_height", "m", foot_height, GAIT_OF_FOOT, GAIT_EVEN, "of its sole above the ground"},
    {"foot_force", "N", foot_force, GAIT_OF_FOOT, GAIT_EVEN, "with which the ground bears it"},
    {"foot_speed", "m/s", foot_speed, GAIT_OF_FOOT, GAIT_EVEN, "of its sole over the ground"},
    {"air_time", "s", air_time, GAIT_OF_FOOT, GAIT_EVEN, "that it had been off the ground when the decision began"},
    {0},
};
// clang-format on
