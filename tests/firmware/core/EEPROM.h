#pragma once

extern struct EEPROMClass {
    void begin(size_t size);
    bool commit();
    template <class T> T &get(int address, T &value);
    template <class T> const T &put(int address, const T &value);
} EEPROM;
