#include "viewer/draw/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

gait_words gait_count_words(int64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    gait_words words = {0};
    for (int i = 0, end = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            words.text[end++] = ',';
        words.text[end++] = digits[i];
    }
    return words;
}

gait_words gait_speed_words(double speed)
{
    gait_words words;
    const double size = fabs(speed);
    snprintf(words.text, sizeof words.text, "%.*f m/s", size < 0.0995 && size > 0.0005 ? 3 : 2,
             size > 0.0005 ? speed : 0);
    return words;
}
