// Shrinks the problem that dWorldStep gives its LCP solver. That solver takes the matrix as dense,
// though a row meets only the rows that share a body with it. So each joint's rows go to ODE's
// factoriser as a small block of their own, and only the bounded rows are left for its pivoting.
#ifndef GAIT_SIM_PHYSICS_PRESOLVE_H
#define GAIT_SIM_PHYSICS_PRESOLVE_H

// Find forces within their bounds for which matrix * force = wanted, but for rows at a bound.
// The layout is that of dxSolveLCP in ODE 0.16.
typedef struct {
    int count;
    int leading;    // so many rows come first and belong to joints without any motor or bound
    double *matrix; // its lower triangle, in rows of dPAD(count)
    struct gait_lcp_row {
        double wanted, force;
    } * rows;
    struct gait_lcp_bounds {
        double low, high;
    } * bounds;
} gait_lcp;

typedef struct gait_presolve gait_presolve;

gait_presolve *gait_presolve_create(void);
void gait_presolve_destroy(gait_presolve *presolve);

// Gives the problem of the bounded rows alone, in an order of its own, or an empty one. It spoils
// the matrix and the wanted values.
gait_lcp gait_presolve_reduce(gait_presolve *presolve, const gait_lcp *whole);
// Once that has been solved, sets every force of the whole problem.
void gait_presolve_expand(const gait_presolve *presolve, const gait_lcp *whole);

#endif
