// The cells of a CSV file, as spreadsheets read and write them.
#ifndef GAIT_TRAIN_REPORT_CSV_H
#define GAIT_TRAIN_REPORT_CSV_H

#include <stdio.h>

// Writes one cell, quoted if need be. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
void gait_csv_text(FILE *file, const char *text);
// Undoes that apostrophe.
const char *gait_csv_name(const char *cell);

// Cuts the next cell from a line, in place, without its quotes or the space around it. As with
// strsep, `*rest` becomes NULL after the last.
char *gait_csv_cell(char **rest, char separator);

#endif
