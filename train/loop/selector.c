// Each new policy gets a short probe and joins a shortlist. What is left of the budget goes to
// whichever there looks best by its reward, until it is confirmed or falls behind. The one with the
// best proven reward is saved.
#include "train/loop/selector.h"

#include "base/memory.h"
#include "train/evaluate/tour.h"
#include "train/evaluate/verdict.h"
#include "train/loop/trials.h"

#include <stdlib.h>

enum {
    SHORTLIST = 3,      // policies remembered between evaluations
    BRIEFLY_TRIED = 3,  // trials that the favourite gets even when the budget is tight
    CONFIRMED = 8,      // trials after which it needs no more
    EXAM_EPISODES = 10, // that must average a target speed
    BUDGET = 5,         // training decisions per evaluation decision, at least
};

static const double WORST_WEIGHT = 0.25; // of its worst trial in a policy's merit
static const double NEAR_TARGET = 0.95;  // share of a target speed that earns an exam

// How far to trust a trial, and how long to wait for a gain.
typedef struct {
    double doubt;         // share of its merit that one trial leaves unproven
    double least_gain;    // share of the merit that counts as an improvement
    double episodes;      // of training before there can be a plateau
    double stalled_share; // of the training, that must have brought no improvement
} patience;

static const patience FOR_GAITS = {0.25, 0.03, 500, 0.5};
// Tours repeat closely, and a controller's reward starts high and gains little.
static const patience FOR_CONTROLLERS = {0.02, 0.02, 500, 0.5};
static const patience FOR_GOOD_CONTROLLERS = {0.02, 0.02, 150, 0.3};

typedef struct {
    gait_policy policy;
    gait_evidence evidence;
    double exam;   // mean speed in the exam; NAN before it, -INFINITY if it was abandoned
    int incumbent; // 1 if it was the best elsewhere: in an earlier run, or before the world changed
} contender;

struct gait_selector {
    gait_trials trials;
    bool keeps_latest;
    contender contenders[SHORTLIST + 1]; // the first is the best
    int count;
    int64_t due, epoch;  // decisions at the next evaluation, and at the last change to the world
    int64_t improved_at; // decisions when the best merit last rose, to `improved_to`
    double improved_to;
};

static bool is_batched(const gait_selector *self)
{
    return self->trials.width > 1;
}

static const patience *patience_of(const gait_selector *self)
{
    const gait_setup *setup = self->trials.setup;
    if (!gait_setup_is_steered(setup))
        return &FOR_GAITS;
    // The margin is for other seeds and other engines.
    const gait_policy_score *best = &self->contenders[0].policy.score;
    const bool good =
        best->fall_rate == 0 && best->miss <= 0.7 * gait_allowed_miss(setup->robot, false);
    return good ? &FOR_GOOD_CONTROLLERS : &FOR_CONTROLLERS;
}

// Decisions between evaluations: a round number near a twentieth of the run, so that evaluations
// land on the counts that people ask for, and their number grows only with the run's logarithm.
static int64_t interval(const gait_selector *self, int64_t steps)
{
    double episodes = is_batched(self) ? 8 : 2.5;
    if (gait_setup_is_steered(self->trials.setup)) // its trials are never short
        episodes = fmax(episodes, 2.0 * BUDGET * self->trials.width);
    const double wanted = fmax(episodes * self->trials.episode, (double)(steps - self->epoch) / 20);
    int64_t power = 10;
    while ((double)power * 10 <= wanted)
        power *= 10;
    if ((double)power * 5 <= wanted)
        return power * 5;
    return (double)power * 2.5 <= wanted ? power * 5 / 2 : power;
}

static void schedule(gait_selector *self, int64_t steps)
{
    const int64_t gap = interval(self, steps);
    self->due = (steps / gap + 1) * gap;
}

// Decisions in hand, if evaluation is to take one for every `ratio` of training.
static int64_t savings(const gait_selector *self, int64_t steps, int ratio)
{
    return steps / ratio - self->trials.spent;
}

static bool is_stalled(const gait_selector *self, int64_t steps)
{
    return (double)(steps - self->improved_at) >=
           patience_of(self)->stalled_share * (double)(steps - self->epoch);
}

