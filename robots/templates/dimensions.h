// What a user can say about a template with a ruler and kitchen scales.
#ifndef GAIT_ROBOTS_TEMPLATES_DIMENSIONS_H
#define GAIT_ROBOTS_TEMPLATES_DIMENSIONS_H

#include "base/param.h"

// NAN leaves a figure to the template.
typedef struct {
    double leg, thigh, shin, trunk_length, trunk_width;
    double servo_mass, plastic_mass, battery_mass, board_mass;
} gait_dimensions;

#define GAIT_DIMENSION(key, def, field, in, least, most, text)                                     \
    {                                                                                              \
        .name = (key), .type = GAIT_PARAM_REAL, .unit = (in),                                      \
        .offset = offsetof(def, dimensions.field), .initial = "auto", .min = (least),              \
        .max = (most), .help = (text)                                                              \
    }
#define GAIT_DIMENSION_LENGTH(key, def, field, text)                                               \
    GAIT_DIMENSION(key, def, field, GAIT_UNIT_LENGTH, 0.01, 2, text)
#define GAIT_DIMENSION_MASS(key, def, field, least, text)                                          \
    GAIT_DIMENSION(key, def, field, GAIT_UNIT_MASS, least, 8, text)

// Rows for the parameter table of a def that has a member `dimensions`.
#define GAIT_DIMENSION_PARAMS(def)                                                                 \
    GAIT_DIMENSION_LENGTH("leg", def, leg, "a template's hip height; auto suits its servos"),      \
        GAIT_DIMENSION_LENGTH("thigh", def, thigh, "a template's length from hip to knee"),        \
        GAIT_DIMENSION_LENGTH("shin", def, shin, "a template's length from knee to foot"),         \
        GAIT_DIMENSION_LENGTH("trunk-length", def, trunk_length,                                   \
                              "a template's distance from front to rear hips"),                    \
        GAIT_DIMENSION_LENGTH("trunk-width", def, trunk_width,                                     \
                              "a template's distance from left to right hips"),                    \
        GAIT_DIMENSION_MASS("servo-mass", def, servo_mass, 0.001,                                  \
                            "mass of each of a template's servos"),                                \
        GAIT_DIMENSION_MASS("plastic-mass", def, plastic_mass, 0.001,                              \
                            "mass of a template's whole frame, with its screws"),                  \
        GAIT_DIMENSION_MASS("battery-mass", def, battery_mass, 0, "mass of a template's battery"), \
        GAIT_DIMENSION_MASS("board-mass", def, board_mass, 0, "mass of a template's electronics")

#endif
