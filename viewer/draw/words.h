// Numbers as they are shown.
#ifndef GAIT_VIEWER_DRAW_WORDS_H
#define GAIT_VIEWER_DRAW_WORDS_H

#include <stdint.h>

typedef struct {
    char text[32];
} gait_words;

gait_words gait_count_words(int64_t count); // "12,400"
gait_words gait_speed_words(double speed);  // "0.42 m/s", to two figures at least

#endif
