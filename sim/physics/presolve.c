#include "sim/physics/presolve.h"

#include "base/geometry.h"
#include "base/memory.h"

#include <ode/ode.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    JOINT_ROWS = 6, // of a hinge or slide with its motor
    BALL_ROWS = 3
};

// Consecutive unbounded rows. Any such grouping gives the right answer; one by joint is quickest.
// The arrays of a short block end in zeros.
typedef struct {
    int first, size;
    int neighbours; // blocks that meet it and are still in the matrix
    // With its own entries as L D L':
    double inverse[JOINT_ROWS][JOINT_ROWS]; // of L, column by column
    double scale[JOINT_ROWS];               // the inverse of D
    double wanted[JOINT_ROWS];              // divided by L
    int first_coupling, coupling_count;
} block;

// A row that was still in the matrix, and met a block, when that was taken out.
typedef struct {
    double entries[JOINT_ROWS]; // divided by the block's L
    int row;
} coupling;

struct gait_presolve {
    block *blocks;
    int *order; // of the blocks, as they were taken out
    int block_count;
    int *left; // the rows still in the matrix, ascending until only bounded ones remain
    double *urgencies;
    int left_count;
    struct gait_lcp_row *rows; // of the reduced problem
    struct gait_lcp_bounds *bounds;
    int capacity; // of all the above
    coupling *couplings;
    int coupling_count, coupling_capacity;
    double *matrix;      // of the reduced problem
    int matrix_capacity; // in rows
};

gait_presolve *gait_presolve_create(void)
{
    return GAIT_NEW(gait_presolve, 1);
}

void gait_presolve_destroy(gait_presolve *presolve)
{
    free(presolve->blocks);
    free(presolve->order);
    free(presolve->left);
    free(presolve->urgencies);
    free(presolve->matrix);
    free(presolve->rows);
    free(presolve->bounds);
    free(presolve->couplings);
    free(presolve);
}

static void make_room(gait_presolve *presolve, int rows)
{
    if (rows <= presolve->capacity)
        return;
    presolve->capacity = rows + rows / 2;
    const size_t count = (size_t)presolve->capacity;
    presolve->blocks = gait_resize(presolve->blocks, count, sizeof *presolve->blocks);
    presolve->order = gait_resize(presolve->order, count, sizeof *presolve->order);
    presolve->left = gait_resize(presolve->left, count, sizeof *presolve->left);
    presolve->urgencies = gait_resize(presolve->urgencies, count, sizeof *presolve->urgencies);
    presolve->rows = gait_resize(presolve->rows, count, sizeof *presolve->rows);
    presolve->bounds = gait_resize(presolve->bounds, count, sizeof *presolve->bounds);
}

static coupling *room_for_couplings(gait_presolve *presolve)
{
    const int most = presolve->coupling_count + presolve->left_count;
    if (most > presolve->coupling_capacity) {
        presolve->coupling_capacity = 2 * most;
        presolve->couplings =
            gait_resize(presolve->couplings, 2 * (size_t)most, sizeof *presolve->couplings);
    }
    return &presolve->couplings[presolve->coupling_count];
}

static double *row_of(const gait_lcp *lcp, int row)
{
    return lcp->matrix + (size_t)row * (size_t)dPAD(lcp->count);
}

static void find_blocks(gait_presolve *presolve, const gait_lcp *lcp)
{
    presolve->block_count = 0;
    for (int row = 0; row < lcp->count;) {
        const int most = row < lcp->leading ? BALL_ROWS : JOINT_ROWS;
        int size = 0;
        while (size < most && row + size < lcp->count && lcp->bounds[row + size].low == -INFINITY &&
               lcp->bounds[row + size].high == INFINITY)
            size++;
        if (size > 0) {
            block *found = &presolve->blocks[presolve->block_count++];
            found->first = row;
            found->size = size;
            found->neighbours = 0;
        }
        row += size > 0 ? size : 1;
    }
}

// A glance at one entry, which is enough to choose an order by.
static bool meet(const gait_lcp *lcp, const block *later, const block *earlier)
{
    return row_of(lcp, later->first)[earlier->first] != 0;
}

// Taking out the block with the fewest neighbours works from the feet to the trunk, and so ties no
// joints together that were apart.
static void choose_order(gait_presolve *presolve, const gait_lcp *lcp)
{
    block *blocks = presolve->blocks;
    int *order = presolve->order;
    const int count = presolve->block_count;
    for (int i = 0; i < count; i++) {
        order[i] = i;
        for (int k = 0; k < i; k++) {
            if (meet(lcp, &blocks[i], &blocks[k])) {
                blocks[i].neighbours++;
                blocks[k].neighbours++;
            }
        }
    }
    for (int turn = 0; turn < count; turn++) {
        int least = turn;
        for (int i = turn + 1; i < count && blocks[order[least]].neighbours > 1; i++)
            if (blocks[order[i]].neighbours < blocks[order[least]].neighbours)
                least = i;
        const int next = order[least];
        order[least] = order[turn];
        order[turn] = next;
        for (int i = turn + 1; i < count; i++) {
            block *other = &blocks[order[i]];
            if (order[i] > next ? meet(lcp, other, &blocks[next]) : meet(lcp, &blocks[next], other))
                other->neighbours--;
        }
    }
}

