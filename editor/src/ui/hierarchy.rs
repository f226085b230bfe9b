//! The hierarchy panel: the current file's entities as a tree. Only the rows in sight are laid out.

use bevy_math::Vec2;
use eframe::egui::{self, Role, Sense, Ui, WidgetInfo};
use egui_material_icons::{MaterialIcon, icons};
use foldhash::HashMap;
use segue::components::Button;
use segue_format::schema::Record;
use segue_format::{EntityId, Persist, Resolved, Value};

use super::verb::Verb;
use super::widgets::{Row, hint, icon, paint_icon, verb_button};
use super::{Context, theme};
use crate::editing::{Command, Edit, NewEntity};

/// An entity's icon is that of the first of these components that it has.
const ICONS: [(&str, MaterialIcon); 14] = [
    ("Camera", icons::ICON_VIDEOCAM),
    ("Walker", icons::ICON_DIRECTIONS_WALK),
    ("Button", icons::ICON_TOUCH_APP),
    ("Trigger", icons::ICON_BOLT),
    ("Sprite", icons::ICON_IMAGE),
    ("Text", icons::ICON_TITLE),
    ("Shape", icons::ICON_CATEGORY),
    ("Sound", icons::ICON_MUSIC_NOTE),
    ("Area", icons::ICON_POLYLINE),
    ("LoadBar", icons::ICON_HOURGLASS),
    ("Solid", icons::ICON_CROP_SQUARE),
    ("OnKey", icons::ICON_KEYBOARD),
    ("Timer", icons::ICON_TIMER),
    ("Screen", icons::ICON_WEB_ASSET),
];

#[derive(Default)]
pub(super) struct Hierarchy {
    /// The branches that have been opened or closed by hand.
    opened: HashMap<EntityId, bool>,
    lines: Vec<Line>,
    /// The editor's revision that `lines` were made for.
    made_for: Option<u64>,
    /// The newest selected entity, as last scrolled to.
    revealed: Option<EntityId>,
}

#[derive(Clone, Copy)]
struct Line {
    index: usize,
    depth: usize,
    /// Whether its children are shown, if it has any.
    open: Option<bool>,
}

impl Hierarchy {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context, middle: Vec2) {
        let editor = context.editor;
        let Some(resolved) = editor.view().resolved() else {
            return hint(ui, "Open a scene to see its entities.");
        };
        toolbar(ui, context, middle);
        let newest = editor.selection().last();
        let reveal = newest
            .filter(|&id| self.revealed.as_ref() != Some(id))
            .and_then(|id| resolved.nodes().get_index_of(id));
        self.revealed = newest.cloned();
        reveal
            .into_iter()
            .for_each(|index| self.open_above(index, resolved));
        if self.made_for.replace(editor.revision()) != Some(editor.revision()) {
            self.lines = self.unfold(resolved);
        }
        if self.lines.is_empty() {
            return hint(
                ui,
                "Nothing here yet. Press Add, or drag an image into the scene.",
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let target =
            reveal.and_then(|index| self.lines.iter().position(|line| line.index == index));
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW,
            self.lines.len(),
            |ui, rows| {
                if let Some(target) = target {
                    let top = ui.cursor().top() + (target as f32 - rows.start as f32) * theme::ROW;
                    ui.scroll_to_rect(
                        egui::Rect::from_x_y_ranges(
                            ui.max_rect().x_range(),
                            top..=top + theme::ROW,
                        ),
                        None,
                    );
                }
                rows.for_each(|row| self.line(ui, context, resolved, self.lines[row]));
            },
        );
    }

    fn open_above(&mut self, index: usize, resolved: &Resolved) {
        let nodes = resolved.nodes();
        for above in
            std::iter::successors(nodes[index].parent, |&parent| nodes[parent as usize].parent)
        {
            self.opened.extend(
                nodes
                    .get_index(above as usize)
                    .map(|(id, _)| (id.clone(), true)),
            );
            self.made_for = None;
        }
    }

    /// A branch starts open, unless it is a prefab instance.
    fn unfold(&self, resolved: &Resolved) -> Vec<Line> {
        let nodes = resolved.nodes();
        let mut children = vec![Vec::new(); nodes.len()];
        let mut stack = Vec::new();
        for (index, node) in nodes.values().enumerate().rev() {
            match node.parent {
                Some(parent) => children[parent as usize].push(index),
                None => stack.push((index, 0)),
            }
        }
        let mut lines = Vec::new();
        while let Some((index, depth)) = stack.pop() {
            let by_hand = || self.opened.get(nodes.get_index(index)?.0).copied();
            let open = (!children[index].is_empty()).then(|| {
                by_hand().unwrap_or(
                    !nodes[index].is_instance || resolved.outline().is_prefab() && index == 0,
                )
            });
            if open == Some(true) {
                stack.extend(children[index].iter().map(|&child| (child, depth + 1)));
            }
            lines.push(Line { index, depth, open });
        }
        lines
    }

