//! A running game in a window: its picture, its pointer and its keys.

use bevy_math::Vec2;
use eframe::egui::{self, Event, EventFilter, Id, Rect, Response, Role, Sense, Ui, WidgetInfo};
use segue::Input;

use super::canvas::Graphics;
use crate::preview::Preview;

fn picture_id() -> Id {
    Id::unique("game picture")
}

/// Whether the keys go to the game.
pub(super) fn has_keys(ctx: &egui::Context) -> bool {
    ctx.memory(|memory| memory.has_focus(picture_id()))
}

/// Shows the game as large as fits in `room`. It takes the keys on a click, or if it `wants_keys`.
pub(super) fn show(
    ui: &Ui,
    graphics: &mut Graphics,
    game: &mut Preview,
    room: Rect,
    wants_keys: bool,
) -> Response {
    let screen = game.picture().live.screen;
    let scale = (room.width() / screen.x)
        .min(room.height() / screen.y)
        .max(0.01);
    let rect = Rect::from_center_size(room.center(), egui::vec2(screen.x, screen.y) * scale);
    let rect = egui::emath::GuiRounding::round_to_pixels(rect, ui.pixels_per_point());
    let response = ui.interact(rect, picture_id(), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game picture"));
    if wants_keys || response.is_pointer_button_down_on() {
        response.request_focus();
    }
    game.resize(Vec2::new(room.width(), room.height()).round());
    let to_screen =
        |point: egui::Pos2| Vec2::new(point.x - rect.center().x, rect.center().y - point.y) / scale;
    let mut input = game.input();
    input.point(response.hover_pos().map(to_screen));
    let click = response
        .interact_pointer_pos()
        .filter(|_| response.clicked_by(egui::PointerButton::Primary));
    if let Some(point) = click {
        input.click(to_screen(point));
    }
    if response.has_focus() {
        forward_keys(ui, &mut input);
    } else {
        input.release_all();
    }
    graphics.canvas(
        ui,
        "game",
        rect,
        (game.world().id(), game.pictures()),
        |renderer, target| {
            renderer.picture(target, game.picture());
        },
    );
    response
}

fn forward_keys(ui: &Ui, game: &mut Input) {
    let everything = EventFilter {
        tab: true,
        horizontal_arrows: true,
        vertical_arrows: true,
        escape: true,
    };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(picture_id(), everything));
    ui.input(|input| {
        for event in &input.events {
            match event {
                Event::Key {
                    key,
                    pressed: true,
                    repeat: false,
                    modifiers,
                    ..
                } if !modifiers.command => game.press(key.name()),
                Event::Key {
                    key,
                    pressed: false,
                    ..
                } => game.release(key.name()),
                Event::WindowFocused(false) => game.release_all(),
                _ => {}
            }
        }
    });
}
