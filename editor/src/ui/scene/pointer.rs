//! What clicks and drags in the scene view do.

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Id, PointerButton, Pos2, Stroke, Ui};
use segue::components::Streamed;
use segue_format::{EntityId, FileName};

use super::drag::Drag;
use super::gizmo::{Gizmo, Part};
use super::neighbours::Neighbour;
use super::viewport::Viewport;
use super::{SceneView, Surface};
use crate::editing::{Command, Editor, Gesture, Key};
use crate::ui::hierarchy::add_menu;
use crate::ui::preferences::snapped;
use crate::ui::{Context, theme, verb};

/// How near, in points, a click has to come to an entity that has no size.
const REACH: f32 = 9.0;

/// A field of the inspector that waits for an entity to be clicked, and then that entity.
#[derive(Clone)]
pub(in crate::ui) struct Picking(Id, Option<EntityId>);

impl Picking {
    fn slot() -> Id {
        Id::unique("picking")
    }

    fn get(ui: &Ui) -> Option<Self> {
        ui.data(|data| data.get_temp(Self::slot()))
    }

    pub fn is_on(ui: &Ui) -> bool {
        Self::get(ui).is_some()
    }

    pub fn is_for(ui: &Ui, field: Id) -> bool {
        Self::get(ui).is_some_and(|picking| picking.0 == field)
    }

    /// Starts it for a field or, with none, ends it.
    pub fn set(ui: &Ui, field: Option<Id>) {
        ui.data_mut(|data| match field {
            Some(field) => _ = data.insert_temp(Self::slot(), Self(field, None)),
            None => data.remove::<Self>(Self::slot()),
        });
    }

    /// Hands an entity to the field that waits for one, and says whether any does.
    pub fn offer(ui: &Ui, id: &EntityId) -> bool {
        let waiting = Self::get(ui).filter(|picking| picking.1.is_none());
        ui.request_repaint();
        waiting
            .map(|picking| {
                ui.data_mut(|data| {
                    data.insert_temp(Self::slot(), Self(picking.0, Some(id.clone())))
                })
            })
            .is_some()
    }

    pub fn take(ui: &Ui, field: Id) -> Option<EntityId> {
        Self::get(ui)
            .filter(|picking| picking.0 == field)?
            .1
            .inspect(|_| Self::set(ui, None))
    }
}

/// What a click on an entity, or on nothing, selects. Ctrl or Shift adds to the selection.
pub(in crate::ui) fn select(ui: &Ui, editor: &Editor, clicked: Option<&EntityId>) -> Command {
    let kept = editor
        .selection()
        .iter()
        .filter(|id| is_adding(ui) && Some(*id) != clicked);
    let added = clicked.filter(|id| !is_adding(ui) || !editor.selection().contains(*id));
    Command::Select(kept.chain(added).cloned().collect())
}

fn is_adding(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.command || input.modifiers.shift)
}

