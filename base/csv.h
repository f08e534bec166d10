// The rows and cells of CSV, as spreadsheets read and write them. base/table.h builds on this.
#ifndef GAIT_BASE_CSV_H
#define GAIT_BASE_CSV_H

#include "base/error.h"

#include <stdio.h>

enum {
    GAIT_CSV_MOST_CELLS = 2000 // in a row
};

// A zeroed row is empty. Cells come without their quotes and the space around them.
typedef struct {
    char **cells;
    int count;
    long line; // on which it starts
} gait_csv_row;

// A place in a text with \n line ends.
typedef struct {
    const char *rest; // "" at the end
    gait_place place; // of `rest`
    char separator;   // a space stands for any run of spaces
} gait_csv_reader;

// Reads one row, which quotes may spread over several lines. Free it even after a failure.
bool gait_csv_next(gait_csv_reader *reader, gait_csv_row *row, gait_error *error);
// The cells of the next line, whatever quotes it leaves open. The reader does not move.
gait_csv_row gait_csv_peek(const gait_csv_reader *reader);
void gait_csv_skip_line(gait_csv_reader *reader);
void gait_csv_row_free(gait_csv_row *row);

// Writes one cell, quoted if need be. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
void gait_csv_text(FILE *file, const char *text);
// Undoes that apostrophe.
const char *gait_csv_name(const char *cell);

#endif
