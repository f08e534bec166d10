#include "train/report/report.h"

#include "base/memory.h"
#include "sim/task/walker.h"
#include "train/evaluate/feet.h"
#include "train/evaluate/tour.h"

#include <stdlib.h>

// The diagram shows the last SHOWN samples of those played, so a fall ends it.
enum {
    PLAYED = 800,
    SHOWN = 400,
};
static const double SAMPLE_SECONDS = 0.01;

typedef struct {
    const gait_robot *robot;
    int samples;
    bool *down; // down[sample * foot_count + foot]
} recording;

static void record_contacts(void *context, const gait_world *world)
{
    recording *record = context;
    const gait_world_state *now = gait_world_now(world);
    const int end = (int)fmin(ceil(now->time / SAMPLE_SECONDS), PLAYED);
    // A step may cover part of a sample, or several.
    const int start = end > record->samples ? record->samples : end - 1;
    for (int i = 0; start >= 0 && i < now->contact_count; i++) {
        const gait_contact *contact = &now->contacts[i];
        const int foot = gait_contact_foot(record->robot, contact, now->links[contact->link].pose);
        for (int sample = start; foot != GAIT_NO_INDEX && sample < end; sample++)
            record->down[sample * record->robot->foot_count + foot] = true;
    }
    record->samples = end;
}

static bool touches(const recording *record, int foot, int first)
{
    for (int sample = first; sample < record->samples; sample++)
        if (record->down[sample * record->robot->foot_count + foot])
            return true;
    return false;
}

// Only the feet that touch the ground get a row.
static void draw(const recording *record, const char *title, FILE *out)
{
    const int first = record->samples > SHOWN ? record->samples - SHOWN : 0;
    const int feet = record->robot->foot_count;
    const char **names = GAIT_NEW(const char *, feet);
    int *shown = GAIT_NEW(int, feet), rows = 0;
    for (int foot = 0; foot < feet; foot++) {
        if (touches(record, foot, first)) {
            names[rows] = record->robot->feet[foot].name;
            shown[rows++] = foot;
        }
    }
    const int samples = record->samples - first;
    bool *down = gait_alloc((size_t)samples, (size_t)rows * sizeof *down);
    for (int i = 0; i < samples * rows; i++)
        down[i] = record->down[(first + i / rows) * feet + shown[i % rows]];
    gait_figure figure = gait_figure_begin(out, 1);
    gait_plot_footfalls(
        &figure, title,
        &(gait_footfalls){rows, samples, names, down, first * SAMPLE_SECONDS, SAMPLE_SECONDS});
    gait_figure_end(&figure);
    free(down);
    free(shown);
    free(names);
}

void gait_report_footfalls(const gait_run *run, const char *title, FILE *out)
{
    gait_error error;
    gait_player *player = gait_player_create(run->setup, &run->best, &error);
    if (!player)
        return; // the table has the reason, since scoring failed in the same way
    recording record = {.robot = run->setup->robot};
    record.down = GAIT_NEW(bool, PLAYED *record.robot->foot_count);
    if (gait_setup_is_steered(run->setup)) // its gait shows best at a steady command
        gait_walker_steer(
            player->env->walker,
            gait_plan_tour(gait_walker_top_command(player->env->walker)).stages[0].asked);
    gait_player_reset(player, 0, 0);
    gait_world_observe(gait_walker_world(player->env->walker), record_contacts, &record);
    while (record.samples < PLAYED && gait_player_step(player).ending == GAIT_RUNNING)
        continue;
    gait_player_destroy(player);
    draw(&record, title, out);
    free(record.down);
}
