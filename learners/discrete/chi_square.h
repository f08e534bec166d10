// Pearson's test of whether two rows of counts come from one distribution.
#ifndef GAIT_LEARNERS_DISCRETE_CHI_SQUARE_H
#define GAIT_LEARNERS_DISCRETE_CHI_SQUARE_H

#include <stdbool.h>

enum {
    GAIT_MAX_COLUMNS = 128
};

// Every row and every column must have a count above 0.
typedef struct {
    double counts[2][GAIT_MAX_COLUMNS];
    int columns;
} gait_contingency;

double gait_chi_square(const gait_contingency *table); // without continuity correction
bool gait_rows_differ(const gait_contingency *table);  // at the 1% level

#endif
