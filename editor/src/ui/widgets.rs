//! The small controls that several panels share. Each has a name for screen readers and tests.

use eframe::egui::{
    self, Align2, Button, Color32, FontId, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo,
    pos2, vec2,
};
use egui_material_icons::MaterialIcon;

use super::theme;
use super::verb::Verb;

pub(super) fn icon(icon: MaterialIcon) -> RichText {
    icon.rich_text().size(theme::ICON)
}

fn flat_button(ui: &mut Ui, picture: MaterialIcon, name: &str, on: bool) -> Response {
    let size = vec2(theme::ROW, ui.spacing().interact_size.y);
    let padding = std::mem::take(&mut ui.spacing_mut().button_padding);
    let response = ui
        .add_sized(size, Button::selectable(on, icon(picture)))
        .accessible_name(name);
    ui.spacing_mut().button_padding = padding;
    response
}

/// A button that is only an icon, with its name as its tooltip.
pub(super) fn icon_button(ui: &mut Ui, picture: MaterialIcon, name: &str) -> Response {
    flat_button(ui, picture, name, false).on_hover_text(name)
}

pub(super) fn verb_button(ui: &mut Ui, verb: Verb, on: bool) -> Response {
    let listing = verb.listing();
    let keys = listing
        .shortcuts
        .first()
        .map(|keys| format!(" ({})", ui.ctx().format_shortcut(keys)));
    let tip = format!("{}{}", listing.label, keys.unwrap_or_default());
    flat_button(ui, listing.icon, listing.label, on)
        .on_hover_text(&tip)
        .on_disabled_hover_text(tip)
}

/// What an empty panel says.
pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 24.0).max(0.0));
    ui.vertical_centered(|ui| ui.label(RichText::new(text).weak()));
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().weak());
}

/// One line of a list, as wide as the list.
pub(super) struct Row<'a> {
    pub label: &'a str,
    /// What kind of thing it is, which tells it from others of the same label.
    pub kind: &'a str,
    pub indent: f32,
    pub selected: bool,
    /// Small icons at its end.
    pub badges: &'a [(MaterialIcon, Color32)],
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
        if self.selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                4,
                if self.selected {
                    theme::SELECTED
                } else {
                    theme::RAISED
                },
            );
        }
        let square = |left: f32| {
            Rect::from_center_size(
                pos2(left + theme::ROW / 2.0, rect.center().y),
                egui::Vec2::splat(theme::ICON),
            )
        };
        let mut right = rect.right();
        for &(badge, color) in self.badges {
            right -= theme::ROW - 4.0;
            paint_icon(ui, square(right - 2.0).shrink(1.0), badge, color);
        }
        let left = rect.left() + self.indent + theme::ROW + 2.0;
        let text = RichText::new(self.label).color(if self.selected {
            theme::TEXT_STRONG
        } else {
            theme::TEXT
        });
        let galley = egui::WidgetText::from(text).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            (right - left).max(0.0),
            egui::TextStyle::Body,
        );
        let response = if galley.elided {
            response.on_hover_text(self.label)
        } else {
            response
        };
        ui.painter().galley(
            pos2(left, rect.center().y - galley.size().y / 2.0),
            galley,
            theme::TEXT,
        );
        (response, square(rect.left() + self.indent))
    }
}

pub(super) fn paint_icon(ui: &Ui, square: Rect, icon: MaterialIcon, color: Color32) {
    let font = FontId::new(square.height(), icon.font_family());
    ui.painter().text(
        square.center(),
        Align2::CENTER_CENTER,
        icon.codepoint,
        font,
        color,
    );
}

/// A drop-down that shows `selected`, and whose list `choices` fills.
pub(super) fn dropdown(
    ui: &mut Ui,
    name: &str,
    selected: impl Into<egui::WidgetText>,
    width: f32,
    choices: impl FnOnce(&mut Ui),
) {
    // Only a bounded space makes a drop-down truncate instead of widening its panel.
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        let combo = egui::ComboBox::from_id_salt(name)
            .selected_text(selected.into())
            .width(width)
            .height(320.0)
            .truncate();
        combo.show_ui(ui, choices).response.accessible_name(name);
    });
}