static void keep_only(gait_selector *self, int count)
{
    while (self->count > count)
        gait_policy_free(&self->contenders[--self->count].policy);
}

static contender *enter(gait_selector *self, const gait_policy *policy)
{
    contender *entrant = &self->contenders[self->count++];
    *entrant = (contender){.exam = NAN};
    gait_policy_copy(&entrant->policy, policy);
    return entrant;
}

static bool try_out(gait_selector *self, contender *entry, int count, int length, gait_error *error)
{
    return gait_trials_run(&self->trials, &entry->policy, &entry->evidence, count, length, error);
}

// A weak robot can earn more by sparing its motors than by obeying, which makes it no controller.
static double disobedience(const gait_selector *self, const contender *entry)
{
    const gait_setup *setup = self->trials.setup;
    if (!gait_setup_is_steered(setup) || gait_task_has_own_reward(&setup->settings.task))
        return 0;
    return fmin(fmax(entry->policy.score.miss - gait_allowed_miss(setup->robot, false), 0), 0.9);
}

// Three ways to order contenders. An incumbent holds its place until it has been tried.

static double merit(const gait_selector *self, const contender *entry)
{
    if (entry->evidence.trials == 0)
        return entry->incumbent ? INFINITY : -INFINITY;
    const double reward = (1 - WORST_WEIGHT) * entry->policy.score.reward +
                          WORST_WEIGHT * entry->evidence.least_reward;
    return reward - fabs(reward) * disobedience(self, entry);
}

static double proven_merit(const gait_selector *self, const contender *entry)
{
    const double seeming = merit(self, entry), trials = entry->evidence.trials;
    return trials > 0 ? seeming - fabs(seeming) * patience_of(self)->doubt / trials : seeming;
}

static double unexamined_speed(const gait_selector *self, const contender *entry)
{
    (void)self;
    return entry->evidence.trials > 0 && isnan(entry->exam) ? entry->policy.speed : -INFINITY;
}

static contender *leader(gait_selector *self, int first,
                         double (*measure)(const gait_selector *, const contender *))
{
    contender *found = &self->contenders[first];
    for (contender *entry = found + 1; entry < self->contenders + self->count; entry++)
        if (measure(self, entry) > measure(self, found))
            found = entry;
    return found;
}

static bool probe(gait_selector *self, contender *entrant, gait_error *error)
{
    const gait_trials *trials = &self->trials;
    const int64_t steps = entrant->policy.steps, wanted = interval(self, steps) / 20;
    const int waves =
        (int)gait_clamp((double)wanted / trials->episode, trials->width, GAIT_WIDEST_WAVE) /
        trials->width;
    const int count = waves * trials->width, length = gait_trial_length(trials, wanted / count);
    return savings(self, steps, BUDGET) < (int64_t)count * length ||
           try_out(self, entrant, count, length, error);
}

// A batched learner changes slowly, so its policies need less confirming. A run for a target saves
// up for the exam, and hardly confirms at all while it is still gaining.
static int confirming_ratio(const gait_selector *self, int64_t steps, double target)
{
    if (target > 0)
        return is_stalled(self, steps) ? 2 * BUDGET : 4 * BUDGET;
    return is_batched(self) ? 2 * BUDGET : BUDGET;
}

static bool confirm(gait_selector *self, int64_t steps, int ratio, gait_error *error)
{
    const int width = self->trials.width;
    for (;;) {
        contender *favourite = leader(self, 0, merit);
        const double tried = favourite->evidence.trials;
        const int64_t in_hand = savings(self, steps, tried > 0 ? ratio : BUDGET);
        const int length = gait_trial_length(&self->trials, in_hand / 4 / width);
        // Past a few trials, something is held back for the next good policy.
        const int reserve = tried < BRIEFLY_TRIED ? 0 : self->trials.episode / 2;
        if (tried >= CONFIRMED || in_hand < width * length + reserve)
            return true;
        if (!try_out(self, favourite, width, length, error))
            return false;
    }
}

