//! The small controls that several panels share. Each has a name for screen readers and tests.

use eframe::egui::{self, Align2, Button, Color32, FontId, Rect, Response, RichText, Ui, vec2};
use egui_material_icons::MaterialIcon;

use super::theme;

pub(super) fn icon(icon: MaterialIcon) -> RichText {
    icon.rich_text().size(theme::ICON)
}

pub(super) fn flat_button(ui: &mut Ui, picture: MaterialIcon, name: &str, on: bool) -> Response {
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

/// What an empty panel says.
pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 24.0).max(0.0));
    ui.vertical_centered(|ui| ui.label(RichText::new(text).weak()));
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().weak());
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

/// A drop-down that shows `selected`, and whose list `choices` fills. That closes it on a choice.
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
            .height(360.0)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .truncate();
        combo.show_ui(ui, choices).response.accessible_name(name);
    });
}

/// One choice in a [`dropdown`]. Says whether it was newly taken.
pub(super) fn choice(ui: &mut Ui, is_current: bool, label: &str, doc: &str) -> bool {
    let response = ui.selectable_label(is_current, label);
    let is_clicked = if doc.is_empty() {
        response
    } else {
        response.on_hover_text(doc)
    }
    .clicked();
    if is_clicked {
        ui.close();
    }
    is_clicked && !is_current
}

/// A field that narrows a list, as wide as there is room.
pub(super) fn search_field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    let field = egui::TextEdit::singleline(text)
        .id(egui::Id::unique(name))
        .hint_text("Search");
    let response = ui
        .add(field.desired_width(ui.available_width()))
        .accessible_name(name);
    if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        text.clear();
    }
    response
}

/// Whether `text` holds each word of a search, in any letter case.
pub(super) fn matcher(search: &str) -> impl Fn(&str) -> bool + use<> {
    let words = Vec::from_iter(search.split_whitespace().map(str::to_lowercase));
    move |text| {
        let text = text.to_lowercase();
        words.iter().all(|word| text.contains(word))
    }
}

/// A line of text to type in. If it `is_new` it takes the keys, with these of its characters selected.
pub(super) fn prompt_field(
    ui: &mut Ui,
    text: &mut String,
    is_new: &mut bool,
    selected: std::ops::Range<usize>,
) -> Response {
    let mut output = egui::TextEdit::singleline(text)
        .desired_width(f32::INFINITY)
        .show(ui);
    let response = Response::clone(&output.response);
    if !ui.is_sizing_pass() && std::mem::take(is_new) {
        response.request_focus();
        let [start, end] =
            [selected.start, selected.end.min(text.chars().count())].map(egui::text::CCursor::new);
        output
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::two(start, end)));
        output.state.store(ui.ctx(), response.id);
    }
    response
}

pub(super) fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}
