#include "sim/task/sheet.h"

#include "base/memory.h"
#include "sim/stepping/footfall.h"

#include <stdlib.h>
#include <string.h>

int gait_scope_rows(gait_scope scope, const gait_robot *robot)
{
    if (scope == GAIT_OF_BODY || !robot)
        return 1;
    return scope == GAIT_OF_JOINT ? robot->actuator_count : robot->leg_count;
}

// A foot goes by its own name, or by that of its link or of the link's joint.
static int find_foot(const gait_robot *robot, const char *name, gait_error *error)
{
    gait_suggestion nearest = {.typed = name};
    for (const gait_foot *foot = robot->feet; foot < robot->feet + robot->foot_count; foot++) {
        const gait_link *link = &robot->links[foot->link];
        const char *const names[] = {foot->name, link->name, link->joint.name};
        for (int i = 0; foot->leg != GAIT_NO_INDEX && i < GAIT_COUNT(names); i++) {
            if (strcmp(names[i], name) == 0)
                return foot->leg;
            gait_suggest(&nearest, names[i]);
        }
    }
    (void)gait_reject(error, "'%s' has no foot '%s' (see `gaitlab check`)%s", robot->name, name,
                      nearest.hint);
    return GAIT_NO_INDEX;
}

int gait_scope_find(gait_scope scope, const gait_robot *robot, const char *name, gait_error *error)
{
    if (!robot)
        return 0;
    if (scope == GAIT_OF_FOOT)
        return find_foot(robot, name, error);
    const int link = gait_robot_find_joint(robot, name, error);
    const int row = link == GAIT_NO_INDEX ? link : gait_link_actuator(robot, link);
    if (link != GAIT_NO_INDEX && row == GAIT_NO_INDEX)
        (void)gait_reject(error, "no actuator drives '%s'; name a driven joint", name);
    return row;
}

gait_sheet gait_sheet_make(const gait_robot *robot)
{
    int count = 0;
    while (gait_variables[count].name)
        count++;
    return (gait_sheet){robot, .columns = GAIT_NEW(double *, count)};
}

void gait_sheet_free(gait_sheet *sheet)
{
    for (int v = 0; gait_variables[v].name; v++)
        free(sheet->columns[v]);
    free((void *)sheet->columns);
}

double *gait_sheet_use(gait_sheet *sheet, const gait_variable *variable)
{
    double **column = &sheet->columns[variable - gait_variables];
    if (!*column)
        *column = GAIT_NEW(double, gait_scope_rows(variable->scope, sheet->robot));
    return *column;
}

// How many values of variable `v` are in use, if it is fixed or not as wanted.
static int rows_in_use(const gait_sheet *sheet, int v, bool fixed)
{
    return sheet->columns[v] && (gait_variables[v].variation == GAIT_FIXED) == fixed
               ? gait_scope_rows(gait_variables[v].scope, sheet->robot)
               : 0;
}

void gait_sheet_fill(const gait_sheet *sheet, const gait_moment *now)
{
    for (int v = 0; gait_variables[v].name; v++)
        for (int row = rows_in_use(sheet, v, !now->decision); row-- > 0;)
            sheet->columns[v][row] = gait_variables[v].read(now, row);
}

void gait_sheet_scramble(const gait_sheet *sheet, gait_rng *rng)
{
    for (int v = 0; gait_variables[v].name; v++) {
        for (int row = rows_in_use(sheet, v, false); row-- > 0;) {
            const bool negative =
                gait_rng_below(rng, gait_variables[v].variation == GAIT_ODD ? 2 : 5) == 0;
            sheet->columns[v][row] = (negative ? -1 : 1) * pow(10, gait_rng_uniform(rng, -3, 1.5));
        }
    }
}

static gait_reflection twin_row(const gait_robot *robot, gait_scope scope, int row)
{
    if (scope != GAIT_OF_JOINT)
        return (gait_reflection){scope == GAIT_OF_FOOT ? gait_twin_leg(robot, row) : row, -1};
    const gait_reflection twin = robot->twins[robot->actuators[row].link];
    return (gait_reflection){gait_link_actuator(robot, twin.source), twin.sign};
}

void gait_sheet_mirror(const gait_sheet *sheet)
{
    for (int v = 0; gait_variables[v].name; v++) {
        double *column = sheet->columns[v];
        for (int row = rows_in_use(sheet, v, false); row-- > 0;) {
            const gait_reflection twin = twin_row(sheet->robot, gait_variables[v].scope, row);
            const double sign = gait_variables[v].variation == GAIT_ODD ? twin.sign : 1;
            const double own = column[row];
            if (twin.source < row) // each pair is swapped once
                continue;
            column[row] = sign * column[twin.source];
            column[twin.source] = sign * own;
        }
    }
}
