// ODE's handlers are process-wide. A program keeps ours for good; a library borrows their place.
#ifndef GAIT_SIM_PHYSICS_ODE_HANDLERS_H
#define GAIT_SIM_PHYSICS_ODE_HANDLERS_H

// These nest, on any threads. In between, what is not about our worlds goes on to the host's.
void gait_ode_take_handlers(void);
void gait_ode_return_handlers(void);

#endif
