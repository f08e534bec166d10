// A world built from a few lines of MJCF, for tests of the physics.
#ifndef GAIT_TESTS_SIM_RIG_H
#define GAIT_TESTS_SIM_RIG_H

#include "base/memory.h"
#include "robots/load.h"
#include "sim/physics/world.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    gait_robot *robot;
    gait_world *world;
    const gait_world_state *now;
} rig;

// Applies "name=value name=value", skipping names that are not in the table.
static inline void set_flags(const gait_param *table, void *def, const char *flags)
{
    gait_error error;
    char *copy = gait_format("%s", flags);
    for (char *rest = copy; rest && *rest;) {
        char *value = strsep(&rest, " ");
        const gait_param *param = gait_params_find(table, strsep(&value, "="));
        if (param)
            assert_ok(gait_param_set(param, def, value, &error), error);
    }
    free(copy);
}

static inline gait_world_def world_def(const char *flags)
{
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    set_flags(gait_world_params, &def, flags);
    return def;
}

// Takes a bundled name or a path.
static inline gait_robot *load_robot(const char *name, const char *flags)
{
    gait_robot_def def = {0};
    gait_params_reset(gait_robot_params, &def);
    def.base = GAIT_BASE_WRITTEN;
    set_flags(gait_robot_params, &def, flags);
    gait_error error;
    gait_robot *robot = gait_robot_load(name, &def, &error);
    assert_ok(robot, error);
    return robot;
}

static inline rig rig_load(const char *name, const char *flags)
{
    rig made = {.robot = load_robot(name, flags)};
    const gait_world_def def = world_def(flags);
    gait_error error;
    made.world = gait_world_create(made.robot, &def, 0, &error);
    assert_ok(made.world, error);
    made.now = gait_world_now(made.world);
    return made;
}

// Frees `mjcf`, so that it can come straight from gait_format.
static inline rig rig_make(const char *flags, char *mjcf)
{
    const rig made = rig_load(scratch_file("rig.xml", mjcf), flags);
    free(mjcf);
    return made;
}

static inline void rig_free(rig *made)
{
    gait_world_destroy(made->world);
    gait_robot_destroy(made->robot);
}

// Steps to the moment nearest `time`, and gives the last link's state.
static inline gait_link_state rig_at(const rig *made, double time)
{
    while (made->now->time + gait_world_timestep(made->world) / 2 < time)
        assert_true(gait_world_step(made->world));
    return made->now->links[made->robot->link_count - 1];
}

#endif
