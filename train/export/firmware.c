#include "train/export/firmware.h"

#include "base/file.h"
#include "base/memory.h"
#include "sim/task/walker.h"
#include "train/export/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; // within the folder
    const char *text;
    const char *template; // in assets/export, to copy where there is no text; NULL is `name`
} source_file;

static bool may_replace(const char *folder, const char *name, gait_error *error)
{
    char *path = gait_format("%s/%s", folder, name);
    const bool ours = gait_export_may_replace(path, error);
    free(path);
    return ours;
}

static bool save_file(const char *folder, source_file file, gait_error *error)
{
    char *path = gait_format("%s/%s", folder, file.name);
    char *copy =
        file.text ? NULL : gait_export_template(file.template ? file.template : file.name, error);
    const bool saved =
        (file.text || copy) && gait_export_save(path, copy ? copy : file.text, error);
    free(copy);
    free(path);
    return saved;
}

// The Arduino tools want a sketch named after its folder.
static bool save_sketch(const char *folder, const char *servos, bool *kept, gait_error *error)
{
    char *template = gait_export_template("sketch.ino.in", error);
    if (!template)
        return false;
    char *rest = template;
    const char *before = strsep(&rest, "@");
    (void)strsep(&rest, "@");
    char *text = gait_format("%s%s%s", before, servos, rest ? rest : "");
    char *whole = realpath(folder, NULL);
    char *path = gait_format("%s%s.ino", folder, whole ? strrchr(whole, '/') : "/sketch");
    const bool saved = gait_export_offer(path, text, kept, error);
    free(template);
    free(text);
    free(whole);
    free(path);
    return saved;
}

bool gait_firmware_write(gait_player *player, const gait_hardware *hardware, const char *folder,
                         bool *kept, gait_error *error)
{
    const gait_wiring *wiring = gait_walker_wiring(player->env->walker);
    gait_sources sources = gait_sources_of(player);
    char *board = gait_sketch_board(hardware, wiring),
         *servos = gait_sketch_servos(hardware, wiring);
    const source_file files[] = {
        {"policy.h", .text = sources.interface},
        {"policy.c", .template = "policy.c.in"},
        {"policy_numbers.h", .text = sources.numbers},
        {"test/policy_test.c", .template = "policy_test.c.in"},
        {"test/vectors.h", .text = sources.vectors},
        {"sketch_board.h", .text = board},
        {.name = "controller.h"},
        {.name = "network.h"},
        {.name = "sketch.h"},
        {.name = "sketch_i2c.h"},
        {.name = "sketch_mpu6050.h"},
        {.name = "sketch_pca9685.h"},
        {.name = "sketch_pins.h"},
        {.name = "sketch_robot.h"},
        {.name = "sketch_servos.h"},
        {.name = "sketch_types.h"},
        {.name = "uno.mk"}, // last, since other boards go without it
    };
    const int count = GAIT_COUNT(files) - (hardware->kind != GAIT_BOARD_UNO);
    char *tests = gait_format("%s/test", folder);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = may_replace(folder, files[i].name, error);
    ok = ok && gait_folder_make(tests, error);
    for (int i = 0; ok && i < count; i++)
        ok = save_file(folder, files[i], error);
    ok = ok && save_sketch(folder, servos, kept, error);
    free(tests);
    free(board);
    free(servos);
    gait_sources_free(&sources);
    return ok;
}
