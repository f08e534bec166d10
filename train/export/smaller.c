#include "train/export/smaller.h"

#include "base/memory.h"
#include "sim/task/timing.h"
#include "train/export/distil.h"
#include "train/export/fold.h"

#include <stdlib.h>
#include <string.h>

enum {
    EPISODES = 3,
    NARROWEST = 6, // hidden units
    WIDEST = 128
};

static const double SLIGHT_LOSS = 0.02, LARGEST_LOSS = 0.35;
static const double LEAST_SPEED = 0.05; // in the robot's own units; less is noise

typedef struct {
    const gait_setup *setup;
    const gait_policy *policy;
    const gait_plain_policy *plain;
    gait_scores scores;
} original;

// A learner that only performs. Its def is a plain policy.
static void *create_performer(const void *def, const gait_env_spec *spec, uint64_t seed,
                              gait_error *error)
{
    (void)spec, (void)seed, (void)error;
    return gait_copy(def, 1, sizeof(gait_plain_policy));
}

static void perform(const void *self, const float *observation, gait_manner manner, gait_rng *rng,
                    float *action)
{
    (void)manner, (void)rng;
    gait_plain_policy_act(self, observation, action);
}

static void persist_nothing(void *self, gait_archive *archive)
{
    (void)self, (void)archive;
}

static gait_plain_policy plain_of(const void *self)
{
    return *(const gait_plain_policy *)self;
}

static void make_playable(gait_smaller *self, const gait_setup *setup, const gait_policy *policy)
{
    static const gait_param no_params[] = {{0}};
    self->learner = (gait_learner_type){.name = setup->settings.learner->name,
                                        .kind = GAIT_LEARNS_CONTINUOUS,
                                        .params = no_params,
                                        .def_size = sizeof self->plain,
                                        .create = create_performer,
                                        .destroy = free,
                                        .act = perform,
                                        .persist_policy = persist_nothing,
                                        .plain_policy = plain_of};
    self->setup = *setup;
    self->setup.wiring = &self->wiring;
    self->setup.settings.learner = &self->learner;
    memcpy(self->setup.settings.learner_def, &self->plain, sizeof self->plain);
    self->policy = *policy;
    self->policy.archive = (gait_archive){0};
}

static gait_plain_policy without_network(const gait_plain_policy *plain)
{
    return (gait_plain_policy){.observations = plain->observations, .actions = plain->actions};
}

// 0 if not even the narrowest fits.
static int widest_that_fits(const gait_board *board, const gait_wiring *wiring,
                            gait_plain_policy shape)
{
    const int inputs = shape.observations;
    float *zeros = GAIT_NEW(float, (WIDEST * (inputs + shape.actions)));
    int width = WIDEST;
    for (; width >= NARROWEST; width--) {
        const gait_layer layers[] = {{inputs, width, zeros, zeros, 1},
                                     {width, shape.actions, zeros, zeros, 0}};
        shape.layers = layers;
        shape.layer_count = GAIT_COUNT(layers);
        if (gait_board_holds(board, wiring, &shape))
            break;
    }
    free(zeros);
    return width < NARROWEST ? 0 : width;
}

static void refuse(const gait_board *board, const original *trained, const char *reason,
                   gait_error *error)
{
    const gait_wiring *wiring = trained->setup->wiring;
    const gait_cost cost = gait_board_cost(board, wiring, trained->plain);
    const gait_cost most = gait_board_allowance(board, wiring);
    (void)gait_reject(error,
                      "the policy needs %.0f B of flash, %.0f B of RAM and %.1f ms a step, but "
                      "the %s can give it %.0f B, %.0f B and %.1f ms of each %g; %s. Choose a "
                      "larger board, or train with fewer --sensors or a longer --period",
                      cost.flash, cost.ram, 1000 * cost.seconds, board->name, most.flash, most.ram,
                      1000 * most.seconds, 1000 * wiring->period, reason);
}

static bool score(const gait_setup *setup, const gait_policy *policy, gait_scores *scores,
                  gait_error *error)
{
    const gait_assess_def how = {.episodes = EPISODES, .seed = 1};
    const gait_setup worn = gait_setup_with_wear(setup, GAIT_WORN);
    return gait_assess(setup, policy, &how, &scores->written, error) &&
           gait_assess(&worn, policy, &how, &scores->worn, error);
}

