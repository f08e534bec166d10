// Reads a gait file, and plays the start of any that is accepted.
#include "tests/fuzz/input.h"

#include "train/script/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gait_error error;
    gait_script script;
    if (!gait_script_read(&script, input_file(data, size), crawler(), &error))
        return 0;
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    gait_world *world = gait_script_world(&script, crawler(), &def, &error);
    gait_travel travel;
    if (world)
        gait_script_play(&script, world, 0.03, &travel, &error);
    gait_world_destroy(world);
    gait_script_free(&script);
    return 0;
}
