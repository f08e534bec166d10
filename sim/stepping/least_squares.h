// Small linear least-squares problems, by their normal equations.
#ifndef GAIT_SIM_STEPPING_LEAST_SQUARES_H
#define GAIT_SIM_STEPPING_LEAST_SQUARES_H

enum {
    GAIT_MAX_UNKNOWNS = 10
};

// Zero it and set `unknowns` to start.
typedef struct {
    int unknowns;
    double normal[GAIT_MAX_UNKNOWNS][GAIT_MAX_UNKNOWNS], right[GAIT_MAX_UNKNOWNS];
} gait_least_squares;

// Asks that row . x = value.
void gait_least_squares_add(gait_least_squares *problem, const double *row, double value);
// Also asks that `damping` x = 0, which must be above 0. It uses the problem up.
void gait_least_squares_solve(gait_least_squares *problem, double damping, double *x);

#endif
