// Every key and gesture, on a card over everything else.
#include "viewer/panels/panels.h"
#include "viewer/window/keys.h"

static const double COLUMN = 350, LABEL = 104, ROW = 25, PADDING = 22; // points

void gait_draw_help(gait_ui *ui, gait_rect area)
{
    const int columns = area.width > 2 * (COLUMN + PADDING) ? 2 : 1;
    const int rows = (gait_binding_count + columns - 1) / columns;
    const double row_height = fmin(ROW, (area.height - PADDING) / rows);
    const gait_rect table =
        gait_rect_around(gait_rect_centre(area), columns * COLUMN, rows * row_height);
    gait_draw_box(ui->canvas, area, 0, gait_faded(GAIT_INK, 0.45));
    gait_ui_card(
        ui, gait_rect_inset(table, -PADDING, -fmin(PADDING, (area.height - table.height) / 3)));
    for (int i = 0; i < gait_binding_count; i++) {
        const gait_binding *binding = &gait_bindings[i];
        const int column = i / rows;
        gait_rect row = {table.x + COLUMN * column, table.y + row_height * (i % rows), COLUMN,
                         row_height};
        if (binding->label)
            gait_draw_text(ui->canvas, gait_cut_left(&row, LABEL), GAIT_HEADING, "%s",
                           binding->label);
        gait_draw_text(ui->canvas, row,
                       binding->label ? GAIT_BODY : gait_coloured(GAIT_HEADING, GAIT_ACCENT), "%s",
                       binding->meaning);
    }
}
