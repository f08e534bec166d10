#include "train/study/ranks.h"

#include "base/file.h"

#include <dlfcn.h>
#include <stdlib.h>

static bool agree_alone(bool mine)
{
    return mine;
}

static void leave_alone(void)
{
}

bool gait_ranks_join(gait_ranks *ranks, gait_error *error)
{
    *ranks = (gait_ranks){0, 1, agree_alone, leave_alone};
    if (!getenv("PMI_RANK") && !getenv("PMIX_RANK")) // what the launchers of MPI jobs set
        return true;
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
    return true;
}
