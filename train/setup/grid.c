#include "train/setup/grid.h"

#include "base/memory.h"
#include "base/param.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CELLS = 1000000
};

static bool check_axis(const gait_grid *grid, const gait_options *axis, gait_error *error)
{
    for (int i = 0; i < axis->count; i++) {
        const gait_option *option = &axis->items[i];
        if (!option->value[0])
            return gait_reject(error, "%s has an empty value in its list", option->name);
    }
    for (int i = 0; i < grid->count; i++)
        if (gait_options_find(axis, grid->axes[i].items[0].name))
            return gait_reject(error, "%s is varied twice; put all its values in one list",
                               grid->axes[i].items[0].name);
    return (int64_t)gait_grid_size(grid) * axis->count <= MOST_CELLS ||
           gait_reject(error, "more than %d combinations; vary fewer values", MOST_CELLS);
}

// As strsep at commas, but not at those in a formula's brackets.
static char *take_value(char **rest)
{
    char *value = *rest, *end = value;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return value;
}

bool gait_grid_add(gait_grid *grid, const char *name, const char *values, gait_error *error)
{
    gait_options axis = {0};
    char *list = gait_format("%s", values);
    for (char *rest = list; rest;)
        gait_options_add(&axis, name, gait_trim(take_value(&rest)));
    free(list);
    if (!check_axis(grid, &axis, error)) {
        gait_options_free(&axis);
        return false;
    }
    *GAIT_APPEND(grid->axes, grid->count) = axis;
    return true;
}

bool gait_grid_vary(gait_grid *grid, const char *text, gait_error *error)
{
    const char *start = text + strspn(text, "- "), *equals = strchr(start, '=');
    if (!equals || equals == start)
        return gait_reject(error, "--vary needs NAME=A,B,... such as backlash=0deg,2deg, not '%s'",
                           text);
    char *name = gait_format("%.*s", (int)(equals - start), start);
    const bool added = gait_grid_add(grid, gait_trim(name), equals + 1, error);
    free(name);
    return added;
}

int gait_grid_size(const gait_grid *grid)
{
    int size = 1;
    for (int i = 0; i < grid->count; i++)
        size *= grid->axes[i].count;
    return size;
}

void gait_grid_pick(const gait_grid *grid, int cell, gait_options *options)
{
    int stride = gait_grid_size(grid);
    for (int i = 0; i < grid->count; i++) {
        const gait_options *axis = &grid->axes[i];
        stride /= axis->count;
        const gait_option *option = &axis->items[cell / stride % axis->count];
        gait_options_add(options, option->name, option->value);
    }
}

void gait_grid_free(gait_grid *grid)
{
    for (int i = 0; i < grid->count; i++)
        gait_options_free(&grid->axes[i]);
    free(grid->axes);
    *grid = (gait_grid){0};
}
