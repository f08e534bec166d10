// Compiles a formula, and works out any that is accepted on made-up values.
#include "tests/fuzz/input.h"

#include "base/memory.h"
#include "sim/task/formula.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const gait_robot *robot;
    gait_error error;
    if (!robot)
        assert_ok(robot = gait_robot_load("quad", NULL, &error), error);
    char *text = gait_format("%.*s", size < GAIT_TEXT_SIZE ? (int)size : GAIT_TEXT_SIZE - 1,
                             (const char *)data);
    gait_sheet sheet = gait_sheet_make(robot);
    gait_formula *formula =
        gait_formula_compile(text, (gait_formula_role){.name = "reward"}, &sheet, &error);
    gait_rng rng = gait_rng_seeded(1, 0);
    sheet.rng = &rng;
    gait_sheet_scramble(&sheet, &rng);
    if (formula)
        gait_formula_value(formula, 0);
    gait_formula_destroy(formula);
    gait_sheet_free(&sheet);
    free(text);
    return 0;
}
