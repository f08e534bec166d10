#!/bin/bash
# The sketch that records a servo's log compiles for an Uno, against Debian's Arduino core.
set -euo pipefail

core=/usr/share/arduino/hardware/arduino/avr
[[ -d $core ]] && command -v avr-g++ >/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Debian has no package of the Servo library, so these calls of it are only declared.
cat >"$work/Servo.h" <<'END'
struct Servo {
    uint8_t attach(int pin);
    void detach();
    void writeMicroseconds(int value);
};
END
avr-g++ -mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10819 -std=gnu++11 -Os -Wall -Wextra -Werror \
    -I "$core/cores/arduino" -I "$core/variants/standard" -I "$work" \
    -include Arduino.h -x c++ -c "$GAITLAB_SOURCE/assets/sketches/servo_log/servo_log.ino" \
    -o "$work/sketch.o"
