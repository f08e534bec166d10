#include "viewer/race/lane.h"

#include "base/memory.h"
#include "viewer/draw/theme.h"

#include <stdlib.h>
#include <string.h>

static const double TRAIL_SPACING = 0.06; // of the robot's radius
static const double MOST_OWED = 0.25;     // s: after a longer stall, time is dropped

gait_lane *gait_lane_create(gait_feed *feed)
{
    const gait_robot *robot = feed->setup->robot;
    gait_lane *lane = GAIT_NEW(gait_lane, 1);
    lane->feed = feed;
    lane->now.links = GAIT_NEW(gait_link_state, robot ? robot->link_count : 0);
    gait_feed_take(feed, &lane->now);
    if (!robot)
        return lane;
    lane->poses = GAIT_NEW(gait_pose, robot->link_count);
    lane->tints = GAIT_NEW(gait_colour, robot->link_count);
    lane->tape = gait_tape_create(robot);
    lane->actor = (gait_actor){.robot = robot,
                               .model = gait_model_create(robot),
                               .poses = lane->poses,
                               .tints = lane->tints};
    gait_tape_add(&lane->tape, &lane->now);
    gait_lane_line_up(lane);
    return lane;
}

void gait_lane_destroy(gait_lane *lane)
{
    gait_model_destroy(lane->actor.model);
    gait_tape_free(&lane->tape);
    gait_feed_destroy(lane->feed);
    free(lane->now.links);
    free(lane->poses);
    free(lane->tints);
    free(lane->label);
    free(lane);
}

static void pose_actor(gait_lane *lane)
{
    for (int i = 0; i < lane->actor.robot->link_count; i++) {
        const gait_change_type damage = gait_feed_damage(lane->feed, i);
        lane->poses[i] = gait_compose(lane->actor.placement, lane->now.links[i].pose);
        lane->tints[i] = gait_faded(damage == GAIT_JAM_JOINT ? GAIT_ALARM : GAIT_LIMP,
                                    damage == GAIT_MEND_JOINT ? 0 : 0.85);
    }
}

static void extend_trail(gait_lane *lane)
{
    const gait_sphere subject = gait_actor_subject(&lane->actor);
    gait_vec3 point = subject.centre;
    point.z = gait_actor_ground(&lane->actor, point.x, point.y);
    if (lane->trail_count && gait_length(gait_sub(point, lane->trail[lane->trail_count - 1])) <
                                 TRAIL_SPACING * subject.radius)
        return;
    if (lane->trail_count == GAIT_TRAIL_POINTS)
        memmove(lane->trail, lane->trail + 1, (size_t)--lane->trail_count * sizeof *lane->trail);
    lane->trail[lane->trail_count++] = point;
}

void gait_lane_line_up(gait_lane *lane)
{
    gait_actor *actor = &lane->actor;
    const gait_pose trunk = lane->now.links[actor->robot->root].pose;
    const gait_vec3 ahead = gait_rotate(trunk.rotation, actor->robot->forward);
    actor->terrain = lane->now.terrain;
    const double turn = actor->terrain.type == GAIT_TERRAIN_FLAT ? -atan2(ahead.y, ahead.x) : 0;
    gait_vec3 spot = gait_transform(trunk, gait_model_size(actor->model).centre);
    spot.z = gait_model_floor(actor->model) + gait_terrain_height(&actor->terrain, spot.x, spot.y);
    actor->placement.rotation = gait_quat_about(GAIT_Z_AXIS, turn);
    actor->placement.position =
        gait_sub((gait_vec3){0, actor->lane_y, 0}, gait_rotate(actor->placement.rotation, spot));
    lane->trail_count = 0;
    pose_actor(lane);
}

bool gait_lane_advance(gait_lane *lane, double seconds)
{
    bool lined_up = false;
    lane->owed = fmin(lane->owed, MOST_OWED) + seconds;
    while (lane->owed > lane->now.seconds / 2 && gait_feed_take(lane->feed, &lane->now)) {
        lane->owed -= lane->now.seconds;
        lane->seconds += lane->now.seconds;
        if (!lane->actor.robot)
            continue;
        gait_tape_add(&lane->tape, &lane->now);
        if (lane->now.opens)
            gait_lane_line_up(lane);
        lined_up |= lane->now.opens;
    }
    if (lane->actor.robot) {
        pose_actor(lane);
        extend_trail(lane);
    }
    return lined_up;
}

bool gait_lane_can_be_steered(const gait_lane *lane)
{
    return lane->actor.robot && lane->feed->replay->player &&
           lane->feed->setup->settings.task.goal == GAIT_GOAL_FOLLOW;
}
