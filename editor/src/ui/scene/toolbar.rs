//! The tools above the scene.

use eframe::egui::{self, DragValue, Ui};

use crate::ui::verb::{ARRANGE, TOOLS, Verb};
use crate::ui::{Context, Intent};

pub(super) fn show(ui: &mut Ui, context: &mut Context) {
    egui::Frame::new().inner_margin(4).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            TOOLS.iter().for_each(|&verb| context.button(ui, verb));
            ui.separator();
            [Verb::Grid, Verb::Snap]
                .into_iter()
                .for_each(|verb| context.button(ui, verb));
            let mut options = context.state.options;
            let size = ui.add(
                DragValue::new(&mut options.grid)
                    .range(2..=4096)
                    .speed(0.2)
                    .suffix(" px"),
            );
            if size
                .accessible_name("Grid size")
                .on_hover_text("The grid's size. Holding Ctrl in a drag turns snapping on or off.")
                .changed()
            {
                context.emit(Intent::Options(options));
            }
            ui.separator();
            ARRANGE
                .iter()
                .copied()
                .flatten()
                .for_each(|&verb| context.button(ui, verb));
            ui.separator();
            [Verb::Frame, Verb::FrameAll]
                .into_iter()
                .for_each(|verb| context.button(ui, verb));
        });
    });
}
