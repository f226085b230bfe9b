//! Drop-downs for strings that name something: a file, a transition, a key, an entity.

use std::sync::Arc;

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui};
use egui_material_icons::icons;
use segue_format::schema::Meaning;
use segue_format::{EntityId, FileName, SceneName, Value};

use crate::editing::{Command, Editor, Subject};
use crate::ui::hierarchy::Dragged;
use crate::ui::list::{Row, rows};
use crate::ui::scene::Picking;
use crate::ui::widgets::{dropdown, flat_button, icon_button, matcher};
use crate::ui::{Context, theme};

/// The label of the address `.`.
const ITSELF: &str = "itself";

/// A field whose value is a string or, if it `is_optional`, may be `None`.
pub(super) struct Picker<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
    /// The record that it is a field of.
    pub siblings: &'a Value,
    pub is_optional: bool,
}

/// Each choice's text in the file, and its label in the list.
type Choices = Vec<(String, String)>;

/// What is kept while the list is open, since finding another scene's entities means reading it.
#[derive(Clone)]
struct Open {
    choices: Arc<Choices>,
    search: String,
    found: Arc<Vec<usize>>,
}

impl Picker<'_> {
    pub fn show(&self, ui: &mut Ui, context: &mut Context, value: &mut Value) {
        let current = value.as_str().unwrap_or_default().to_owned();
        let row = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let picked = self.button(ui, context, &current);
            let (id, nothing) = (
                ui.make_persistent_id((self.name, "choices")),
                self.nothing(),
            );
            let shown = match (current.is_empty(), &nothing) {
                (false, _) => RichText::new(self.label(ui, context.editor, &current)),
                (true, Some(_)) => RichText::new("none").weak(),
                (true, None) => RichText::new("choose…").color(theme::of(ui).accent),
            };
            let (open, mut chosen) = (
                ui.data_mut(|data| data.remove_temp::<Option<Open>>(id))
                    .flatten(),
                picked,
            );
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                dropdown(ui, self.name, shown, ui.available_width(), |ui| {
                    let mut open = open.unwrap_or_else(|| Open::of(self.choices(context.editor)));
                    chosen = self.list(ui, context, &mut open, &current);
                    chosen.iter().for_each(|_| ui.close());
                    ui.data_mut(|data| data.insert_temp(id, Some(open)));
                });
            });
            chosen
        });
        if let Some(text) = row.inner.or_else(|| self.dropped(ui, &row.response)) {
            *value = self
                .nothing()
                .filter(|_| text.is_empty())
                .unwrap_or(Value::Text(text));
        }
    }

    /// An entity is shown by its name.
    fn label(&self, ui: &Ui, editor: &Editor, text: &str) -> String {
        let known = match self.meaning {
            Meaning::Address => editor
                .view()
                .get(text)
                .map(|node| node.label())
                .or((text == ".").then_some(ITSELF))
                .map(str::to_owned),
            Meaning::Arrival => name_in(ui, editor, self.scene(), text.into()),
            _ => None,
        };
        known.unwrap_or_else(|| text.to_owned())
    }

    /// What the field `scene` beside it names.
    fn scene(&self) -> SceneName {
        let scene = self
            .siblings
            .field("scene")
            .and_then(|scene| scene.without_some().as_str());
        scene.unwrap_or_default().into()
    }

    fn nothing(&self) -> Option<Value> {
        match self.meaning {
            _ if self.is_optional => Some(Value::NONE),
            Meaning::Image | Meaning::Sound | Meaning::Font | Meaning::Address => Some("".into()),
            _ => None,
        }
    }

    /// An entity can be picked in the scene, and a scene or a prefab opened. Gives what was picked.
    fn button(&self, ui: &mut Ui, context: &mut Context, current: &str) -> Option<String> {
        let id = ui.make_persistent_id((self.name, "pick"));
        if self.meaning == Meaning::Address {
            let (is_on, name) = (
                Picking::is_for(ui, id),
                format!("Pick {} in the scene", self.name),
            );
            if flat_button(ui, icons::ICON_COLORIZE, &name, is_on)
                .on_hover_text("Pick it in the scene")
                .clicked()
            {
                Picking::set(ui, (!is_on).then_some(id));
            }
        } else if let Some(file) = self
            .meaning
            .file(current)
            .filter(|file| !file.is_asset() && !current.is_empty())
            && icon_button(ui, icons::ICON_OPEN_IN_NEW, &format!("Open {current}")).clicked()
        {
            context.emit(Command::Open(file));
        }
        Picking::take(ui, id).map(|id| id.to_string())
    }

    /// The entity or the file that has been dropped on the field, if it fits there.
    fn dropped(&self, ui: &Ui, row: &egui::Response) -> Option<String> {
        let entity = || {
            row.dnd_hover_payload::<Dragged>()
                .filter(|_| self.meaning == Meaning::Address)
                .map(|dragged| dragged.0.to_string())
        };
        let file = row.dnd_hover_payload::<Subject>().filter(|subject| {
            self.meaning
                .file(subject.name())
                .is_some_and(|file| Subject::File(file) == **subject)
        });
        let text = file
            .map(|subject| subject.name().to_owned())
            .or_else(entity)?;
        ui.painter().rect_stroke(
            row.rect,
            4,
            egui::Stroke::new(1.0, theme::of(ui).accent),
            egui::StrokeKind::Outside,
        );
        ui.input(|input| input.pointer.any_released())
            .then_some(text)
    }

    /// Typing narrows it, and Enter takes what was typed. The empty text is none.
    fn list(
        &self,
        ui: &mut Ui,
        context: &mut Context,
        open: &mut Open,
        current: &str,
    ) -> Option<String> {
        let field = ui
            .add(egui::TextEdit::singleline(&mut open.search).hint_text("Search"))
            .accessible_name("Search choices");
        field.request_focus();
        if field.changed() {
            let is_found = matcher(&open.search);
            open.found = Arc::new(
                (0..open.choices.len())
                    .filter(|&index| is_found(&open.choices[index].1))
                    .collect(),
            );
        }
        let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = is_entered.then(|| open.typed()).flatten();
        if open.found.is_empty() {
            ui.weak("There is none to choose.");
        }
        ui.allocate_ui(
            egui::vec2(
                ui.available_width().max(180.0),
                open.found.len().min(12) as f32 * theme::ROW,
            ),
            |ui| {
                rows(ui, open.found.len(), None, |ui, row| {
                    let (text, label) = &open.choices[open.found[row]];
                    let file = self.meaning.file(text).filter(|file| {
                        matches!(
                            file,
                            FileName::Image(_) | FileName::Scene(_) | FileName::Prefab(_)
                        )
                    });
                    let indent = if file.is_some() {
                        0.0
                    } else {
                        4.0 - theme::ROW
                    };
                    let (response, square) = Row {
                        label,
                        kind: "Choose",
                        indent,
                        selected: text == current,
                        ..Row::default()
                    }
                    .show(ui, Sense::click());
                    file.iter().filter(|_| !text.is_empty()).for_each(|file| {
                        _ = context.graphics.thumbnail(ui, context.editor, file, square)
                    });
                    chosen = chosen.or(response.clicked().then_some(open.found[row]));
                });
            },
        );
        chosen.map(|index| open.choices[index].0.clone())
    }

    fn choices(&self, editor: &Editor) -> Choices {
        let plain = |name: &str| (name.to_owned(), name.to_owned());
        let entity = |id: &str, label: &str| {
            if id.ends_with(label) {
                plain(id)
            } else {
                (id.to_owned(), format!("{label} ({id})"))
            }
        };
        let (project, view) = (editor.project(), editor.view());
        let mut choices =
            Vec::from_iter(self.nothing().map(|_| (String::new(), "none".to_owned())));
        match self.meaning {
            Meaning::Transition => {
                choices.extend(project.transitions.keys().map(|name| plain(name)))
            }
            Meaning::Input => choices.extend(project.input_names().map(plain)),
            Meaning::Address => {
                choices.extend(
                    view.key(".")
                        .is_none()
                        .then(|| (".".to_owned(), ITSELF.to_owned())),
                );
                choices.extend(
                    view.all()
                        .map(|key| entity(&view[key].id, view[key].label())),
                );
            }
            Meaning::Arrival => {
                choices.extend(
                    editor
                        .entities_of(self.scene())
                        .iter()
                        .flatten()
                        .map(|(id, label)| entity(id, label)),
                );
            }
            meaning => choices.extend(
                editor
                    .file_names()
                    .filter(|file| meaning.file(file.name()).as_ref() == Some(file))
                    .map(|file| plain(file.name())),
            ),
        }
        choices
    }
}

/// The name of an entity of any scene. One that is closed is read once, until the files change.
fn name_in(ui: &Ui, editor: &Editor, scene: SceneName, id: EntityId) -> Option<String> {
    if let Some(document) = editor.open_document(&FileName::Scene(scene.clone())) {
        return Some(
            document
                .authored(&id)
                .ok()?
                .get("name")?
                .as_str()?
                .to_owned(),
        );
    }
    let key = egui::Id::unique((editor.folder().root(), &scene, &id, editor.files_revision()));
    let read = || {
        Some(
            editor
                .entities_of(scene)?
                .into_iter()
                .find(|entity| entity.0 == id)?
                .1,
        )
    };
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(key, read).clone())
}

impl Open {
    /// The choice that the search spells out, or else the first that it finds.
    fn typed(&self) -> Option<usize> {
        let exact = self.found.iter().find(|&&index| {
            let (text, label) = &self.choices[index];
            [text, label].contains(&&self.search)
        });
        exact
            .or(self.found.first())
            .copied()
            .filter(|_| !self.search.is_empty())
    }

    fn of(choices: Choices) -> Self {
        Self {
            found: Arc::new((0..choices.len()).collect()),
            choices: Arc::new(choices),
            search: String::new(),
        }
    }
}
