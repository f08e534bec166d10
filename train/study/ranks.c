#include "train/study/ranks.h"

#include "base/file.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <stdlib.h>

static bool agree_alone(bool mine)
{
    return mine;
}

static void leave_alone(void)
{
}

// The number of processes that a launcher says it started, or 0. Open MPI speaks PMIx and MPICH
// speaks PMI. Slurm's own count holds only within srun, not for the script that calls it.
static long launched_count(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (int i = 0; i < GAIT_COUNT(names); i++) {
        const char *count = getenv(names[i]);
        if (count)
            return strtol(count, NULL, 10);
    }
    return 0;
}

static bool refuse_launcher(gait_error *error)
{
    return gait_reject(error, "this job has several processes, but gaitlab's MPI cannot reach the "
                              "others; start it with the mpirun of the MPI that it was built with, "
                              "or with `srun --mpi=pmi2` for MPICH and `--mpi=pmix` for Open MPI");
}

bool gait_ranks_join(gait_ranks *ranks, gait_error *error)
{
    *ranks = (gait_ranks){0, 1, agree_alone, leave_alone};
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    if (!rank && !getenv("OMPI_COMM_WORLD_SIZE")) // under a plain srun, each task is on its own
        return true;
    const bool has_peers = launched_count() > 1 || (rank && strtol(rank, NULL, 10) > 0);
    char *path = gait_installed_path("lib/gaitlab/mpi.so");
    if (!path)
        return gait_reject(error, "this gaitlab was built without MPI; run it without mpirun, "
                                  "or install libmpich-dev and build it again");
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    free(path);
    gait_mpi_entry *join = module ? (gait_mpi_entry *)dlsym(module, "gait_mpi_join") : NULL;
    if (!join)
        return gait_fail(error, "cannot load MPI: %s", dlerror());
    *ranks = join();
    if (ranks->count > 1 || !has_peers)
        return true;
    ranks->leave();
    return refuse_launcher(error);
}
