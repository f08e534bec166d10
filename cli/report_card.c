#include "cli/report_card.h"

#include "base/memory.h"

#include <stdio.h>

static const char *const AXIS_KEYS[] = {"speed", "turn_rate", "side_speed"};
static const char *const AXIS_WORDS[] = {"ahead, m/s", "turn, rad/s", "left, m/s"};

static void print_row(const char *label, const char *asked, int decimals, double made, double worn)
{
    printf("  %-30s %7s", label, asked);
    const double values[] = {made, worn};
    for (int i = 0; i < GAIT_COUNT(values); i++) {
        if (isfinite(values[i]))
            printf(" %8.*f", decimals, gait_shown(values[i], decimals));
        else
            printf(" %8s", "-");
    }
    putchar('\n');
}

static double level_speed(const gait_stage *stage)
{
    return hypot(stage->made.axes[GAIT_SPEED], stage->made.axes[GAIT_SIDE]);
}

// A lone held command shows every axis. A tour shows those that each stage asks for.
static void print_stage(const gait_stage *stage, const gait_stage *worn, bool every_axis)
{
    char label[64], asked[16];
    int shown = 0;
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++) {
        if (stage->asked.axes[axis] == 0 && !every_axis)
            continue;
        (void)snprintf(label, sizeof label, "%-9s %s", shown++ ? "" : stage->name,
                       AXIS_WORDS[axis]);
        (void)snprintf(asked, sizeof asked, "%.3f", stage->asked.axes[axis]);
        print_row(label, asked, 3, stage->made.axes[axis], worn->made.axes[axis]);
    }
    if (shown == 0)
        print_row("stop      drift, m/s", "0.000", 3, level_speed(stage), level_speed(worn));
}

// Amounts per metre say nothing of a robot that stays put.
static double per_metre(const gait_assessment *seen, double amount, const gait_setup *setup)
{
    return seen->ground_speed > 0.05 * setup->settings.task.wiring.top.axes[GAIT_SPEED] ? amount
                                                                                        : NAN;
}

static void print_card(const gait_setup *setup, const gait_assessment *seen,
                       const gait_assessment *worn)
{
    const gait_style *style = &seen->style, *tired = &worn->style;
    printf("  %-30s %7s %8s %8s\n", "", "asked", "made", "worn");
    for (int i = 0; i < seen->tour.stage_count; i++)
        print_stage(&seen->tour.stages[i], &worn->tour.stages[i], seen->tours == 0);
    print_row("worst miss, % of top command", "", 0, 100 * seen->miss, 100 * worn->miss);
    char falls[32];
    const int episodes = seen->episodes + seen->tours;
    (void)snprintf(falls, sizeof falls, "falls in %d episode%s", episodes,
                   episodes == 1 ? "" : "s");
    print_row(falls, "", 0, seen->falls, worn->falls);
    if (seen->divergences + worn->divergences > 0)
        print_row("diverged", "", 0, seen->divergences, worn->divergences);
    print_row("lowest foot lift, mm", "", 1, 1000 * style->foot_lift, 1000 * tired->foot_lift);
    print_row("flight, % of time", "", 1, 100 * style->flight, 100 * tired->flight);
    print_row("slip, m per m", "", 2, per_metre(seen, seen->slip, setup),
              per_metre(worn, worn->slip, setup));
    print_row("torque at limit, % of time", "", 1, 100 * style->saturation,
              100 * tired->saturation);
    print_row("hottest motor, RMS % of limit", "", 0, 100 * style->motor_load,
              100 * tired->motor_load);
    print_row("cost of transport", "", 2, per_metre(seen, seen->cost_of_transport, setup),
              per_metre(worn, worn->cost_of_transport, setup));
}

static json_t *twist_json(gait_twist twist)
{
    json_t *json = json_object();
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
        gait_json_real(json, AXIS_KEYS[axis], twist.axes[axis]);
    return json;
}

static json_t *column_json(const gait_assessment *seen)
{
    json_t *json = json_pack("{s[]}", "stages");
    for (const gait_stage *stage = seen->tour.stages;
         stage < seen->tour.stages + seen->tour.stage_count; stage++)
        json_array_append_new(json_object_get(json, "stages"),
                              json_pack("{ss so so}", "name", stage->name, "asked",
                                        twist_json(stage->asked), "made", twist_json(stage->made)));
    gait_json_real(json, "miss", seen->miss);
    gait_json_int(json, "falls", seen->falls);
    gait_json_real(json, "foot_lift", seen->style.foot_lift);
    gait_json_real(json, "flight", seen->style.flight);
    gait_json_real(json, "slip", seen->slip);
    gait_json_real(json, "saturation", seen->style.saturation);
    gait_json_real(json, "motor_load", seen->style.motor_load);
    gait_json_real(json, "cost_of_transport", seen->cost_of_transport);
    gait_json_text(json, "verdict", gait_verdict_name(seen->verdict));
    return json;
}

void gait_report_card(json_t *json, const gait_setup *setup, const gait_assessment *seen,
                      const gait_assessment *worn)
{
    const bool by_wear = worn->verdict < seen->verdict;
    const gait_verdict verdict = by_wear ? worn->verdict : seen->verdict;
    if (json) {
        json_object_set_new(json, "card", column_json(seen));
        json_object_set_new(json, "worn", column_json(worn));
        gait_json_text(json, "verdict", gait_verdict_name(verdict));
        gait_json_text(json, "advice", gait_verdict_advice(verdict));
        gait_json_real(json, "speed_error", seen->error.axes[GAIT_SPEED]);
        gait_json_real(json, "turn_error", seen->error.axes[GAIT_TURN]);
        return;
    }
    print_card(setup, seen, worn);
    printf("Verdict: %sit %s.\n", by_wear ? "when worn, " : "", gait_verdict_name(verdict));
    if (gait_verdict_advice(verdict)[0])
        puts(gait_verdict_advice(verdict));
}

void gait_report_commands(json_t *json, const gait_setup *setup)
{
    const gait_wiring_def *def = &setup->settings.task.wiring;
    const double *top = def->top.axes;
    if (json) {
        json_object_set_new(json, "top_command", twist_json(def->top));
        return;
    }
    fprintf(stderr, "Commands: %.3g to %.3g m/s ahead", -GAIT_REVERSE_SHARE * top[GAIT_SPEED],
            top[GAIT_SPEED]);
    if (top[GAIT_TURN] > 0)
        fprintf(stderr, ", %.3g rad/s of turn", top[GAIT_TURN]);
    const bool by_choice =
        gait_options_find(&setup->options, top[GAIT_TURN] > 0 ? "top-side" : "top-turn");
    if (top[GAIT_SIDE] > 0)
        fprintf(stderr, ", %.3g m/s sideways.\n", top[GAIT_SIDE]);
    else if (by_choice)
        fputs(".\n", stderr);
    else
        fprintf(stderr, ". It cannot %sstep sideways, so it has no such command.\n",
                top[GAIT_TURN] > 0 ? "" : "turn or ");
    if (setup->wiring->reference)
        fprintf(stderr,
                "It learns to correct a stepping reference: %s, %.3g s a stride (--footfall).\n",
                def->footfall, def->stride);
}
