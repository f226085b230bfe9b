//! The menu that adds a component.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{self, Button, Key, PopupCloseBehavior, TextEdit, Ui};
use egui_material_icons::icons;
use segue_format::schema::Record;

use crate::ui::widgets::icon;

/// Offers these components, and returns the one that was chosen. Typing narrows the list, and Enter
/// takes its first.
pub(super) fn menu<'a>(
    ui: &mut Ui,
    offered: impl Iterator<Item = &'a Record>,
) -> Option<&'a Record> {
    let search = ui.make_persistent_id("component search");
    let typed = ui.data_mut(|data| data.remove_temp::<String>(search));
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let button = MenuButton::from_button(Button::new((icon(icons::ICON_ADD), "Add component")));
    let (response, chosen) = button.config(config).ui(ui, |ui| {
        let mut text = typed.unwrap_or_default();
        let field = TextEdit::singleline(&mut text)
            .hint_text("Search")
            .desired_width(200.0);
        ui.add(field)
            .accessible_name("Search components")
            .request_focus();
        let sought = text.trim().to_lowercase();
        ui.data_mut(|data| data.insert_temp(search, text));

        let place = |record: &Record| record.name.to_lowercase().find(&sought);
        let mut found: Vec<_> = offered.filter(|record| place(record).is_some()).collect();
        found.sort_by_cached_key(|record| place(record));
        let is_entered = !sought.is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
        let chosen = list(ui, &found).or(found.first().copied().filter(|_| is_entered));
        if chosen.is_some() {
            ui.close();
        }
        chosen
    });
    response.accessible_name("Add component");
    chosen?.inner
}

fn list<'a>(ui: &mut Ui, records: &[&'a Record]) -> Option<&'a Record> {
    if records.is_empty() {
        ui.weak("No component has that name.");
    }
    let rows = |ui: &mut Ui| {
        let is_clicked = |record: &&Record| {
            ui.button(record.name.as_str())
                .on_hover_text(&record.doc)
                .clicked()
        };
        records.iter().copied().filter(is_clicked).last()
    };
    egui::ScrollArea::vertical()
        .min_scrolled_height(360.0)
        .max_height(360.0)
        .show(ui, rows)
        .inner
}
