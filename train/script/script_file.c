// Gait files, as people type them and as spreadsheets save them.
#include "train/script/script.h"

#include "base/memory.h"
#include "base/table.h"

#include <stdlib.h>
#include <string.h>

// What a column holds, in place of an actuator's index.
enum {
    REMARKS = -1,
    SECONDS = -2,
};

static const gait_range ROW_SECONDS = {1e-6, 86400}, CONTROLS = {-1e9, 1e9};

const gait_asset_kind gait_script_assets = {"gaits", ".csv", "gait"};

// By the actuator's own name, then its joint's, then either in another letter case.
static int find_actuator(const gait_robot *robot, gait_suggestion *nearest)
{
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < robot->actuator_count; i++) {
            const gait_actuator *actuator = &robot->actuators[i];
            const char *known = pass % 2 ? robot->links[actuator->link].joint.name : actuator->name;
            if ((pass < 2 ? strcmp : strcasecmp)(known, nearest->typed) == 0)
                return i;
            gait_suggest(nearest, known);
        }
    }
    return REMARKS;
}

static bool read_header(const gait_table *table, const gait_robot *robot, int *contents,
                        gait_error *error)
{
    const int seconds = gait_table_column(table, "seconds");
    for (int column = 0; column < table->header.count; column++) {
        const char *name = gait_table_heading(table, column);
        if (column == seconds || strcasecmp(name, "seconds") == 0)
            contents[column] = SECONDS;
        else
            contents[column] =
                name[0] ? find_actuator(robot, &(gait_suggestion){.typed = name}) : REMARKS;
        for (int i = 0; contents[column] != REMARKS && i < column; i++)
            if (contents[i] == contents[column])
                return gait_reject_at(error, ((gait_place){table->path, table->header.line}),
                                      "'%s' has two columns; keep one", name);
    }
    return true;
}

// Words are remarks, but a number was meant for an actuator.
static bool check_remark(const gait_table *table, int row, int column, const gait_robot *robot,
                         gait_error *error)
{
    if (!gait_table_is_number(table, row, column))
        return true;
    const char *name = gait_table_heading(table, column);
    if (!name[0])
        return gait_reject_at(error, ((gait_place){table->path, table->rows[row].line}),
                              "'%s' has no name above it; add one, or write decimals with a point "
                              "if commas part the columns",
                              gait_table_cell(table, row, column));
    gait_suggestion nearest = {.typed = name};
    find_actuator(robot, &nearest);
    bool ascii = true;
    for (const char *c = name; *c; c++)
        ascii &= (unsigned char)*c < 128;
    return gait_reject_at(error, ((gait_place){table->path, table->header.line}),
                          "%s has no actuator '%s'%s%s", robot->name, name,
                          nearest.hint[0] ? nearest.hint : "; `gaitlab check` lists them",
                          ascii ? "" : " (accents need a file saved as UTF-8)");
}

static bool read_row(gait_script *script, const gait_table *table, int row, const int *contents,
                     const gait_robot *robot, gait_error *error)
{
    double seconds = 0;
    if (!gait_table_number(table, row, gait_table_column(table, "seconds"), GAIT_UNIT_TIME,
                           ROW_SECONDS, &seconds, error))
        return false;
    double *controls = gait_script_add_row(script, robot, seconds);
    for (int column = 0; column < table->header.count || column < table->rows[row].count;
         column++) {
        const int content = column < table->header.count ? contents[column] : REMARKS;
        if (content == REMARKS && !check_remark(table, row, column, robot, error))
            return false;
        if (content >= 0 && !gait_table_number(table, row, column, GAIT_UNIT_NONE, CONTROLS,
                                               &controls[content], error))
            return false;
    }
    return true;
}

static bool read_table(gait_script *script, const gait_table *table, const gait_robot *robot,
                       gait_error *error)
{
    int *contents = GAIT_NEW(int, table->header.count);
    bool read = read_header(table, robot, contents, error);
    script->omitted = robot->actuator_count;
    for (int column = 0; column < table->header.count; column++)
        script->omitted -= contents[column] >= 0;
    for (int row = 0; read && row < table->count; row++)
        read = read_row(script, table, row, contents, robot, error);
    free(contents);
    return read;
}

bool gait_script_read(gait_script *script, const char *name_or_path, const gait_robot *robot,
                      gait_error *error)
{
    *script = (gait_script){0};
    char *path = gait_asset_find(gait_script_assets, name_or_path, error);
    char *example =
        gait_format("seconds,%s", robot->actuator_count ? robot->actuators[0].name : "ACTUATOR");
    gait_table table = {0};
    const bool read = path && gait_table_read(&table, path, "seconds", example, error) &&
                      read_table(script, &table, robot, error);
    if (!read)
        gait_script_free(script);
    gait_table_free(&table);
    free(example);
    free(path);
    return read;
}

bool gait_script_write(const gait_script *script, const char *path, const gait_robot *robot,
                       gait_error *error)
{
    gait_text_buffer buffer;
    FILE *stream = gait_text_open(&buffer);
    fputs("seconds", stream);
    for (int i = 0; i < robot->actuator_count; i++) {
        fputc(',', stream);
        gait_csv_text(stream, robot->actuators[i].name);
    }
    const double *control = script->controls;
    for (int row = 0; row < script->rows; row++) {
        fprintf(stream, "\n%.9g", script->seconds[row]);
        for (int i = 0; i < robot->actuator_count; i++)
            fprintf(stream, ",%.6g", *control++);
    }
    fputc('\n', stream);
    return gait_text_save(&buffer, path, error);
}