// Gives up once the remaining episodes would all have to beat the fastest so far.
static bool examine(gait_selector *self, contender *entry, double target, gait_error *error)
{
    double sum = 0, fastest = 0;
    entry->exam = -INFINITY;
    for (int done = 0; done < EXAM_EPISODES;) {
        const int count = done == 0 ? 2 : 4;
        if (done > 0 && sum + (EXAM_EPISODES - done) * fastest < EXAM_EPISODES * target)
            return true;
        if (!try_out(self, entry, count, self->trials.episode, error))
            return false;
        for (int i = 0; i < count; i++, done++) {
            sum += self->trials.results[i].speed;
            fastest = fmax(fastest, self->trials.results[i].speed);
        }
    }
    entry->exam = sum / EXAM_EPISODES;
    return true;
}

static bool seek_target(gait_selector *self, int64_t steps, double target, gait_error *error)
{
    contender *fastest = leader(self, 0, unexamined_speed);
    if (unexamined_speed(self, fastest) < NEAR_TARGET * target ||
        savings(self, steps, BUDGET) < (int64_t)EXAM_EPISODES * self->trials.episode)
        return true;
    return examine(self, fastest, target, error);
}

static void swap(contender *a, contender *b)
{
    const contender was_a = *a;
    *a = *b;
    *b = was_a;
}

// Puts the best first, and drops the weakest from a full list. Meeting a target beats any reward.
static void rank(gait_selector *self, double target)
{
    for (int i = 0; i < self->count; i++)
        swap(&self->contenders[i], leader(self, i, proven_merit));
    for (contender *entry = self->contenders; entry < self->contenders + self->count; entry++) {
        if (target > 0 && entry->exam >= target) {
            entry->policy.speed = entry->exam;
            swap(self->contenders, entry);
        }
    }
    keep_only(self, SHORTLIST);
}

static void note_improvement(gait_selector *self, int64_t steps)
{
    const double best = merit(self, self->contenders), last = self->improved_to;
    if (isfinite(best) && !(best <= last + patience_of(self)->least_gain * fabs(last))) {
        self->improved_to = best;
        self->improved_at = steps;
    }
}

static bool measure_latest(gait_selector *self, gait_policy *policy, gait_error *error)
{
    keep_only(self, 0);
    contender *latest = enter(self, policy);
    while (latest->evidence.trials < EXAM_EPISODES &&
           savings(self, policy->steps, BUDGET) >= self->trials.episode)
        if (!try_out(self, latest, 1, self->trials.episode, error))
            return false;
    policy->speed = latest->policy.speed;
    policy->score = latest->policy.score;
    latest->exam = latest->evidence.trials < EXAM_EPISODES ? NAN : policy->speed;
    return true;
}

bool gait_selector_evaluate(gait_selector *selector, gait_policy *policy, double target,
                            gait_error *error)
{
    const int64_t steps = policy->steps;
    schedule(selector, steps);
    if (selector->keeps_latest)
        return measure_latest(selector, policy, error);

    contender *entrant = enter(selector, policy);
    const bool measured =
        probe(selector, entrant, error) &&
        confirm(selector, steps, confirming_ratio(selector, steps, target), error) &&
        (target <= 0 || seek_target(selector, steps, target, error));
    policy->speed = entrant->policy.speed;
    policy->score = entrant->policy.score;
    rank(selector, target);
    note_improvement(selector, steps);
    // Wide waves are rare, so their worlds are not kept.
    gait_trials_dismiss(&selector->trials, selector->trials.width);
    return measured;
}

// A stepping reference walks untrained, and training that spoils it must not be what is saved.
static void credit_reference(gait_selector *self, const gait_policy *untrained,
                             const gait_evidence *evidence)
{
    const gait_wiring *wiring = self->trials.setup->wiring;
    if (!wiring || !wiring->reference)
        return;
    for (contender *entry = self->contenders; entry < self->contenders + self->count; entry++) {
        if (entry->policy.steps == untrained->steps && entry->evidence.trials == 0 &&
            entry->policy.changes.count == 0) {
            gait_policy_copy(&entry->policy, untrained);
            entry->evidence = *evidence;
        }
    }
}

