// A point at which two things touch or are about to, as collision finds it.
#ifndef GAIT_SIM_COLLISION_TOUCH_H
#define GAIT_SIM_COLLISION_TOUCH_H

#include "base/geometry.h"

#include <stdbool.h>

typedef struct {
    int link, other;
    int feature;   // names the same point from step to step
    bool skimming; // it will probably pass clear, so it has no friction
    gait_vec3 position;
    gait_vec3 normal; // toward `link`
    double gap;       // m; negative inside
    double friction;
} gait_touch;

// Touches past the capacity, which is several for each link, are dropped.
typedef struct {
    gait_touch *items;
    int count, capacity;
} gait_touches;

static inline void gait_touches_add(gait_touches *touches, const gait_touch *touch)
{
    if (touches->count < touches->capacity)
        touches->items[touches->count++] = *touch;
}

#endif
