#include "viewer/window/governor.h"

enum {
    SLOW_FRAMES = 6, // more than the hiccup of a swap or a resize
    EASY_FRAMES = 60,
    MOST_SETBACKS = 8,
};

static const double TOO_SLOW = 1.0 / 34, EASY = 1.0 / 55; // s

void gait_govern(gait_governor *governor, double seconds)
{
    governor->slow += seconds > TOO_SLOW ? 1 : -(governor->slow > 0);
    governor->easy = seconds < EASY ? governor->easy + 1 : 0;
    if (governor->slow >= SLOW_FRAMES) {
        governor->slow = 0;
        governor->quality -= governor->quality > GAIT_QUALITY_LOW;
        governor->setbacks += governor->setbacks < MOST_SETBACKS;
    } else if (governor->easy >= EASY_FRAMES << governor->setbacks) {
        governor->easy = 0;
        governor->quality += governor->quality < GAIT_QUALITY_BEST;
    }
}
