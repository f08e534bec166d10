#include "train/export/firmware.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char MARK[] = "/* Written by gaitlab export, which will replace it. */\n";
static const size_t LARGEST_TEMPLATE = 1 << 20;

typedef struct {
    const char *name; // within the folder
    const char *text;
    const char *template; // in assets/export, to copy where there is no text
} source_file;

static bool may_replace(const char *folder, const char *name, gait_error *error)
{
    char *path = gait_format("%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    char line[sizeof MARK] = "";
    // An editor may have changed the line end.
    const bool ours =
        file ? fgets(line, sizeof line, file) && strncmp(line, MARK, strlen(MARK) - 1) == 0
             : access(path, F_OK) != 0;
    if (file)
        (void)fclose(file);
    if (!ours)
        gait_error_set(error, GAIT_BAD_INPUT, (gait_place){path, 0},
                       "gaitlab did not write this file; move it, or export to another folder");
    free(path);
    return ours;
}

static bool save_text(const char *heading, const char *text, const char *path, gait_error *error)
{
    gait_text_buffer buffer;
    fprintf(gait_text_open(&buffer), "%s%s", heading, text);
    return gait_text_save(&buffer, path, error);
}

static bool save_template(const char *heading, const char *name, const char *path,
                          gait_error *error)
{
    char *relative = gait_format("share/gaitlab/export/%s", name),
         *source = gait_installed_path(relative);
    if (!source)
        (void)gait_fail(error, "%s is missing; install gaitlab again", relative);
    free(relative);
    char *text = source ? gait_file_read_text(source, LARGEST_TEMPLATE, error) : NULL;
    const bool saved = text && save_text(heading, text, path, error);
    free(source);
    free(text);
    return saved;
}

static bool save_file(const char *folder, source_file file, gait_error *error)
{
    char *path = gait_format("%s/%s", folder, file.name);
    const bool saved = file.text ? save_text(MARK, file.text, path, error)
                                 : save_template(MARK, file.template, path, error);
    free(path);
    return saved;
}

// The Arduino tools want a sketch named after its folder.
static bool save_sketch(const char *folder, gait_error *error)
{
    char *whole = realpath(folder, NULL);
    char *path = gait_format("%s%s.ino", folder, whole ? strrchr(whole, '/') : "/sketch");
    const bool saved = access(path, F_OK) == 0 || save_template("", "sketch.ino.in", path, error);
    free(whole);
    free(path);
    return saved;
}

bool gait_firmware_write(gait_player *player, const char *folder, gait_footprint *footprint,
                         gait_error *error)
{
    gait_sources sources = gait_sources_of(player);
    const source_file files[] = {
        {"policy.h", .text = sources.interface},
        {"policy.c", .template = "policy.c.in"},
        {"controller.h", .template = "controller.h"},
        {"network.h", .template = "network.h"},
        {"policy_numbers.h", .text = sources.numbers},
        {"test/policy_test.c", .template = "policy_test.c.in"},
        {"test/vectors.h", .text = sources.vectors},
    };
    char *tests = gait_format("%s/test", folder);
    bool ok = true;
    for (int i = 0; ok && i < GAIT_COUNT(files); i++)
        ok = may_replace(folder, files[i].name, error);
    ok = ok && gait_folder_make(tests, error);
    for (int i = 0; ok && i < GAIT_COUNT(files); i++)
        ok = save_file(folder, files[i], error);
    *footprint = sources.size;
    free(tests);
    gait_sources_free(&sources);
    return ok && save_sketch(folder, error);
}