    fn line(&mut self, ui: &mut Ui, context: &mut Context, resolved: &Resolved, line: Line) {
        let Some((id, node)) = resolved.nodes().get_index(line.index) else {
            return;
        };
        let persist = node.persist.map(|persist| match persist {
            Persist::Keep => (icons::ICON_KEEP, theme::ACCENT),
            Persist::Remember => (icons::ICON_BOOKMARK, theme::ACCENT),
        });
        let badges: Vec<_> = node
            .is_instance
            .then_some((icons::ICON_DEPLOYED_CODE, theme::TEXT_WEAK))
            .into_iter()
            .chain(persist)
            .collect();
        let label = resolved.label(line.index);

        let indent = ((line.depth + 1) as f32 * theme::INDENT).min(ui.available_width() / 2.0);
        let selected = context.editor.selection().contains(id);
        let (response, square) = Row {
            label,
            kind: "Entity",
            indent,
            selected,
            badges: &badges,
        }
        .show(ui, Sense::click());

        let has = |name: &str| {
            resolved
                .components(node)
                .iter()
                .any(|&top| resolved.name_of(resolved.layers()[top as usize]) == name)
        };
        let bare = if line.open.is_some() {
            icons::ICON_FOLDER
        } else {
            icons::ICON_MY_LOCATION
        };
        paint_icon(
            ui,
            square,
            ICONS
                .iter()
                .find(|(name, _)| has(name))
                .map_or(bare, |(_, icon)| *icon),
            theme::TEXT_WEAK,
        );
        if let Some(open) = line.open {
            let arrow = square.translate(egui::vec2(-theme::ICON, 0.0));
            paint_icon(
                ui,
                arrow,
                if open {
                    icons::ICON_ARROW_DROP_DOWN
                } else {
                    icons::ICON_ARROW_RIGHT
                },
                theme::TEXT,
            );
            let toggle = ui.interact(arrow.expand(2.0), response.id.with("fold"), Sense::click());
            toggle.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Button,
                    true,
                    format!("{} {label}", if open { "Fold" } else { "Unfold" }),
                )
            });
            if toggle.clicked() {
                self.opened.insert(id.clone(), !open);
                self.made_for = None;
                ui.ctx().request_repaint();
            }
        }
        if response.clicked() {
            context.emit(super::scene::select(ui, context.editor, Some(id)));
        }
    }
}

fn toolbar(ui: &mut Ui, context: &mut Context, middle: Vec2) {
    let editor = context.editor;
    ui.horizontal(|ui| {
        let add = ui.menu_button((icon(icons::ICON_ADD), "Add"), |ui| {
            let mut offer = |label: &str, doc: &str, components: Vec<Value>| {
                if ui.button(label).on_hover_text(doc).clicked() {
                    context.emit(Command::Edit(Edit::Add(NewEntity::new(
                        &label.to_lowercase(),
                        middle,
                        components,
                    ))));
                }
            };
            offer(
                "Empty",
                "A place with a name, such as where travelers arrive.",
                Vec::new(),
            );
            for record in editor
                .schema()
                .components
                .values()
                .filter(|record| record.name != "Transform")
            {
                offer(&record.name, &record.doc, starter(record));
            }
        });
        add.response.accessible_name("Add entity");
        let deletable = editor.selection().iter().any(|id| !id.is_root());
        if ui
            .add_enabled_ui(deletable, |ui| verb_button(ui, Verb::Delete, false))
            .inner
            .clicked()
        {
            context.emit(Verb::Delete);
        }
    });
}

/// The components of a new entity of this kind: enough for it to be seen.
fn starter(record: &Record) -> Vec<Value> {
    let text = Value::named("Text", [("text", record.name.as_str().into())]);
    let face = [
        ("size", Button::default().size.to_array().into()),
        ("fill", "#404040".into()),
    ];
    match record.name.as_str() {
        "Text" => vec![text],
        "Button" => vec![Value::named("Shape", face), text, record.blank()],
        _ => vec![record.blank()],
    }
}
