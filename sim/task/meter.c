#include "sim/task/meter.h"

#include "base/memory.h"

#include <stdlib.h>

static const double MARK_SECONDS = 2;
static const double DRIFT_STRIDES = 8;
// A part that stands higher than this many leg lengths is not a foot.
static const double FOOT_HEIGHT = 0.3;
// A joint has reversed once it has gone back by this many rad.
static const double REVERSAL = 0.02;

gait_meter gait_meter_make(const gait_world *world, const gait_task_def *task)
{
    const gait_robot *robot = gait_world_robot(world);
    const gait_meter meter = {
        .robot = robot,
        .world = world,
        .task = task,
        .standing = GAIT_NEW(gait_pose, robot->link_count),
        .standing_trunk = gait_trunk_now(world),
        .swings = GAIT_NEW(gait_joint_swing, robot->actuator_count),
    };
    gait_robot_poses(robot, robot->standing, meter.standing);
    return meter;
}

void gait_meter_free(gait_meter *meter)
{
    free(meter->standing);
    free(meter->swings);
}

void gait_meter_reset(gait_meter *meter)
{
    const gait_link_state *links = gait_world_now(meter->world)->links;
    for (int i = 0; i < meter->robot->actuator_count; i++)
        meter->swings[i] = (gait_joint_swing){links[meter->robot->actuators[i].link].angle, 0};
    const gait_trunk trunk = gait_trunk_now(meter->world);
    meter->journey = (gait_journey){
        .trunk = trunk, .start = trunk.position, .mark = trunk.position, .next_mark = MARK_SECONDS};
}

static bool is_foot(const gait_meter *meter, const gait_contact *contact)
{
    const gait_pose now = gait_world_now(meter->world)->links[contact->link].pose;
    const gait_vec3 on_link = gait_transform(gait_pose_inverse(now), contact->position);
    const double floor = meter->standing_trunk.position.z - meter->standing_trunk.height;
    return gait_transform(meter->standing[contact->link], on_link).z - floor <
           FOOT_HEIGHT * meter->robot->leg_length;
}

static void tally_contacts(const gait_meter *meter, gait_stretch *stretch)
{
    const gait_robot *robot = meter->robot;
    const gait_world_state *now = gait_world_now(meter->world);
    const double h = gait_world_timestep(meter->world);
    bool stumbling = false;
    bool trunk_down = false;
    for (int i = 0; i < now->contact_count; i++) {
        const gait_contact *contact = &now->contacts[i];
        if (contact->other != GAIT_WORLD || robot->links[contact->link].prop)
            continue;
        const double share =
            gait_dot(contact->force, contact->normal) / (robot->mass * GAIT_EARTH_GRAVITY);
        stretch->slip += h * contact->slip * share;
        stumbling = stumbling || !is_foot(meter, contact);
        trunk_down = trunk_down || contact->link == robot->root;
    }
    stretch->stumbling += stumbling ? h : 0;
    stretch->trunk_down += trunk_down ? h : 0;
}

static void tally_joints(gait_meter *meter, gait_stretch *stretch)
{
    const gait_robot *robot = meter->robot;
    const gait_link_state *links = gait_world_now(meter->world)->links;
    const double h = gait_world_timestep(meter->world);
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_link_state *link = &links[robot->actuators[i].link];
        stretch->energy += h * fmax(link->motor_torque * link->rotor_rate, 0);
        gait_joint_swing *swing = &meter->swings[i];
        const double moved = link->angle - swing->furthest;
        if (moved * swing->direction <= 0 && fabs(moved) < REVERSAL)
            continue;
        if (moved * swing->direction < 0)
            meter->journey.totals.reversals += 1.0 / robot->actuator_count;
        swing->furthest = link->angle;
        swing->direction = moved;
    }
}

void gait_meter_tally(gait_meter *meter, gait_stretch *stretch)
{
    tally_contacts(meter, stretch);
    tally_joints(meter, stretch);
}

void gait_meter_measure(const gait_meter *meter, gait_stretch *stretch)
{
    const gait_trunk *before = &meter->journey.trunk;
    stretch->trunk = gait_trunk_now(meter->world);
    stretch->turn = remainder(stretch->trunk.heading - before->heading, 2 * GAIT_PI);
    stretch->off_course = remainder(meter->journey.totals.turn + stretch->turn, 2 * GAIT_PI);
    const bool fixed =
        meter->task->course == GAIT_COURSE_WORLD && meter->task->goal != GAIT_GOAL_FOLLOW;
    const double course =
        fixed ? meter->standing_trunk.heading : before->heading + stretch->turn / 2;
    stretch->move = gait_unrotate(gait_quat_about(GAIT_Z_AXIS, course),
                                  gait_sub(stretch->trunk.position, before->position));
    const gait_pace *pace = &meter->journey.pace;
    const double smoothing = meter->task->stride / 2;
    const double span = smoothing + stretch->seconds;
    stretch->pace = (gait_pace){(pace->ahead * smoothing + stretch->move.x) / span,
                                (pace->aside * smoothing + stretch->move.y) / span,
                                (pace->turn_rate * smoothing + stretch->turn) / span};
    stretch->sag = meter->standing_trunk.height - stretch->trunk.height;
}

static double level_distance(gait_vec3 a, gait_vec3 b)
{
    return gait_length(gait_across(gait_sub(a, b), GAIT_Z_AXIS));
}

void gait_meter_add(gait_meter *meter, const gait_stretch *stretch, double progress)
{
    gait_journey *journey = &meter->journey;
    gait_walker_totals *totals = &journey->totals;
    const gait_vec3 position = stretch->trunk.position;
    const double seconds = stretch->seconds;
    journey->trunk = stretch->trunk;
    totals->seconds = (double)++journey->decisions * seconds;
    totals->progress += progress;
    totals->turn += stretch->turn;
    totals->energy += stretch->energy;
    totals->slip += stretch->slip;
    totals->displacement = level_distance(position, journey->start);
    totals->path = journey->marked_path + level_distance(position, journey->mark);
    if (totals->seconds + seconds / 2 > journey->next_mark) {
        journey->mark = position;
        journey->marked_path = totals->path;
        journey->next_mark += MARK_SECONDS;
    }
    journey->pace = stretch->pace;
    journey->drift += (stretch->turn - journey->drift * seconds) /
                      (seconds + DRIFT_STRIDES * meter->task->stride);
    totals->speed_error += seconds * fabs(stretch->pace.ahead - stretch->wanted.speed);
    totals->turn_error += seconds * fabs(stretch->pace.turn_rate - stretch->wanted.turn_rate);
}
