#pragma once

extern struct TwoWire {
    void begin(), setClock(uint32_t hertz), beginTransmission(uint8_t address);
    size_t write(uint8_t byte), write(const uint8_t *bytes, size_t count);
    size_t requestFrom(uint8_t address, size_t count);
    uint8_t endTransmission();
    int read();
} Wire;
