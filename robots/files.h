// The files of one robot. They come from the disk once, and from this store ever after.
#ifndef GAIT_ROBOTS_FILES_H
#define GAIT_ROBOTS_FILES_H

#include "base/archive.h"
#include "robots/import.h"

typedef struct {
    char *name, *path; // as it was asked for, and as it was found
    gait_archive contents;
    gait_mesh_file imported;
} gait_stored_file;

typedef struct {
    gait_stored_file *items; // the main file first
    int count;
    size_t size;
    bool sealed;   // the disk is out of bounds
    bool format_1; // a run of that format stored them, and its policy must fit what is read
} gait_files;

void gait_files_free(gait_files *files);
// The store takes `bytes`, and will free them.
void gait_files_add(gait_files *files, const char *name, const char *path, void *bytes,
                    size_t size);
void gait_files_persist(gait_files *files, gait_archive *archive);

// Each takes a name as robot files write it: a path, which may be relative to the folder of the
// file `beside`, or a package:// address. The result lasts until the next call, but what it
// points to lasts as long as the store.
const gait_stored_file *gait_files_text(gait_files *files, const char *beside, const char *name,
                                        gait_error *error);
const gait_mesh_file *gait_files_mesh(gait_files *files, const char *beside, const char *name,
                                      gait_error *error);

#endif
