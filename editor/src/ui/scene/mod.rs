//! The scene view: the current file, with the scenes around it, and the tools that change it.

mod drag;
mod drop;
mod focus;
mod gizmo;
mod links;
mod neighbours;
mod overlay;
mod pointer;
mod tabs;
mod toolbar;
mod viewport;

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Key, Modifiers, Response, RichText, Role, Sense, Ui, WidgetInfo};
use foldhash::HashMap;
use segue::Failure;
use segue::components::box_around;
use segue_format::{Color, FileName};

use self::drag::Drag;
use self::drop::Dropped;
use self::focus::Focus;
pub(super) use self::gizmo::Tool;
use self::neighbours::{Neighbour, Neighbours};
pub(super) use self::pointer::{Picking, select};
use self::viewport::Viewport;
use super::dock::Pane;
use super::preferences::snapped;
use super::widgets::hint;
use super::{Context, theme};
use crate::editing::{Edit, Editor, Motion};
use crate::render::Laid;

#[derive(Default)]
pub(super) struct SceneView {
    /// Where each file was last looked at.
    viewports: HashMap<FileName, Viewport>,
    shown: Option<Viewport>,
    /// Where new things go: the middle of the view, the pointer while it is over that, and where it
    /// last opened the menu.
    middle: Vec2,
    pointer: Option<Vec2>,
    menu_at: Vec2,
    framing: Option<Framing>,
    focus: Focus,
    drag: Option<Drag>,
    /// Whether no field, list, dialog or game had the keys in the last frame.
    had_keys: bool,
    dropped: Option<Dropped>,
    neighbours: Neighbours,
    tabs: tabs::Tabs,
}

/// What the view is to be turned to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framing {
    Selection,
    Everything,
    IfOutOfSight,
}

/// The view in one frame.
#[derive(Clone, Copy)]
struct Surface<'a> {
    response: &'a Response,
    viewport: Viewport,
    /// What positions are multiples of.
    step: f32,
}

impl SceneView {
    pub fn middle(&self) -> Vec2 {
        self.middle
    }

    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    pub fn on_screen(&self, point: Vec2) -> Option<egui::Pos2> {
        Some(self.shown?.to_panel(point))
    }

    pub fn frame(&mut self, framing: Framing) {
        self.framing = Some(framing);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let editor = context.editor;
        let Some(file) = editor.current() else {
            return hint(
                ui,
                "Open a scene from the Project panel, or make one with File > New scene.",
            );
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        self.tabs.show(ui, context);
        if let Some(failure) = editor.failure() {
            return unreadable(ui, failure);
        }
        toolbar::show(ui, context);
        let (panel, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::ONE),
            Sense::click_and_drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene canvas"));
        self.focus.follow(editor);
        let mut viewport = self.viewport(editor, file, panel);
        self.navigate(ui, &response, &mut viewport);
        let step = context
            .state
            .options
            .step(ui.input(|input| input.modifiers.command));
        let surface = Surface {
            response: &response,
            viewport,
            step,
        };
        let around = self.neighbours.in_sight(context, viewport);

        draw(ui, context, viewport, &around);
        let painter = ui.painter_at(panel);
        overlay::paint(&painter, context, &self.focus, viewport);
        self.use_pointer(ui, context, surface, &around);
        self.take_drop(ui, context, surface);
        nudge(ui, context);
        overlay::readout(&painter, surface, self.focus.advice(ui));

        self.middle = snapped(viewport.middle, context.state.options.step(false));
        let pointer = response
            .hover_pos()
            .map(|at| snapped(viewport.to_world(at), context.state.options.step(false)));
        self.pointer = if response.context_menu_opened() {
            Some(self.menu_at)
        } else {
            pointer
        };
        self.shown = Some(viewport);
        self.viewports.insert(file.clone(), viewport);
    }

    fn viewport(&mut self, editor: &Editor, file: &FileName, panel: egui::Rect) -> Viewport {
        let known = self
            .viewports
            .get(file)
            .map(|known| Viewport { panel, ..*known });
        let selection = self.focus.bounds.map(|bounds| bounds.inflate(24.0));
        match (self.framing.take(), known) {
            (Some(Framing::Selection), _) => {
                Viewport::fitting(panel, selection.unwrap_or_else(|| first_sight(editor)))
            }
            (Some(Framing::Everything), _) => Viewport::fitting(
                panel,
                editor
                    .view()
                    .extent()
                    .unwrap_or_else(|| first_sight(editor)),
            ),
            (framing, known) => {
                let viewport =
                    known.unwrap_or_else(|| Viewport::fitting(panel, first_sight(editor)));
                let middle = selection
                    .filter(|_| framing.is_some())
                    .map(|rect| rect.center());
                Viewport {
                    middle: middle
                        .filter(|&middle| !viewport.shown().contains(middle))
                        .unwrap_or(viewport.middle),
                    ..viewport
                }
            }
        }
    }

    fn navigate(&self, ui: &Ui, response: &Response, viewport: &mut Viewport) {
        let pans = self
            .drag
            .as_ref()
            .map_or(ui.input(|input| input.key_down(Key::Space)), |drag| {
                matches!(drag, Drag::Pan)
            });
        if response.dragged() && (pans || !response.dragged_by(egui::PointerButton::Primary)) {
            viewport.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let (pinch, wheel) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta));
            viewport.zoom_at(pointer, pinch * (wheel.y / 250.0).exp());
            viewport.pan(egui::vec2(wheel.x, 0.0));
        }
    }
}

