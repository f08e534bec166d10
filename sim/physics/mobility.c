#include "sim/physics/mobility.h"

#include "base/memory.h"
#include "sim/physics/joints.h"

#include <ode/ode.h>
#include <stdlib.h>
#include <string.h>

// One way in which a joint moves its link, and all that hangs from it.
typedef struct {
    int above;                // the next freedom towards the world, or GAIT_NO_INDEX
    gait_vec3 spin, velocity; // at unit rate; the velocity is that at `anchor`
    gait_vec3 anchor;
} freedom;

struct gait_mobility {
    const gait_robot *robot;
    double timestep;
    freedom *freedoms;
    int *last; // per link: the last freedom that moves it, or GAIT_NO_INDEX
    int count, stride;
    dReal *inertia, *response; // the first becomes its Cholesky factor
};

static int freedoms_of(const gait_joint *joint)
{
    return joint->type == GAIT_JOINT_FREE   ? 6
           : joint->type == GAIT_JOINT_BALL ? 3
                                            : gait_joint_has_value(joint);
}

gait_mobility *gait_mobility_create(const gait_robot *robot, double timestep)
{
    gait_mobility *self = GAIT_NEW(gait_mobility, 1);
    *self = (gait_mobility){
        .robot = robot, .timestep = timestep, .last = GAIT_NEW(int, robot->link_count)};
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        self->last[i] = link->parent == GAIT_WORLD ? GAIT_NO_INDEX : self->last[link->parent];
        for (int k = 0; k < freedoms_of(&link->joint); k++) {
            GAIT_APPEND(self->freedoms, self->count)->above = self->last[i];
            self->last[i] = self->count - 1;
        }
    }
    self->stride = dPAD(self->count);
    self->inertia = GAIT_NEW(dReal, self->count * self->stride);
    self->response = GAIT_NEW(dReal, self->stride);
    return self;
}

void gait_mobility_destroy(gait_mobility *mobility)
{
    if (!mobility)
        return;
    free(mobility->freedoms);
    free(mobility->last);
    free(mobility->inertia);
    free(mobility->response);
    free(mobility);
}

static void place_joint(const gait_mobility *self, int index, const gait_body *body)
{
    const gait_robot *robot = self->robot;
    const gait_joint *joint = &robot->links[index].joint;
    const gait_pose frame = gait_link_frame(&robot->links[index], body);
    const int count = freedoms_of(joint);
    for (int k = 0; k < count; k++) {
        const int at = self->last[index] - k;
        const bool linear = joint->type == GAIT_JOINT_SLIDE || k >= 3;
        const gait_vec3 axis = count == 1 ? gait_rotate(frame.rotation, joint->axis)
                                          : gait_axis_direction(2 * (k % 3));
        freedom *own = &self->freedoms[at];
        own->spin = gait_scale(axis, !linear);
        own->velocity = gait_scale(axis, linear);
        own->anchor = gait_transform(frame, joint->anchor);
        // Against a torque that reverses at every step, damping acts as inertia.
        self->inertia[at * self->stride + at] =
            fmax(joint->armature, joint->damping * self->timestep / 2) +
            1e-9 * robot->mass * (linear ? 1 : robot->leg_length * robot->leg_length);
    }
}

static gait_vec3 velocity_at(const freedom *own, gait_vec3 point)
{
    return gait_add(own->velocity, gait_cross(own->spin, gait_sub(point, own->anchor)));
}

static void add_body(const gait_mobility *self, int index, const gait_body *body)
{
    const gait_link *link = &self->robot->links[index];
    for (int i = self->last[index]; i != GAIT_NO_INDEX; i = self->freedoms[i].above) {
        const gait_vec3 spin = gait_unrotate(body->pose.rotation, self->freedoms[i].spin);
        double turning[3];
        for (int k = 0; k < 3; k++)
            turning[k] = link->inertia[k][0] * spin.x + link->inertia[k][1] * spin.y +
                         link->inertia[k][2] * spin.z;
        const gait_vec3 angular =
            gait_rotate(body->pose.rotation, (gait_vec3){turning[0], turning[1], turning[2]});
        const gait_vec3 linear =
            gait_scale(velocity_at(&self->freedoms[i], body->pose.position), link->mass);
        for (int k = i; k != GAIT_NO_INDEX; k = self->freedoms[k].above)
            self->inertia[i * self->stride + k] +=
                gait_dot(angular, self->freedoms[k].spin) +
                gait_dot(linear, velocity_at(&self->freedoms[k], body->pose.position));
    }
}

bool gait_mobility_update(gait_mobility *mobility, const gait_body *bodies)
{
    memset(mobility->inertia, 0,
           (size_t)mobility->count * (size_t)mobility->stride * sizeof(dReal));
    for (int i = 0; i < mobility->robot->link_count; i++) {
        place_joint(mobility, i, &bodies[i]);
        add_body(mobility, i, &bodies[i]);
    }
    return dFactorCholesky(mobility->inertia, mobility->count); // reads the lower triangle
}

void gait_mobility_push(gait_mobility *mobility, const gait_joint_sum *along)
{
    memset(mobility->response, 0, (size_t)mobility->count * sizeof(dReal));
    for (int i = 0; i < along->count; i++)
        mobility->response[mobility->last[along->links[i]]] += along->weights[i];
    dSolveCholesky(mobility->inertia, mobility->response, mobility->count);
}

double gait_mobility_response(const gait_mobility *mobility, const gait_joint_sum *along)
{
    double sum = 0;
    for (int i = 0; i < along->count; i++)
        sum += along->weights[i] * mobility->response[mobility->last[along->links[i]]];
    return sum;
}
