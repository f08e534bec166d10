// Round numbers along an axis.
#ifndef GAIT_TRAIN_REPORT_TICKS_H
#define GAIT_TRAIN_REPORT_TICKS_H

// An axis that starts and ends on a tick. Tick i is at low + i * step, for i from 0 to `steps`.
typedef struct {
    double low, high, step;
    int steps;
} gait_ticks;

// Covers low..high in about `wanted` steps of 1, 2 or 5 times a power of ten.
gait_ticks gait_ticks_over(double low, double high, int wanted);
// A short label, such as "0.25", "20k" or "1.5M".
void gait_tick_text(gait_ticks ticks, int index, char text[24]);

#endif
