// Reads an MJCF or URDF file, and takes the first step of any robot that is accepted.
#include "tests/fuzz/input.h"

#include "base/memory.h"
#include "robots/doctor.h"
#include "sim/physics/world.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

// Random bytes seldom leave a file well formed, so two times in three a number becomes an awkward
// one.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const numbers[] = {"0",      "0",   "1",    "-1",   "90",    "1e-8",
                                          "1e-300", "9e4", "1e11", "1e39", "-1e39", "inf"};
    gait_rng rng = gait_rng_seeded(seed, 0);
    const char *number = numbers[gait_rng_below(&rng, GAIT_COUNT(numbers))];
    size_t start = (size_t)gait_rng_below(&rng, (int)size + 1);
    while (start < size &&
           !(start > 0 && strchr("\" ", data[start - 1]) && strchr("-0123456789", data[start])))
        start++;
    size_t end = start;
    while (end < size && !strchr("\" ", data[end]))
        end++;
    const size_t length = strlen(number), new_size = size - (end - start) + length;
    if (gait_rng_below(&rng, 3) == 0 || start == size || new_size > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return new_size;
}

static void ignore(void *context, const char *suspicion)
{
    (void)context, (void)suspicion;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gait_error error;
    gait_robot *robot = gait_robot_load(input_file(data, size), NULL, &error);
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