static inline void divide(const block *block, double entries[JOINT_ROWS])
{
    for (int i = JOINT_ROWS - 1; i > 0; i--) {
        double sum = entries[i];
        for (int k = 0; k < i; k++)
            sum += block->inverse[k][i] * entries[k];
        entries[i] = sum;
    }
}

static inline void factor(block *block, const gait_lcp *lcp, int size)
{
    double lower[JOINT_ROWS][JOINT_ROWS];
    for (int i = 0; i < JOINT_ROWS; i++) {
        for (int k = 0; k <= i && i < size; k++)
            lower[i][k] = row_of(lcp, block->first + i)[block->first + k];
        for (int k = i; k < JOINT_ROWS; k++)
            block->inverse[i][k] = k == i;
        block->scale[i] = 0;
        block->wanted[i] = i < size ? lcp->rows[block->first + i].wanted : 0;
    }
    dFactorLDLT(lower[0], block->scale, size, JOINT_ROWS);
    for (int i = 0; i < size - 1; i++)
        dSolveL1(&lower[i][i], &block->inverse[i][i], size - i, JOINT_ROWS);
    divide(block, block->wanted);
}

// Lists a row's entries in a block's columns, unless they are all zero.
static inline coupling *list(coupling *next, int row, const double *from, size_t stride, int count)
{
    uint64_t bits = 0;
    for (int k = 0; k < count; k++) {
        uint64_t entry;
        memcpy(&entry, &from[(size_t)k * stride], sizeof entry);
        bits |= entry;
    }
    if (bits == 0)
        return next;
    next->row = row;
    for (int k = 0; k < JOINT_ROWS; k++)
        next->entries[k] = k < count ? from[(size_t)k * stride] : 0;
    return next + 1;
}

// Strikes the block's rows from those left, and lists the others that meet it.
static inline void gather(gait_presolve *presolve, block *block, const gait_lcp *lcp, int size)
{
    coupling *const found = room_for_couplings(presolve);
    coupling *next = found;
    int *left = presolve->left;
    const size_t stride = (size_t)dPAD(lcp->count);
    const double *own_rows = row_of(lcp, block->first);
    const double *own_columns = lcp->matrix + block->first;
    const int count = presolve->left_count -= size;
    int i = 0;
    for (const int first = block->first; left[i] < first; i++)
        next = list(next, left[i], own_rows + left[i], stride, size);
    for (; i < count; i++) {
        const int row = left[i] = left[i + size];
        next = list(next, row, own_columns + (size_t)row * stride, 1, size);
    }
    block->first_coupling = presolve->coupling_count;
    block->coupling_count = (int)(next - found);
    presolve->coupling_count += block->coupling_count;
}

// Two entries at once, since compilers do not find this pairing by themselves.
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
    pair first, second, third;
} six;

static inline six as_six(const double entries[JOINT_ROWS])
{
    return (six){{entries[0], entries[1]}, {entries[2], entries[3]}, {entries[4], entries[5]}};
}

static inline six times(six a, six b)
{
    return (six){a.first * b.first, a.second * b.second, a.third * b.third};
}

static inline double dot(six a, six b)
{
    const six product = times(a, b);
    const pair sum = product.first + product.second + product.third;
    return sum[0] + sum[1];
}

// Takes the block's share out of each entry between two rows that meet it. Two rows go together.
static void subtract_products(const block *block, const coupling *met, const gait_lcp *lcp)
{
    const six scale = as_six(block->scale);
    const six wanted = as_six(block->wanted);
    const int count = block->coupling_count;
    if (count % 2 == 1) {
        const six own = times(as_six(met[0].entries), scale);
        row_of(lcp, met[0].row)[met[0].row] -= dot(own, as_six(met[0].entries));
        lcp->rows[met[0].row].wanted -= dot(own, wanted);
    }
    for (int i = count % 2; i < count; i += 2) {
        const six upper = times(as_six(met[i].entries), scale);
        const six lower = times(as_six(met[i + 1].entries), scale);
        double *upper_row = row_of(lcp, met[i].row);
        double *lower_row = row_of(lcp, met[i + 1].row);
        for (int k = 0; k <= i; k++) {
            const six other = as_six(met[k].entries);
            upper_row[met[k].row] -= dot(upper, other);
            lower_row[met[k].row] -= dot(lower, other);
        }
        lower_row[met[i + 1].row] -= dot(lower, as_six(met[i + 1].entries));
        lcp->rows[met[i].row].wanted -= dot(upper, wanted);
        lcp->rows[met[i + 1].row].wanted -= dot(lower, wanted);
    }
}

