#include "sim/task/sensors.h"

static double part_of(gait_vec3 vector, int index)
{
    return (double[]){vector.x, vector.y, vector.z}[index];
}

static double measure(gait_reading reading, const gait_input *input, const gait_sensor_view *view)
{
    const gait_link_state *links = gait_world_now(view->world)->links;
    const gait_trunk *trunk = view->trunk;
    const gait_quat attitude = trunk->attitude;
    const int index = reading.index;
    switch (reading.quantity) {
    case GAIT_READ_SERVO_ANGLE:
        return gait_world_read_angle(view->world, index);
    case GAIT_READ_SERVO_RATE:
        return links[gait_world_robot(view->world)->actuators[index].link].rate;
    case GAIT_READ_JOINT_ANGLE:
        return links[index].angle;
    case GAIT_READ_JOINT_RATE:
        return links[index].rate;
    case GAIT_READ_UPWARD:
        return part_of(gait_unrotate(attitude, GAIT_Z_AXIS), index);
    case GAIT_READ_SPIN:
        return part_of(trunk->spin, index);
    case GAIT_READ_BODY_VELOCITY:
        return part_of(gait_unrotate(attitude, trunk->velocity), index);
    case GAIT_READ_WORLD_VELOCITY:
        return part_of(trunk->velocity, index);
    case GAIT_READ_QUATERNION:
        return (double[]){attitude.w, attitude.x, attitude.y, attitude.z}[index];
    case GAIT_READ_HEADING:
        return index == 0 ? sin(view->off_course) : cos(view->off_course);
    case GAIT_READ_HEIGHT:
        return trunk->height;
    case GAIT_READ_PAST_ACTION:
        return view->past_actions[index];
    case GAIT_READ_CLOCK:
        return sin(2 * GAIT_PI *
                   ((double)(view->decisions % input->age) / input->age + index / 4.0));
    case GAIT_READ_STEERING:
        return index == 0 ? view->steering.speed : view->steering.turn_rate;
    }
    return 0;
}

void gait_sensors_read(const gait_inputs *inputs, double noise, const gait_sensor_view *view,
                       gait_rng *rng, float *observation)
{
    for (int i = 0; i < inputs->count; i++) {
        const gait_input *input = &inputs->items[i];
        double value = (measure(inputs->readings[i], input, view) - input->offset) * input->scale;
        if (noise > 0 &&
            (input->source == GAIT_INPUT_SENSED || input->source == GAIT_INPUT_PRIVILEGED))
            value += noise * gait_rng_normal(rng);
        observation[i] = (float)value;
    }
}
