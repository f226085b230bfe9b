//! Picks the part of an image that a sprite shows, by clicking a cell or dragging a box.

use bevy_math::{Rect, Vec2};
use eframe::egui::{
    self, DragValue, Popup, PopupCloseBehavior, Role, Sense, Stroke, Ui, WidgetInfo,
};
use egui_material_icons::icons;
use segue_format::{ImagePath, Value};

use crate::ui::canvas::paint_texture;
use crate::ui::widgets::icon_button;
use crate::ui::{Context, theme};

/// In points: the room for the image before it scrolls.
const ROOM: egui::Vec2 = egui::vec2(520.0, 400.0);

/// How a sheet is being looked at.
#[derive(Clone, Copy)]
struct Lens {
    cell: Vec2,
    zoom: f32,
}

pub(super) fn button(
    ui: &mut Ui,
    context: &mut Context,
    name: &str,
    image: &ImagePath,
    value: &mut Value,
) {
    let button = ui
        .scope_builder(super::literal::steady(ui, (name, "region")), |ui| {
            icon_button(ui, icons::ICON_CROP, &format!("Pick {name} in the image"))
        })
        .inner;
    Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            let Some(extent) = context.editor.image(image).map(|image| image.extent()) else {
                ui.weak("The image cannot be read.");
                return;
            };
            let numbers = Vec::from_iter(
                value
                    .without_some()
                    .items()
                    .iter()
                    .filter_map(Value::as_f64)
                    .map(|number| number as f32),
            );
            let old = <[f32; 4]>::try_from(numbers)
                .ok()
                .map(|[x, y, width, height]| Rect::new(x, y, x + width, y + height));
            let id = egui::Id::unique(("lens", image));
            let mut lens = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
                let fit = (ROOM.x / extent.x).min(ROOM.y / extent.y);
                let cell = old
                    .map(|old| old.size())
                    .filter(|size| *size != extent && size.min_element() >= 1.0);
                Lens {
                    cell: cell.unwrap_or(Vec2::splat(context.state.options.grid.into())),
                    zoom: fit.floor().clamp(1.0, 12.0),
                }
            });
            lens.controls(ui);
            let size = (egui::Vec2::from(extent.to_array()) * lens.zoom).min(ROOM);
            let area = egui::ScrollArea::both()
                .max_width(ROOM.x)
                .max_height(ROOM.y)
                .min_scrolled_width(size.x)
                .min_scrolled_height(size.y);
            if let Some(new) = area
                .show(ui, |ui| lens.sheet(ui, context, image, extent, old))
                .inner
            {
                *value = [new.min.x, new.min.y, new.width(), new.height()].into();
            }
            ui.weak("Click a cell, or drag over several. With Ctrl, drag by pixels.");
            ui.data_mut(|data| data.insert_temp(id, lens));
        });
}

impl Lens {
    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.weak("cell");
            for (side, name) in [
                (&mut self.cell.x, "Cell width"),
                (&mut self.cell.y, "Cell height"),
            ] {
                ui.add(
                    DragValue::new(side)
                        .range(1.0..=4096.0)
                        .max_decimals(0)
                        .speed(0.2),
                )
                .accessible_name(name);
            }
            self.cell = self.cell.round();
            ui.weak("zoom");
            ui.add(
                DragValue::new(&mut self.zoom)
                    .range(0.25..=32.0)
                    .speed(0.05)
                    .suffix("×"),
            )
            .accessible_name("Image zoom");
        });
    }

    /// Gives the part that is being picked, in pixels from the top left.
    fn sheet(
        self,
        ui: &mut Ui,
        context: &mut Context,
        image: &ImagePath,
        extent: Vec2,
        old: Option<Rect>,
    ) -> Option<Rect> {
        let (rect, response) = ui.allocate_exact_size(
            egui::Vec2::from(extent.to_array()) * self.zoom,
            Sense::click_and_drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Sheet"));
        ui.painter().rect_filled(rect, 0, theme::of(ui).canvas);
        let side = ui.input(|input| input.max_texture_side) as f32;
        context
            .graphics
            .image(ui, context.editor, image, side)
            .into_iter()
            .for_each(|texture| paint_texture(ui, texture.id(), rect));
        let place = |pixel: Vec2| rect.min + egui::Vec2::from(pixel.to_array()) * self.zoom;
        for number in (1..(extent / self.cell).max_element().ceil() as u32)
            .take_while(|_| self.cell.min_element() * self.zoom >= 6.0)
        {
            let (at, stroke) = (
                place((self.cell * number as f32).min(extent)),
                Stroke::new(1.0, theme::CAMERA.gamma_multiply(0.5)),
            );
            ui.painter().vline(at.x, rect.y_range(), stroke);
            ui.painter().hline(rect.x_range(), at.y, stroke);
        }
        if let Some(old) = old {
            ui.painter().rect_stroke(
                egui::Rect::from_min_max(place(old.min), place(old.max)),
                0,
                Stroke::new(2.0, theme::CHOSEN),
                egui::StrokeKind::Inside,
            );
        }
        let (origin, by_pixels) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers.command));
        let cell = if by_pixels { Vec2::ONE } else { self.cell };
        let corner = |at: egui::Pos2| {
            ((Vec2::new(at.x - rect.left(), at.y - rect.top()) / self.zoom)
                .clamp(Vec2::ZERO, extent - 0.5)
                / cell)
                .floor()
                * cell
        };
        let to = response
            .interact_pointer_pos()
            .filter(|_| response.clicked() || response.dragged())?;
        let [from, to] = [origin.unwrap_or(to), to].map(corner);
        Some(Rect {
            min: from.min(to),
            max: (from.max(to) + cell).min(extent),
        })
    }
}
