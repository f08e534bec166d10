#include "train/report/report.h"

#include "base/memory.h"
#include "sim/walker.h"
#include "train/player.h"

#include <stdlib.h>

// The diagram shows the last SHOWN samples of those played, so a fall ends it.
enum {
    PLAYED = 800,
    SHOWN = 400,
};
static const double SAMPLE_SECONDS = 0.01;

typedef struct {
    int links, samples;
    bool *down; // down[sample * links + link]
} recording;

static void record_contacts(void *context, const gait_world *world)
{
    recording *record = context;
    const gait_world_state *now = gait_world_now(world);
    const int end = (int)fmin(ceil(now->time / SAMPLE_SECONDS), PLAYED);
    // A step may cover part of a sample, or several.
    for (int sample = end > record->samples ? record->samples : end - 1; sample < end; sample++)
        for (int i = 0; i < now->contact_count; i++)
            if (now->contacts[i].other == GAIT_WORLD && sample >= 0)
                record->down[sample * record->links + now->contacts[i].link] = true;
    record->samples = end;
}

static bool touches(const recording *record, int link, int first)
{
    for (int sample = first; sample < record->samples; sample++)
        if (record->down[sample * record->links + link])
            return true;
    return false;
}

// A foot is any link of the robot that touches the ground.
static void draw(const gait_robot *robot, const recording *record, const char *title, FILE *out)
{
    const int first = record->samples > SHOWN ? record->samples - SHOWN : 0;
    const char **names = GAIT_NEW(const char *, record->links);
    int *links = GAIT_NEW(int, record->links), feet = 0;
    for (int link = 0; link < record->links; link++) {
        if (!robot->links[link].prop && touches(record, link, first)) {
            names[feet] = robot->links[link].name;
            links[feet++] = link;
        }
    }
    const int samples = record->samples - first;
    bool *down = gait_alloc((size_t)samples, (size_t)feet * sizeof *down);
    for (int i = 0; i < samples * feet; i++)
        down[i] = record->down[(first + i / feet) * record->links + links[i % feet]];
    gait_figure figure = gait_figure_begin(out, 1);
    gait_plot_footfalls(
        &figure, title,
        &(gait_footfalls){feet, samples, names, down, first * SAMPLE_SECONDS, SAMPLE_SECONDS});
    gait_figure_end(&figure);
    free(down);
    free(links);
    free(names);
}

void gait_report_footfalls(const gait_run *run, const char *title, FILE *out)
{
    gait_error error;
    gait_player *player = gait_player_create(run->setup, &run->best, &error);
    if (!player)
        return; // the table has the reason, since scoring failed in the same way
    const gait_robot *robot = run->setup->robot;
    recording record = {.links = robot->link_count,
                        .down = gait_alloc(PLAYED, (size_t)robot->link_count * sizeof(bool))};
    gait_player_reset(player, 0, 0);
    gait_world_observe(gait_walker_world(player->walker), record_contacts, &record);
    while (record.samples < PLAYED && gait_player_step(player).ending == GAIT_RUNNING)
        continue;
    gait_player_destroy(player);
    draw(robot, &record, title, out);
    free(record.down);
}
