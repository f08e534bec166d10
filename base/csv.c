#include "base/csv.h"

#include "base/memory.h"
#include "base/param.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    struct csv_parser parser;
    gait_csv_row *row;
    bool ended, too_wide;
} row_parser;

static void add_cell(void *bytes, size_t size, void *context)
{
    row_parser *self = context;
    if (size == 0 && csv_get_delim(&self->parser) == ' ')
        return;
    self->too_wide |= self->row->count == GAIT_CSV_MOST_CELLS;
    if (self->too_wide)
        return;
    char *cell = gait_format("%.*s", (int)size, size ? (const char *)bytes : "");
    const char *trimmed = gait_trim(cell);
    *GAIT_APPEND(self->row->cells, self->row->count) = memmove(cell, trimmed, strlen(trimmed) + 1);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((row_parser *)context)->ended = true;
}

static void *resize(void *bytes, size_t size)
{
    return gait_resize(bytes, size, 1);
}

static void begin(row_parser *self, const gait_csv_reader *reader, gait_csv_row *row)
{
    *row = (gait_csv_row){.line = reader->place.line};
    *self = (row_parser){.row = row};
    csv_init(&self->parser, CSV_REPALL_NL);
    csv_set_delim(&self->parser, (unsigned char)reader->separator);
    csv_set_realloc_func(&self->parser, resize);
}

static void feed_line(row_parser *self, const char *line)
{
    const size_t length = strcspn(line, "\n");
    csv_set_blk_size(&self->parser, csv_get_buffer_size(&self->parser) + length + 1);
    csv_parse(&self->parser, line, length, add_cell, end_row, self);
    csv_parse(&self->parser, "\n", 1, add_cell, end_row, self);
}

void gait_csv_skip_line(gait_csv_reader *reader)
{
    reader->rest += strcspn(reader->rest, "\n");
    reader->rest += *reader->rest == '\n';
    reader->place.line++;
}

bool gait_csv_next(gait_csv_reader *reader, gait_csv_row *row, gait_error *error)
{
    const gait_place start = reader->place;
    row_parser self;
    begin(&self, reader, row);
    do {
        feed_line(&self, reader->rest);
        gait_csv_skip_line(reader);
    } while (!self.ended && *reader->rest);
    csv_free(&self.parser);
    if (!self.ended)
        return gait_reject_at(error, start, "a quote in this row is never closed; close it");
    return !self.too_wide ||
           gait_reject_at(error, start, "a row may have at most %d cells", GAIT_CSV_MOST_CELLS);
}

gait_csv_row gait_csv_peek(const gait_csv_reader *reader)
{
    gait_csv_row row;
    row_parser self;
    begin(&self, reader, &row);
    feed_line(&self, reader->rest);
    csv_fini(&self.parser, add_cell, end_row, &self);
    csv_free(&self.parser);
    return row;
}

void gait_csv_row_free(gait_csv_row *row)
{
    for (int i = 0; i < row->count; i++)
        free(row->cells[i]);
    free(row->cells);
    *row = (gait_csv_row){0};
}

static bool looks_like_formula(const char *text)
{
    return text[0] && strchr("=+-@\t\r", text[0]);
}

void gait_csv_text(FILE *file, const char *text)
{
    char *cell = gait_format("%s%s", looks_like_formula(text) ? "'" : "", text);
    if (strpbrk(cell, ",;\"\t\r\n"))
        csv_fwrite(file, cell, strlen(cell));
    else
        fputs(cell, file);
    free(cell);
}

const char *gait_csv_name(const char *cell)
{
    return cell[0] == '\'' && looks_like_formula(cell + 1) ? cell + 1 : cell;
}
