#include "learners/discrete/chi_square.h"

// The upper 1% points, from 1 degree of freedom up.
static const double LIMITS[GAIT_MAX_COLUMNS - 1] = {6.635,  9.210,  11.345, 13.277, 15.086,
                                                    16.812, 18.475, 20.090, 21.666, 23.209,
                                                    24.725, 26.217, 27.688, 29.141, 30.578};

double gait_chi_square(const gait_contingency *table)
{
    double totals[2] = {0, 0}, sum = 0;
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < table->columns; i++)
            totals[row] += table->counts[row][i];
    for (int i = 0; i < table->columns; i++) {
        const double share = (table->counts[0][i] + table->counts[1][i]) / (totals[0] + totals[1]);
        for (int row = 0; row < 2; row++) {
            const double expected = share * totals[row], gap = table->counts[row][i] - expected;
            sum += gap * gap / expected;
        }
    }
    return sum;
}

bool gait_rows_differ(const gait_contingency *table)
{
    return table->columns > 1 && gait_chi_square(table) > LIMITS[table->columns - 2];
}
