// Wall time, for limits and displays. It never feeds a result.
#ifndef GAIT_BASE_CLOCK_H
#define GAIT_BASE_CLOCK_H

double gait_clock_now(void); // s since an arbitrary moment; never goes back
void gait_clock_sleep(double seconds);

#endif
