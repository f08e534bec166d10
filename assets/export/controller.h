/* How readings become an observation, and actions become targets. The simulator runs this very
 * file, so a robot that runs it computes what was trained. It is C99 and needs no heap. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

/* Reads one number of a table. A board whose tables are not in its address space defines it. */
#ifndef CONTROLLER_READ
#define CONTROLLER_READ(number) (number)
#endif

enum {
    CONTROLLER_AXES = 3,     /* of a command: speed, turn rate and side speed */
    CONTROLLER_TRIMS = 7,    /* of the reference: its lift, then each command's gain and offset */
    CONTROLLER_FEATURES = 10 /* the effort, the commands and their products */
};

/* What a biped's step reflex watches, in pairs along or about the forward and left axes: the
 * trunk's lean and spin, where each foot is, and how fast each moves. Its errors are the same, less
 * what the reference expects, but with one velocity: that of the feet that are on the ground. */
enum {
    CONTROLLER_LEAN = 0,
    CONTROLLER_SPIN = 2,
    CONTROLLER_PLACE = 4,
    CONTROLLER_VELOCITY = 8,
    CONTROLLER_ERRORS = 10,
    CONTROLLER_GAUGES = 12
};

/* Of one gauge at one tick. */
typedef struct {
    float trust;                                /* share of the way by which it moves its error */
    float still, per_speed, per_turn, per_side; /* its value at no command, and more for each */
} controller_expectation;

/* The policy sees (reading - offset) * scale. */
typedef struct {
    float offset, scale;
} controller_scale;

/* A target is centre + the reference + span * action, kept between low and high. */
typedef struct {
    float centre, span, low, high;
} controller_range;

typedef struct {
    /* The inputs are the readings, then the commands. */
    int readings, commands;
    /* Each action has an output. Any further outputs stay at their centres. */
    int actions, outputs;
    int history; /* past steps whose actions the policy sees */
    int ticks;   /* steps in one stride */
    float lowest[CONTROLLER_AXES], highest[CONTROLLER_AXES]; /* the commands that were trained */
    float ramp; /* share of its highest by which a command may change in one step */
    float ease; /* by which the effort may change in one step; with 0 it never rests */
    const controller_scale *scales;
    const controller_range *ranges;
    const float *clock;     /* a sine and a cosine per tick, or null */
    const float *reference; /* a weight per tick, action and feature, or null */
    /* The step reflex, or nulls. */
    const float *gauges;                        /* a weight per gauge and reading */
    const controller_expectation *expectations; /* per tick and gauge */
    const float *responses;                     /* a weight per tick, action and error */
} controller_wiring;

typedef struct {
    int tick;
    float command[CONTROLLER_AXES]; /* what was asked, within its range and eased in */
    float trims[CONTROLLER_TRIMS];  /* the policy's last few words on them, blended */
    float effort;                   /* from 0, standing still, to 1, stepping */
    float errors[CONTROLLER_ERRORS];
} controller_state;

