// A written gait: rows of controls, each held for a time, that repeat. Its file is CSV.
#ifndef GAIT_TRAIN_SCRIPT_SCRIPT_H
#define GAIT_TRAIN_SCRIPT_SCRIPT_H

#include "base/file.h"
#include "sim/physics/world.h"

// A zeroed script has no rows, and plays as zero controls.
typedef struct {
    int rows;
    double *seconds;  // per row
    double *controls; // rows x the robot's actuators, in each actuator's own units
    double *ends;     // s from the start of the script to the end of each row
    double period;    // s between updates of the controls; 0 follows the rows themselves
    int omitted;      // actuators that its file has no column for
} gait_script;

// Appends a row and returns its controls, all zero, for the caller to fill.
double *gait_script_add_row(gait_script *script, const gait_robot *robot, double seconds);

extern const gait_asset_kind gait_script_assets;

// Takes a bundled name or a path. An actuator without a column stays at zero.
bool gait_script_read(gait_script *script, const char *name_or_path, const gait_robot *robot,
                      gait_error *error);
bool gait_script_write(const gait_script *script, const char *path, const gait_robot *robot,
                       gait_error *error);
void gait_script_free(gait_script *script);

// A world in the robot's written pose, with a time step on which the rows switch.
gait_world *gait_script_world(const gait_script *script, const gait_robot *robot,
                              const gait_world_def *def, gait_error *error);
// Sets the controls for the world's present time and takes one step, as gait_world_step.
bool gait_script_step(const gait_script *script, gait_world *world);

typedef struct {
    double seconds;
    double speed;        // m/s along the robot's own heading
    double ground_speed; // m/s in any direction
    double displacement; // m
    double turn;         // rad, anticlockwise
} gait_travel;

// Steps for `seconds` of simulated time. Fails if the solver does.
bool gait_script_play(const gait_script *script, gait_world *world, double seconds,
                      gait_travel *travel, gait_error *error);
// The same in a world of its own.
bool gait_script_try(const gait_script *script, const gait_robot *robot, const gait_world_def *def,
                     double seconds, gait_travel *travel, gait_error *error);

#endif
