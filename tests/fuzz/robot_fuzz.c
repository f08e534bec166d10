// Reads an MJCF or URDF file, and takes the first step of any robot that is accepted.
#include "tests/fuzz/input.h"

#include "robots/doctor.h"
#include "robots/load.h"
#include "sim/world.h"

static void ignore(void *context, const char *suspicion)
{
    (void)context, (void)suspicion;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *path;
    if (!path)
        path = scratch_path("fuzz.xml");
    write_bytes(path, data, size);
    gait_error error;
    gait_robot *robot = gait_robot_load(path, NULL, &error);
    if (!robot)
        return 0;
    gait_robot_examine(robot, ignore, NULL);
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    gait_world *world = gait_world_create(robot, &def, 0, &error);
    if (world) {
        gait_world_reset(world, robot->standing, NULL);
        gait_world_step(world);
    }
    gait_world_destroy(world);
    gait_robot_destroy(robot);
    return 0;
}
