#include "sim/stepping/least_squares.h"

void gait_least_squares_add(gait_least_squares *problem, const double *row, double value)
{
    for (int i = 0; i < problem->unknowns; i++) {
        problem->right[i] += row[i] * value;
        for (int k = 0; k < problem->unknowns; k++)
            problem->normal[i][k] += row[i] * row[k];
    }
}

// The matrix is positive definite, so elimination needs no pivoting.
void gait_least_squares_solve(gait_least_squares *problem, double damping, double *x)
{
    const int count = problem->unknowns;
    for (int i = 0; i < count; i++) {
        problem->normal[i][i] += damping * damping;
        for (int below = i + 1; below < count; below++) {
            const double factor = problem->normal[below][i] / problem->normal[i][i];
            problem->right[below] -= factor * problem->right[i];
            for (int k = i; k < count; k++)
                problem->normal[below][k] -= factor * problem->normal[i][k];
        }
    }
    for (int i = count - 1; i >= 0; i--) {
        x[i] = problem->right[i];
        for (int k = i + 1; k < count; k++)
            x[i] -= problem->normal[i][k] * x[k];
        x[i] /= problem->normal[i][i];
    }
}
