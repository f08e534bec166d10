// A plan as an MJCF file that people can read and edit.
#include "robots/templates/template.h"

#include "base/memory.h"

#include <ctype.h>

#define BATTERY_DENSITY 2000 // kg/m3

// Returned by value, so that one fprintf can take several.
typedef struct {
    char text[GAIT_NAME_SIZE];
} words;

static words triple(gait_vec3 v)
{
    words out;
    snprintf(out.text, sizeof out.text, "%g %g %g", gait_shown(round(v.x * 1e5) / 1e5, 5),
             gait_shown(round(v.y * 1e5) / 1e5, 5), gait_shown(round(v.z * 1e5) / 1e5, 5));
    return out;
}

static words servo_class(int rule)
{
    words out = {"servo"};
    if (rule > 0)
        snprintf(out.text, sizeof out.text, "servo%d", rule + 1);
    return out;
}

// A servo is named after the user's file, and a comment cannot hold "--" or a broken character.
static words commentable(const char *name)
{
    words out = {""};
    for (int i = 0; name[i]; i++) {
        const bool plain = isalnum((unsigned char)name[i]) || name[i] == '.' ||
                           (name[i] == '-' && name[i + 1] != '-');
        out.text[i] = *(plain ? &name[i] : "_");
    }
    return out;
}

static void write_heading(FILE *out, const gait_plan *plan)
{
    const gait_dimensions *size = &plan->dimensions;
    fprintf(out,
            "<!-- %s. Made by `gaitlab new %s`, and yours to edit.\n"
            "     Thigh %.0f mm, shin %.0f mm, trunk %.0f by %.0f mm.\n"
            "     It weighs %.0f g: servos %.0f, plastic %.0f, battery %.0f, board %.0f.\n"
            "     Lengths are in metres, angles in degrees; x is ahead, y is left and z is up.\n"
            "     It stands with every joint at 0, so fit the horns with the servos centred. -->\n"
            "<mujoco model=\"%s\">\n",
            plan->kind->summary, plan->kind->name, 1000 * size->thigh, 1000 * size->shin,
            1000 * size->trunk_length, 1000 * size->trunk_width, 1000 * plan->mass,
            1000 * plan->servos_mass, 1000 * size->plastic_mass, 1000 * size->battery_mass,
            1000 * size->board_mass, plan->kind->name);
}

static void write_servo_class(FILE *out, const gait_servo_sheet *sheet, int rule)
{
    fprintf(
        out,
        "    <!-- %s: %.3g N m at stall, %.3g rad/s unloaded. Damping sets that top speed,\n"
        "         armature is the rotor's inertia, and frictionloss the gears' friction. -->\n"
        "    <default class=\"%s\">\n"
        "      <joint damping=\"%.5g\" armature=\"%.5g\" frictionloss=\"%.5g\"/>\n"
        "      <position kp=\"%.5g\" kv=\"%.5g\" forcerange=\"%.5g %.5g\" inheritrange=\"1\"/>\n"
        "      <geom type=\"box\" size=\"%s\" mass=\"%.4g\" rgba=\"0.13 0.14 0.17 1\"/>\n"
        "    </default>\n",
        commentable(sheet->name).text, sheet->stall_torque, sheet->no_load_speed,
        servo_class(rule).text, gait_servo_damping(sheet), sheet->armature, sheet->friction,
        sheet->kp, sheet->kv, -sheet->stall_torque, sheet->stall_torque,
        triple(gait_scale(sheet->size, 0.5)).text, sheet->mass);
}

