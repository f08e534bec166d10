// The last few seconds of a robot's motion, in evenly spaced samples.
#ifndef GAIT_VIEWER_RACE_TAPE_H
#define GAIT_VIEWER_RACE_TAPE_H

#include "train/evaluate/feet.h"
#include "train/live/snapshot.h"

enum {
    GAIT_TAPE_SAMPLES = 200
};

typedef struct {
    double target, rotor, angle; // of the link's joint
} gait_link_sample;

typedef enum {
    GAIT_FOOT_UP,
    GAIT_FOOT_GRIPS,
    GAIT_FOOT_SLIPS,
} gait_footing;

typedef struct {
    const gait_robot *robot;
    double span;   // s that a full tape covers
    double unused; // s since the last sample
    int count, newest;
    gait_vec3 trunk[GAIT_TAPE_SAMPLES];
    gait_link_sample *links; // by sample, then by link
    gait_footing *footings;  // by sample, then by foot
} gait_tape;

gait_tape gait_tape_create(const gait_robot *robot); // borrows the robot
void gait_tape_free(gait_tape *tape);
void gait_tape_add(gait_tape *tape, const gait_snapshot *snapshot);

// `age` counts back from the newest sample, and is below the tape's count.
const gait_link_sample *gait_tape_sample(const gait_tape *tape, int age, int link);
gait_footing gait_tape_footing(const gait_tape *tape, int age, int foot);
double gait_tape_time(const gait_tape *tape, int age); // s from now, so never positive
double gait_tape_speed(const gait_tape *tape);         // m/s over the ground, across the tape

// True for a contact that slides fast enough to matter to a robot of this size.
bool gait_contact_slips(const gait_robot *robot, const gait_contact *contact);

#endif
