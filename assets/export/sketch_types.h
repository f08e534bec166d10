/* What the sketch's own file fills in. */
#ifndef SKETCH_TYPES_H
#define SKETCH_TYPES_H

#include <Arduino.h>

#include "policy.h"
#include "sketch_board.h"

const int SHORTEST_PULSE_US = 500, LONGEST_PULSE_US = 2500;

struct Calibration {
    int16_t centre_us, centre_deg; /* the pulse that puts the joint at that angle */
    int16_t direction;             /* 1, or -1 if a longer pulse turns it against its axis */
    int16_t quarter_turn_us;       /* the change of pulse for 90 degrees */
    int16_t low_us, high_us;       /* no pulse goes past these */
    int16_t rest_deg;              /* where `park` leaves the joint, and where it starts */
};

struct ServoSetup {
    uint8_t output; /* of the policy */
    uint8_t pin;    /* or channel of a PCA9685 */
    Calibration calibration;
};

#endif
