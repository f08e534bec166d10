/* Servo pulses on the board's own pins. pulse_send starts or changes a servo's pulses, and a width
 * of 0 ends them. No servo gets a pulse before its first width is known. */
#ifndef SKETCH_PINS_H
#define SKETCH_PINS_H

#if defined(__AVR__)

/* Each of Timer1's two compare units pulses every second servo, one after another. That serves 18
 * servos, where the Servo library stops at 12 on an Uno. */
#include <util/atomic.h>

const uint16_t TICKS_PER_US = F_CPU / 8000000;
const uint16_t FRAME_TICKS = 20000U * TICKS_PER_US;
const uint16_t SHORTEST_TICKS = 400 * TICKS_PER_US; /* longer than any other interrupt takes */

struct Channel {
    volatile uint8_t *port;
    uint8_t mask; /* 0 while the servo is limp */
    uint16_t ticks;
};

struct PulseTrain {
    uint8_t next;
    uint16_t spent; /* ticks of this frame */
    Channel high;   /* the pulse under way */
};

static Channel channels[POLICY_OUTPUTS];
static PulseTrain trains[2];

/* Ends one pulse and starts the next. Returns the ticks until that ends. */
static inline uint16_t next_edge(uint8_t first)
{
    PulseTrain &train = trains[first];
    if (train.high.mask)
        *train.high.port &= ~train.high.mask;
    if (train.next < POLICY_OUTPUTS) {
        train.high = channels[train.next];
        if (train.high.mask)
            *train.high.port |= train.high.mask;
        train.next += 2;
        train.spent += train.high.ticks;
        return train.high.ticks;
    }
    const uint16_t spent = train.spent;
    train.next = first;
    train.spent = train.high.mask = 0;
    return spent < FRAME_TICKS - SHORTEST_TICKS ? FRAME_TICKS - spent : SHORTEST_TICKS;
}

ISR(TIMER1_COMPA_vect)
{
    OCR1A += next_edge(0);
}

ISR(TIMER1_COMPB_vect)
{
    OCR1B += next_edge(1);
}

static bool pulse_send(uint8_t servo, uint8_t pin, int us)
{
    if (us && !channels[servo].mask) {
        digitalWrite(pin, LOW);
        pinMode(pin, OUTPUT);
    }
    const Channel channel = {portOutputRegister(digitalPinToPort(pin)),
                             us ? digitalPinToBitMask(pin) : (uint8_t)0,
                             us ? (uint16_t)(us * TICKS_PER_US) : SHORTEST_TICKS};
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE)
    {
        channels[servo] = channel;
    }
    return true;
}

static bool pulses_begin()
{
    for (Channel &channel : channels)
        channel.ticks = SHORTEST_TICKS;
    trains[1].next = 1;
    TCCR1A = 0;
    TCCR1B = _BV(CS11); /* counts freely, at an eighth of the clock */
    OCR1A = TCNT1 + SHORTEST_TICKS;
    OCR1B = OCR1A + 750 * TICKS_PER_US; /* so that centred servos' edges do not meet */
    TIFR1 = TIMSK1 = _BV(OCIE1A) | _BV(OCIE1B);
    return true;
}

#else

#if defined(ARDUINO_ARCH_ESP32)
#include <ESP32Servo.h>
#else
#include <Servo.h>
#endif

static Servo channels[POLICY_OUTPUTS];

static void attach(Servo &channel, uint8_t pin, int us)
{
#if defined(ARDUINO_ARCH_ESP32)
    (void)us; /* it gives no pulse until the first write */
    channel.attach(pin, SHORTEST_PULSE_US, LONGEST_PULSE_US);
    channel.setTimerWidth(14); /* its usual 10 bits make steps of 2 degrees */
#elif defined(ARDUINO_ARCH_RP2040) && !defined(ARDUINO_ARCH_MBED)
    channel.attach(pin, SHORTEST_PULSE_US, LONGEST_PULSE_US, us);
#else
    channel.writeMicroseconds(us); /* or it would start at 1500 */
    channel.attach(pin, SHORTEST_PULSE_US, LONGEST_PULSE_US);
#endif
}

static bool pulse_send(uint8_t servo, uint8_t pin, int us)
{
    Servo &channel = channels[servo];
    if (us && !channel.attached())
        attach(channel, pin, us);
    if (us)
        channel.writeMicroseconds(us);
    else if (channel.attached())
        channel.detach();
    return !us || channel.attached();
}

static bool pulses_begin()
{
    return true;
}

#endif

#endif