static void write_defaults(FILE *out, const gait_plan *plan)
{
    fputs("  <default>\n"
          "    <!-- Only shapes with a contype touch the floor. -->\n"
          "    <geom contype=\"0\" conaffinity=\"0\" friction=\"0.3\" rgba=\"0.93 0.93 0.9 1\"/>\n",
          out);
    for (int i = 0; i < plan->servos.count; i++)
        write_servo_class(out, &plan->servos.rules[i].sheet, i);
    fprintf(out,
            "    <default class=\"bar\"><geom type=\"capsule\" size=\"%.3g\"/></default>\n"
            "    <default class=\"eye\"><geom size=\"%.3g\" mass=\"0\" rgba=\"0.1 0.1 0.1 1\"/>"
            "</default>\n",
            0.055 * plan->dimensions.leg * (plan->foot_radius > 0 ? 1 : 0.7),
            fmin(0.6 * plan->trunk_size.z, 0.22 * plan->trunk_size.y));
    if (plan->foot_radius > 0)
        fprintf(out,
                "    <!-- Rubber feet. A contact takes the larger friction of its two shapes. -->\n"
                "    <default class=\"foot\">\n      <geom size=\"%.4g\" contype=\"1\"",
                plan->foot_radius);
    else
        fprintf(out,
                "    <!-- Rubber soles, which also bump into each other. -->\n"
                "    <default class=\"foot\">\n"
                "      <geom type=\"box\" size=\"%s\" contype=\"3\" conaffinity=\"2\"",
                triple(plan->sole_size).text);
    fputs(" friction=\"0.9\" rgba=\"0.95 0.42 0.13 1\"/>\n    </default>\n  </default>\n\n", out);
}

// The battery is sunk halfway into the top of the trunk, and the board lies on it.
static void write_trunk(FILE *out, const gait_plan *plan)
{
    const gait_vec3 half = plan->trunk_size, centre = plan->trunk_centre;
    fprintf(out,
            "    <body name=\"trunk\" pos=\"0 0 %g\">\n      <freejoint/>\n"
            "      <geom name=\"frame\" type=\"box\" size=\"%s\" pos=\"%s\" mass=\"%.4g\" "
            "contype=\"1\" rgba=\"0.95 0.42 0.13 1\"/>\n",
            round(plan->height * 1e5) / 1e5, triple(half).text, triple(centre).text,
            plan->trunk_plastic);
    const double volume = plan->dimensions.battery_mass / BATTERY_DENSITY;
    const gait_vec3 battery = {0.6 * half.x, 0.55 * half.y,
                               fmax(volume / (8 * 0.6 * half.x * 0.55 * half.y), 0.001)};
    const gait_vec3 top = gait_add_scaled(centre, GAIT_Z_AXIS, half.z);
    const gait_vec3 board = {0.45 * half.x, 0.45 * half.y, 0.002};
    fprintf(out,
            "      <geom name=\"battery\" type=\"box\" size=\"%s\" pos=\"%s\" mass=\"%.4g\"/>\n"
            "      <geom name=\"board\" type=\"box\" size=\"%s\" pos=\"%s\" mass=\"%.4g\" "
            "rgba=\"0.05 0.5 0.55 1\"/>\n",
            triple(battery).text, triple(top).text, plan->dimensions.battery_mass,
            triple(board).text, triple(gait_add_scaled(top, GAIT_Z_AXIS, battery.z + board.z)).text,
            plan->dimensions.board_mass);
    for (int side = 1; side >= -1; side -= 2)
        fprintf(out, "      <geom class=\"eye\" pos=\"%s\"/>\n",
                triple((gait_vec3){half.x, side * 0.35 * half.y, centre.z + 0.3 * half.z}).text);
}

static void write_segment(FILE *out, const gait_plan *plan, const gait_leg_plan *leg, int index)
{
    const gait_segment *part = &leg->segments[index];
    const int indent = 6 + 2 * index;
    const words class = servo_class(part->servo);
    fprintf(out, "%*s<body name=\"%s_%s\" pos=\"%s\"", indent, "", leg->name, part->link,
            triple(index == 0 ? leg->hip : leg->segments[index - 1].reach).text);
    if (index == 0 && leg->yaw != 0)
        fprintf(out, " euler=\"0 0 %g\"", leg->yaw);
    fprintf(out, ">\n%*s  <joint name=\"%s\" class=\"%s\" axis=\"%s\" range=\"%g %g\"/>\n", indent,
            "", part->joint, class.text, triple(part->axis).text, part->low, part->high);
    gait_vec3 along;
    const gait_vec3 middle = gait_plan_case(plan, part, &along);
    fprintf(out, "%*s  <geom class=\"%s\" pos=\"%s\" xyaxes=\"%s %s\"/>\n", indent, "", class.text,
            triple(middle).text, triple(along).text, triple(gait_cross(part->axis, along)).text);

    const bool last = index + 1 == plan->segment_count, has_sole = last && plan->foot_radius == 0;
    if (gait_length(part->reach) == 0)
        fprintf(out, "%*s  <geom size=\"%.3g\" mass=\"%.4g\"/>\n", indent, "",
                0.45 * plan->servo_size.y, part->plastic);
    else if (!has_sole)
        fprintf(out, "%*s  <geom class=\"bar\" fromto=\"0 0 0 %s\" mass=\"%.4g\"%s/>\n", indent, "",
                triple(part->reach).text, part->plastic, last ? " contype=\"1\"" : "");
    if (last)
        fprintf(out, "%*s  <geom name=\"%s_foot\" class=\"foot\" pos=\"%s\" mass=\"%.4g\"/>\n",
                indent, "", leg->name, triple(part->reach).text, has_sole ? part->plastic : 0);
    else
        write_segment(out, plan, leg, index + 1);
    fprintf(out, "%*s</body>\n", indent, "");
}

