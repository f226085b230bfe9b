//! The forms for a scene's own settings, and for the project's.

use std::sync::LazyLock;

use eframe::egui::Ui;
use segue_format::{Schema, TextFile, Value};
use smol_str::SmolStr;

use super::form::Form;
use crate::editing::{Command, Edit, Gesture};
use crate::ui::Context;

pub(super) static SETTINGS: LazyLock<Schema> = LazyLock::new(|| {
    let file = TextFile::new("settings.ron", include_str!("settings.ron"));
    segue::Types::default()
        .schema()
        .with_file(&file)
        .expect("it is a schema")
});

pub(super) fn show_scene(ui: &mut Ui, context: &mut Context, header: &Value) {
    ui.heading(context.editor.current().map_or("", |file| file.name()));
    ui.weak("Scene settings. Select an entity to edit it.");
    form(ui, context, "segue::Scene", header, Edit::Setting);
}

pub(super) fn show_project(ui: &mut Ui, context: &mut Context) {
    ui.heading("Project settings");
    form(
        ui,
        context,
        "segue::Project",
        context.editor.settings(),
        Edit::ProjectSetting,
    );
}

fn form(
    ui: &mut Ui,
    context: &mut Context,
    ty: &str,
    settings: &Value,
    edit: fn(SmolStr, Option<Value>) -> Edit,
) {
    ui.separator();
    let record = &SETTINGS.types[ty].records()[0];
    for (name, field) in record
        .fields
        .iter()
        .filter_map(|field| Some((field.name.as_ref()?, field)))
    {
        let old = settings.field(name).unwrap_or(&field.default);
        let mut new = old.clone();
        Form::new(context, &record.name).field(ui, name, &field.doc, &field.ty, &mut new);
        if new != *old {
            if name == "clock" {
                tidy_clock(old, &mut new);
            }
            context.emit(Command::Gesture(
                Gesture::on((ty, name)),
                edit(name.clone(), (new != field.default).then_some(new)),
            ));
        }
    }
}

/// A rate that has just been switched on starts at the usual one, and one that is off is left out.
fn tidy_clock(old: &Value, new: &mut Value) {
    let is_on = |clock: &Value| {
        clock
            .field("fixed_hz")
            .is_some_and(|rate| *rate != Value::NONE)
    };
    if !is_on(new) {
        new.remove_field("fixed_hz");
    } else if !is_on(old) {
        *new.field_mut("fixed_hz") = Value::Int(60);
    }
}

#[cfg(test)]
mod tests {
    use segue_format::{Project, TextFile};

    use super::SETTINGS;

    #[test]
    fn each_effect_and_ease_on_offer_is_one_that_a_project_can_have() {
        for (field, ty) in [("effect", "segue::Effect"), ("ease", "segue::Ease")] {
            for variant in SETTINGS.types[ty].records() {
                let text = format!(
                    r#"(transitions: {{"it": ({field}: {})}})"#,
                    variant.defaults()
                );
                Project::read(&TextFile::new("project.ron", text)).unwrap();
            }
        }
    }
}
