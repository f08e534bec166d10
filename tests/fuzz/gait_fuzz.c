// Reads a gait file, and plays the start of any that is accepted.
#include "tests/fuzz/input.h"

#include "train/cycle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gait_error error;
    gait_cycle cycle;
    if (!gait_cycle_read(&cycle, input_file(data, size), crawler(), &error))
        return 0;
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    gait_world *world = gait_cycle_world(&cycle, crawler(), &def, &error);
    gait_travel travel;
    if (world)
        gait_cycle_play(&cycle, world, 0.03, &travel, &error);
    gait_world_destroy(world);
    gait_cycle_free(&cycle);
    return 0;
}
