//! What is dragged from the project panel into the scene.

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Ui};
use segue_format::{FileName, SceneName, Value};

use super::drag::snapping_point;
use super::{SceneView, Surface};
use crate::editing::{Edit, NewEntity, Subject};
use crate::ui::preferences::snapped;
use crate::ui::thumbnails::Footprint;
use crate::ui::{Context, kinds};

/// A scene that has been dropped at a point, while it is asked what to make of it.
pub(super) struct Dropped(SceneName, Vec2);

impl SceneView {
    pub(super) fn take_drop(&mut self, ui: &Ui, context: &mut Context, surface: Surface) {
        let Surface {
            response,
            viewport,
            step,
        } = surface;
        self.ask_about_scene(ui, context, surface);
        let (Some(pointer), Some(subject)) = (
            ui.input(|input| input.pointer.interact_pos()),
            response.dnd_hover_payload::<Subject>(),
        ) else {
            return;
        };
        let Subject::File(file) = &*subject else {
            return;
        };
        let (point, footprint) = (viewport.to_world(pointer), footprint(context, file));
        let grip = snapping_point(Vec2::ZERO, footprint.map(|footprint| footprint.drawn), step);
        let at = snapped(point + grip, step) - grip;
        if let Some(Footprint { picture, .. }) = footprint {
            context.graphics.thumbnail(
                ui,
                context.editor,
                file,
                viewport.rect(picture.translate(at)),
            );
        }
        match file {
            _ if response.dnd_release_payload::<Subject>().is_none() => {}
            FileName::Scene(scene) => self.dropped = Some(Dropped(scene.clone(), at)),
            _ if kinds::can_be_placed(file) => {
                context.emit(Edit::Add(NewEntity::of_file(file, at)))
            }
            _ => {}
        }
    }

    fn ask_about_scene(&mut self, ui: &Ui, context: &mut Context, surface: Surface) {
        let Some(Dropped(scene, at)) = &self.dropped else {
            return;
        };
        let (editor, mut is_open) = (context.editor, true);
        let popup = egui::Popup::new(
            surface.response.id.with("drop"),
            ui.ctx().clone(),
            surface.viewport.to_panel(*at),
            ui.layer_id(),
        );
        let popup = popup
            .kind(egui::PopupKind::Menu)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .style(egui::containers::menu::menu_style);
        popup.open_bool(&mut is_open).show(|ui| {
            let with = editor
                .view()
                .header()
                .into_iter()
                .flat_map(|header| &header.with)
                .map(|name| &name.value);
            let with = Value::List(
                with.filter(|other| *other != scene)
                    .chain([scene])
                    .map(|name| (**name).into())
                    .collect(),
            );
            let choices = [
                (
                    "Make a door to it",
                    Edit::Add(NewEntity::of_file(&FileName::Scene(scene.clone()), *at)),
                ),
                ("Stream it in as a room", Edit::AddRoom(scene.clone(), *at)),
                (
                    "Have it come with this scene",
                    Edit::Setting("with".into(), Some(with)),
                ),
            ];
            let count = if matches!(editor.current(), Some(FileName::Scene(own)) if own != scene) {
                3
            } else {
                1
            };
            choices
                .into_iter()
                .take(count)
                .filter(|(label, _)| ui.button(*label).clicked())
                .for_each(|(_, edit)| context.emit(edit));
        });
        self.dropped.take_if(|_| !is_open);
    }
}

fn footprint(context: &Context, file: &FileName) -> Option<Footprint> {
    match file {
        FileName::Image(path) => {
            let drawn = Rect::from_center_size(Vec2::ZERO, context.editor.image(path)?.extent());
            Some(Footprint {
                drawn,
                picture: drawn,
            })
        }
        FileName::Prefab(_) => context.graphics.thumbnails.footprint(file),
        _ => None,
    }
}
