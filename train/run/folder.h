// The files of a run folder, and the lock that lets one process write them.
#ifndef GAIT_TRAIN_RUN_FOLDER_H
#define GAIT_TRAIN_RUN_FOLDER_H

#include "base/archive.h"

#define GAIT_MANIFEST_FILE "run.json"
#define GAIT_SERVO_FILE "servo.txt"
#define GAIT_METRICS_FILE "metrics.csv"
// Each of these kinds of archive is kept as KIND.bin.
#define GAIT_SUBJECT_KIND "subject"
#define GAIT_WIRING_KIND "wiring"
#define GAIT_POLICY_KIND "policy"
#define GAIT_CHECKPOINT_KIND "checkpoint"

typedef void gait_persister(void *context, gait_archive *archive);

bool gait_folder_save(const char *folder, const char *kind, gait_persister *persist, void *context,
                      gait_error *error);
// Refuses by name a file that is damaged, or that `persist` finds broken.
bool gait_folder_load(const char *folder, const char *kind, gait_persister *persist, void *context,
                      gait_error *error);
bool gait_folder_holds(const char *folder, const char *name);
bool gait_folder_owns(const char *folder, const char *name); // as one of a run's own files
bool gait_folder_write(const char *folder, const char *name, const char *text, gait_error *error);

// A run folder that this process alone may write. A zeroed one is none.
typedef struct {
    char *path;
    int lock; // a file descriptor
} gait_folder;

typedef bool gait_folder_filler(void *context, const char *path, gait_error *error);

// Makes a run folder that appears whole or not at all. An empty folder may stand there already;
// anything else is refused.
bool gait_folder_create(gait_folder *folder, const char *path, gait_folder_filler *fill,
                        void *context, gait_error *error);
// A path under runs/ that nobody else will take. The caller frees it.
char *gait_folder_reserve(const char *subject, const char *learner);
bool gait_folder_lock(gait_folder *folder, const char *path, gait_error *error);
void gait_folder_release(gait_folder *folder);
bool gait_folder_is_locked(const char *path);

#endif
