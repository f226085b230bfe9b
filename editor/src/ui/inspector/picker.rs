//! Drop-downs for strings that name something: a file, a transition, a key, an entity.

use eframe::egui::{self, RichText, Sense, Ui};
use segue_format::schema::Meaning;
use segue_format::{FileName, Value};

use crate::editing::Editor;
use crate::ui::widgets::{Row, dropdown};
use crate::ui::{Context, theme};

/// Shows a picker for `value`, which is a string or, if `optional`, may be `None`.
pub(super) fn show(
    ui: &mut Ui,
    context: &mut Context,
    name: &str,
    meaning: Meaning,
    siblings: &Value,
    value: &mut Value,
    optional: bool,
) {
    let editor = context.editor;
    let current = value.as_str().unwrap_or_default().to_owned();
    let nothing = match meaning {
        _ if optional => Some(Value::NONE),
        Meaning::Image | Meaning::Sound | Meaning::Font | Meaning::Address => Some("".into()),
        _ => None,
    };
    let shown = match (current.is_empty(), &nothing) {
        (false, _) => RichText::new(&current),
        (true, Some(_)) => RichText::new("none").weak(),
        (true, None) => RichText::new("choose…").color(theme::ACCENT),
    };
    dropdown(ui, name, shown, ui.available_width(), |ui| {
        if let Some(nothing) =
            nothing.filter(|_| ui.selectable_label(current.is_empty(), "none").clicked())
        {
            *value = nothing;
        }
        // Finding another scene's entities means reading it, so the list is kept while it is open.
        let key = ui.make_persistent_id((editor.revision(), "choices"));
        let choices = ui.data_mut(|data| {
            data.get_temp_mut_or_insert_with(key, || {
                std::sync::Arc::new(choices(editor, meaning, siblings))
            })
            .clone()
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().max_height(280.0).show_rows(
            ui,
            theme::ROW,
            choices.len(),
            |ui, rows| {
                for (choice, label) in &choices[rows] {
                    let indent = if meaning == Meaning::Image {
                        0.0
                    } else {
                        4.0 - theme::ROW
                    };
                    let row = Row {
                        label,
                        kind: "Choose",
                        indent,
                        selected: *choice == current,
                        badges: &[],
                    };
                    let (response, square) = row.show(ui, Sense::click());
                    if meaning == Meaning::Image {
                        context.graphics.thumbnail(
                            ui,
                            editor.view(),
                            &choice.as_str().into(),
                            square,
                        );
                    }
                    if response.clicked() {
                        *value = choice.as_str().into();
                    }
                }
            },
        );
    });
}

/// Each choice's text in the file, and its label in the list.
fn choices(editor: &Editor, meaning: Meaning, siblings: &Value) -> Vec<(String, String)> {
    let plain = |name: &str| (name.to_owned(), name.to_owned());
    let entity = |id: &str, label: &str| match id.ends_with(label) {
        true => plain(id),
        false => (id.to_owned(), format!("{label} ({id})")),
    };
    let files = |wanted: &dyn Fn(&FileName) -> bool| {
        editor
            .file_names()
            .filter(|file| wanted(file))
            .map(|file| plain(file.name()))
            .collect()
    };
    let project = editor.project();
    match meaning {
        Meaning::Scene
        | Meaning::Prefab
        | Meaning::Image
        | Meaning::Sound
        | Meaning::Font
        | Meaning::Asset => files(&|file| meaning.file(file.name()).as_ref() == Some(file)),
        Meaning::Transition => project.transitions.keys().map(|name| plain(name)).collect(),
        Meaning::Input => project.input_names().map(plain).collect(),
        Meaning::Address => {
            let Some(resolved) = editor.view().resolved() else {
                return Vec::new();
            };
            resolved
                .nodes()
                .keys()
                .enumerate()
                .map(|(index, id)| entity(id, resolved.label(index)))
                .collect()
        }
        Meaning::Arrival => {
            let scene = siblings
                .field("scene")
                .and_then(Value::as_str)
                .unwrap_or_default();
            editor
                .entities_of(scene.into())
                .iter()
                .flatten()
                .map(|(id, label)| entity(id, label))
                .collect()
        }
        Meaning::Words | Meaning::Color => Vec::new(),
    }
}
