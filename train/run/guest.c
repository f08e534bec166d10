#include "train/run/guest.h"

#include "base/memory.h"
#include "train/run/manifest.h"
#include "train/run/metrics.h"
#include "train/run/run.h"

#include <stdlib.h>
#include <string.h>

#define GUEST "guest"

enum {
    LONGEST_NAME = 64
};

static void *refuse(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)def, (void)spec, (void)seed;
    (void)gait_reject(error, "this run's policy is in the program that trained it, and only its "
                             "curves and score are here; see them with `gaitlab report`");
    return NULL;
}

const gait_learner_type gait_guest = {.name = GUEST,
                                      .kind = GAIT_LEARNS_CONTINUOUS,
                                      .params = (const gait_param[]){{0}},
                                      .create = refuse};

bool gait_names_guest(const char *learner)
{
    return strncmp(learner, GUEST " ", strlen(GUEST " ")) == 0;
}

static void save_history(void *history, gait_archive *archive)
{
    gait_history_persist(history, archive);
}

static bool write_results(const char *folder, gait_history history, const gait_policy *best,
                          gait_score score, gait_error *error)
{
    gait_run view = {.steps = score.steps, .best = *best};
    view.best.archive = (gait_archive){0};
    gait_score_persist(&score, &view.best.archive);
    const bool written =
        gait_folder_save(folder, GAIT_POLICY_KIND, gait_run_persist_policy, &view, error) &&
        gait_metrics_write(&history, folder, error) &&
        gait_folder_save(folder, GAIT_CHECKPOINT_KIND, save_history, &history, error);
    gait_policy_free(&view.best);
    return written;
}

static bool fill_folder(void *setup, const char *folder, gait_error *error)
{
    gait_policy none = {0};
    gait_policy_forget_score(&none);
    return write_results(folder, (gait_history){0}, &none, gait_score_waiting(), error) &&
           gait_manifest_write(setup, folder, error);
}

gait_guest_run *gait_guest_run_create(const gait_setup *setup, const char *folder, const char *name,
                                      gait_error *error)
{
    if (!name[0] || strlen(name) > LONGEST_NAME) {
        (void)gait_reject(error, "a learner's name has from 1 to %d bytes", LONGEST_NAME);
        return NULL;
    }
    gait_setup view = *setup;
    gait_settings_choose(&view.settings, &gait_guest, error);
    (void)snprintf(view.settings.train.learner, sizeof view.settings.train.learner, GUEST " %s",
                   name);
    gait_guest_run *run = GAIT_NEW(gait_guest_run, 1);
    if (gait_folder_create(&run->folder, folder, fill_folder, &view, error))
        return run;
    free(run);
    return NULL;
}

void gait_guest_run_close(gait_guest_run *run)
{
    if (!run)
        return;
    gait_folder_release(&run->folder);
    gait_history_free(&run->history);
    free(run);
}

bool gait_guest_run_save(gait_guest_run *run, const gait_history *history, const gait_policy *best,
                         const gait_score *score, gait_error *error)
{
    run->steps = score->steps;
    return write_results(run->folder.path, *history, best, *score, error);
}

bool gait_guest_run_add(gait_guest_run *run, const gait_policy *policy, const gait_score *score,
                        const gait_tally *training, const gait_env_spec *spec, gait_error *error)
{
    if (run->history.curve_count == 0 || policy->score.reward > run->best.score.reward) {
        run->best = *policy;
        run->score = *score;
    }
    run->score.steps = policy->steps;
    run->score.final_speed = score->speed;
    run->score.final_reward = score->reward;
    gait_tally_plot(training, spec, policy, run->best.speed, &run->history);
    return gait_guest_run_save(run, &run->history, &run->best, &run->score, error);
}
