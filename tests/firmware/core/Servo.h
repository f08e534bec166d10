#pragma once

struct Servo {
    int attach(int pin, int shortest, int longest);
#if defined(ARDUINO_ARCH_RP2040)
    int attach(int pin, int shortest, int longest, int first);
#elif defined(ARDUINO_ARCH_ESP32)
    void setTimerWidth(int bits);
#endif
    void writeMicroseconds(int us), detach();
    bool attached();
};
