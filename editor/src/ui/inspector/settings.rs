//! The inspector's page for a scene's own settings.

use eframe::egui::Ui;
use segue_format::Value;
use segue_format::schema::{Meaning, Type};

use super::form::Form;
use crate::editing::{Command, Edit, Gesture};
use crate::ui::Context;

pub(super) fn show(ui: &mut Ui, context: &mut Context, header: &Value) {
    let (text, optional) = (Type::Text, |ty| Type::Option(Box::new(ty)));
    let fields = [
        (
            "background",
            optional(text(Meaning::Color)),
            Value::NONE,
            "What the screen is cleared to. An overlay's tints the scenes below.",
        ),
        (
            "overlay",
            Type::Bool,
            Value::Bool(false),
            "When this scene is pushed, the scenes below stay drawn.",
        ),
        (
            "transition",
            optional(text(Meaning::Transition)),
            Value::NONE,
            "Used on entering when the request names none.",
        ),
        (
            "checkpoint",
            Type::Bool,
            Value::Bool(false),
            "Save to the slot \"checkpoint\" just before a Go to another scene.",
        ),
        (
            "with",
            Type::List(Box::new(text(Meaning::Scene))),
            Value::List(Vec::new()),
            "Scenes that arrive together with this one, such as a HUD.",
        ),
        (
            "preload",
            Type::List(Box::new(text(Meaning::Scene))),
            Value::List(Vec::new()),
            "Scenes to make ready in the background once this one runs.",
        ),
        (
            "needs",
            Type::List(Box::new(text(Meaning::Asset))),
            Value::List(Vec::new()),
            "Assets to load with it, beyond those that its components name.",
        ),
        (
            "clock",
            Type::Named(segue::Types::PACE.into()),
            Value::default(),
            "How fast its time passes, and how often it takes a fixed step.",
        ),
        (
            "state",
            Type::List(Box::new(Type::Component)),
            Value::List(Vec::new()),
            "Components of the scene itself, fresh at each entry.",
        ),
    ];
    ui.heading(context.editor.current().map_or("", |file| file.name()));
    ui.weak("Scene settings. Select an entity to edit it.");
    ui.separator();
    for (name, ty, default, doc) in fields {
        let old = header.field(name).unwrap_or(&default);
        let mut new = old.clone();
        Form::new(context, "Scene").field(ui, name, doc, &ty, &mut new);
        if new != *old {
            if name == "clock" {
                tidy_clock(old, &mut new);
            }
            context.emit(Command::Gesture(
                Gesture::on(name),
                Edit::Setting(name, (new != default).then_some(new)),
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
