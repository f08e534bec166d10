// The processes of an MPI job. Outside one, this process is the only rank.
#ifndef GAIT_TRAIN_STUDY_RANKS_H
#define GAIT_TRAIN_STUDY_RANKS_H

#include "base/error.h"

typedef struct {
    int rank, count;
    bool (*all_agree)(bool mine); // waits for every rank; true if all passed true
    void (*leave)(void);
} gait_ranks;

// MPI is slow to load, so it lives in a module that is opened only under mpirun or srun.
// Refuses the launcher of another MPI, under which every process would take itself to be alone.
bool gait_ranks_join(gait_ranks *ranks, gait_error *error);

// The module's one entry.
typedef gait_ranks gait_mpi_entry(void);
gait_mpi_entry gait_mpi_join;

#endif
