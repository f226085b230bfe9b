//! The preview panel: the game's picture, with the stack, the log and requests to make beside it.

use eframe::egui::{self, Align, Layout, Rect, RichText, Stroke, Ui};
use egui_material_icons::icons;
use segue::{Action, Activity, Entry};
use segue_format::{FileName, SceneName, TransitionName};

use super::widgets::{dropdown, heading, hint, icon_button};
use super::{Context, Intent, game, theme};
use crate::preview::Preview;

const SIDE_WIDTH: f32 = 290.0;

#[derive(Default)]
pub(super) struct PreviewPanel {
    /// What the Go, Push and Add buttons ask for.
    scene: Option<SceneName>,
    transition: Option<TransitionName>,
    wants_focus: bool,
}

impl PreviewPanel {
    /// Sends the keys to the game from the next frame on.
    pub fn take_focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context, preview: Option<&mut Preview>) {
        let Some(preview) = preview else {
            return hint(
                ui,
                "Press Play (F6) to run this scene, saved or not.\nF5 runs the game from its start.",
            );
        };
        let whole = ui.available_rect_before_wrap();
        let (picture, side) = match whole.aspect_ratio() > 1.3 {
            true => {
                whole.split_left_right_at_x(whole.right() - SIDE_WIDTH.min(whole.width() * 0.6))
            }
            false => whole.split_top_bottom_at_fraction(0.5),
        };
        self.picture(ui, context, preview, picture.shrink(2.0));
        ui.scope_builder(
            egui::UiBuilder::new().max_rect(side.shrink2(egui::vec2(4.0, 0.0))),
            |ui| {
                self.requests(ui, context, preview);
                held(ui, preview);
                stack(ui, context, preview);
                log(ui, preview);
            },
        );
    }

    fn picture(&mut self, ui: &Ui, context: &mut Context, preview: &mut Preview, room: Rect) {
        let wants_keys = std::mem::take(&mut self.wants_focus);
        let response = game::show(ui, context.graphics, preview, room, wants_keys);
        if response.has_focus() {
            let stroke = Stroke::new(1.0, theme::of(ui).accent);
            ui.painter()
                .rect_stroke(response.rect, 0, stroke, egui::StrokeKind::Outside);
        }
    }

    fn requests(&mut self, ui: &mut Ui, context: &mut Context, preview: &Preview) {
        let editor = context.editor;
        let scenes = || {
            editor
                .file_names()
                .filter(|file| matches!(file, FileName::Scene(_)))
                .map(|file| SceneName::from(file.name()))
        };
        self.scene = self.scene.take().or_else(|| scenes().next());
        let half = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        ui.horizontal(|ui| {
            let scene = self.scene.as_deref().unwrap_or_default().to_owned();
            dropdown(ui, "Scene to request", scene, half, |ui| {
                scenes().for_each(|scene| {
                    _ = ui.selectable_value(&mut self.scene, Some(scene.clone()), &*scene)
                });
            });
            let transition = self
                .transition
                .as_deref()
                .unwrap_or("no transition")
                .to_owned();
            dropdown(ui, "Transition to request", transition, half, |ui| {
                ui.selectable_value(&mut self.transition, None, "no transition");
                for name in editor.project().transitions.keys() {
                    ui.selectable_value(&mut self.transition, Some(name.clone()), &**name);
                }
            });
        });
        let scene = self.scene.clone().unwrap_or_default();
        let entry = Entry {
            scene: scene.clone(),
            transition: self.transition.clone(),
            ..Entry::default()
        };
        let pop = Action::Pop {
            transition: self.transition.clone(),
            state: Vec::new(),
        };
        let buttons = [
            (
                "Go",
                "Replace the top level with this scene",
                Some(Action::Go(entry.clone())),
            ),
            (
                "Push",
                "Pause the top level and put this scene above it",
                Some(Action::Push(entry)),
            ),
            (
                "Add",
                "Put this scene into the top level",
                Some(Action::additive(&scene)),
            ),
            (
                "Pop",
                "Remove the top level",
                (top(preview) > Some(0)).then_some(pop),
            ),
        ];
        ui.columns(buttons.len(), |columns| {
            for (ui, (label, tip, action)) in columns.iter_mut().zip(buttons) {
                let button = ui
                    .add_enabled_ui(action.is_some(), |ui| {
                        ui.vertical_centered_justified(|ui| ui.button(label)).inner
                    })
                    .inner;
                if let Some(action) = action.filter(|_| button.on_hover_text(tip).clicked()) {
                    context.emit(Intent::Request(action));
                }
            }
        });
    }
}

