// Reads a gait file, and plays the start of any that is accepted.
#include "tests/fuzz/input.h"

#include "robots/load.h"
#include "train/cycle.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const gait_robot *robot;
    static const char *path;
    gait_error error;
    if (!robot) {
        robot = gait_robot_load("crawler-a", NULL, &error);
        assert_ok(robot, error);
        path = scratch_path("fuzz.csv");
    }
    write_bytes(path, data, size);
    gait_cycle cycle;
    if (!gait_cycle_read(&cycle, path, robot, &error))
        return 0;
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    gait_world *world = gait_cycle_world(&cycle, robot, &def, &error);
    gait_travel travel;
    if (world)
        gait_cycle_play(&cycle, world, 0.03, &travel, &error);
    gait_world_destroy(world);
    gait_cycle_free(&cycle);
    return 0;
}
