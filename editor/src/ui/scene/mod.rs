//! The scene view: pan, zoom, select, move, and drop files in.

mod overlay;
mod viewport;

use std::sync::Arc;

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Key, PointerButton, Response, RichText, Role, Sense, Ui, WidgetInfo};
use foldhash::HashMap;
use segue::Failure;
use segue::components::box_around;
use segue_format::{Color, EntityId, FileName};

use self::viewport::Viewport;
use super::widgets::hint;
use super::{Context, theme};
use crate::editing::{Command, Edit, Editor, Gesture, Mover, NewEntity, Standing};

/// How near, in points, a click has to come to an entity that has no size.
const REACH: f32 = 7.0;

#[derive(Default)]
pub(super) struct SceneView {
    /// Where each file was last looked at.
    viewports: HashMap<FileName, Viewport>,
    middle: Vec2,
    drag: Drag,
    wants_framing: bool,
}

/// What the primary button is doing.
#[derive(Default)]
enum Drag {
    #[default]
    Nothing,
    Pan,
    /// It came down at this point of the world, on something that is now selected.
    Move(Vec2, Option<Arc<[Mover]>>),
}

/// What a click on an entity, or on nothing, selects. Ctrl or Shift adds to the selection.
pub(super) fn select(ui: &Ui, editor: &Editor, clicked: Option<&EntityId>) -> Command {
    let adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
    let mut selection = if adding {
        editor.selection().to_vec()
    } else {
        Vec::new()
    };
    match selection.iter().position(|id| Some(id) == clicked) {
        Some(index) => _ = selection.remove(index),
        None => selection.extend(clicked.cloned()),
    }
    Command::Select(selection)
}

impl SceneView {
    /// The whole pixel in the middle of the view, where new entities go.
    pub fn middle(&self) -> Vec2 {
        self.middle.round()
    }

    pub fn frame_selection(&mut self) {
        self.wants_framing = true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let editor = context.editor;
        let Some(file) = editor.current() else {
            return hint(
                ui,
                "Open a scene from the Project panel, or make one with File > New scene.",
            );
        };
        if *editor.standing(file) == Standing::Clash {
            clash(ui, context);
        }
        if let Some(failure) = &editor.view().failure {
            return unreadable(ui, failure);
        }
        let (panel, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::ONE),
            Sense::click_and_drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene view"));
        let known = self
            .viewports
            .get(file)
            .filter(|_| !std::mem::take(&mut self.wants_framing));
        let mut viewport = known.map_or_else(
            || Viewport::fitting(panel, subject(editor)),
            |known| Viewport { panel, ..*known },
        );

        self.select_and_move(ui, context, &response, viewport);
        self.navigate(ui, &response, &mut viewport);
        let subject = (
            editor.revision(),
            viewport
                .middle
                .extend(viewport.zoom)
                .to_array()
                .map(f32::to_bits),
        );
        context
            .graphics
            .canvas(ui, "scene", panel, subject, |renderer, target| {
                renderer.layers(
                    target,
                    Color(theme::CANVAS.to_array()),
                    &editor.view().list.layers,
                    viewport.shown(),
                );
            });
        let painter = ui.painter_at(panel);
        overlay::paint(&painter, editor, viewport);
        take_drop(ui, context, &response, viewport);
        readout(&painter, &response, viewport);
        self.middle = viewport.middle;
        self.viewports.insert(file.clone(), viewport);
    }

    fn navigate(&self, ui: &Ui, response: &Response, viewport: &mut Viewport) {
        let primary = response.dragged_by(PointerButton::Primary);
        if response.dragged() && (!primary || matches!(self.drag, Drag::Pan)) {
            viewport.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            viewport.zoom_at(
                pointer,
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp()),
            );
        }
    }

    fn select_and_move(
        &mut self,
        ui: &Ui,
        context: &mut Context,
        response: &Response,
        viewport: Viewport,
    ) {
        let editor = context.editor;
        let under = |point| pick(editor, viewport.to_world(point), REACH / viewport.zoom);
        if response.clicked() {
            context.emit(select(
                ui,
                editor,
                response.interact_pointer_pos().and_then(under).as_ref(),
            ));
        }
        let (origin, space, straight) = ui.input(|input| {
            (
                input.pointer.press_origin(),
                input.key_down(Key::Space),
                input.modifiers.shift,
            )
        });
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.drag = Drag::Pan;
            if let Some(id) = under(origin).filter(|_| !space) {
                self.drag = Drag::Move(viewport.to_world(origin), None);
                if !is_within_selection(editor, &id) {
                    // The movers are taken in the next frame, once this selection stands.
                    return context.emit(Command::Select(vec![id]));
                }
            }
        }
        let held = response.dragged_by(PointerButton::Primary);
        let released = response.drag_stopped_by(PointerButton::Primary)
            && !ui.input(|input| input.key_pressed(Key::Escape));
        if let (Drag::Move(from, movers), Some(pointer)) = (
            &mut self.drag,
            response.interact_pointer_pos().filter(|_| held || released),
        ) {
            let mut by = (viewport.to_world(pointer) - *from).round();
            if straight {
                by *= if by.x.abs() > by.y.abs() {
                    Vec2::X
                } else {
                    Vec2::Y
                };
            }
            let movers = movers.get_or_insert_with(|| editor.movers()).clone();
            context.emit(Command::Gesture(
                Gesture::on("move"),
                Edit::Move(movers, by),
            ));
        }
        if !held {
            self.drag = Drag::Nothing;
        }
    }
}

