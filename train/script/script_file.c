// Gait files, as people type them and as spreadsheets save them.
#include "train/script/script.h"

#include "base/memory.h"
#include "train/report/csv.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE = 16 << 20,
    MOST_ROWS = 100000,
    MOST_COLUMNS = 2000,
    REMARKS = -1, // in place of an actuator
    SECONDS = -2,
};

static const gait_range ROW_SECONDS = {1e-6, 86400}, CONTROLS = {-1e9, 1e9};

const gait_asset_kind gait_script_assets = {"gaits", ".csv", "gait"};

typedef struct {
    const char *name;
    int content; // an actuator's index, REMARKS or SECONDS
} column;

typedef struct {
    const gait_robot *robot;
    gait_script *script;
    char separator; // 0 until the header is found
    column *columns;
    int column_count;
    long line, header_line;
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

static bool read_header(reader *self, char *line, gait_error *error)
{
    self->header_line = self->line;
    self->script->omitted = self->robot->actuator_count;
    while (line) {
        if (self->column_count == MOST_COLUMNS)
            return gait_reject(error, "more than %d columns; keep one per actuator", MOST_COLUMNS);
        column next = {gait_csv_name(gait_csv_cell(&line, self->separator)), REMARKS};
        if (strcasecmp(next.name, "seconds") == 0)
            next.content = SECONDS;
        else if (next.name[0])
            next.content = find_actuator(self->robot, &(gait_suggestion){.typed = next.name});
        for (int i = 0; next.content != REMARKS && i < self->column_count; i++)
            if (self->columns[i].content == next.content)
                return gait_reject(error, "'%s' has two columns; keep one", next.name);
        self->script->omitted -= next.content >= 0;
        *GAIT_APPEND(self->columns, self->column_count) = next;
    }
    return true;
}

// Words are remarks, but a number was meant for an actuator.
static bool check_remark(reader *self, const char *name, const char *cell, gait_error *error)
{
    char *end = NULL;
    strtod(cell, &end);
    if (end == cell || *end)
        return true;
    if (!name[0])
        return gait_reject(error,
                           "'%s' has no name above it; add one, or write decimals with a point if "
                           "commas part the columns",
                           cell);
    gait_suggestion nearest = {.typed = name};
    find_actuator(self->robot, &nearest);
    bool ascii = true;
    for (const char *c = name; *c; c++)
        ascii &= (unsigned char)*c < 128;
    self->line = self->header_line;
    return gait_reject(error, "%s has no actuator '%s'%s%s", self->robot->name, name,
                       nearest.hint[0] ? nearest.hint : "; `gaitlab check` lists them",
                       ascii ? "" : " (accents need a file saved as UTF-8)");
}

// Where commas do not part the columns, they mark decimals. Some locales have a minus of their own.
static void respell_number(char *cell, char separator)
{
    static const char minus[] = "\u2212";
    char *comma = strchr(cell, ',');
    if (comma && separator != ',' && !strchr(cell, '.'))
        *comma = '.';
    char *out = cell;
    for (const char *in = cell; *in; out++) {
        const bool is_minus = strncmp(in, minus, strlen(minus)) == 0;
        *out = *(is_minus ? "-" : in);
        in += is_minus ? strlen(minus) : 1;
    }
    *out = '\0';
}

static bool read_cell(reader *self, char *cell, column above, double *seconds, double *controls,
                      gait_error *error)
{
    respell_number(cell, self->separator);
    if (above.content == REMARKS)
        return check_remark(self, above.name, cell, error);
    if (!cell[0])
        return gait_reject(error, "%s has no value in this row; give it one", above.name);
    if (above.content == SECONDS)
        return gait_parse_quantity(cell, GAIT_UNIT_TIME, ROW_SECONDS, above.name, seconds, error);
    return gait_parse_quantity(cell, GAIT_UNIT_NONE, CONTROLS, above.name, &controls[above.content],
                               error);
}

static bool read_row(reader *self, char *line, gait_error *error)
{
    if (self->script->rows == MOST_ROWS)
        return gait_reject(error, "more than %d rows; keep one script, which repeats", MOST_ROWS);
    const int count = self->robot->actuator_count;
    double seconds = 0, *controls = GAIT_NEW(double, count);
    bool read = true;
    for (int i = 0; read && (line || i < self->column_count); i++) {
        char missing[] = "", *cell = line ? gait_csv_cell(&line, self->separator) : missing;
        const column above = i < self->column_count ? self->columns[i] : (column){"", REMARKS};
        read = read_cell(self, cell, above, &seconds, controls, error);
    }
    if (read)
        memcpy(gait_script_add_row(self->script, self->robot, seconds), controls,
               (size_t)count * sizeof *controls);
    free(controls);
    return read;
}

static bool read_line(reader *self, char *line, gait_error *error)
{
    const char *start = line + strspn(line, " \t,;\"");
    // A spreadsheet's errors, such as #N/A and #REF!, are not comments.
    if (!start[0] || (start[0] == '#' && strspn(start + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/") < 2))
        return true;
    if (self->separator)
        return read_row(self, line, error);
    self->separator = header_separator(line);
    return !self->separator || read_header(self, line, error);
}

static bool read_text(gait_script *script, char *text, const char *path, const gait_robot *robot,
                      gait_error *error)
{
    reader self = {.robot = robot, .script = script};

    bool read = true;
    for (char *rest = text; rest && read;) {
        self.line++;
        read = read_line(&self, strsep(&rest, "\n"), error);
    }
    if (!self.separator) {
        self.line = 1;
        read = gait_reject(error, "no header; start with a line such as 'seconds,%s'",
                           robot->actuator_count ? robot->actuators[0].name : "ACTUATOR");
    } else if (read && script->rows == 0) {
        read = gait_reject(error, "no rows under the header; add a time and a value per actuator");
    }
    free(self.columns);
    if (!read) {
        gait_error_locate(error, (gait_place){path, self.line});
        gait_script_free(script);
    }
    return read;
}

bool gait_script_read(gait_script *script, const char *name_or_path, const gait_robot *robot,
                      gait_error *error)
{
    *script = (gait_script){0};
    char *path = gait_asset_find(gait_script_assets, name_or_path, error);
    char *text = path ? gait_file_read_text(path, LARGEST_FILE, error) : NULL;
    const bool read = text && read_text(script, text, path, robot, error);
    free(text);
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
