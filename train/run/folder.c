#include "train/run/folder.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "lock"

static const char *const RUN_FILES[] = {
    GAIT_MANIFEST_FILE,          GAIT_SERVO_FILE,
    GAIT_METRICS_FILE,           GAIT_SUBJECT_KIND ".bin",
    GAIT_WIRING_KIND ".bin",     GAIT_POLICY_KIND ".bin",
    GAIT_CHECKPOINT_KIND ".bin", LOCK_FILE,
};

bool gait_folder_save(const char *folder, const char *kind, gait_persister *persist, void *context,
                      gait_error *error)
{
    gait_archive archive = {0};
    persist(context, &archive);
    char *path = gait_format("%s/%s.bin", folder, kind);
    const bool saved = gait_archive_write(&archive, kind, path, error);
    free(path);
    gait_archive_free(&archive);
    return saved;
}

bool gait_folder_load(const char *folder, const char *kind, gait_persister *persist, void *context,
                      gait_error *error)
{
    gait_archive archive;
    char *path = gait_format("%s/%s.bin", folder, kind);
    bool loaded = gait_archive_read(&archive, kind, path, error);
    if (loaded) {
        persist(context, &archive);
        loaded =
            !archive.broken ||
            gait_reject(error, "%s: does not belong to this run; restore it from a copy", path);
    }
    free(path);
    gait_archive_free(&archive);
    return loaded;
}

bool gait_folder_holds(const char *folder, const char *name)
{
    char *path = gait_format("%s/%s", folder, name);
    const bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool gait_folder_owns(const char *folder, const char *name)
{
    for (int i = 0; i < GAIT_COUNT(RUN_FILES); i++)
        if (strcmp(name, RUN_FILES[i]) == 0)
            return gait_folder_holds(folder, GAIT_MANIFEST_FILE);
    return false;
}

bool gait_folder_write(const char *folder, const char *name, const char *text, gait_error *error)
{
    char *path = gait_format("%s/%s", folder, name);
    const bool written = gait_file_write(path, text, strlen(text), error);
    free(path);
    return written;
}

static int open_lock(const char *folder, int flags)
{
    char *path = gait_format("%s/" LOCK_FILE, folder);
    const int lock = open(path, flags | O_CLOEXEC, 0666);
    free(path);
    return lock;
}

// The system drops such a lock when its process dies, and it also holds between threads.
static bool take_lock(gait_folder *folder, const char *place, const char *path, gait_error *error)
{
    const int lock = open_lock(place, O_RDWR | O_CREAT);
    if (lock < 0)
        return gait_fail(error, "%s: cannot write in this folder: %s", path, strerror(errno));
    // Some network file systems have no locks at all, which is no reason to refuse.
    if (fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
        (errno == EAGAIN || errno == EACCES)) {
        close(lock);
        return gait_reject(error, "%s: another process is training this run; stop it first", path);
    }
    *folder = (gait_folder){gait_format("%s", path), lock};
    return true;
}

bool gait_folder_lock(gait_folder *folder, const char *path, gait_error *error)
{
    return take_lock(folder, path, path, error);
}

void gait_folder_release(gait_folder *folder)
{
    if (folder->path)
        close(folder->lock);
    free(folder->path);
    *folder = (gait_folder){0};
}

bool gait_folder_is_locked(const char *path)
{
    const int lock = open_lock(path, O_RDONLY);
    if (lock < 0)
        return false;
    struct flock query = {.l_type = F_RDLCK};
    const bool locked = fcntl(lock, F_OFD_GETLK, &query) == 0 && query.l_type != F_UNLCK;
    close(lock);
    return locked;
}

// The hidden neighbour in which a new run is put together.
static char *draft_path(const char *path)
{
    int end = (int)strlen(path);
    while (end > 0 && path[end - 1] == '/')
        end--;
    int start = end;
    while (start > 0 && path[start - 1] != '/')
        start--;
    return gait_format("%.*s.%.*s.draft", start, path, end - start, path + start);
}

static bool is_spare(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, LOCK_FILE) == 0;
}

static bool check_vacant(const char *path, gait_error *error)
{
    DIR *listing = opendir(path);
    if (!listing)
        return errno == ENOENT ||
               gait_reject(error, "%s: cannot be a run folder: %s; choose another --out", path,
                           strerror(errno));
    const struct dirent *entry = readdir(listing);
    while (entry && is_spare(entry->d_name))
        entry = readdir(listing);
    const bool vacant = !entry;
    closedir(listing);
    if (gait_folder_holds(path, GAIT_MANIFEST_FILE))
        return gait_reject(
            error, "%s: a run exists here; continue it with --resume, or choose another --out",
            path);
    return vacant || gait_reject(error, "%s: the folder is not empty; choose another --out", path);
}

static void remove_run_files(const char *folder)
{
    for (int i = 0; i < GAIT_COUNT(RUN_FILES); i++) {
        char *path = gait_format("%s/%s", folder, RUN_FILES[i]);
        unlink(path);
        free(path);
    }
}

static bool fill_locked(const char *place, const char *path, gait_folder_filler *fill,
                        void *context, gait_error *error)
{
    if (fill(context, place, error) &&
        (place == path || rename(place, path) == 0 ||
         gait_fail(error, "%s: cannot make the folder: %s", path, strerror(errno))))
        return true;
    remove_run_files(place);
    return false;
}

bool gait_folder_create(gait_folder *folder, const char *path, gait_folder_filler *fill,
                        void *context, gait_error *error)
{
    if (!check_vacant(path, error))
        return false;
    // An existing folder may be a mount point or somebody's working directory, so it stays.
    char *draft = access(path, F_OK) == 0 ? NULL : draft_path(path);
    const char *place = draft ? draft : path;
    // The second look is for a process that finished there before we took the lock.
    const bool made = (gait_folder_make(place, error) ||
                       gait_fail(error, "%s: cannot make the folder: %s", path, strerror(errno))) &&
                      take_lock(folder, place, path, error) && check_vacant(path, error) &&
                      fill_locked(place, path, fill, context, error);
    if (!made && draft)
        rmdir(draft);
    if (!made)
        gait_folder_release(folder);
    free(draft);
    return made;
}

char *gait_folder_reserve(const char *subject, const char *learner)
{
    const char *name = gait_file_name(subject);
    mkdir("runs", 0777); // a failure shows when the run is made
    for (int number = 1;; number++) {
        char *path = gait_format("runs/%.*s-%s-%d", (int)strcspn(name, "."), name, learner, number);
        char *draft = draft_path(path);
        bool taken = mkdir(draft, 0777) != 0 && errno == EEXIST;
        if (!taken && access(path, F_OK) == 0) {
            rmdir(draft);
            taken = true;
        }
        free(draft);
        if (!taken)
            return path;
        free(path);
    }
}
