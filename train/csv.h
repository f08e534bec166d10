// Users' names as CSV cells.
#ifndef GAIT_TRAIN_CSV_H
#define GAIT_TRAIN_CSV_H

#include <stdio.h>

// Writes one cell, quoted if need be. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
void gait_csv_text(FILE *file, const char *text);

#endif
