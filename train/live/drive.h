// A scripted drive: the commands that a controller is given, one after another.
#ifndef GAIT_TRAIN_LIVE_DRIVE_H
#define GAIT_TRAIN_LIVE_DRIVE_H

#include "base/error.h"
#include "sim/task/twist.h"

enum {
    GAIT_MAX_DRIVE_STEPS = 64
};

typedef struct {
    struct {
        double ends; // s from the start of the drive
        gait_twist asked;
    } steps[GAIT_MAX_DRIVE_STEPS];
    int count;
} gait_drive;

// Reads steps with spaces or semicolons between them. Each is [SECONDS:]COMMAND, and a command is
// SPEED,TURN[,SIDE], the name of a stage of the tour, or "tour" for all its stages.
bool gait_drive_read(gait_drive *drive, const char *text, gait_twist top, gait_error *error);
double gait_drive_seconds(const gait_drive *drive);
gait_twist gait_drive_command(const gait_drive *drive, double seconds); // the last one holds

#endif
