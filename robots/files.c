#include "robots/files.h"

#include "base/file.h"
#include "base/memory.h"
#include "robots/paths.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILES = 4096,
    MAX_TEXT_BYTES = 16 << 20,
    MAX_MESH_BYTES = 128 << 20,
    MAX_TOTAL_BYTES = 512 << 20,
};

void gait_files_free(gait_files *files)
{
    for (int i = 0; i < files->count; i++) {
        free(files->items[i].name);
        free(files->items[i].path);
        gait_archive_free(&files->items[i].contents);
        gait_mesh_free(&files->items[i].imported.mesh);
    }
    free(files->items);
}

static void persist_text(gait_archive *archive, const char *name, char **text)
{
    int length = archive->loading ? 0 : (int)strlen(*text);
    gait_archive_int(archive, "length", &length, 0, 1 << 16);
    if (archive->loading)
        *text = GAIT_NEW(char, length + 1);
    GAIT_PERSIST_ARRAY(archive, name, *text, length);
}

void gait_files_persist(gait_files *files, gait_archive *archive)
{
    int count = files->count, format_1 = files->format_1 || gait_archive_is_format_1(archive);
    if (!gait_archive_is_format_1(archive))
        gait_archive_int(archive, "format 1", &format_1, 0, 1);
    files->format_1 = format_1;
    gait_archive_int(archive, "files", &count, 1, MAX_FILES);
    for (int i = 0; i < count && !archive->broken; i++) {
        gait_stored_file *file =
            archive->loading ? GAIT_APPEND(files->items, files->count) : &files->items[i];
        persist_text(archive, "name", &file->name);
        persist_text(archive, "path", &file->path);
        gait_archive_nested(archive, "contents", &file->contents);
    }
}

void gait_files_add(gait_files *files, const char *name, const char *path, void *bytes, size_t size)
{
    files->size += size;
    *GAIT_APPEND(files->items, files->count) =
        (gait_stored_file){.name = gait_format("%s", name),
                           .path = gait_format("%s", path),
                           .contents = {.bytes = bytes, .size = size, .capacity = size}};
}

static bool store(gait_files *files, const char *name, const char *path, size_t limit,
                  gait_error *error)
{
    size_t size = 0;
    char *bytes = gait_file_read(path, limit, &size, error);
    if (!bytes)
        return false;
    if (files->count == MAX_FILES || files->size + size > MAX_TOTAL_BYTES) {
        free(bytes);
        return gait_reject(error, "a robot is limited to %d files and %d MB; simplify its meshes",
                           MAX_FILES, MAX_TOTAL_BYTES >> 20);
    }
    gait_files_add(files, name, path, bytes, size);
    return true;
}

static gait_stored_file *fetch(gait_files *files, const char *beside, const char *name,
                               bool is_mesh, gait_error *error)
{
    char *folder = gait_format("%.*s", (int)(gait_file_name(beside) - beside), beside);
    char *key = gait_format("%s%s", folder, name);
    int index = 0;
    while (index < files->count && strcmp(files->items[index].name, key) != 0)
        index++;
    if (index == files->count) {
        (void)gait_reject(error, "cannot find '%s' from %s; put the file there or correct its path",
                          name, folder[0] ? folder : "this folder");
        // The main file is taken as it is given, and may be a pipe.
        char *path = files->sealed ? NULL
                     : index == 0  ? gait_format("%s", name)
                                   : gait_path_find(folder, name, is_mesh, error);
        if (path)
            store(files, key, path, is_mesh ? MAX_MESH_BYTES : MAX_TEXT_BYTES, error);
        free(path);
    }
    free(key);
    free(folder);
    return index < files->count ? &files->items[index] : NULL;
}

const gait_stored_file *gait_files_text(gait_files *files, const char *beside, const char *name,
                                        gait_error *error)
{
    return fetch(files, beside, name, false, error);
}

const gait_mesh_file *gait_files_mesh(gait_files *files, const char *beside, const char *name,
                                      gait_error *error)
{
    gait_stored_file *file = fetch(files, beside, name, true, error);
    if (!file)
        return NULL;
    const bool ready = file->imported.mesh.triangle_count > 0 ||
                       gait_mesh_import(file->path, file->contents.bytes, file->contents.size,
                                        &file->imported, error);
    return ready ? &file->imported : NULL;
}
