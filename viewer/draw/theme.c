#include "viewer/draw/theme.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>

gait_type gait_aligned(gait_type type, gait_align align)
{
    type.align = align;
    return type;
}

gait_type gait_coloured(gait_type type, gait_colour colour)
{
    type.colour = colour;
    return type;
}

gait_colour gait_series_colour(int index)
{
    static const int colours[] = {0x0F72C6, 0xD55E00, 0x00936B, 0xC2609B,
                                  0xB98600, 0x3B9FD1, 0x6A52C7, 0x444C57};
    return GAIT_RGB(colours[index % GAIT_COUNT(colours)]);
}

gait_colour gait_heat_colour(double share)
{
    static const int stops[] = {0xFFFDF3, 0xE9F5BC, 0xA5DEB8, 0x62C3CB, 0x4A9BDB};
    const double place = gait_clamp(share, 0, 0.9999) * (GAIT_COUNT(stops) - 1);
    const int stop = (int)place;
    return gait_blend(GAIT_RGB(stops[stop]), GAIT_RGB(stops[stop + 1]), place - stop);
}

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