/// The entity at a point. Inside a prefab instance it is the instance, unless the part itself is
/// selected.
fn pick(editor: &Editor, point: Vec2, reach: f32) -> Option<EntityId> {
    let id = editor.view().pick(point, reach)?;
    let instance = id
        .split_once('/')
        .filter(|_| !editor.selection().contains(id));
    Some(instance.map_or_else(|| id.clone(), |(instance, _)| instance.into()))
}

fn is_within_selection(editor: &Editor, id: &EntityId) -> bool {
    let index = editor
        .view()
        .resolved()
        .and_then(|resolved| resolved.nodes().get_index_of(id));
    index.is_some_and(|index| editor.view().under(editor.selection())[index])
}

/// What framing shows: the selection, or else the camera's frame, or else everything.
fn subject(editor: &Editor) -> Rect {
    let view = editor.view();
    let selected = view.under(editor.selection());
    let frame = box_around(
        Rect::from_center_size(Vec2::ZERO, view.list.screen),
        view.frame,
    );
    let content = view.bounds(|_| true).unwrap_or(frame);
    let is_prefab = matches!(editor.current(), Some(FileName::Prefab(_)));
    let all = if is_prefab
        || frame.intersect(content.inflate(1.0)).is_empty()
        || !frame.size().is_finite()
    {
        content
    } else {
        frame
    };
    view.bounds(|index| selected[index])
        .map_or(all, |selection| selection.inflate(24.0))
}

fn take_drop(ui: &Ui, context: &mut Context, response: &Response, viewport: Viewport) {
    let Some(pointer) = ui.input(|input| input.pointer.interact_pos()) else {
        return;
    };
    if let Some(FileName::Image(path)) = response.dnd_hover_payload::<FileName>().as_deref()
        && let Some(image) = context.editor.view().image(path)
    {
        let square = egui::Rect::from_center_size(
            pointer,
            egui::Vec2::splat(image.extent().max_element() * viewport.zoom),
        );
        context
            .graphics
            .thumbnail(ui, context.editor.view(), path, square);
    }
    if let Some(file) = response.dnd_release_payload::<FileName>() {
        context.emit(Command::Edit(Edit::Add(NewEntity::of_file(
            &file,
            viewport.to_world(pointer).round(),
        ))));
    }
}

/// The pointer's place in the world, and the zoom.
fn readout(painter: &egui::Painter, response: &Response, viewport: Viewport) {
    let place = response
        .hover_pos()
        .map(|pointer| viewport.to_world(pointer).round().as_ivec2());
    let place = place
        .map(|place| format!("{}, {}    ", place.x, place.y))
        .unwrap_or_default();
    let text = painter.layout_no_wrap(
        format!("{place}{:.0}%", viewport.zoom * 100.0),
        egui::FontId::proportional(11.0),
        theme::TEXT_WEAK,
    );
    let rect = egui::Align2::RIGHT_BOTTOM
        .anchor_size(viewport.panel.max - egui::vec2(8.0, 6.0), text.size());
    painter.rect_filled(rect.expand(3.0), 4, theme::GROUND.gamma_multiply(0.85));
    painter.galley(rect.min, text, theme::TEXT_WEAK);
}

fn clash(ui: &mut Ui, context: &mut Context) {
    theme::bar(theme::ERROR_GROUND).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.set_min_width(ui.available_width());
            ui.label(
                RichText::new("Another program changed this file while you had unsaved edits.")
                    .color(theme::TEXT_STRONG),
            );
            if ui
                .button("Keep mine")
                .on_hover_text("The next save replaces what is on disk.")
                .clicked()
            {
                context.emit(Command::KeepMine);
            }
            if ui
                .button("Take theirs")
                .on_hover_text("Undo brings your edits back.")
                .clicked()
            {
                context.emit(Command::TakeTheirs);
            }
        });
    });
}

fn unreadable(ui: &mut Ui, failure: &Failure) {
    egui::Frame::new().inner_margin(16).show(ui, |ui| {
        ui.heading("This file cannot be read");
        ui.weak("Mend it in a text editor. It opens here as soon as you save it there.");
        ui.add_space(8.0);
        let report = if let Failure::File(problem) = failure {
            problem.report(false)
        } else {
            failure.to_string()
        };
        egui::ScrollArea::both().show(ui, |ui| {
            ui.add(
                egui::Label::new(RichText::new(report).monospace().color(theme::ERROR))
                    .selectable(true)
                    .extend(),
            );
        });
    });
}