static double loss_of(const gait_robot *robot, const gait_assessment *before,
                      const gait_assessment *after)
{
    const double least = LEAST_SPEED * robot->leg_length / gait_time_scale(robot);
    const int failures = after->falls + after->divergences - before->falls - before->divergences;
    return (isnan(before->miss) ? (before->speed - after->speed) / fmax(before->speed, least)
                                : after->miss - before->miss) +
           fmax(failures, 0) / (after->episodes + after->tours);
}

char *gait_score_text(const gait_assessment *seen)
{
    const int falls = seen->falls + seen->divergences, trials = seen->episodes + seen->tours;
    const char *plural = falls == 1 ? "" : "s";
    if (isnan(seen->miss))
        return gait_format("%.3f m/s, %d fall%s in %d", gait_shown(seen->speed, 3), falls, plural,
                           trials);
    return gait_format("%.0f%% off its commands, %d fall%s in %d", 100 * seen->miss, falls, plural,
                       trials);
}

// Folds it where `width` is 0, and otherwise distils it.
static gait_smaller *try_smaller(const original *trained, int width, gait_error *error)
{
    const gait_setup *setup = trained->setup;
    gait_smaller *self = GAIT_NEW(gait_smaller, 1);
    self->wiring = *setup->wiring;
    self->plain = without_network(trained->plain);
    self->before = trained->scores;
    if (width == 0) {
        self->reference = gait_fold(setup->wiring, trained->plain);
        self->wiring.control.reference = self->wiring.reference = self->reference;
    } else {
        self->network = gait_distil(setup, trained->plain, width, error);
    }
    if (self->network) {
        self->plain.layers = self->network->layers;
        self->plain.layer_count = self->network->layer_count;
    }
    make_playable(self, setup, trained->policy);
    if ((width > 0 && !self->network) || !score(&self->setup, &self->policy, &self->after, error)) {
        gait_smaller_destroy(self);
        return NULL;
    }
    self->loss = fmax(loss_of(setup->robot, &self->before.written, &self->after.written),
                      loss_of(setup->robot, &self->before.worn, &self->after.worn));
    return self;
}

static void refuse_loss(const gait_board *board, const original *trained, const gait_smaller *best,
                        gait_error *error)
{
    const gait_scores *before = &best->before, *after = &best->after;
    const bool worn = loss_of(best->setup.robot, &before->written, &after->written) < best->loss;
    char *from = gait_score_text(worn ? &before->worn : &before->written);
    char *to = gait_score_text(worn ? &after->worn : &after->written);
    char *reason = gait_format("one that fits goes from %s to %s", from, to);
    refuse(board, trained, reason, error);
    free(from);
    free(to);
    free(reason);
}

gait_smaller *gait_make_smaller(const gait_board *board, const gait_setup *setup,
                                const gait_policy *policy, const gait_plain_policy *plain,
                                gait_error *error)
{
    original trained = {.setup = setup, .policy = policy, .plain = plain};
    const gait_plain_policy bare = without_network(plain);
    const bool folds =
        gait_can_fold(setup->wiring) && gait_board_holds(board, setup->wiring, &bare);
    const int width = widest_that_fits(board, setup->wiring, bare);
    if (!folds && width == 0) {
        refuse(board, &trained, "no smaller one fits either", error);
        return NULL;
    }
    if (!score(setup, policy, &trained.scores, error))
        return NULL;
    gait_smaller *best = try_smaller(&trained, folds ? 0 : width, error);
    if (best && folds && width > 0 && best->loss > SLIGHT_LOSS) {
        gait_smaller *other = try_smaller(&trained, width, error);
        const bool keeps = other && best->loss <= other->loss;
        gait_smaller_destroy(keeps ? other : best);
        best = keeps ? best : other;
    }
    if (!best || best->loss <= LARGEST_LOSS)
        return best;
    refuse_loss(board, &trained, best, error);
    gait_smaller_destroy(best);
    return NULL;
}

void gait_smaller_destroy(gait_smaller *smaller)
{
    if (!smaller)
        return;
    gait_network_destroy(smaller->network);
    free(smaller->reference);
    free(smaller);
}
