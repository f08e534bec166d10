#include "train/evaluate/trace.h"

#include "base/csv.h"
#include "base/memory.h"
#include "train/evaluate/feet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct gait_trace {
    FILE *file;
    char *path;
};

static const char *const pose_columns[] = {"time", "x", "y", "z", "qw", "qx", "qy", "qz"};

// The endings of a joint's column names: a ball has three columns, and a free joint none.
static const char *const *column_endings(const gait_link *link)
{
    static const char *const none[] = {NULL}, *const one[] = {"", NULL};
    static const char *const three[] = {"_x", "_y", "_z", NULL};
    const gait_joint_type type = link->joint.type;
    if (link->prop || type == GAIT_JOINT_FREE || type == GAIT_JOINT_FIXED)
        return none;
    return type == GAIT_JOINT_BALL ? three : one;
}

static void write_name(FILE *file, const char *prefix, const char *stem, const char *ending)
{
    char *name = gait_format("%s%s%s", prefix, stem, ending);
    fputc(',', file);
    gait_csv_text(file, name);
    free(name);
}

static void write_header(FILE *file, const gait_robot *robot)
{
    for (int i = 0; i < GAIT_COUNT(pose_columns); i++)
        fprintf(file, "%s%s", i ? "," : "", pose_columns[i]);
    for (const gait_link *link = robot->links; link < robot->links + robot->link_count; link++) {
        bool clashes = false;
        for (int i = 0; i < GAIT_COUNT(pose_columns); i++)
            clashes |= strcmp(link->joint.name, pose_columns[i]) == 0;
        for (const char *const *ending = column_endings(link); *ending; ending++)
            write_name(file, clashes ? "joint_" : "", link->joint.name, *ending);
    }
    for (int i = 0; i < robot->actuator_count; i++) {
        write_name(file, "", robot->actuators[i].name, "_target");
        write_name(file, "", robot->actuators[i].name, "_torque");
    }
    for (int i = 0; i < robot->foot_count && robot->feet[i].expected; i++)
        write_name(file, "", robot->feet[i].name, "_contact");
    fputc('\n', file);
}

gait_trace *gait_trace_open(const char *path, const gait_robot *robot, gait_error *error)
{
    FILE *file = fopen(path, "we");
    if (!file) {
        gait_error_set(error, GAIT_BAD_INPUT, (gait_place){path, 0}, "cannot write it: %s",
                       strerror(errno));
        return NULL;
    }
    write_header(file, robot);
    return gait_copy(&(gait_trace){file, gait_format("%s", path)}, 1, sizeof(gait_trace));
}

// The turn of a ball joint from rest, as its axis times its angle.
static gait_vec3 ball_turn(const gait_robot *robot, const gait_link_state *states, int index)
{
    const gait_link *link = &robot->links[index];
    const gait_quat parent =
        link->parent == GAIT_WORLD ? GAIT_NO_ROTATION : states[link->parent].pose.rotation;
    const gait_quat rest = gait_quat_mul(parent, link->rest.rotation);
    return gait_quat_to_vector(gait_quat_mul(gait_quat_inverse(rest), states[index].pose.rotation));
}

// N along the ground's normal.
static double force_on_foot(const gait_robot *robot, const gait_world_state *now, int foot)
{
    double force = 0;
    for (const gait_contact *contact = now->contacts; contact < now->contacts + now->contact_count;
         contact++)
        if (contact->link == robot->feet[foot].link &&
            gait_contact_foot(robot, contact, now->links[contact->link].pose) == foot)
            force += gait_dot(contact->force, contact->normal);
    return force;
}

// A motor that is given no target has its own angle in that place.
static void write_drives(FILE *file, const gait_robot *robot, const gait_world_state *now)
{
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_link_state *link = &now->links[robot->actuators[i].link];
        fprintf(file, ",%.6g,%.6g", isnan(link->target) ? link->angle : link->target,
                link->motor_torque);
    }
    for (int i = 0; i < robot->foot_count && robot->feet[i].expected; i++)
        fprintf(file, ",%.6g", force_on_foot(robot, now, i));
}

void gait_trace_row(void *trace, const gait_world *world)
{
    FILE *file = ((gait_trace *)trace)->file;
    const gait_robot *robot = gait_world_robot(world);
    const gait_world_state *now = gait_world_now(world);
    const gait_vec3 p = now->links[robot->root].pose.position;
    const gait_quat q = now->links[robot->root].pose.rotation;
    fprintf(file, "%.10g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g", now->time, p.x, p.y, p.z, q.w, q.x,
            q.y, q.z);
    for (int i = 0; i < robot->link_count; i++) {
        if (!column_endings(&robot->links[i])[0])
            continue;
        if (robot->links[i].joint.type == GAIT_JOINT_BALL) {
            const gait_vec3 turn = ball_turn(robot, now->links, i);
            fprintf(file, ",%.9g,%.9g,%.9g", turn.x, turn.y, turn.z);
        } else {
            fprintf(file, ",%.9g", now->links[i].angle);
        }
    }
    write_drives(file, robot, now);
    fputc('\n', file);
}

bool gait_trace_close(gait_trace *trace, gait_error *error)
{
    if (!trace)
        return true;
    const bool complete = !ferror(trace->file);
    const bool written = (fclose(trace->file) == 0 && complete) ||
                         gait_fail(error, "%s: cannot write it: %s", trace->path, strerror(errno));
    free(trace->path);
    free(trace);
    return written;
}
