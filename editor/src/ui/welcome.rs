//! The page that stands in for the panels when no project is open.

use eframe::egui::{self, Button, RichText, Sense, Ui};
use egui_material_icons::icons;

use super::list::Row;
use super::preferences::Recent;
use super::verb::Verb;
use super::widgets::{heading, paint_icon};
use super::{Intent, theme};

const WIDTH: f32 = 460.0;

pub(super) fn show(ui: &mut Ui, recent: &[Recent], intents: &mut Vec<Intent>) {
    egui::CentralPanel::default().show(ui, |ui| {
        let page = ui.max_rect();
        let corner = egui::pos2(page.center().x - WIDTH / 2.0, page.top() + page.height() * 0.2);
        ui.scope_builder(egui::UiBuilder::new().max_rect(egui::Rect::from_min_size(corner, egui::vec2(WIDTH, page.height()))), |ui| {
            ui.label(RichText::new("Segue").size(40.0).color(theme::of(ui).accent));
            ui.label("Scenes for 2D games. Start with a small project that already plays, or open one.");
            ui.add_space(12.0);
            ui.horizontal(|ui| {
                let verbs = [Verb::NewProject, Verb::Open].into_iter();
                intents.extend(verbs.filter(|verb| ui.add_sized([140.0, 30.0], Button::new(verb.listing().label)).clicked()).map(Intent::Verb));
            });
            ui.add_space(20.0);
            if !recent.is_empty() {
                heading(ui, "Recent projects");
            }
            intents.extend(recent.iter().filter(|project| row(ui, project)).map(|project| Intent::Open(project.root.clone())));
        });
    });
}

fn row(ui: &mut Ui, project: &Recent) -> bool {
    let reserved = WIDTH * 0.6;
    let (response, square) = Row {
        label: &project.name,
        kind: "Recent",
        reserved,
        ..Row::default()
    }
    .show(ui, Sense::click());
    let (faint, path) = (
        theme::of(ui).text_weak,
        RichText::new(project.root.display().to_string()).weak(),
    );
    paint_icon(ui, square, icons::ICON_FOLDER, faint);
    let path = egui::WidgetText::from(path).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        reserved - 8.0,
        egui::TextStyle::Body,
    );
    ui.painter().galley(
        response.rect.right_center() - egui::vec2(reserved, path.size().y / 2.0),
        path,
        faint,
    );
    response
        .on_hover_text(project.root.display().to_string())
        .clicked()
}
