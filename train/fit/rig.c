// The simulator's own servo and drivetrain drive the arm. With one freedom their rows are solved
// directly, since a fit replays its log a thousand times and cannot wait for the general solver.
#include "train/fit/rig.h"

#include "robots/draft.h"
#include "sim/physics/servo.h"

#include <stdlib.h>

enum {
    MOST_ATTEMPTS = 3
};

double gait_rig_torque(const gait_rig *rig)
{
    return (rig->load + rig->arm_mass / 2) * GAIT_EARTH_GRAVITY * rig->arm;
}

static gait_range force_limits(const gait_row *row)
{
    if (row->type == GAIT_ROW_AT_LEAST)
        return (gait_range){0, INFINITY};
    return row->type == GAIT_ROW_AT_MOST ? (gait_range){-INFINITY, 0}
                                         : (gait_range){-row->bound, row->bound};
}

// The rate at which mass * (rate - coasting) is the sum of the rows' forces. Each force falls as
// the rate rises, so the balance at a row's limits tells on which side of them the answer lies.
static double solve_rows(const gait_row *rows, int count, double mass, double coasting)
{
    double push = mass * coasting, resistance = mass;
    for (int i = 0; i < count; i++) {
        const gait_range limits = force_limits(&rows[i]);
        double held = NAN;
        for (int side = -1; side <= 1; side += 2) {
            const double force = side > 0 ? limits.high : limits.low;
            if (isinf(force))
                continue;
            const double rate = rows[i].speed - force * rows[i].compliance;
            double excess = -mass * (rate - coasting);
            for (int k = 0; k < count; k++) {
                const gait_range other = force_limits(&rows[k]);
                excess +=
                    gait_clamp((rows[k].speed - rate) / rows[k].compliance, other.low, other.high);
            }
            held = side * excess < 0 ? force : held;
        }
        push += isnan(held) ? rows[i].speed / rows[i].compliance : held;
        resistance += isnan(held) ? 1 / rows[i].compliance : 0;
    }
    return push / resistance;
}

static void step(gait_drivetrain *train, double inertia, double level_torque)
{
    const double h = train->timestep;
    const double coasting = train->gear.rate - h * level_torque * sin(train->gear.angle) / inertia;
    double rate = 0;
    gait_drivetrain_guess(train);
    for (int attempt = 1;; attempt++) {
        gait_row rows[GAIT_DRIVETRAIN_ROWS];
        const int count = gait_drivetrain_rows(train, rows);
        rate = solve_rows(rows, count, inertia / h, coasting);
        if (attempt == MOST_ATTEMPTS || !gait_drivetrain_review(train, rate))
            break;
    }
    gait_drivetrain_advance(train, train->gear.angle + h * rate, rate);
}

// When a row's target was sent. After dropped rows, it may have been sent with any of them.
static double sent_at(const gait_servo_log *log, int row)
{
    const double gap = log->rows[row].time - log->rows[row - 1].time;
    return log->rows[row].time - (gap > 1.75 * log->interval ? (gap - log->interval) / 2 : 0);
}

void gait_rig_replay(const gait_rig *rig, const gait_servo_sheet *sheet, const gait_servo_log *log,
                     double timestep, double *angles)
{
    gait_joint joint = gait_joint_plain(GAIT_JOINT_HINGE);
    gait_actuator actuator = {0};
    gait_servo_mount(sheet, &actuator, &joint);
    // Even a bare shaft has some inertia beyond the play.
    const double inertia =
        fmax((rig->load + rig->arm_mass / 3) * rig->arm * rig->arm, 1e-3 * joint.armature);
    gait_drivetrain train = {.joint = &joint,
                             .timestep = timestep,
                             .inertia_scale = inertia,
                             .play = joint.backlash,
                             .friction = joint.friction,
                             .jammed_at = NAN,
                             .gear = {.angle = log->rows[0].angle}};
    gait_servo servo = gait_servo_make(&actuator, sheet->delay / timestep);
    servo.delay = sheet->delay / timestep;
    servo.resolution = sheet->resolution;
    gait_servo_reset(&servo, log->rows[0].target);
    gait_servo_aim(&servo, log->rows[0].target);

    const double level_torque = gait_rig_torque(rig);
    int sent = 1, seen = 0;
    for (long steps = 0; seen < log->count; steps++) {
        const double now = (double)steps * timestep;
        for (; sent < log->count && sent_at(log, sent) < now + timestep / 2; sent++)
            gait_servo_aim(&servo, log->rows[sent].target);
        train.motor = gait_servo_tick(&servo, 1);
        const double before = train.gear.angle;
        step(&train, inertia, level_torque);
        for (; seen < log->count && log->rows[seen].time <= now + timestep; seen++)
            angles[seen] = before + (log->rows[seen].time - now) * train.gear.rate;
    }
    free(servo.sent);
}
