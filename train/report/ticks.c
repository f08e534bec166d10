#include "train/report/ticks.h"

#include <math.h>
#include <stdio.h>

gait_ticks gait_ticks_over(double low, double high, int wanted)
{
    if (!isfinite(high - low))
        low = high = 0;
    if (high - low <= 1e-9 * fmax(1, fabs(low)))
        high = low + fmax(1, fabs(low));
    const double rough = (high - low) / wanted, power = pow(10, floor(log10(rough)));
    double step = power;
    for (int i = 0; step * 1.5 < rough; i++)
        step *= i == 1 ? 2.5 : 2;
    const double first = floor(low / step + 1e-9), last = ceil(high / step - 1e-9);
    return (gait_ticks){first * step, last * step, step, (int)(last - first)};
}

void gait_tick_text(gait_ticks ticks, int index, char text[24])
{
    const double value = (round(ticks.low / ticks.step) + index) * ticks.step;
    const double largest = fmax(fabs(ticks.low), fabs(ticks.high));
    if (value == 0)
        snprintf(text, 24, "0");
    else if (largest >= 1e6)
        snprintf(text, 24, "%gM", value / 1e6);
    else if (largest >= 1e4)
        snprintf(text, 24, "%gk", value / 1e3);
    else
        snprintf(text, 24, "%g", value);
}
