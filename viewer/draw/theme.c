#include "viewer/draw/theme.h"

#include "base/memory.h"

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
