// Every key and gesture, on a card over everything else.
#include "viewer/panels/panels.h"
#include "viewer/window/keys.h"

#include <string.h>

enum {
    COLUMNS = 2
};

// Points, where there is room; everything shrinks together where there is not.
static const double COLUMN = 330, LABEL = 88, ROW = 26, PADDING = 22;

// Each word of the label is a key.
static void draw_keys(gait_canvas *canvas, gait_rect rect, gait_type type, const char *label)
{
    while (*label) {
        char name[16] = "";
        const size_t length = strcspn(label, " ");
        strncat(name, label, length < sizeof name ? length : sizeof name - 1);
        const double width = fmax(gait_text_width(canvas, type, name) + type.size, rect.height);
        const gait_rect cap = gait_cut_left(&rect, width);
        gait_draw_box(canvas, cap, 5, GAIT_WELL);
        gait_draw_text(canvas, cap, gait_aligned(type, GAIT_ALIGN_CENTRE), "%s", name);
        gait_cut_left(&rect, 4);
        label += length + (label[length] == ' ');
    }
}

static void draw_binding(gait_canvas *canvas, gait_rect row, const gait_binding *binding,
                         double scale)
{
    gait_type plain = GAIT_BODY, bold = GAIT_HEADING;
    plain.size = bold.size = floor(plain.size * scale + 0.25);
    if (!binding->label) {
        gait_draw_text(canvas, row, gait_coloured(bold, GAIT_ACCENT), "%s", binding->meaning);
        return;
    }
    const gait_rect label = gait_rect_inset(gait_cut_left(&row, LABEL * scale), 0, 2.5 * scale);
    if (binding->act)
        draw_keys(canvas, label, bold, binding->label);
    else
        gait_draw_text(canvas, label, bold, "%s", binding->label);
    gait_draw_text(canvas, row, plain, "%s", binding->meaning);
}

void gait_draw_help(gait_ui *ui, gait_rect area)
{
    const int rows = (gait_binding_count + COLUMNS - 1) / COLUMNS;
    const double scale = fmin(fmin(area.width / (COLUMNS * COLUMN + 3 * PADDING),
                                   area.height / (rows * ROW + 3 * PADDING)),
                              1);
    const double width = COLUMN * scale, height = ROW * scale;
    const gait_rect table =
        gait_rect_around(gait_rect_centre(area), COLUMNS * width, rows * height);
    gait_draw_box(ui->canvas, area, 0, gait_faded(GAIT_INK, 0.45));
    gait_ui_card(ui, gait_rect_inset(table, -PADDING * scale, -PADDING * scale));
    for (int i = 0; i < gait_binding_count; i++) {
        const int column = i / rows, row = i % rows;
        draw_binding(ui->canvas,
                     (gait_rect){table.x + width * column, table.y + height * row, width, height},
                     &gait_bindings[i], scale);
    }
}
