// The bundled files live in share/gaitlab, beside or above the program or library that holds this
// code. The build tree has the same layout, so neither copy depends on a path fixed at build time.
#include "base/file.h"

#include "base/memory.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#endif

static char *own_binary(void)
{
    static const char anchor;
    Dl_info symbol;
#ifdef __linux__ // where dladdr gives the program only as it was typed
    struct link_map *object = NULL;
    dladdr1(&anchor, &symbol, (void **)&object, RTLD_DL_LINKMAP);
    return realpath(object && object->l_name[0] ? object->l_name : "/proc/self/exe", NULL);
#else
    return dladdr(&anchor, &symbol) ? realpath(symbol.dli_fname, NULL) : NULL;
#endif
}

char *gait_installed_path(const char *relative)
{
    char *above = own_binary(), *path = NULL;
    for (char *slash = NULL; above && !path && (slash = strrchr(above, '/'));) {
        *slash = '\0';
        char *assets = gait_format("%s/share/gaitlab", above);
        if (access(assets, F_OK) == 0)
            path = gait_format("%s/%s", above, relative);
        free(assets);
    }
    free(above);
    if (path && access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static char *asset_folder(gait_asset_kind kind)
{
    char relative[64];
    snprintf(relative, sizeof relative, "share/gaitlab/%s", kind.folder);
    return gait_installed_path(relative);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **gait_asset_names(gait_asset_kind kind)
{
    char **names = NULL;
    size_t count = 0;
    char *folder = asset_folder(kind);
    DIR *listing = folder ? opendir(folder) : NULL;
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name, *dot = strrchr(name, '.');
        if (dot && strcmp(dot, kind.extension) == 0)
            *GAIT_APPEND(names, count) = gait_format("%.*s", (int)(dot - name), name);
    }
    if (listing)
        closedir(listing);
    free(folder);
    names = gait_grow(names, count, sizeof *names);
    qsort(names, count, sizeof *names, by_name);
    return names;
}

void gait_asset_names_free(char **names)
{
    for (char **name = names; name && *name; name++)
        free(*name);
    free(names);
}

static void refuse(gait_asset_kind kind, const char *typed, char *const *names, gait_error *error)
{
    gait_suggestion nearest = {.typed = typed};
    gait_text_buffer buffer;
    fputs(names[0] ? "" : "none; is share/gaitlab installed?", gait_text_open(&buffer));
    for (char *const *name = names; *name; name++) {
        gait_suggest(&nearest, *name);
        fprintf(buffer.out, "%s%s", name == names ? "" : ", ", *name);
    }
    char *list = gait_text_take(&buffer);
    gait_error_set(error, GAIT_BAD_INPUT, (gait_place){typed, 0},
                   "no such file or bundled %s%s (bundled: %s)", kind.noun,
                   strchr(typed, '/') ? "" : nearest.hint, list);
    free(list);
}

char *gait_asset_find(gait_asset_kind kind, const char *name_or_path, gait_error *error)
{
    char **names = gait_asset_names(kind), **match = names;
    while (*match && strcasecmp(*match, name_or_path) != 0)
        match++;
    char *path = NULL;
    struct stat status;
    if (*match) {
        char *folder = asset_folder(kind);
        path = gait_format("%s/%s%s", folder, *match, kind.extension);
        free(folder);
    } else if (stat(name_or_path, &status) != 0) {
        refuse(kind, name_or_path, names, error);
    } else if (S_ISDIR(status.st_mode)) {
        gait_error_set(error, GAIT_BAD_INPUT, (gait_place){name_or_path, 0},
                       "this is a folder; name a %s file", kind.noun);
    } else {
        path = gait_format("%s", name_or_path);
    }
    gait_asset_names_free(names);
    return path;
}
