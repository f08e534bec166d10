// What the elements of an environment's vectors are, and the two vectors that only we fill.
#include "library/env.h"

#include "base/memory.h"
#include "sim/task/walker.h"
#include "sim/wiring/binding.h"

static void add(gait_labels *labels, const char *name, const char *unit, double offset,
                double scale)
{
    *GAIT_APPEND(labels->items, labels->count) =
        (gaitlab_label){gait_format("%s", name), unit, offset, scale};
}

static void add_numbered(gait_labels *labels, const char *noun, int count)
{
    for (int i = 0; i < count; i++) {
        char name[GAIT_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%s_%d", noun, i);
        add(labels, name, "", 0, 1);
    }
}

static void label_observation(gait_labels *labels, const gait_wiring *wiring,
                              const gait_robot *robot)
{
    const controller_wiring *control = &wiring->control;
    char name[GAIT_INPUT_NAME_SIZE];
    for (int i = 0; i < gait_wiring_observations(wiring); i++) {
        gait_wiring_observation_name(wiring, i, name);
        add(labels, name, "", 0, 1);
    }
    for (int i = 0; i < control->readings + control->commands; i++) {
        gaitlab_label *label = &labels->items[gait_wiring_input_observation(wiring, i)];
        label->unit = gait_input_unit(wiring, robot, i);
        label->offset = i < control->readings ? wiring->scales[i].offset : 0;
        label->scale = i < control->readings ? 1.0 / wiring->scales[i].scale
                                             : control->highest[i - control->readings];
    }
}

static void label_action(gait_labels *labels, const gait_env *env, const gait_robot *robot)
{
    const gait_wiring *wiring = gait_walker_wiring(env);
    for (int i = 0; i < env->spec.actions; i++) {
        char name[GAIT_INPUT_NAME_SIZE];
        gait_wiring_action_name(wiring, i, name);
        if (i < wiring->control.actions)
            add(labels, name, gait_output_unit(wiring, robot, i), wiring->ranges[i].centre,
                wiring->ranges[i].span);
        else
            add(labels, name, "", 0, 1);
    }
}

// One walk over the state serves both for its labels and for its values.
typedef struct {
    gait_labels *labels; // or else:
    double *values;
} state_writer;

static void put(state_writer *out, const char *owner, const char *quantity, const char *unit,
                double value)
{
    if (!out->labels) {
        *out->values++ = value;
        return;
    }
    char name[GAIT_INPUT_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s%s", owner, quantity);
    add(out->labels, name, unit, 0, 1);
}

static void put_vector(state_writer *out, const char *name, const char *unit, gait_vec3 vector)
{
    put(out, name, "x", unit, vector.x);
    put(out, name, "y", unit, vector.y);
    put(out, name, "z", unit, vector.z);
}

static void write_state(state_writer out, const gait_world *world)
{
    const gait_robot *robot = gait_world_robot(world);
    const gait_world_state *now = gait_world_now(world);
    const gait_link_state *root = &now->links[robot->root];
    const gait_quat turn = root->pose.rotation;
    put(&out, "", "time", "s", now->time);
    put_vector(&out, "", "m", root->pose.position);
    put(&out, "q", "w", "", turn.w);
    put_vector(&out, "q", "", (gait_vec3){turn.x, turn.y, turn.z});
    put_vector(&out, "v", "m/s", gait_trunk_now(world).velocity);
    put_vector(&out, "w", "rad/s", root->spin);
    for (int i = robot->root + 1; i < robot->link_count; i++) {
        const gait_joint *joint = &robot->links[i].joint;
        const bool slides = joint->type == GAIT_JOINT_SLIDE;
        if (robot->links[i].prop || !gait_joint_has_value(joint))
            continue;
        put(&out, joint->name, "_angle", slides ? "m" : "rad", now->links[i].angle);
        put(&out, joint->name, "_rate", slides ? "m/s" : "rad/s", now->links[i].rate);
        put(&out, joint->name, "_torque", slides ? "N" : "N m", now->links[i].motor_torque);
    }
    for (const gait_leg *leg = robot->legs; leg < robot->legs + robot->leg_count; leg++) {
        const char *name = robot->links[leg->foot].joint.name;
        put(&out, name, "_contact", "", gait_is_on_ground(now, leg->foot));
        put(&out, name, "_lift", "m", gait_sole_height(world, leg));
    }
}

void gait_label_vectors(gaitlab_env *env)
{
    const gait_env_spec *spec = &env->env->spec;
    gait_labels *labels = env->labels;
    for (int i = 0; i < spec->term_count; i++)
        add(&labels[GAITLAB_TERMS], spec->term_names[i], "", 0, 1);
    if (!env->env->walker) {
        add_numbered(&labels[GAITLAB_OBSERVATION], "observation", spec->observations);
        add_numbered(&labels[GAITLAB_ACTION], "action", spec->actions);
        return;
    }
    label_observation(&labels[GAITLAB_OBSERVATION], env->setup->wiring, env->setup->robot);
    label_action(&labels[GAITLAB_ACTION], env->env, env->setup->robot);
    write_state((state_writer){.labels = &labels[GAITLAB_STATE]}, gait_walker_world(env->env));
}

int gaitlab_length(const gaitlab_env *env, gaitlab_vector vector)
{
    return (unsigned)vector <= GAITLAB_STATE ? env->labels[vector].count : 0;
}

gaitlab_label gaitlab_label_of(const gaitlab_env *env, gaitlab_vector vector, int index)
{
    return index >= 0 && index < gaitlab_length(env, vector) ? env->labels[vector].items[index]
                                                             : (gaitlab_label){0};
}

void gaitlab_terms(const gaitlab_env *env, float *terms)
{
    for (int i = 0; i < env->env->spec.term_count; i++)
        terms[i] = env->env->terms[i];
}

void gaitlab_state(const gaitlab_env *env, double *state)
{
    if (env->env->walker)
        write_state((state_writer){.values = state}, gait_walker_world(env->env));
}