impl SceneView {
    pub(super) fn use_pointer(
        &mut self,
        ui: &Ui,
        context: &mut Context,
        surface: Surface,
        around: &[Neighbour],
    ) {
        let Surface {
            response, viewport, ..
        } = surface;
        // A field that Escape ends has lost the keys by now, so the frame before is asked.
        let had_keys = std::mem::replace(&mut self.had_keys, context.has_keys);
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            let is_idle = self.drag.take().is_none()
                && !Picking::is_on(ui)
                && had_keys
                && !context.editor.in_gesture();
            Picking::set(ui, None);
            context
                .intents
                .extend(is_idle.then(|| Command::Select(Vec::new()).into()));
        }
        let gizmo = Gizmo {
            tool: context.state.options.tool,
            focus: &self.focus,
            viewport,
        };
        gizmo.paint(&ui.painter_at(viewport.panel));
        let hovered = response.hover_pos().and_then(|at| gizmo.at(at));
        if response.hovered() {
            let cursor = Picking::is_on(ui)
                .then_some(egui::CursorIcon::Crosshair)
                .or(hovered.map(Part::cursor));
            cursor
                .into_iter()
                .for_each(|cursor| ui.ctx().set_cursor_icon(cursor));
        }
        let origin = ui.input(|input| input.pointer.press_origin());
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.drag = Some(start_drag(ui, context, &gizmo, origin));
        } else if let Some(&Drag::Grab(from)) = self.drag.as_ref() {
            self.drag = Some(Drag::of(
                Part::Move(None),
                from,
                context.editor,
                &self.focus,
                viewport.zoom,
            ));
        }
        match (response.interact_pointer_pos(), hovered) {
            (Some(_), Some(Part::Handle(handle))) if response.double_clicked() => {
                context.intents.extend(handle.removed().map(Into::into))
            }
            (Some(_), Some(_)) if response.clicked() && !Picking::is_on(ui) && !is_adding(ui) => {}
            (Some(at), _) if response.double_clicked() && !is_adding(ui) => {
                self.open_at(context, viewport, at, around)
            }
            (Some(at), _) if response.clicked() => click(ui, context, viewport, at),
            (Some(at), _) => self.go_on_dragging(ui, context, surface, viewport.to_world(at)),
            (None, _) => {}
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.drag = None;
        }
        self.menu(context, surface);
    }

    fn go_on_dragging(&self, ui: &Ui, context: &mut Context, surface: Surface, to: Vec2) {
        if let Some(&Drag::Box(from)) = self.drag.as_ref() {
            let rect = Rect::from_corners(from, to);
            let (fill, stroke) = (
                theme::CHOSEN.gamma_multiply(0.12),
                Stroke::new(1.0, theme::CHOSEN),
            );
            ui.painter_at(surface.viewport.panel).rect(
                surface.viewport.rect(rect),
                0,
                fill,
                stroke,
                egui::StrokeKind::Middle,
            );
            if surface.response.drag_stopped() {
                context.emit(select_inside(ui, context.editor, rect));
            }
        } else if let Some(edit) = self
            .drag
            .as_ref()
            .and_then(|drag| drag.edit(to, surface.step, ui.input(|input| input.modifiers)))
        {
            context.emit(Command::Gesture(Gesture::on("drag"), edit));
        }
    }

    /// A double click opens a room or a companion, or goes inside an instance.
    fn open_at(
        &mut self,
        context: &mut Context,
        viewport: Viewport,
        at: Pos2,
        around: &[Neighbour],
    ) {
        let (editor, point) = (context.editor, viewport.to_world(at));
        let node = deepest(editor, viewport, at).map(|key| &editor.view()[key]);
        let is_hit = |neighbour: &&Neighbour| {
            (neighbour.is_companion || node.is_none())
                && neighbour.view.pick(point - neighbour.offset, 0.0).is_some()
        };
        let room = node.and_then(|node| {
            Some((
                &node.component::<Streamed>()?.scene,
                node.transform().translation,
            ))
        });
        match around
            .iter()
            .find(is_hit)
            .map(|neighbour| (&neighbour.scene, neighbour.offset))
            .or(room)
        {
            Some((scene, offset)) => {
                self.neighbours.enter(editor, scene, offset);
                context.emit(Command::Open(FileName::Scene(scene.clone())));
            }
            None => context.emit(Command::Select(
                node.map(|node| node.id.clone()).into_iter().collect(),
            )),
        }
    }

    fn menu(
        &mut self,
        context: &mut Context,
        Surface {
            response,
            viewport,
            step,
        }: Surface,
    ) {
        if let Some(at) = response
            .interact_pointer_pos()
            .filter(|_| response.secondary_clicked())
        {
            self.menu_at = snapped(viewport.to_world(at), step);
            let clicked = pick(context.editor, viewport, at);
            if !clicked.is_some_and(|key| is_within_selection(context.editor, key)) {
                context.emit(Command::Select(
                    clicked
                        .map(|key| context.editor.view()[key].id.clone())
                        .into_iter()
                        .collect(),
                ));
            }
        }
        response.context_menu(|ui| {
            ui.menu_button("Add here", |ui| add_menu(ui, context, self.menu_at, None));
            ui.separator();
            context.menu(ui, verb::ENTITY);
        });
    }
}

