// Every policy gets a short probe. The few best so far then race: whichever looks fastest is tried
// from further starts, until it is confirmed or falls behind, or the budget is spent.
#include "train/loop/selector.h"

#include "base/memory.h"
#include "train/evaluate/player.h"

#include <stdlib.h>

enum {
    SHORTLIST = 3,          // policies remembered between evaluations
    WIDEST = 8,             // trials at once
    BRIEFLY_TRIED = 3,      // trials that a leader gets even when the budget is tight
    CONFIRMED = 8,          // trials after which it needs no more
    EXAM_EPISODES = 10,     // that must average the target speed
    PATIENT_EPISODES = 500, // the least training before a plateau is declared
};

static const int BUDGET = 5;             // training decisions per evaluation decision, at least
static const double WORST_WEIGHT = 0.25; // of the slowest trial in a policy's merit
static const double MOST_TURN = 1.5 * GAIT_PI; // that counts against a trial
static const double STRAIGHT_ENOUGH = 0.85;    // chord over arc
static const double DOUBT = 0.25;              // share of its merit that one trial leaves unproven
static const double NEAR_TARGET = 0.95;        // share of the target that earns an exam
static const double IMPROVEMENT = 0.03;        // the least gain that puts off a plateau
static const uint64_t FIRST_EPISODE = (uint64_t)1 << 32; // clear of those that `eval` runs

typedef struct {
    double trials, decisions; // counts
    double speed, worth;      // each summed over the decisions
    double least_worth;       // of a trial
    double exam;              // mean speed in the exam; NAN before it, -INFINITY if abandoned
} evidence;

typedef struct {
    gait_policy policy;
    evidence seen;
} contender;

struct gait_selector {
    const gait_setup *setup;
    gait_pool *pool;
    int episode; // decisions
    bool batched;
    gait_player *players[WIDEST]; // made when first needed
    gait_episode results[WIDEST];
    int trial_length; // of the wave under way

    contender contenders[SHORTLIST + 1]; // the first is the best
    int count;
    int64_t due, epoch;  // decisions at the next evaluation, and at the last change to the world
    int64_t spent;       // decisions
    int64_t trial_count; // each has a start of its own
    int64_t improved_at; // decisions when the best speed last rose, to `improved_to`
    double improved_to;
};

// Trials side by side in the narrowest wave. It depends on the learner, never on the threads.
static int width(const gait_selector *self)
{
    return self->batched ? 2 : 1;
}

