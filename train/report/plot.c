#include "train/report/plot.h"

#include "base/memory.h"
#include "train/report/ticks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Pixels within a panel.
enum {
    WIDTH = 600,
    HEIGHT = 360,
    TOP = 40,
    BOTTOM = HEIGHT - 52,
    RIGHT = WIDTH - 24,
    COLUMNS = 2,
    LETTER = 7, // a typical width
};

// Where data lands in a panel.
typedef struct {
    FILE *out;
    double left, right;
    gait_ticks x, y;
} frame;

// Okabe and Ito's colours, which stay apart under colour blindness.
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#333333"};

static const char *colour(int index)
{
    return COLOURS[index % GAIT_COUNT(COLOURS)];
}

void gait_write_markup_text(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (strchr("&<>\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c < ' ' ? ' ' : *c, out); // XML forbids control characters
    }
}

gait_figure gait_figure_begin(FILE *out, int panels)
{
    const int width = WIDTH * (panels < COLUMNS ? 1 : COLUMNS);
    const int height = HEIGHT * ((panels + COLUMNS - 1) / COLUMNS);
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#222'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            width, height, width, height);
    return (gait_figure){.out = out};
}

void gait_figure_end(gait_figure *figure)
{
    fputs("</svg>\n", figure->out);
}

static void label(FILE *out, double x, double y, const char *attributes, const char *text)
{
    fprintf(out, "<text x='%.1f' y='%.1f' dy='0.35em' %s>", x, y, attributes);
    gait_write_markup_text(out, text ? text : "");
    fputs("</text>\n", out);
}

static void line(FILE *out, double x1, double y1, double x2, double y2, const char *stroke)
{
    fprintf(out, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>\n", x1, y1, x2, y2, stroke);
}

static void box(FILE *out, double x1, double x2, double middle, double height, const char *fill)
{
    fprintf(out, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", fmin(x1, x2),
            middle - height / 2, fabs(x2 - x1), height, fill);
}

// Room for a column of names, of which this is one.
static double widen(double width, const char *name)
{
    return fmax(width, fmin(LETTER * (double)strlen(name ? name : ""), WIDTH * 0.4));
}

static double across(const frame *f, double x)
{
    return f->left + (x - f->x.low) / (f->x.high - f->x.low) * (f->right - f->left);
}

static double up(const frame *f, double y)
{
    return BOTTOM - (y - f->y.low) / (f->y.high - f->y.low) * (BOTTOM - TOP);
}

// Draws the title and axes. A frame with no y steps has rows of names in place of a y axis.
static void begin_panel(gait_figure *figure, const frame *f, gait_plot_labels labels)
{
    FILE *out = f->out;
    fprintf(out, "<svg x='%d' y='%d' width='%d' height='%d'>\n", figure->drawn % COLUMNS * WIDTH,
            figure->drawn / COLUMNS * HEIGHT, WIDTH, HEIGHT);
    figure->drawn++;
    label(out, 12, 18, "font-size='14' font-weight='bold'", labels.title);
    char text[24];
    for (int i = 0; i <= f->x.steps; i++) {
        const double x = across(f, f->x.low + i * f->x.step);
        gait_tick_text(f->x, i, text);
        line(out, x, TOP, x, BOTTOM, "#e4e4e4");
        label(out, x, BOTTOM + 14, "text-anchor='middle'", text);
    }
    label(out, (f->left + f->right) / 2, BOTTOM + 34, "text-anchor='middle'", labels.x);
    if (f->y.steps == 0)
        return;
    for (int i = 0; i <= f->y.steps; i++) {
        const double y = up(f, f->y.low + i * f->y.step);
        gait_tick_text(f->y, i, text);
        line(out, f->left, y, f->right, y, strcmp(text, "0") == 0 ? "#999" : "#e4e4e4");
        label(out, f->left - 6, y, "text-anchor='end'", text);
    }
    label(out, -(TOP + BOTTOM) / 2.0, 16, "transform='rotate(-90)' text-anchor='middle'", labels.y);
}

static void end_panel(const frame *f)
{
    fputs("</svg>\n", f->out);
}

static void point(const frame *f, double x, double y)
{
    if (isfinite(x) && isfinite(y))
        fprintf(f->out, "%.1f,%.1f ", across(f, x), up(f, y));
}

static void draw_curve(const frame *f, const gait_curve *curve, int index, double legend_y)
{
    FILE *out = f->out;
    fprintf(out, "<polygon fill='%s' fill-opacity='0.16' points='", colour(index));
    for (int i = 0; i < curve->count; i++)
        point(f, curve->x[i], curve->y[i].low);
    for (int i = curve->count - 1; i >= 0; i--)
        point(f, curve->x[i], curve->y[i].high);
    fprintf(out, "'/>\n<g stroke-width='2' stroke-dasharray='%s'>\n",
            index < GAIT_COUNT(COLOURS) ? "none" : "5 3");
    fprintf(out, "<polyline fill='none' stroke='%s' stroke-linejoin='round' points='",
            colour(index));
    for (int i = 0; i < curve->count; i++)
        point(f, curve->x[i], curve->y[i].median);
    fputs("'/>\n", out);
    if (curve->name) {
        line(out, f->right + 10, legend_y, f->right + 26, legend_y, colour(index));
        label(out, f->right + 30, legend_y, "", curve->name);
    }
    fputs("</g>\n", out);
}

void gait_plot_curves(gait_figure *figure, gait_plot_labels labels, const gait_curve *curves,
                      int count)
{
    double x_low = NAN, x_high = NAN, y_low = 0, y_high = 0, legend = 0;
    for (const gait_curve *curve = curves; curve < curves + count; curve++) {
        legend = widen(legend, curve->name);
        for (int i = 0; i < curve->count; i++) {
            x_low = fmin(x_low, curve->x[i]);
            x_high = fmax(x_high, curve->x[i]);
            y_low = fmin(y_low, curve->y[i].low);
            y_high = fmax(y_high, curve->y[i].high);
        }
    }
    if (x_low > 0 && x_low < x_high / 3) // a count that starts near zero reads best from zero
        x_low = 0;
    const frame f = {figure->out, 68, RIGHT - (legend > 0 ? legend + 12 : 0),
                     gait_ticks_over(x_low, x_high, 5), gait_ticks_over(y_low, y_high, 6)};
    begin_panel(figure, &f, labels);
    for (int i = 0; i < count; i++)
        draw_curve(&f, &curves[i], i, TOP + 8 + i * fmin(18, (double)(HEIGHT - TOP) / count));
    end_panel(&f);
}

static bool starts_group(const gait_plot_bar *bars, int index)
{
    const char *group = bars[index].group, *previous = index ? bars[index - 1].group : NULL;
    return group && (!previous || strcmp(group, previous) != 0);
}

// The rank of a bar's name among the different names, in order of first appearance.
static int name_rank(const gait_plot_bar *bars, int index, const char **names, int *name_count)
{
    for (int rank = 0; rank < *name_count; rank++)
        if (strcmp(names[rank], bars[index].name) == 0)
            return rank;
    names[*name_count] = bars[index].name;
    return (*name_count)++;
}

static void draw_bar(const frame *f, gait_estimate value, double y, double row, const char *fill)
{
    if (!isfinite(value.median))
        return;
    box(f->out, across(f, 0), across(f, value.median), y, row * 0.76, fill);
    line(f->out, across(f, value.low), y, across(f, value.high), y, "#000");
    char text[24];
    snprintf(text, sizeof text, "%.*g", fabs(value.median) < 999 ? 3 : 6, value.median);
    label(f->out, across(f, fmax(value.high, 0)) + 4, y, "font-size='11'", text);
}

void gait_plot_bars(gait_figure *figure, gait_plot_labels labels, const gait_plot_bar *bars,
                    int count)
{
    double low = 0, high = 0, name_width = 0, group_width = 0, rows = count;
    for (int i = 0; i < count; i++) {
        low = fmin(low, bars[i].value.low);
        high = fmax(high, bars[i].value.high);
        name_width = widen(name_width, bars[i].name);
        group_width = widen(group_width, bars[i].group);
        rows += i > 0 && starts_group(bars, i) ? 0.5 : 0;
    }
    const frame f = {.out = figure->out,
                     .left = fmin(30 + 1.1 * group_width + name_width, WIDTH * 0.65),
                     .right = RIGHT - 24,
                     .x = gait_ticks_over(low, high, 5)};
    begin_panel(figure, &f, labels);
    const double row = fmin(40, (BOTTOM - TOP) / rows);
    double y = (TOP + BOTTOM - row * (rows - 1)) / 2;
    const char **names = GAIT_NEW(const char *, count);
    int name_count = 0;
    for (int i = 0; i < count; i++) {
        if (starts_group(bars, i)) {
            y += i > 0 ? row / 2 : 0;
            label(f.out, 12, y, "font-weight='bold'", bars[i].group);
        }
        label(f.out, f.left - 6, y, "text-anchor='end'", bars[i].name);
        draw_bar(&f, bars[i].value, y, row, colour(name_rank(bars, i, names, &name_count)));
        y += row;
    }
    free(names);
    end_panel(&f);
}

void gait_plot_footfalls(gait_figure *figure, const char *title, const gait_footfalls *footfalls)
{
    const int feet = footfalls->feet, samples = footfalls->samples;
    const double start = footfalls->start, period = footfalls->period;
    double name_width = 0;
    for (int foot = 0; foot < feet; foot++)
        name_width = widen(name_width, footfalls->names[foot]);
    const frame f = {.out = figure->out,
                     .left = 20 + name_width,
                     .right = RIGHT,
                     .x = gait_ticks_over(start, start + samples * period, 6)};
    begin_panel(figure, &f, (gait_plot_labels){title, "time (s); a bar is ground contact", NULL});
    for (int foot = 0; foot < feet; foot++) {
        const double row = (double)(BOTTOM - TOP) / feet, y = TOP + (foot + 0.5) * row;
        label(f.out, f.left - 6, y, "text-anchor='end'", footfalls->names[foot]);
        int landed = 0;
        for (int i = 0; i <= samples; i++) {
            if (i < samples && footfalls->down[i * feet + foot])
                continue;
            if (i > landed)
                box(f.out, across(&f, start + landed * period), across(&f, start + i * period), y,
                    fmin(row * 0.7, 32), colour(foot));
            landed = i + 1;
        }
    }
    end_panel(&f);
}