static void write_world(FILE *out, const gait_plan *plan)
{
    fputs("  <worldbody>\n"
          "    <light pos=\"0 0 3\" directional=\"true\"/>\n"
          "    <geom name=\"floor\" type=\"plane\" size=\"0 0 1\" contype=\"1\" conaffinity=\"1\" "
          "rgba=\"0.8 0.8 0.8 1\"/>\n",
          out);
    write_trunk(out, plan);
    fputs("      <!-- Each body is a joint, its servo's case, and the plastic that it moves. -->\n",
          out);
    for (int i = 0; i < plan->leg_count; i++)
        write_segment(out, plan, &plan->legs[i], 0);
    fputs("    </body>\n  </worldbody>\n\n", out);
}

static void write_traits(FILE *out, const char *joints, const gait_servo_sheet *sheet)
{
    fprintf(out,
            "    <text name=\"gaitlab:servo:%s\" data=\"backlash=%gdeg, resolution=%gdeg, "
            "delay=%gms, reports-position=%s\"/>\n",
            joints, sheet->backlash / GAIT_DEGREE, sheet->resolution / GAIT_DEGREE,
            1000 * sheet->delay, sheet->reports_position ? "on" : "off");
}

static const gait_segment *segment_at(const gait_plan *plan, int joint)
{
    return &plan->legs[joint / plan->segment_count].segments[joint % plan->segment_count];
}

static void write_drives(FILE *out, const gait_plan *plan)
{
    const int joints = plan->leg_count * plan->segment_count;
    fputs("  <actuator>\n", out);
    for (int i = 0; i < joints; i++) {
        const gait_segment *part = segment_at(plan, i);
        fprintf(out, "    <position name=\"%s\" joint=\"%s\" class=\"%s\"/>\n", part->joint,
                part->joint, servo_class(part->servo).text);
    }
    fputs("  </actuator>\n\n"
          "  <!-- What MJCF has no words for. gaitlab reads it, and MuJoCo passes over it. -->\n"
          "  <custom>\n",
          out);
    write_traits(out, "*", &plan->servos.rules[0].sheet);
    for (int i = 0; i < joints; i++)
        if (segment_at(plan, i)->servo > 0)
            write_traits(out, segment_at(plan, i)->joint,
                         gait_plan_servo(plan, segment_at(plan, i)));
    fprintf(out,
            "    <text name=\"gaitlab:imu\" data=\"%s\"/>\n  </custom>\n\n"
            "  <keyframe>\n    <key name=\"stand\" qpos=\"0 0 %g 1 0 0 0",
            plan->has_imu ? "on" : "off", round(plan->height * 1e5) / 1e5);
    for (int i = 0; i < joints; i++)
        fputs(i % plan->segment_count == 0 ? "  0" : " 0", out);
    fputs("\"/>\n  </keyframe>\n</mujoco>\n", out);
}

char *gait_plan_mjcf(const gait_plan *plan)
{
    gait_text_buffer buffer;
    FILE *out = gait_text_open(&buffer);
    write_heading(out, plan);
    write_defaults(out, plan);
    write_world(out, plan);
    write_drives(out, plan);
    return gait_text_take(&buffer);
}
