#include "train/live/pace.h"

#include <math.h>

static const double FIRST_PACE = 10, QUICKENING = 30; // moves per s, and per s per s

// From nothing, ac and ps find a first stroke in some hundred decisions and a gait in a few
// thousand.
static const double FIRST_MINUTE = 4000; // decisions
static const double LATENESS = 2.5;      // the power of time by which they come in that minute
static const double STRETCH = 5;         // s between gaps

double gait_move_seconds(int64_t moves)
{
    return 1 / sqrt(FIRST_PACE * FIRST_PACE + 2 * QUICKENING * (double)moves);
}

static double decisions_by(double seconds)
{
    const double minutes = seconds / 60;
    return FIRST_MINUTE * (minutes < 1 ? pow(minutes, LATENESS) : 1 + LATENESS * (minutes - 1));
}

int64_t gait_paced_gap(int64_t shown, double period)
{
    const double stretches = floor((double)shown * period / STRETCH + 1e-9);
    if (stretches == floor((double)(shown - 1) * period / STRETCH + 1e-9))
        return 0;
    const double due = decisions_by(stretches * STRETCH) - decisions_by((stretches - 1) * STRETCH);
    return (int64_t)fmax(due - STRETCH / period, 0);
}
