//! The command palette: every verb, file and new entity, found by typing.

use bevy_math::Vec2;
use eframe::egui::{self, Key, Modifiers, Sense, Ui};
use egui_material_icons::{MaterialIcon, icons};

use super::Answer;
use crate::editing::{Command, Edit, Editor, NewEntity};
use crate::ui::list::{Row, rows};
use crate::ui::verb::{State, Verb};
use crate::ui::widgets::{matcher, paint_icon, prompt_field};
use crate::ui::{Intent, kinds, theme};

pub(in crate::ui) struct Palette {
    search: String,
    chosen: usize,
    /// Where new entities go.
    middle: Vec2,
    is_new: bool,
}

struct Entry {
    label: String,
    icon: MaterialIcon,
    keys: String,
    intent: Intent,
}

impl Palette {
    pub fn new(middle: Vec2) -> Self {
        Self {
            search: String::new(),
            chosen: 0,
            middle,
            is_new: true,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: State) -> Option<Answer> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = prompt_field(ui, &mut self.search, &mut self.is_new, 0..0)
            .accessible_name("Search commands");
        let mut entries = self.entries(ui, state);
        self.chosen = if field.changed() {
            0
        } else {
            (self.chosen + usize::from(down)).saturating_sub(usize::from(up))
        };
        self.chosen = self.chosen.min(entries.len().saturating_sub(1));
        if entries.is_empty() {
            ui.weak("No command or file has that name.");
            return None;
        }
        let mut taken = enter.then_some(self.chosen);
        let height = entries.len().min(14) as f32 * theme::ROW;
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            rows(
                ui,
                entries.len(),
                (up || down || field.changed()).then_some(self.chosen),
                |ui, index| {
                    taken =
                        taken.or(row(ui, &entries[index], index == self.chosen).then_some(index));
                },
            );
        });
        taken.map(|index| Answer::Intent(entries.swap_remove(index).intent.into()))
    }

    /// Those that the search finds, the closest first.
    fn entries(&self, ui: &Ui, state: State) -> Vec<Entry> {
        let verbs = Verb::all().filter(|verb| *verb != Verb::Palette && verb.is_enabled(state));
        let verbs = verbs.map(|verb| Entry {
            label: verb.listing().label.to_owned(),
            icon: verb.listing().icon,
            keys: verb.keys(ui),
            intent: verb.into(),
        });
        let is_found = matcher(&self.search);
        let all = verbs.chain(
            state
                .editor
                .into_iter()
                .flat_map(|editor| self.of_project(editor)),
        );
        let mut found = Vec::from_iter(all.filter(|entry| is_found(&entry.label)));
        let sought = self.search.trim().to_lowercase();
        if !sought.is_empty() {
            let starts_a_word = |label: &str| {
                label
                    .to_lowercase()
                    .split([' ', '/'])
                    .any(|word| word.starts_with(&sought))
            };
            found.sort_by_cached_key(|entry| (!starts_a_word(&entry.label), entry.label.len()));
        }
        found
    }

    fn of_project(&self, editor: &Editor) -> Vec<Entry> {
        let entry = |label, icon, command: Command| Entry {
            label,
            icon,
            keys: String::new(),
            intent: command.into(),
        };
        let files = editor.file_names().filter(|file| !file.is_asset());
        let mut entries = Vec::from_iter(files.map(|file| {
            entry(
                format!("Open {}", file.name()),
                kinds::of_file(Some(file)).1,
                Command::Open(file.clone()),
            )
        }));
        if editor.document().is_some() {
            let placed = editor
                .file_names()
                .filter(|file| kinds::can_be_placed(file));
            entries.extend(placed.map(|file| {
                entry(
                    format!("Place {}", file.name()),
                    kinds::of_file(Some(file)).1,
                    Edit::Add(NewEntity::of_file(file, self.middle)).into(),
                )
            }));
            let new = editor.starters(self.middle);
            entries.extend(new.map(|(name, _, entity)| {
                entry(
                    format!("Add {name} entity"),
                    icons::ICON_ADD,
                    Edit::Add(entity).into(),
                )
            }));
        }
        entries
    }
}

fn row(ui: &mut Ui, entry: &Entry, selected: bool) -> bool {
    let reserved = if entry.keys.is_empty() { 0.0 } else { 110.0 };
    let (response, square) = Row {
        label: &entry.label,
        kind: "Command",
        selected,
        reserved,
        ..Row::default()
    }
    .show(ui, Sense::click());
    let (faint, font) = (
        theme::of(ui).text_weak,
        egui::TextStyle::Body.resolve(ui.style()),
    );
    paint_icon(ui, square, entry.icon, faint);
    ui.painter().text(
        response.rect.right_center() - egui::vec2(8.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        &entry.keys,
        font,
        faint,
    );
    response.clicked()
}