/// The requests that wait for the game's own code, which does not run here.
fn held(ui: &mut Ui, preview: &Preview) {
    for request in preview
        .stage()
        .pending()
        .filter(|request| request.is_held())
    {
        let scene = request.action().scene().cloned().unwrap_or_default();
        let answers = |ui: &mut Ui| {
            if icon_button(ui, icons::ICON_CLOSE, &format!("Cancel {scene}")).clicked() {
                request.cancel();
            }
            if icon_button(ui, icons::ICON_CHECK, &format!("Allow {scene}")).clicked() {
                request.allow();
            }
        };
        let name = RichText::new(format!("{scene} is held")).color(theme::of(ui).accent);
        egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, |ui| ui.label(name), answers);
    }
}

/// The level that requests act on.
fn top(preview: &Preview) -> Option<usize> {
    let stage = preview.stage();
    stage
        .levels()
        .len()
        .checked_sub(1 + usize::from(stage.loading_screen().is_some()))
}

/// The levels, top first.
fn stack(ui: &mut Ui, context: &mut Context, preview: &Preview) {
    heading(ui, "Stack");
    let levels = preview.stage().levels();
    egui::ScrollArea::vertical()
        .id_salt("stack")
        .max_height(ui.available_height() * 0.45)
        .min_scrolled_height(0.0)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (number, level) in levels.iter().enumerate().rev() {
                let (state, color) = match level.activity {
                    _ if Some(number) > top(preview) => {
                        ("loading screen", theme::of(ui).text_strong)
                    }
                    Activity::Running => ("running", theme::of(ui).text_strong),
                    Activity::Paused => ("paused", theme::of(ui).text_weak),
                    Activity::Hidden => ("hidden", theme::of(ui).text_weak),
                };
                for (index, scene) in level.scenes.iter().enumerate() {
                    let name = RichText::new(if index == 0 {
                        scene.to_string()
                    } else {
                        format!("   + {scene}")
                    })
                    .color(color);
                    let end = |ui: &mut Ui| {
                        if index == 0 {
                            ui.weak(state);
                        } else if Some(number) == top(preview)
                            && icon_button(ui, icons::ICON_CLOSE, &format!("Unload {scene}"))
                                .clicked()
                        {
                            context.emit(Intent::Request(Action::Remove(scene.clone())));
                        }
                    };
                    egui::Sides::new()
                        .shrink_left()
                        .truncate()
                        .show(ui, |ui| ui.label(name), end);
                }
            }
        });
}

fn log(ui: &mut Ui, preview: &Preview) {
    let frame = |ui: &mut Ui| {
        ui.label(
            RichText::new(format!("frame {}", preview.frame()))
                .small()
                .weak(),
        )
    };
    egui::Sides::new()
        .height(14.0)
        .show(ui, |ui| heading(ui, "Events"), frame);
    const HEIGHT: f32 = 16.0;
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical()
        .id_salt("log")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .stick_to_bottom(true);
    area.show_rows(ui, HEIGHT, preview.log().len(), |ui, rows| {
        for line in preview.log().range(rows) {
            ui.allocate_ui_with_layout(
                egui::vec2(ui.available_width(), HEIGHT),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.label(
                        RichText::new(format!("{:>5}", line.frame))
                            .monospace()
                            .size(11.0)
                            .weak(),
                    );
                    let text = match &line.failure {
                        Some(failure) => RichText::new(format!("{}: {failure}", line.event))
                            .color(theme::of(ui).error),
                        None => RichText::new(&line.event),
                    };
                    ui.add(egui::Label::new(text.monospace().size(11.0)).truncate());
                },
            );
        }
    });
}
