/* Servo pulses from a PCA9685, with the calls of sketch_pins.h. Channels from 16 up are those of a
 * second board, whose A0 is bridged. */
#ifndef SKETCH_PCA9685_H
#define SKETCH_PCA9685_H

#include "sketch_i2c.h"

enum : uint8_t {
    PCA_ADDRESS = 0x40,
    PCA_MODE1 = 0x00,
    PCA_FIRST_CHANNEL = 0x06, /* four registers each: the counts at which it goes on, and off */
    PCA_ALL_OFF_HIGH = 0xFD,
    PCA_PRESCALE = 0xFE,
    PCA_SLEEP = 0x10,
    PCA_AUTO_INCREMENT = 0x20,
    PCA_FULL_OFF = 0x10,
    PCA_DIVIDER = 122, /* of its 25 MHz, for 4096 counts in 20 ms */
    PCA_CYCLES_PER_US = 25
};

static bool pulse_send(uint8_t, uint8_t channel, int us)
{
    const uint16_t off =
        us ? ((uint32_t)us * PCA_CYCLES_PER_US + PCA_DIVIDER / 2) / PCA_DIVIDER : PCA_FULL_OFF << 8;
    const uint8_t counts[] = {0, 0, (uint8_t)off, (uint8_t)(off >> 8)};
    return i2c_write(PCA_ADDRESS + channel / 16, PCA_FIRST_CHANNEL + 4 * (channel % 16), counts,
                     sizeof counts);
}

static bool pulses_begin()
{
    uint8_t last = 0;
    for (const ServoSetup &servo : SERVOS)
        last = servo.pin > last ? servo.pin : last;
    i2c_begin();
    /* It keeps its pulses through a reset of the board, and takes a divider only while asleep. */
    for (uint8_t address = PCA_ADDRESS; address <= PCA_ADDRESS + last / 16; address++)
        if (!i2c_set(address, PCA_ALL_OFF_HIGH, PCA_FULL_OFF) ||
            !i2c_set(address, PCA_MODE1, PCA_SLEEP) ||
            !i2c_set(address, PCA_PRESCALE, PCA_DIVIDER - 1) ||
            !i2c_set(address, PCA_MODE1, PCA_AUTO_INCREMENT))
            return false;
    delay(1); /* for its oscillator */
    return true;
}

#endif
