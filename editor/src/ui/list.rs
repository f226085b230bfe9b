//! Long lists and trees, and their rows.

use eframe::egui::{
    self, Color32, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};
use egui_material_icons::{MaterialIcon, icons};

use super::theme;
use super::widgets::paint_icon;

/// One line of a list, as wide as the list.
#[derive(Default)]
pub(super) struct Row<'a> {
    pub label: &'a str,
    /// What kind of thing it is, which tells it from others of the same label.
    pub kind: &'a str,
    pub indent: f32,
    pub selected: bool,
    /// Small icons at its end.
    pub badges: &'a [(MaterialIcon, Color32)],
    /// The room after those that the caller fills.
    pub reserved: f32,
    pub is_faint: bool,
    /// Whether the caller gives it a tooltip that has the whole label.
    pub has_tooltip: bool,
}

impl Row<'_> {
    /// Returns, with the response, the square in which the caller paints an icon.
    pub fn show(self, ui: &mut Ui, sense: Sense) -> (Response, Rect) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), sense);
        response.widget_info(|| {
            WidgetInfo::selected(
                Role::Button,
                true,
                self.selected,
                format!("{} {}", self.kind, self.label),
            )
        });
        if self.selected
            || response.contains_pointer() && ui.ctx().dragged_id().is_none()
            || response.context_menu_opened()
        {
            ui.painter().rect_filled(
                rect,
                4,
                if self.selected {
                    theme::of(ui).selected
                } else {
                    theme::of(ui).raised
                },
            );
        }
        let square = |left: f32| {
            Rect::from_center_size(
                pos2(left + theme::ROW / 2.0, rect.center().y),
                egui::Vec2::splat(theme::ICON),
            )
        };
        let mut right = rect.right() - self.reserved;
        for &(badge, color) in self.badges {
            right -= theme::ROW - 4.0;
            paint_icon(ui, square(right - 2.0).shrink(1.0), badge, color);
        }
        let left = rect.left() + self.indent + theme::ROW + 2.0;
        let text = RichText::new(self.label).color(if self.selected {
            theme::of(ui).text_strong
        } else if self.is_faint {
            theme::of(ui).text_weak
        } else {
            theme::of(ui).text
        });
        let galley = egui::WidgetText::from(text).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            (right - left).max(0.0),
            egui::TextStyle::Body,
        );
        let response = if galley.elided && !self.has_tooltip {
            response.on_hover_text(self.label)
        } else {
            response
        };
        ui.painter().galley(
            pos2(left, rect.center().y - galley.size().y / 2.0),
            galley,
            theme::of(ui).text,
        );
        (response, square(rect.left() + self.indent))
    }
}

/// Shows what is being dragged beside the pointer.
pub(super) fn drag_label(response: &Response, label: &str) {
    if response.dragged_by(egui::PointerButton::Primary) {
        let tooltip = egui::Tooltip::always_open(
            response.ctx.clone(),
            response.layer_id,
            response.id,
            egui::PopupAnchor::Pointer,
        );
        tooltip.gap(16.0).show(|ui| ui.label(label));
    }
}

/// Shows the rows of a long list that are in sight, and scrolls to the `wanted` one. While something is
/// dragged near either end, it scrolls that way.
pub(super) fn rows(
    ui: &mut Ui,
    count: usize,
    wanted: Option<usize>,
    mut show: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = ui.available_rect_before_wrap();
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, theme::ROW, count, |ui, rows| {
            if let Some(wanted) = wanted {
                let top = ui.cursor().top() + (wanted as f32 - rows.start as f32) * theme::ROW;
                let row = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + theme::ROW);
                ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
            }
            if let Some(pointer) = ui
                .pointer_latest_pos()
                .filter(|at| list.contains(*at) && egui::DragAndDrop::has_any_payload(ui))
            {
                let push = (list.top() + 12.0 - pointer.y).max(0.0)
                    - (pointer.y - list.bottom() + 12.0).max(0.0);
                ui.scroll_with_delta_animation(
                    vec2(0.0, push),
                    egui::style::ScrollAnimation::none(),
                );
            }
            rows.for_each(|row| show(ui, row));
        });
}

/// The arrow of a branch, left of its icon's `square`. Says whether it was clicked.
pub(super) fn fold_arrow(
    ui: &Ui,
    row: &Response,
    square: Rect,
    label: &str,
    is_open: bool,
) -> bool {
    let (picture, verb) = if is_open {
        (icons::ICON_ARROW_DROP_DOWN, "Fold")
    } else {
        (icons::ICON_ARROW_RIGHT, "Unfold")
    };
    let arrow = square.translate(vec2(-theme::ICON, 0.0));
    row_button(ui, row, arrow, picture, &format!("{verb} {label}")).clicked()
}

/// An icon on a [`Row`] that can be clicked.
pub(super) fn row_button(
    ui: &Ui,
    row: &Response,
    square: Rect,
    picture: MaterialIcon,
    name: &str,
) -> Response {
    let response = ui.interact(
        square.expand(1.0),
        row.id.with(square.min.x as i32),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let colors = theme::of(ui);
    paint_icon(
        ui,
        square,
        picture,
        if response.hovered() {
            colors.text_strong
        } else {
            colors.text_weak
        },
    );
    response
}