fn click(ui: &Ui, context: &mut Context, viewport: Viewport, at: Pos2) {
    let editor = context.editor;
    let clicked = pick(editor, viewport, at).map(|key| &editor.view()[key].id);
    if !clicked.is_some_and(|id| Picking::offer(ui, id)) {
        Picking::set(ui, None);
        context.emit(select(ui, editor, clicked));
    }
}

/// A drag on the selection moves it, even if something else is in front. With Shift, one on anything
/// else draws a box.
fn start_drag(ui: &Ui, context: &mut Context, gizmo: &Gizmo, origin: Pos2) -> Drag {
    let (editor, viewport) = (context.editor, gizmo.viewport);
    let from = viewport.to_world(origin);
    let of = |part| Drag::of(part, from, editor, gizmo.focus, viewport.zoom);
    let (space, shift) =
        ui.input(|input| (input.key_down(egui::Key::Space), input.modifiers.shift));
    match (gizmo.at(origin), pick(editor, viewport, origin)) {
        _ if space => Drag::Pan,
        (Some(part), _) => of(part),
        (_, Some(key))
            if is_within_selection(editor, key) || is_behind(editor, gizmo, from, key) =>
        {
            of(Part::Move(None))
        }
        (_, Some(key)) if !shift => {
            context.emit(Command::Select(vec![editor.view()[key].id.clone()]));
            Drag::Grab(from)
        }
        _ => Drag::Box(from),
    }
}

/// Whether the selection lies at a point too, and is no larger than what was picked there.
fn is_behind(editor: &Editor, gizmo: &Gizmo, point: Vec2, picked: Key) -> bool {
    let area = |rect: Rect| rect.size().element_product();
    let front = editor.view().bounds([picked]).map_or(0.0, area);
    let mut selected = gizmo
        .focus
        .tops
        .iter()
        .filter_map(|&key| editor.view().bounds([key]));
    gizmo.focus.pivot.is_some()
        && selected.any(|bounds| bounds.contains(point) && area(bounds) <= front)
}

fn select_inside(ui: &Ui, editor: &Editor, rect: Rect) -> Command {
    let view = editor.view();
    let found = view.in_file_order(view.inside(rect).map(|key| whole(editor, key)));
    let kept = editor.selection().iter().filter(|_| is_adding(ui));
    Command::Select(
        kept.chain(found.iter().map(|&key| &view[key].id))
            .cloned()
            .collect(),
    )
}

fn deepest(editor: &Editor, viewport: Viewport, at: Pos2) -> Option<Key> {
    editor
        .view()
        .pick(viewport.to_world(at), REACH / viewport.zoom)
}

/// The entity at a point. Inside a prefab instance it is the instance, unless the part itself is selected.
fn pick(editor: &Editor, viewport: Viewport, at: Pos2) -> Option<Key> {
    deepest(editor, viewport, at).map(|key| {
        if editor.selection().contains(&editor.view()[key].id) {
            key
        } else {
            whole(editor, key)
        }
    })
}

fn whole(editor: &Editor, key: Key) -> Key {
    editor.view()[key]
        .id
        .split_once('/')
        .and_then(|(instance, _)| editor.view().key(instance))
        .unwrap_or(key)
}

fn is_within_selection(editor: &Editor, key: Key) -> bool {
    let ids = editor.view().lineage(key).map(|key| &editor.view()[key].id);
    ids.enumerate()
        .any(|(above, id)| editor.selection().contains(id) && (above == 0 || !id.is_root()))
}
