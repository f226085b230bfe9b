//! Drop-downs for strings that name something: a scene, an image, a transition, a key, an entity.

use eframe::egui::{self, RichText, Sense, Ui};
use segue_format::schema::Meaning;
use segue_format::{FileName, KEYS, Value};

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
        Meaning::Image | Meaning::Address => Some("".into()),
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
                for choice in &choices[rows] {
                    let indent = if meaning == Meaning::Image {
                        0.0
                    } else {
                        4.0 - theme::ROW
                    };
                    let row = Row {
                        label: choice,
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

fn choices(editor: &Editor, meaning: Meaning, siblings: &Value) -> Vec<String> {
    let files = |wanted: fn(&FileName) -> bool| {
        editor
            .file_names()
            .filter(|file| wanted(file))
            .map(|file| file.name().to_owned())
            .collect()
    };
    let project = editor.project();
    match meaning {
        Meaning::Scene => files(|file| matches!(file, FileName::Scene(_))),
        Meaning::Image => files(|file| matches!(file, FileName::Image(_))),
        Meaning::Transition => project
            .transitions
            .keys()
            .map(ToString::to_string)
            .collect(),
        Meaning::Input => project
            .inputs
            .keys()
            .map(|name| &**name)
            .chain(KEYS.iter().copied())
            .map(str::to_owned)
            .collect(),
        Meaning::Address => {
            let ids = editor
                .view()
                .resolved()
                .into_iter()
                .flat_map(|resolved| resolved.nodes().keys());
            ids.map(ToString::to_string).collect()
        }
        Meaning::Arrival => {
            let scene = siblings
                .field("scene")
                .and_then(Value::as_str)
                .unwrap_or_default();
            editor
                .ids_in(scene.into())
                .iter()
                .map(ToString::to_string)
                .collect()
        }
        Meaning::Words | Meaning::Color => Vec::new(),
    }
}