// Decisions between evaluations: a round number near a twentieth of the run, so that evaluations
// land on the counts that people ask for, and their number grows only with the run's logarithm.
static int64_t interval(const gait_selector *self, int64_t steps)
{
    const double shortest = (self->batched ? 8 : 2.5) * self->episode;
    const double wanted = fmax(shortest, (double)(steps - self->epoch) / 20);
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

static void dismiss_players(gait_selector *self, int kept)
{
    for (int i = kept; i < WIDEST; i++) {
        gait_player_destroy(self->players[i]);
        self->players[i] = NULL;
    }
}

static void keep_only(gait_selector *self, int count)
{
    while (self->count > count)
        gait_policy_free(&self->contenders[--self->count].policy);
}

static contender *enter(gait_selector *self, const gait_policy *policy)
{
    contender *entrant = &self->contenders[self->count++];
    *entrant = (contender){.seen.exam = NAN};
    gait_policy_copy(&entrant->policy, policy);
    return entrant;
}

gait_selector *gait_selector_create(const gait_setup *setup, const gait_env_spec *spec, int lanes,
                                    const gait_policy *first, gait_pool *pool)
{
    gait_selector *self = GAIT_NEW(gait_selector, 1);
    self->setup = setup;
    self->pool = pool;
    self->episode = spec->episode_steps;
    self->batched = lanes > 1;
    enter(self, first);
    schedule(self, 0);
    return self;
}

void gait_selector_destroy(gait_selector *selector)
{
    if (!selector)
        return;
    dismiss_players(selector, 0);
    keep_only(selector, 0);
    free(selector);
}

void gait_selector_persist(gait_selector *selector, gait_archive *archive)
{
    gait_archive_int(archive, "contenders", &selector->count, 1, SHORTLIST);
    for (int i = 0; i < selector->count; i++) {
        gait_policy_persist(&selector->contenders[i].policy, archive);
        GAIT_PERSIST(archive, "evidence", selector->contenders[i].seen);
    }
    gait_steps_persist(&selector->due, archive);
    gait_steps_persist(&selector->epoch, archive);
    gait_steps_persist(&selector->spent, archive);
    gait_steps_persist(&selector->trial_count, archive);
    gait_steps_persist(&selector->improved_at, archive);
    GAIT_PERSIST(archive, "improved to", selector->improved_to);
}

static void run_trial(void *context, int index)
{
    gait_selector *self = context;
    gait_player_reset(self->players[index], (uint64_t)self->setup->settings.train.seed,
                      FIRST_EPISODE + (uint64_t)(self->trial_count + index));
    self->results[index] = gait_player_run(self->players[index], self->trial_length);
}

// A task with a pace wants a good gait and not just a fast one, so there the reward decides.
// Where the goal turns with the body, a robot that circles is as fast as one that gets somewhere.
// So a tight curve is credited by its chord.
static double worth_of(const gait_selector *self, const gait_episode *trial)
{
    const gait_task_def *task = &self->setup->settings.task;
    if (!isnan(task->pace))
        return trial->reward;
    const double half_turn = fmin(fabs(trial->turn) / 2, MOST_TURN / 2);
    if (task->course != GAIT_COURSE_BODY || task->goal >= GAIT_GOAL_TURN_LEFT || half_turn == 0)
        return trial->speed;
    return trial->speed * fmin(1, sin(half_turn) / half_turn / STRAIGHT_ENOUGH);
}

// Runs `count` trials at once, each from a fresh start, and adds them to a contender's evidence.
static bool run_wave(gait_selector *self, contender *tried, int count, int length,
                     gait_error *error)
{
    for (int i = 0; i < count; i++) {
        if (!self->players[i])
            self->players[i] = gait_player_create(self->setup, &tried->policy, error);
        if (!self->players[i] || !gait_player_load(self->players[i], &tried->policy, error))
            return false;
    }
    self->trial_length = length;
    gait_pool_run(self->pool, run_trial, self, count);
    self->trial_count += count;

    evidence *seen = &tried->seen;
    for (const gait_episode *result = self->results; result < self->results + count; result++) {
        // A fall does not make a robot's trial count for less.
        const int decisions = self->setup->problem ? result->steps : length;
        const double worth = worth_of(self, result);
        seen->least_worth = seen->trials > 0 ? fmin(seen->least_worth, worth) : worth;
        seen->trials++;
        seen->decisions += decisions;
        seen->speed += decisions * result->speed;
        seen->worth += decisions * worth;
        self->spent += result->steps;
    }
    tried->policy.speed = seen->speed / seen->decisions;
    return true;
}

// Decisions in hand, if evaluation is to take one for every `ratio` of training.
static int64_t savings(const gait_selector *self, int64_t steps, int ratio)
{
    return steps / ratio - self->spent;
}

// The second half of training has brought no gain.
static bool is_stalled(const gait_selector *self, int64_t steps)
{
    return steps - self->epoch >= 2 * (self->improved_at - self->epoch);
}

static int trial_length(const gait_selector *self, int64_t wanted)
{
    return (int)gait_clamp((double)wanted, ceil(self->episode / 6.0), self->episode);
}

static double merit(const contender *entry)
{
    const evidence *seen = &entry->seen;
    return (1 - WORST_WEIGHT) * seen->worth / seen->decisions + WORST_WEIGHT * seen->least_worth;
}

// A trained policy without evidence was the best before the world changed, and deserves a trial.
static double hopeful_merit(const contender *entry)
{
    if (entry->seen.trials > 0)
        return merit(entry);
    return entry->policy.steps > 0 ? INFINITY : -INFINITY;
}

static double cautious_merit(const contender *entry)
{
    const double trials = entry->seen.trials;
    return trials > 0 ? merit(entry) - fabs(merit(entry)) * DOUBT / trials : -INFINITY;
}

static double exam_merit(const contender *entry)
{
    return entry->seen.trials > 0 && isnan(entry->seen.exam) ? entry->policy.speed : -INFINITY;
}

static contender *leader(gait_selector *self, int first, double (*measure)(const contender *))
{
    contender *found = &self->contenders[first];
    for (contender *entry = found + 1; entry < self->contenders + self->count; entry++)
        if (measure(entry) > measure(found))
            found = entry;
    return found;
}

static void swap(contender *a, contender *b)
{
    const contender was_a = *a;
    *a = *b;
    *b = was_a;
}

static bool probe(gait_selector *self, contender *entrant, gait_error *error)
{
    const int64_t steps = entrant->policy.steps, wanted = interval(self, steps) / 20;
    const int count = (int)gait_clamp((double)wanted / self->episode, width(self), WIDEST);
    const int length = trial_length(self, wanted / count);
    return savings(self, steps, BUDGET) < (int64_t)count * length ||
           run_wave(self, entrant, count, length, error);
}

// A batched learner changes slowly, so its policies need less confirming. A run for a target saves
// up for the exam, and hardly races at all while it is still gaining.
static int racing_ratio(const gait_selector *self, int64_t steps, double target)
{
    if (target > 0)
        return is_stalled(self, steps) ? 2 * BUDGET : 4 * BUDGET;
    return self->batched ? 2 * BUDGET : BUDGET;
}

static bool race(gait_selector *self, int64_t steps, int ratio, gait_error *error)
{
    for (;;) {
        contender *favourite = leader(self, 0, hopeful_merit);
        const int64_t in_hand = savings(self, steps, ratio);
        const int length = trial_length(self, in_hand / 4 / width(self));
        // Past a few trials, something is held back for the next good policy.
        const int reserve = favourite->seen.trials < BRIEFLY_TRIED ? 0 : self->episode / 2;
        if (favourite->seen.trials >= CONFIRMED || in_hand < width(self) * length + reserve)
            return true;
        if (!run_wave(self, favourite, width(self), length, error))
            return false;
    }
}

// Gives up once the remaining episodes would all have to beat the fastest so far.
static bool examine(gait_selector *self, contender *entry, double target, gait_error *error)
{
    double sum = 0, fastest = 0;
    for (int done = 0; done < EXAM_EPISODES;) {
        const int count = done == 0 ? 2 : 4;
        if (done > 0 && sum + (EXAM_EPISODES - done) * fastest < EXAM_EPISODES * target) {
            entry->seen.exam = -INFINITY;
            return true;
        }
        if (!run_wave(self, entry, count, self->episode, error))
            return false;
        for (int i = 0; i < count; i++, done++) {
            sum += self->results[i].speed;
            fastest = fmax(fastest, self->results[i].speed);
        }
    }
    entry->seen.exam = sum / EXAM_EPISODES;
    return true;
}

static bool seek_target(gait_selector *self, int64_t steps, double target, gait_error *error)
{
    contender *entry = leader(self, 0, exam_merit);
    if (exam_merit(entry) < NEAR_TARGET * target ||
        savings(self, steps, BUDGET) < (int64_t)EXAM_EPISODES * self->episode)
        return true;
    return examine(self, entry, target, error);
}

// Puts the best first, and drops the weakest from a full list.
static void rank(gait_selector *self, double target)
{
    for (int i = 0; i < self->count; i++)
        swap(&self->contenders[i], leader(self, i, cautious_merit));
    for (contender *entry = self->contenders; entry < self->contenders + self->count; entry++) {
        if (target > 0 && entry->seen.exam >= target) {
            entry->policy.speed = entry->seen.exam;
            swap(self->contenders, entry);
        }
    }
    keep_only(self, SHORTLIST);
}

// On a textbook problem the latest policy is the one that people want to see.
static bool measure_latest(gait_selector *self, gait_policy *policy, gait_error *error)
{
    keep_only(self, 0);
    contender *latest = enter(self, policy);
    while (latest->seen.trials < EXAM_EPISODES &&
           savings(self, policy->steps, BUDGET) >= self->episode)
        if (!run_wave(self, latest, 1, self->episode, error))
            return false;
    policy->speed = latest->policy.speed;
    latest->seen.exam = latest->seen.trials < EXAM_EPISODES ? NAN : policy->speed;
    return true;
}

bool gait_selector_evaluate(gait_selector *selector, gait_policy *policy, double target,
                            gait_error *error)
{
    const int64_t steps = policy->steps;
    schedule(selector, steps);
    if (selector->setup->problem)
        return measure_latest(selector, policy, error);

    contender *entrant = enter(selector, policy);
    const bool measured = probe(selector, entrant, error) &&
                          race(selector, steps, racing_ratio(selector, steps, target), error) &&
                          (target <= 0 || seek_target(selector, steps, target, error));
    policy->speed = entrant->policy.speed;
    rank(selector, target);
    dismiss_players(selector, width(selector)); // wide waves are rare, so their worlds are not kept

    const double best = selector->contenders[0].policy.speed;
    if (best > selector->improved_to * (1 + IMPROVEMENT)) {
        selector->improved_to = best;
        selector->improved_at = steps;
    }
    return measured;
}

void gait_selector_restart(gait_selector *selector, int64_t steps, const gait_changes *changes)
{
    dismiss_players(selector, 0);
    keep_only(selector, 1);
    contender *best = selector->contenders;
    best->seen = (evidence){.exam = NAN};
    best->policy.speed = NAN;
    best->policy.changes = *changes;
    selector->epoch = selector->improved_at = steps;
    selector->improved_to = 0;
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

int64_t gait_selector_spent(const gait_selector *selector)
{
    return selector->spent;
}

bool gait_selector_has_met(const gait_selector *selector, double target)
{
    return target > 0 && selector->contenders[0].seen.exam >= target;
}

bool gait_selector_has_plateaued(const gait_selector *selector, int64_t steps)
{
    return steps - selector->epoch >= (int64_t)PATIENT_EPISODES * selector->episode &&
           is_stalled(selector, steps);
}
