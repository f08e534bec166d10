/* The trunk's tilt, spin and heading from an MPU6050, along forward, left and up. */
#ifndef SKETCH_MPU6050_H
#define SKETCH_MPU6050_H

#include "sketch_i2c.h"

enum : uint8_t {
    MPU_ADDRESS = 0x68,
    MPU_FILTER = 0x1A, /* the gyroscope's and the accelerometer's ranges follow it */
    MPU_READINGS = 0x3B,
    MPU_POWER = 0x6B,
    MPU_ON_GYRO_CLOCK = 1,
    MPU_FILTER_44_HZ = 3,
    MPU_1000_DEG_PER_S = 2 << 3,
    MPU_8_G = 2 << 3
};

const float G_PER_COUNT = 8.0f / 32768, SPIN_PER_COUNT = 1000 * (float)DEG_TO_RAD / 32768;
/* The accelerometer feels each footfall as well as gravity, so it corrects the tilt slowly. */
const float TILT_SECONDS = 1;

static struct {
    float sky[3], spin[3], heading;
    float bias[3]; /* of the gyroscope */
    unsigned long read_us;
} imu;

static float along(const uint8_t *bytes, int8_t axis)
{
    bytes += 2 * (abs(axis) - 1);
    const float count = (int16_t)((uint16_t)bytes[0] << 8 | bytes[1]);
    return axis < 0 ? -count : count;
}

static bool imu_sample(float *force, float *spin)
{
    const int8_t axes[] = BOARD_IMU_AXES;
    uint8_t bytes[14]; /* with the temperature between the two */
    if (!i2c_read(MPU_ADDRESS, MPU_READINGS, bytes, sizeof bytes))
        return false;
    for (uint8_t i = 0; i < 3; i++) {
        force[i] = along(bytes, axes[i]) * G_PER_COUNT;
        spin[i] = along(bytes + 8, axes[i]) * SPIN_PER_COUNT;
    }
    /* After a dip in its supply it sleeps, and answers with zeros. */
    return force[0] != 0 || force[1] != 0 || force[2] != 0;
}

static void imu_point_sky(const float *way)
{
    const float scale = 1 / sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    for (uint8_t i = 0; i < 3; i++)
        imu.sky[i] = way[i] * scale;
}

/* Averages half a second of readings. False if it does not answer, or the robot moves. */
static bool imu_begin()
{
    const uint8_t samples = 50, setup[] = {MPU_FILTER_44_HZ, MPU_1000_DEG_PER_S, MPU_8_G};
    const float still = 0.1f; /* rad/s from the mean so far */
    i2c_begin();
    if (!i2c_set(MPU_ADDRESS, MPU_POWER, MPU_ON_GYRO_CLOCK) ||
        !i2c_write(MPU_ADDRESS, MPU_FILTER, setup, sizeof setup))
        return false;
    idle_for(100000);
    float sum[3] = {0, 0, 0}, force[3], spin[3];
    for (uint8_t n = 1; n <= samples; n++) {
        if (!imu_sample(force, spin))
            return false;
        for (uint8_t i = 0; i < 3; i++) {
            if (n > 1 && fabsf(spin[i] - imu.bias[i]) > still)
                return false;
            imu.bias[i] += (spin[i] - imu.bias[i]) / n;
            sum[i] += force[i];
        }
        idle_for(10000);
    }
    imu_point_sky(sum);
    imu.read_us = micros();
    return true;
}

/* A complementary filter. The sky turns against the trunk, and leans toward the felt force. */
static bool imu_update()
{
    float force[3], sky[3];
    if (!imu_sample(force, imu.spin))
        return false;
    const unsigned long now = micros();
    const float seconds = controller_clamp((now - imu.read_us) * 1e-6f, 0, 0.1f);
    imu.read_us = now;
    for (uint8_t i = 0; i < 3; i++)
        imu.spin[i] -= imu.bias[i];
    for (uint8_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        sky[i] = imu.sky[i] + seconds * (imu.sky[j] * imu.spin[k] - imu.sky[k] * imu.spin[j] +
                                         (force[i] - imu.sky[i]) * (1 / TILT_SECONDS));
        imu.heading += seconds * imu.spin[i] * imu.sky[i];
    }
    imu_point_sky(sky);
    return true;
}

static void imu_fill(float *inputs)
{
    for (uint8_t i = 0; i < 3; i++) {
        if (BOARD_SKY_INPUT >= 0)
            inputs[BOARD_SKY_INPUT + i] = imu.sky[i];
        if (BOARD_SPIN_INPUT >= 0)
            inputs[BOARD_SPIN_INPUT + i] = imu.spin[i];
        if (BOARD_HEADING_INPUT >= 0 && i < 2)
            inputs[BOARD_HEADING_INPUT + i] = i == 0 ? sinf(imu.heading) : cosf(imu.heading);
    }
}

#endif
