// Gait files, as people type them and as spreadsheets save them.
#include "train/cycle.h"

#include "base/memory.h"
#include "train/csv.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE = 16 << 20,
    MOST_ROWS = 100000,
    UNUSED_COLUMN = -1,
    SECONDS_COLUMN = -2,
};

static const gait_range ROW_SECONDS = {1e-6, 86400}, CONTROLS = {-1e9, 1e9};

const gait_asset_kind gait_cycle_assets = {"gaits", ".csv", "gait"};

typedef struct {
    const gait_robot *robot;
    gait_cycle *cycle;
    char separator; // 0 until the header is found
    int *columns;   // an actuator's index for each, or one of the two marks above
    int column_count;
} reader;

// The header is the first line with a cell that says "seconds". Lines above it are a title.
static char header_separator(const char *line)
{
    for (const char *separator = ",;\t"; *separator; separator++) {
        char *copy = gait_format("%s", line);
        bool found = false;
        for (char *rest = copy; rest && !found;)
            found = strcasecmp(gait_csv_cell(&rest, *separator), "seconds") == 0;
        free(copy);
        if (found)
            return *separator;
    }
    return 0;
}

// By the actuator's own name, then its joint's, then either in another letter case.
static int find_actuator(const gait_robot *robot, const char *name, gait_error *error)
{
    gait_suggestion nearest = {.typed = name};
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < robot->actuator_count; i++) {
            const gait_actuator *actuator = &robot->actuators[i];
            const char *known = pass % 2 ? robot->links[actuator->link].joint.name : actuator->name;
            if ((pass < 2 ? strcmp : strcasecmp)(known, name) == 0)
                return i;
            gait_suggest(&nearest, known);
        }
    }
    bool ascii = true;
    for (const char *c = name; *c; c++)
        ascii &= (unsigned char)*c < 128;
    gait_error_set(error, GAIT_BAD_INPUT, (gait_place){0}, "%s has no actuator '%s'%s%s",
                   robot->name, name,
                   nearest.hint[0] ? nearest.hint : "; `gaitlab check` lists them",
                   ascii ? "" : " (accents need a file saved as UTF-8)");
    return UNUSED_COLUMN;
}

static bool read_header(reader *self, char *line, gait_error *error)
{
    while (line) {
        const char *name = gait_csv_name(gait_csv_cell(&line, self->separator));
        int column = UNUSED_COLUMN;
        if (strcasecmp(name, "seconds") == 0)
            column = SECONDS_COLUMN;
        else if (name[0])
            column = find_actuator(self->robot, name, error);
        if (name[0] && column == UNUSED_COLUMN)
            return false;
        for (int i = 0; name[0] && i < self->column_count; i++)
            if (self->columns[i] == column)
                return gait_reject(error, "'%s' has two columns; keep one", name);
        *GAIT_APPEND(self->columns, self->column_count) = column;
    }
    return true;
}

static bool read_cell(const reader *self, char *cell, int column, double *seconds, double *controls,
                      gait_error *error)
{
    if (column == UNUSED_COLUMN)
        return !cell[0] || gait_reject(error,
                                       "'%s' has no name above it; add one, or write decimals "
                                       "with a point if commas part the columns",
                                       cell);
    const char *name = column == SECONDS_COLUMN ? "seconds" : self->robot->actuators[column].name;
    if (!cell[0])
        return gait_reject(error, "%s has no value in this row; give it one", name);
    // Where commas do not part the columns, they mark decimals.
    char *comma = strchr(cell, ',');
    if (comma && self->separator != ',' && !strchr(cell, '.'))
        *comma = '.';
    if (column == SECONDS_COLUMN)
        return gait_parse_quantity(cell, GAIT_UNIT_TIME, ROW_SECONDS, name, seconds, error);
    return gait_parse_quantity(cell, GAIT_UNIT_NONE, CONTROLS, name, &controls[column], error);
}

static bool read_row(const reader *self, char *line, gait_error *error)
{
    if (self->cycle->rows == MOST_ROWS)
        return gait_reject(error, "more than %d rows; keep one cycle, which repeats", MOST_ROWS);
    const int count = self->robot->actuator_count;
    double seconds = 0, *controls = GAIT_NEW(double, count);
    bool read = true;
    for (int i = 0; read && (line || i < self->column_count); i++) {
        char missing[] = "", *cell = line ? gait_csv_cell(&line, self->separator) : missing;
        const int column = i < self->column_count ? self->columns[i] : UNUSED_COLUMN;
        read = read_cell(self, cell, column, &seconds, controls, error);
    }
    if (read)
        memcpy(gait_cycle_add_row(self->cycle, self->robot, seconds), controls,
               (size_t)count * sizeof *controls);
    free(controls);
    return read;
}

static bool read_line(reader *self, char *line, gait_error *error)
{
    const char first = line[strspn(line, " \t,;\"")];
    if (!first || first == '#')
        return true;
    if (self->separator)
        return read_row(self, line, error);
    self->separator = header_separator(line);
    return !self->separator || read_header(self, line, error);
}

bool gait_cycle_parse(gait_cycle *cycle, char *text, const char *path, const gait_robot *robot,
                      gait_error *error)
{
    *cycle = (gait_cycle){0};
    reader self = {.robot = robot, .cycle = cycle};
    gait_place place = {path, 0};
    bool read = true;
    for (char *rest = text; rest && read; place.line++)
        read = read_line(&self, strsep(&rest, "\n"), error);
    if (!self.separator) {
        place.line = 1;
        read = gait_reject(error, "no header; start with a line such as 'seconds,%s'",
                           robot->actuator_count ? robot->actuators[0].name : "ACTUATOR");
    } else if (read && cycle->rows == 0) {
        read = gait_reject(error, "no rows under the header; add a time and a value per actuator");
    }
    free(self.columns);
    if (!read) {
        gait_error_locate(error, place);
        gait_cycle_free(cycle);
    }
    return read;
}

bool gait_cycle_read(gait_cycle *cycle, const char *name_or_path, const gait_robot *robot,
                     gait_error *error)
{
    *cycle = (gait_cycle){0};
    char *path = gait_asset_find(gait_cycle_assets, name_or_path, error);
    char *text = path ? gait_file_read_text(path, LARGEST_FILE, error) : NULL;
    const bool read = text && gait_cycle_parse(cycle, text, path, robot, error);
    free(text);
    free(path);
    return read;
}

bool gait_cycle_write(const gait_cycle *cycle, const char *path, const gait_robot *robot,
                      gait_error *error)
{
    gait_draft draft;
    FILE *stream = gait_draft_open(&draft);
    fputs("seconds", stream);
    for (int i = 0; i < robot->actuator_count; i++) {
        fputc(',', stream);
        gait_csv_text(stream, robot->actuators[i].name);
    }
    const double *control = cycle->controls;
    for (int row = 0; row < cycle->rows; row++) {
        fprintf(stream, "\n%.9g", cycle->seconds[row]);
        for (int i = 0; i < robot->actuator_count; i++)
            fprintf(stream, ",%.6g", *control++);
    }
    fputc('\n', stream);
    return gait_draft_save(&draft, path, error);
}
