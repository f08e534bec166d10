#include "sim/stepper.h"

#include "base/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

struct gait_stepper {
    dWorldID world;
    dThreadingImplementationID threading; // ODE's default is shared, and unsafe between worlds
    gait_step_result result;
    jmp_buf *escape; // set during a step
    // What ODE holds for stepping. After a broken step it cannot release that without asserting.
    void **blocks;
    int block_count;
};

// ODE's handlers are process-wide, but they are called on the thread that is at work.
static _Thread_local gait_stepper *working;

static void *on_allocate(size_t size)
{
    void *block = gait_alloc(size, 1);
    if (working)
        *GAIT_APPEND(working->blocks, working->block_count) = block;
    return block;
}

static void on_free(void *block, size_t size)
{
    (void)size;
    for (int i = 0; working && i < working->block_count; i++) {
        if (working->blocks[i] == block) {
            working->blocks[i] = working->blocks[--working->block_count];
            break;
        }
    }
    free(block);
}

static void on_message(int number, const char *format, va_list arguments)
{
    (void)format;
    (void)arguments;
    if (working && number == d_ERR_LCP)
        working->result = GAIT_STEP_UNSOLVED;
}

// Returning from here aborts, which is right outside a step, where the fault can only be ours.
static void on_assertion(int number, const char *format, va_list arguments)
{
    (void)number;
    if (working && working->escape)
        longjmp(*working->escape, 1);
    (void)vfprintf(stderr, format, arguments);
}

static void start_ode(void)
{
    dSetAllocHandler(on_allocate);
    dSetFreeHandler(on_free);
    dSetMessageHandler(on_message);
    dSetDebugHandler(on_assertion);
    dInitODE2(0);
}

void gait_ode_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static _Thread_local bool entered;
    if (entered)
        return;
    pthread_once(&once, start_ode);
    pthread_mutex_lock(&lock);
    dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
    pthread_mutex_unlock(&lock);
    entered = true;
}

gait_stepper *gait_stepper_create(void)
{
    gait_ode_enter();
    gait_stepper *stepper = GAIT_NEW(gait_stepper, 1);
    stepper->world = dWorldCreate();
    working = stepper;
    stepper->threading = dThreadingAllocateSelfThreadedImplementation();
    working = NULL;
    dWorldSetStepThreadingImplementation(stepper->world,
                                         dThreadingImplementationGetFunctions(stepper->threading),
                                         stepper->threading);
    return stepper;
}

void gait_stepper_destroy(gait_stepper *stepper)
{
    working = stepper;
    dWorldDestroy(stepper->world);
    if (stepper->result != GAIT_STEP_BROKEN)
        dThreadingFreeImplementation(stepper->threading);
    working = NULL;
    for (int i = 0; i < stepper->block_count; i++)
        free(stepper->blocks[i]);
    free(stepper->blocks);
    free(stepper);
}

dWorldID gait_stepper_world(const gait_stepper *stepper)
{
    return stepper->world;
}

gait_step_result gait_stepper_step(gait_stepper *stepper, double timestep)
{
    gait_ode_enter();
    jmp_buf here;
    working = stepper;
    stepper->result = GAIT_STEP_SOLVED;
    stepper->escape = &here;
    if (setjmp(here))
        stepper->result = GAIT_STEP_BROKEN;
    else if (!dWorldStep(stepper->world, timestep))
        stepper->result = GAIT_STEP_UNSOLVED;
    stepper->escape = NULL;
    working = NULL;
    return stepper->result;
}
