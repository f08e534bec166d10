// The basis functions of classic Profit Sharing. Each is made from one transition: it is centred
// where that began, and is longest the way that it went.
#ifndef GAIT_LEARNERS_BASES_H
#define GAIT_LEARNERS_BASES_H

#include "base/archive.h"

typedef struct {
    double length; // of its transition
    double weight; // 0 while it is provisional
    double uses, failures;
} gait_basis_record;

typedef struct {
    int inputs, outputs, capacity, count;
    float *centres, *axes, *actions; // a row per basis
    gait_basis_record *records;
} gait_bases;

gait_bases gait_bases_create(int inputs, int outputs, int capacity);
void gait_bases_free(gait_bases *bases);
void gait_bases_persist(gait_bases *bases, gait_archive *archive);

// There must be room. Gives the new basis's index.
int gait_bases_add(gait_bases *bases, const float *from, const float *action, const float *to);
void gait_bases_remove(gait_bases *bases, int index); // the last takes its place

double gait_bases_activation(const gait_bases *bases, int index, const float *observation);
bool gait_bases_moves(const gait_bases *bases, int index);   // false if its transition went nowhere
double gait_bases_width(const gait_bases *bases, int index); // deviation across its axis
bool gait_bases_does(const gait_bases *bases, int index, const float *action);

#endif
