// The only MPI, built as the module lib/gaitlab/mpi.so. MPI itself ends the job on an error.
#include "train/study/ranks.h"

#include <mpi.h>
#include <unistd.h>

// A blocking call would spin, and take a core from the ranks that are still training.
static bool all_agree(bool mine)
{
    bool all = false;
    MPI_Request request;
    MPI_Iallreduce(&mine, &all, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD, &request);
    for (int done = 0; !done; usleep(2000))
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return all;
}

static void leave(void)
{
    MPI_Finalize();
}

gait_ranks gait_mpi_join(void)
{
    gait_ranks ranks = {.all_agree = all_agree, .leave = leave};
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    return ranks;
}
