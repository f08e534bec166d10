/* Registers of the parts on the I2C bus. Each call is false if the part does not answer. */
#ifndef SKETCH_I2C_H
#define SKETCH_I2C_H

#include <Wire.h>

static void i2c_begin()
{
    Wire.begin();
    Wire.setClock(400000);
#if defined(__AVR__)
    Wire.setWireTimeout(5000, true); /* or a servo's noise on the bus would hang the board */
#endif
}

static bool i2c_write(uint8_t address, uint8_t first, const uint8_t *values, uint8_t count)
{
    Wire.beginTransmission(address);
    Wire.write(first);
    Wire.write(values, count);
    return Wire.endTransmission() == 0;
}

static bool i2c_set(uint8_t address, uint8_t which, uint8_t value)
{
    return i2c_write(address, which, &value, 1);
}

static inline bool i2c_read(uint8_t address, uint8_t first, uint8_t *values, uint8_t count)
{
    if (!i2c_write(address, first, values, 0) || Wire.requestFrom(address, count) != count)
        return false;
    for (uint8_t i = 0; i < count; i++)
        values[i] = (uint8_t)Wire.read();
    return true;
}

#endif
