// The continuous learners on the area crawler, a gait problem without physics. Each leg has a
// stroke x and a lift y; the action is the next state, and a stroke pays more the lower the leg.
#include "base/geometry.h"
#include "base/memory.h"
#include "learners/learner.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_JOINTS = 8,
    MAX_ROWS = 4096
};

static const char *const names[] = {"ac", "ps", "ps-classic", "ppo"};
static bool priors = true;

typedef struct {
    gait_rng rng;
    float joints[MAX_JOINTS];
} lane;

typedef struct {
    const gait_learner_type *type;
    void *learner;
    int joints;
    int seized;   // a joint that stays at 0, or -1
    float glitch; // unless 0, one step in ten diverges and claims this reward
    gait_pool *pool;
    lane lanes[256];
} trial;

static trial begin(const char *name, int joints, uint64_t seed)
{
    gait_error error;
    trial self = {.type = gait_learner_find(name, &error), .joints = joints, .seized = -1};
    const gait_env_spec spec = {.observations = joints,
                                .actions = joints,
                                .episode_steps = 100,
                                .period = 0.2,
                                .priors = priors,
                                .observes_actions = true};
    void *def = gait_alloc(1, self.type->def_size);
    gait_params_reset(self.type->params, def);
    self.learner = self.type->create(def, &spec, seed, &error);
    free(def);
    assert_ok(self.learner, error);
    for (int i = 0; i < GAIT_COUNT(self.lanes); i++)
        self.lanes[i].rng = gait_rng_seeded(seed, 100 + (uint64_t)i);
    return self;
}

static gait_outcome crawl(const trial *self, float *joints, const float *action)
{
    double area = 0;
    for (int x = 0; x < self->joints; x += 2) {
        const double stroke = x == self->seized ? 0 : gait_clamp(action[x], -1, 1);
        const double lift = gait_clamp(action[x + 1], -1, 1);
        area += (joints[x] - stroke) * (2 - joints[x + 1] - lift) / (4 * self->joints);
        joints[x] = (float)stroke;
        joints[x + 1] = (float)lift;
    }
    return (gait_outcome){(float)(4 * area), GAIT_RUNNING, area};
}

static void train(trial *self, int decisions)
{
    static float seen[MAX_ROWS * MAX_JOINTS];
    static float done[MAX_ROWS * MAX_JOINTS];
    static float next[MAX_ROWS * MAX_JOINTS];
    static gait_outcome outcomes[MAX_ROWS];
    const gait_batch batch = {
        .round = self->type->round(self->learner), seen, done, next, outcomes};
    const int rows = batch.round.lanes * batch.round.horizon;
    const size_t size = (size_t)self->joints * sizeof(float);
    assert_true(rows <= MAX_ROWS);
    for (; decisions > 0; decisions -= rows) {
        for (ptrdiff_t row = 0; row < rows; row++) {
            lane *own = &self->lanes[row / batch.round.horizon];
            const ptrdiff_t at = row * self->joints;
            memcpy(seen + at, own->joints, size);
            self->type->act(self->learner, own->joints, GAIT_EXPLORE, &own->rng, done + at);
            outcomes[row] = crawl(self, own->joints, done + at);
            memcpy(next + at, own->joints, size);
            if (self->glitch != 0 && gait_rng_below(&own->rng, 10) == 0)
                outcomes[row] = (gait_outcome){self->glitch, GAIT_DIVERGED, 0};
            if (outcomes[row].ending != GAIT_RUNNING)
                memset(own->joints, 0, size);
        }
        self->type->learn(self->learner, &batch, self->pool);
    }
}

// The mean area of steps 101 to 200 without noise or learning.
static double score(const trial *self)
{
    float joints[MAX_JOINTS] = {0};
    float action[MAX_JOINTS];
    gait_rng rng = gait_rng_seeded(0, 0);
    double sum = 0;
    for (int step = 1; step <= 200; step++) {
        self->type->act(self->learner, joints, GAIT_PERFORM, &rng, action);
        const gait_outcome outcome = crawl(self, joints, action);
        sum += step > 100 ? outcome.progress : 0;
    }
    return sum / 100;
}

static gait_archive save(const trial *self)
{
    gait_archive archive = {0};
    self->type->persist_policy(self->learner, &archive);
    self->type->persist_training(self->learner, &archive);
    return archive;
}