fn draw(ui: &Ui, context: &mut Context, viewport: Viewport, around: &[Neighbour]) {
    let (editor, canvas) = (context.editor, theme::of(ui).canvas);
    let background = editor.view().header().and_then(|header| header.background);
    let clear = background.map_or(canvas, |Color([r, g, b, a])| {
        canvas.blend(egui::Color32::from_rgba_unmultiplied(r, g, b, a))
    });
    let laid = |is_companion| {
        let wanted = around
            .iter()
            .filter(move |neighbour| neighbour.is_companion == is_companion);
        wanted.map(|neighbour| Laid {
            sheets: neighbour.view.sheets(),
            offset: neighbour.offset,
            opacity: theme::DIMMED,
        })
    };
    let own = Laid {
        sheets: editor.view().sheets(),
        offset: Vec2::ZERO,
        opacity: 1.0,
    };
    let subject = (
        editor.revision(),
        around.len(),
        clear,
        viewport
            .middle
            .extend(viewport.zoom)
            .to_array()
            .map(f32::to_bits),
    );
    context
        .graphics
        .canvas(ui, "scene", viewport.panel, subject, |renderer, target| {
            let piles = Vec::from_iter(laid(false).chain([own]).chain(laid(true)));
            renderer.sheets(target, Color(clear.to_array()), &piles, viewport.shown());
        });
}

/// The arrow keys move the selection by a pixel, or with Shift by the grid.
fn nudge(ui: &Ui, context: &mut Context) {
    if !context.has_keys || matches!(context.focus, Pane::Hierarchy | Pane::Project) {
        return;
    }
    let keys = [
        (Key::ArrowLeft, Vec2::NEG_X),
        (Key::ArrowRight, Vec2::X),
        (Key::ArrowUp, Vec2::Y),
        (Key::ArrowDown, Vec2::NEG_Y),
    ];
    let presses = |modifiers| {
        keys.map(|(key, way)| {
            way * ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f32
        })
        .iter()
        .sum::<Vec2>()
    };
    let by = presses(Modifiers::SHIFT) * f32::from(context.state.options.grid)
        + presses(Modifiers::NONE);
    if by != Vec2::ZERO {
        context.emit(Edit::Transform(context.editor.movers(), Motion::Move(by)));
    }
}

/// What a file opens on: the camera's frame, unless it is a prefab or a world of rooms, or all else is elsewhere.
fn first_sight(editor: &Editor) -> Rect {
    let view = editor.view();
    let (width, height) = editor.project().screen;
    let frame = box_around(
        Rect::from_center_size(Vec2::ZERO, Vec2::new(width as f32, height as f32)),
        view.frame(),
    );
    let content = view.extent().unwrap_or(frame);
    match editor.current() {
        Some(FileName::Prefab(_)) => content.inflate(16.0),
        _ if view.has_rooms()
            || frame.intersect(content.inflate(1.0)).is_empty()
            || !frame.size().is_finite() =>
        {
            content
        }
        _ => frame,
    }
}

fn unreadable(ui: &mut Ui, failure: &Failure) {
    egui::Frame::new().inner_margin(16).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading("This file cannot be read");
        ui.weak("Mend it in a text editor. It opens here as soon as you save it there.");
        let report = if let Failure::File(problem) = failure {
            problem.report(false)
        } else {
            failure.to_string()
        };
        egui::ScrollArea::both().show(ui, |ui| {
            ui.add(
                egui::Label::new(RichText::new(report).monospace().color(theme::of(ui).error))
                    .selectable(true)
                    .extend(),
            );
        });
    });
}