// Leaves the Schur complement of the block in the rows that meet it.
static void take_out(gait_presolve *presolve, block *block, const gait_lcp *lcp)
{
    if (block->size == JOINT_ROWS) { // so that the usual case is unrolled
        factor(block, lcp, JOINT_ROWS);
        gather(presolve, block, lcp, JOINT_ROWS);
    } else {
        factor(block, lcp, block->size);
        gather(presolve, block, lcp, block->size);
    }
    coupling *met = &presolve->couplings[block->first_coupling];
    for (int i = 0; i < block->coupling_count; i++)
        divide(block, met[i].entries);
    subtract_products(block, met, lcp);
}

// The energy that a row would take out if it acted alone; negative if it would not push.
static double urgency(const gait_lcp *lcp, int row)
{
    const double wanted = lcp->rows[row].wanted;
    const double alone =
        gait_clamp(wanted / row_of(lcp, row)[row], lcp->bounds[row].low, lcp->bounds[row].high);
    return alone != 0 ? alone * wanted : -wanted * wanted / row_of(lcp, row)[row];
}

// ODE brings the rows in one by one, and pivots least when those that will bear force come first.
static void sort_by_urgency(gait_presolve *presolve, const gait_lcp *lcp)
{
    int *left = presolve->left;
    double *urgencies = presolve->urgencies;
    for (int i = 0; i < presolve->left_count; i++) {
        const int row = left[i];
        const double own = urgency(lcp, row);
        int k = i;
        for (; k > 0 && urgencies[k - 1] < own; k--) {
            urgencies[k] = urgencies[k - 1];
            left[k] = left[k - 1];
        }
        urgencies[k] = own;
        left[k] = row;
    }
}

static gait_lcp what_is_left(gait_presolve *presolve, const gait_lcp *whole)
{
    const int count = presolve->left_count;
    if (count > presolve->matrix_capacity) {
        presolve->matrix_capacity = dPAD(count + 8);
        const size_t side = (size_t)presolve->matrix_capacity;
        presolve->matrix = gait_resize(presolve->matrix, side * side, sizeof *presolve->matrix);
    }
    const gait_lcp rest = {count, 0, presolve->matrix, presolve->rows, presolve->bounds};
    for (int i = 0; i < count; i++) {
        const int row = presolve->left[i];
        double *to = row_of(&rest, i);
        for (int k = 0; k <= i; k++) {
            const int other = presolve->left[k];
            to[k] = row_of(whole, other > row ? other : row)[other > row ? row : other];
        }
        rest.rows[i] = whole->rows[row];
        rest.bounds[i] = whole->bounds[row];
    }
    return rest;
}

gait_lcp gait_presolve_reduce(gait_presolve *presolve, const gait_lcp *whole)
{
    make_room(presolve, whole->count);
    presolve->coupling_count = 0;
    presolve->left_count = whole->count;
    for (int i = 0; i < whole->count; i++)
        presolve->left[i] = i;
    find_blocks(presolve, whole);
    choose_order(presolve, whole);
    for (int i = 0; i < presolve->block_count; i++)
        take_out(presolve, &presolve->blocks[presolve->order[i]], whole);
    sort_by_urgency(presolve, whole);
    return what_is_left(presolve, whole);
}

void gait_presolve_expand(const gait_presolve *presolve, const gait_lcp *whole)
{
    for (int i = 0; i < presolve->left_count; i++)
        whole->rows[presolve->left[i]].force = presolve->rows[i].force;
    for (int turn = presolve->block_count - 1; turn >= 0; turn--) {
        const block *block = &presolve->blocks[presolve->order[turn]];
        const coupling *met = &presolve->couplings[block->first_coupling];
        double forces[JOINT_ROWS];
        memcpy(forces, block->wanted, sizeof forces);
        for (int i = 0; i < block->coupling_count; i++)
            for (int k = 0; k < JOINT_ROWS; k++)
                forces[k] -= met[i].entries[k] * whole->rows[met[i].row].force;
        for (int k = 0; k < JOINT_ROWS; k++)
            forces[k] *= block->scale[k];
        for (int i = 0; i < JOINT_ROWS; i++)
            for (int k = i + 1; k < JOINT_ROWS; k++)
                forces[i] += block->inverse[i][k] * forces[k];
        for (int k = 0; k < block->size; k++)
            whole->rows[block->first + k].force = forces[k];
    }
}