// Ends the trial and gives the hash of all that its learner knew.
static uint64_t finish(trial *self)
{
    gait_archive archive = save(self);
    const uint64_t hash = gait_archive_hash(&archive);
    gait_archive_free(&archive);
    self->type->destroy(self->learner);
    return hash;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_score(const char *name, int joints, int decisions, int runs)
{
    double scores[21];
    for (int run = 0; run < runs; run++) {
        trial self = begin(name, joints, (uint64_t)run);
        train(&self, decisions);
        scores[run] = score(&self);
        finish(&self);
    }
    qsort(scores, (size_t)runs, sizeof *scores, ascending);
    print_message("%s, %d joints: %.3f to %.3f, median %.3f\n", name, joints, scores[0],
                  scores[runs - 1], scores[runs / 2]);
    return scores[runs / 2];
}

static void the_square_cycle_scores_a_quarter(void **state)
{
    (void)state;
    const float square[4][2] = {{1, -1}, {-1, -1}, {-1, 1}, {1, 1}};
    const trial self = {.joints = 2, .seized = -1};
    float joints[2] = {1, 1};
    double sum = 0;
    for (int step = 0; step < 4; step++)
        sum += crawl(&self, joints, square[step]).progress;
    assert_near(sum / 4, 0.25, 1e-12);
}

static void each_learns_a_gait(void **state)
{
    (void)state;
    assert_true(median_score("ac", 2, 5000, 21) > 0.22);
    assert_true(median_score("ac", 8, 20000, 21) > 0.22);
    assert_true(median_score("ps", 2, 5000, 21) > 0.15);
    assert_true(median_score("ppo", 8, 60000, 1) > 0.22);
}

static void each_learns_a_gait_without_priors(void **state)
{
    (void)state;
    priors = false;
    assert_true(median_score("ac", 2, 5000, 9) > 0.22);
    assert_true(median_score("ac", 8, 20000, 3) > 0.22);
    assert_true(median_score("ps", 2, 5000, 9) > 0.15);
    assert_true(median_score("ps-classic", 2, 5000, 9) > 0.15);
    priors = true;
}

// How the first exploring action of a joint goes with its angle.
static double first_slope(const char *name, bool with_priors)
{
    priors = with_priors;
    trial self = begin(name, 2, 1);
    priors = true;
    float actions[2][2];
    for (int side = 0; side < 2; side++) {
        gait_rng rng = gait_rng_seeded(1, 0);
        self.type->act(self.learner, (float[]){(float)side - 0.5F, 0}, GAIT_EXPLORE, &rng,
                       actions[side]);
    }
    finish(&self);
    return actions[1][0] - actions[0][0];
}

static void joints_swing_only_with_priors(void **state)
{
    (void)state;
    assert_true(first_slope("ac", true) < -0.1 && first_slope("ps", true) < -0.1);
    assert_true(first_slope("ac", false) == 0 && first_slope("ps", false) == 0);
}

static void an_untrained_policy_goes_nowhere(void **state)
{
    (void)state;
    for (int i = 0; i < GAIT_COUNT(names); i++)
        assert_near(median_score(names[i], 8, 0, 1), 0, 1e-3);
}

static void resuming_and_threads_change_nothing(void **state)
{
    (void)state;
    for (int i = 0; i < GAIT_COUNT(names); i++) {
        trial whole = begin(names[i], 4, 1);
        train(&whole, 1001);
        gait_archive saved = save(&whole);
        gait_archive reader = gait_archive_reader(&saved);
        trial resumed = begin(names[i], 4, 2);
        resumed.type->persist_policy(resumed.learner, &reader);
        assert_true(score(&resumed) == score(&whole));
        resumed.type->persist_training(resumed.learner, &reader);
        assert_false(reader.broken);
        memcpy(resumed.lanes, whole.lanes, sizeof whole.lanes);
        resumed.pool = gait_pool_create(3);

        train(&whole, 1000);
        train(&resumed, 1000);
        assert_int_equal(finish(&resumed), finish(&whole));
        gait_pool_destroy(resumed.pool);
        gait_archive_free(&saved);
    }
}

static void a_diverged_step_teaches_nothing(void **state)
{
    (void)state;
    for (int i = 0; i < GAIT_COUNT(names); i++) {
        trial lured = begin(names[i], 2, 1);
        trial poisoned = begin(names[i], 2, 1);
        lured.glitch = 1000;
        poisoned.glitch = NAN;
        train(&lured, 2000);
        train(&poisoned, 2000);
        assert_int_equal(finish(&lured), finish(&poisoned));
    }
}

static void ac_regains_what_a_seized_leg_leaves(void **state)
{
    (void)state;
    trial self = begin("ac", 4, 1);
    train(&self, 5000);
    self.seized = 0;
    train(&self, 5000);
    assert_true(score(&self) > 0.22 / 2);
    finish(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_square_cycle_scores_a_quarter),
        cmocka_unit_test(each_learns_a_gait),
        cmocka_unit_test(each_learns_a_gait_without_priors),
        cmocka_unit_test(joints_swing_only_with_priors),
        cmocka_unit_test(an_untrained_policy_goes_nowhere),
        cmocka_unit_test(resuming_and_threads_change_nothing),
        cmocka_unit_test(a_diverged_step_teaches_nothing),
        cmocka_unit_test(ac_regains_what_a_seized_leg_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