bool gait_selector_measure(gait_selector *selector, gait_policy *policy, int64_t steps, int times,
                           gait_error *error)
{
    gait_trials *trials = &selector->trials;
    const int length = gait_trial_length(trials, selector->keeps_latest ? trials->episode : 0);
    if (savings(selector, steps, BUDGET) < (int64_t)times * trials->width * length)
        return true;
    gait_trials_dismiss(trials, 0); // its world may not be theirs
    gait_evidence evidence = {0};
    const bool measured = gait_trials_run(trials, policy, &evidence, trials->width, length, error);
    gait_trials_dismiss(trials, 0);
    if (measured)
        credit_reference(selector, policy, &evidence);
    return measured;
}

// Voids every measurement, and leaves the best policy to defend its place.
static void start_over(gait_selector *self)
{
    keep_only(self, 1);
    contender *best = self->contenders;
    best->evidence = (gait_evidence){0};
    best->exam = NAN;
    best->incumbent = best->policy.steps > 0 || self->trials.setup->origin;
    self->improved_to = NAN;
}

gait_selector *gait_selector_create(const gait_setup *setup, const gait_env_spec *spec, int lanes,
                                    const gait_policy *first, gait_pool *pool)
{
    gait_selector *self = GAIT_NEW(gait_selector, 1);
    self->trials = (gait_trials){setup, pool, spec->episode_steps, .width = lanes > 1 ? 2 : 1};
    self->keeps_latest = spec->lesson_steps > 0;
    enter(self, first);
    start_over(self);
    schedule(self, 0);
    return self;
}

void gait_selector_destroy(gait_selector *selector)
{
    if (!selector)
        return;
    gait_trials_dismiss(&selector->trials, 0);
    keep_only(selector, 0);
    free(selector);
}

static void persist_contender(contender *entry, gait_archive *archive)
{
    gait_policy_persist(&entry->policy, archive);
    if (gait_archive_is_format_1(archive)) {
        double by_speed[6];
        GAIT_PERSIST(archive, "evidence", by_speed);
        return;
    }
    GAIT_PERSIST(archive, "evidence", entry->evidence);
    GAIT_PERSIST(archive, "exam", entry->exam);
    gait_archive_int(archive, "incumbent", &entry->incumbent, 0, 1);
}

void gait_selector_persist(gait_selector *selector, gait_archive *archive)
{
    gait_archive_int(archive, "contenders", &selector->count, 1, SHORTLIST);
    for (int i = 0; i < selector->count; i++)
        persist_contender(&selector->contenders[i], archive);
    gait_steps_persist(&selector->due, archive);
    gait_steps_persist(&selector->epoch, archive);
    gait_steps_persist(&selector->trials.spent, archive);
    gait_steps_persist(&selector->trials.count, archive);
    gait_steps_persist(&selector->improved_at, archive);
    GAIT_PERSIST(archive, "improved to", selector->improved_to);
    if (gait_archive_is_format_1(archive)) // it ranked by speed, and kept no rewards
        start_over(selector);
}

void gait_selector_restart(gait_selector *selector, int64_t steps, const gait_changes *changes)
{
    gait_trials_dismiss(&selector->trials, 0);
    start_over(selector);
    gait_policy_forget_score(&selector->contenders[0].policy);
    selector->contenders[0].policy.changes = *changes;
    selector->epoch = selector->improved_at = steps;
    schedule(selector, steps);
}

bool gait_selector_is_due(const gait_selector *selector, int64_t steps)
{
    return steps >= selector->due;
}

const gait_policy *gait_selector_best(const gait_selector *selector)
{
    return &selector->contenders[0].policy;
}

bool gait_selector_has_chosen(const gait_selector *selector)
{
    const contender *best = selector->contenders;
    return !selector->keeps_latest && (best->incumbent || best->evidence.trials > 0);
}

int64_t gait_selector_spent(const gait_selector *selector)
{
    return selector->trials.spent;
}

bool gait_selector_has_met(const gait_selector *selector, double target)
{
    return target > 0 && selector->contenders[0].exam >= target;
}

bool gait_selector_has_plateaued(const gait_selector *selector, int64_t steps)
{
    return (double)(steps - selector->epoch) >=
               patience_of(selector)->episodes * selector->trials.episode &&
           is_stalled(selector, steps);
}
