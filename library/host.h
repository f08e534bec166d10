// Every call into the library passes through here, so that its host finds all as it left it.
#ifndef GAIT_LIBRARY_HOST_H
#define GAIT_LIBRARY_HOST_H

#include "base/error.h"

#include <locale.h>

gait_error *gait_last_error(void); // of this thread

// Until the visit ends, numbers have decimal points on this thread, and ODE reports to us.
typedef struct {
    locale_t locale; // the host's
} gait_visit;

gait_visit gait_visit_begin(void);
void gait_visit_end(const gait_visit *visit);
// A visit that lasts as long as the enclosing block.
#define GAIT_VISIT                                                                                 \
    __attribute__((cleanup(gait_visit_end), unused)) const gait_visit visit = gait_visit_begin()

// Brings back the host's locale for one of its own functions. Pass the result to uselocale after.
locale_t gait_visit_pause(void);

#endif
