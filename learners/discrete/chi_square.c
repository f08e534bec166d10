#include "learners/discrete/chi_square.h"

#include "base/memory.h"

#include <math.h>

// The upper 1% points, from 1 degree of freedom up.
static const double LIMITS[] = {6.635,  9.210,  11.345, 13.277, 15.086, 16.812, 18.475, 20.090,
                                21.666, 23.209, 24.725, 26.217, 27.688, 29.141, 30.578};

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

// Past the table, Wilson and Hilferty's cube of a normal variable is within 0.2%.
static double limit(int freedom)
{
    const double variance = 2.0 / (9 * freedom), normal_limit = 2.3263;
    return freedom <= GAIT_COUNT(LIMITS)
               ? LIMITS[freedom - 1]
               : freedom * pow(1 - variance + normal_limit * sqrt(variance), 3);
}

bool gait_rows_differ(const gait_contingency *table)
{
    return table->columns > 1 && gait_chi_square(table) > limit(table->columns - 1);
}
