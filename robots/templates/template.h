// Robots made to measure from a servo and a few lengths: a plan first, and MJCF from that.
#ifndef GAIT_ROBOTS_TEMPLATES_TEMPLATE_H
#define GAIT_ROBOTS_TEMPLATES_TEMPLATE_H

#include "robots/load.h"
#include "robots/servo_sheet.h"

enum {
    GAIT_PLAN_LEGS = 6,
    GAIT_PLAN_SEGMENTS = 6,
    GAIT_PLAN_NAME_SIZE = 32,
};

// A servo and the link that it turns, as they stand. Vectors are in the leg's frame.
typedef struct {
    const char *role, *link; // "knee", "shin"
    gait_vec3 axis;
    double low, high;     // degrees from standing
    gait_vec3 reach;      // to the next joint, or to the middle of the foot
    gait_vec3 case_along; // the way that the case lies; zero is along `reach`
    gait_vec3 case_shift; // keeps it clear of another on the same spot

    char joint[GAIT_PLAN_NAME_SIZE];
    int servo;      // index of its rule
    double plastic; // kg
    double load;    // N m, the most that walking slowly asks of it
} gait_segment;

typedef struct {
    const char *name;
    gait_vec3 hip; // in the trunk's frame
    double yaw;    // degrees that the leg's frame is turned from the trunk's
    gait_segment segments[GAIT_PLAN_SEGMENTS];
} gait_leg_plan;

typedef struct gait_plan gait_plan;

typedef struct {
    const char *name, *summary;
    const char *servo;    // unless the user names one
    double leg_in_servos; // likewise the leg, in lengths of the servo's case
    const char *bearing;  // how it carries its weight while it walks: "on two legs"
    double share;         // of the weight that one foot then takes
    void (*lay_out)(gait_plan *plan);
} gait_template;

struct gait_plan {
    const gait_template *kind;
    gait_servo_list servos;
    gait_dimensions dimensions; // none is NAN, except a servo_mass that the sheets give
    bool has_imu;
    gait_vec3 servo_size; // of the largest
    double lean;          // degrees that upright legs swing back, to stand under their load

    gait_leg_plan legs[GAIT_PLAN_LEGS];
    int leg_count, segment_count;
    gait_vec3 trunk_centre, trunk_size; // half of each edge
    double foot_radius;                 // of a round foot, or 0
    gait_vec3 sole_size;                // half of each edge of a flat one
    double height;                      // of the trunk's frame above the floor
    double trunk_plastic, servos_mass, mass;
};

extern const gait_template gait_templates[]; // a NULL name ends the list

// Whether a ROBOT means a template. A bundled robot or a file of the same name comes first.
bool gait_template_is_meant(const char *name);
bool gait_dimensions_are_given(const gait_dimensions *dimensions);
bool gait_dimensions_match(const gait_dimensions *a, const gait_dimensions *b);

// Goes by the def's servo, imu and dimensions. Free the plan after success.
bool gait_plan_make(gait_plan *plan, const char *kind, const gait_robot_def *def,
                    gait_error *error);
void gait_plan_free(gait_plan *plan);
const gait_servo_sheet *gait_plan_servo(const gait_plan *plan, const gait_segment *segment);
// Where the middle of a servo's case is, from its joint, and the way that the case lies.
gait_vec3 gait_plan_case(const gait_plan *plan, const gait_segment *segment, gait_vec3 *along);
char *gait_plan_mjcf(const gait_plan *plan); // the caller frees it

gait_robot_source *gait_plan_source(const gait_plan *plan, gait_error *error);
// A template made to the def's measure. Any other name is refused.
gait_robot_source *gait_template_source(const char *kind, const gait_robot_def *def,
                                        gait_error *error);

#endif