static inline float controller_clamp(float value, float low, float high)
{
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

static inline float controller_approach(float value, float wanted, float step)
{
    return controller_clamp(wanted, value - step, value + step);
}

/* With a reference, the joints' actions are followed by actions that trim it. One number can then
 * lengthen every stroke, or lift every foot higher, which is far quicker to learn. */
static inline int controller_trim_count(const controller_wiring *wiring)
{
    return wiring->reference ? 1 + 2 * wiring->commands : 0;
}

/* `past` holds the actions of `history` steps, the newest first. */
static inline void controller_reset(const controller_wiring *wiring, controller_state *state,
                                    float *past)
{
    state->tick = 0;
    state->effort = wiring->ease > 0 ? 0 : 1;
    for (int axis = 0; axis < CONTROLLER_AXES; axis++)
        state->command[axis] = 0;
    for (int i = 0; i < CONTROLLER_TRIMS; i++)
        state->trims[i] = 0;
    for (int i = 0; i < CONTROLLER_ERRORS; i++)
        state->errors[i] = 0;
    for (int i = 0; i < wiring->history * wiring->actions; i++)
        past[i] = 0;
}

static inline void controller_steer(const controller_wiring *wiring, controller_state *state,
                                    const float *asked)
{
    const float dead_band = 0.01F; /* of the highest command, for a joystick at rest */
    float moving = 0;
    for (int axis = 0; axis < wiring->commands; axis++) {
        const float highest = wiring->highest[axis], least = dead_band * highest;
        const float wanted = controller_clamp(asked[axis], wiring->lowest[axis], highest);
        const float command =
            controller_approach(state->command[axis], wanted, wiring->ramp * highest);
        state->command[axis] = command;
        if (wanted > least || wanted < -least || command > least || command < -least)
            moving = 1;
    }
    state->effort = controller_approach(state->effort, moving, wiring->ease);
}

/* The stepping reference is linear in these. */
static inline void controller_features(const controller_wiring *wiring,
                                       const controller_state *state, float *features)
{
    float *shares = features + 1, *product = shares + CONTROLLER_AXES;
    features[0] = state->effort * (1 + state->trims[0]);
    for (int a = 0; a < CONTROLLER_AXES; a++) {
        const float share = a < wiring->commands ? state->command[a] / wiring->highest[a] : 0;
        shares[a] =
            share * (1 + 2 * state->trims[1 + 2 * a]) + state->effort * state->trims[2 + 2 * a];
        for (int b = 0; b <= a; b++)
            *product++ = shares[a] * shares[b];
    }
}

static inline void controller_gauge(const controller_wiring *wiring, controller_state *state,
                                    const float *inputs)
{
    const controller_expectation *expected = wiring->expectations + state->tick * CONTROLLER_GAUGES;
    float features[CONTROLLER_FEATURES], before[CONTROLLER_ERRORS];
    controller_features(wiring, state, features);
    for (int e = 0; e < CONTROLLER_ERRORS; e++)
        before[e] = state->errors[e];
    for (int g = 0; g < CONTROLLER_GAUGES; g++, expected++) {
        const int e = g < CONTROLLER_ERRORS ? g : g - 2;
        float error = -CONTROLLER_READ(expected->still) -
                      CONTROLLER_READ(expected->per_speed) * features[1] -
                      CONTROLLER_READ(expected->per_turn) * features[2] -
                      CONTROLLER_READ(expected->per_side) * features[3];
        for (int i = 0; i < wiring->readings; i++)
            error += CONTROLLER_READ(wiring->gauges[g * wiring->readings + i]) * inputs[i];
        state->errors[e] += CONTROLLER_READ(expected->trust) * (error - before[e]);
    }
}

/* The first half of a step. It lays out the readings, past actions, trims, clock and commands. */
static inline void controller_observe(const controller_wiring *wiring, controller_state *state,
                                      const float *past, const float *inputs, float *observation)
{
    controller_steer(wiring, state, inputs + wiring->readings);
    if (wiring->gauges)
        controller_gauge(wiring, state, inputs);
    for (int i = 0; i < wiring->readings; i++)
        *observation++ = (inputs[i] - CONTROLLER_READ(wiring->scales[i].offset)) *
                         CONTROLLER_READ(wiring->scales[i].scale);
    for (int i = 0; i < wiring->history * wiring->actions; i++)
        *observation++ = past[i];
    for (int i = 0; i < controller_trim_count(wiring); i++)
        *observation++ = state->trims[i];
    for (int i = 0; wiring->clock && i < 2; i++)
        *observation++ = CONTROLLER_READ(wiring->clock[2 * state->tick + i]);
    for (int axis = 0; axis < wiring->commands; axis++)
        *observation++ = state->command[axis] / wiring->highest[axis];
}

static inline float controller_target(const controller_range *range, float move, float action)
{
    return controller_clamp(CONTROLLER_READ(range->centre) + move +
                                CONTROLLER_READ(range->span) * action,
                            CONTROLLER_READ(range->low), CONTROLLER_READ(range->high));
}

/* The second half of a step, which also moves the clock on. */
static inline void controller_actuate(const controller_wiring *wiring, controller_state *state,
                                      float *past, const float *actions, float *outputs)
{
    float features[CONTROLLER_FEATURES];
    const float blend = 3 / (float)(wiring->ticks + 3); /* over a third of a stride */
    for (int i = 0; i < controller_trim_count(wiring); i++)
        state->trims[i] +=
            blend * (controller_clamp(actions[wiring->actions + i], -1, 1) - state->trims[i]);
    controller_features(wiring, state, features);
    for (int i = wiring->history * wiring->actions - 1; i >= wiring->actions; i--)
        past[i] = past[i - wiring->actions];
    for (int o = 0; o < wiring->actions; o++) {
        const float action = controller_clamp(actions[o], -1, 1);
        const int row = state->tick * wiring->actions + o;
        float move = 0;
        for (int f = 0; wiring->reference && f < CONTROLLER_FEATURES; f++)
            move += CONTROLLER_READ(wiring->reference[row * CONTROLLER_FEATURES + f]) * features[f];
        for (int e = 0; wiring->responses && e < CONTROLLER_ERRORS; e++)
            move +=
                CONTROLLER_READ(wiring->responses[row * CONTROLLER_ERRORS + e]) * state->errors[e];
        outputs[o] = controller_target(&wiring->ranges[o], move, state->effort * action);
        if (wiring->history > 0)
            past[o] = action;
    }
    for (int o = wiring->actions; o < wiring->outputs; o++)
        outputs[o] = controller_target(&wiring->ranges[o], 0, 0);
    state->tick = (state->tick + 1) % wiring->ticks;
}

#endif
