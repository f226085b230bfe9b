//! The types panel, where a designer declares components with no Rust.

use eframe::egui::{self, RichText, Ui};
use egui_material_icons::icons;
use segue_format::Value;
use segue_format::schema::{Field, Record, Type};

use super::field_type::TypeChoice;
use super::form::Form;
use super::label::labelled;
use super::literal;
use crate::editing::{Command, Declaration, Edit, Gesture, Subject};
use crate::ui::dialog::{NameDialog, UsagesDialog};
use crate::ui::widgets::{icon, icon_button, was_entered};
use crate::ui::{Context, theme};

pub(super) fn show(ui: &mut Ui, context: &mut Context) {
    let declared = &context.editor.declared().components;
    ui.heading("Component types");
    ui.weak("Declare the data that your game needs on its entities, such as a chest's loot. Then add it to one in the inspector.");
    for old in declared.values() {
        ui.separator();
        let (mut new, mut edits) = (old.clone(), Vec::new());
        let subject = component(ui, context, &mut new, &mut edits);
        edits.extend((new != *old).then_some(Edit::Declare(Declaration::Change(new))));
        if !edits.is_empty() {
            context.emit(Command::Gesture(
                Gesture::on((&old.name, subject)),
                Edit::Each(edits),
            ));
        }
    }
    ui.separator();
    if ui
        .button((icon(icons::ICON_ADD), "New component type"))
        .accessible_name("New component type")
        .clicked()
    {
        context.emit(NameDialog::component());
    }
}

/// Gives the widget that has the keys, which tells one gesture from the next.
fn component(
    ui: &mut Ui,
    context: &mut Context,
    record: &mut Record,
    edits: &mut Vec<Edit>,
) -> Option<egui::Id> {
    let (name, subject) = (record.name.clone(), Subject::Component(record.name.clone()));
    if title(ui, context, &name, &name, &subject) {
        context.emit(UsagesDialog::delete(context.editor, &subject));
    }
    labelled(ui, "about", "Shown as its tooltip.", |ui| {
        literal::words(ui, &format!("About {name}"), &mut record.doc)
    });
    record.fields.retain_mut(|it| {
        theme::card(ui)
            .show(ui, |ui| field(ui, context, &name, it, edits))
            .inner
    });
    if let Some(typed) = new_field(ui, &name) {
        record.fields.push(Field {
            name: Some(typed.into()),
            doc: String::new(),
            ty: Type::Float,
            default: Value::Int(0),
        });
    }
    ui.memory(|memory| memory.focused())
}

/// A name, with buttons to rename and to remove it. Says whether the second was clicked.
fn title(ui: &mut Ui, context: &mut Context, text: &str, path: &str, subject: &Subject) -> bool {
    let label = |ui: &mut Ui| ui.label(RichText::new(text).color(theme::of(ui).text_strong));
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let remove = icon_button(ui, icons::ICON_CLOSE, &format!("Delete {path}")).clicked();
        if icon_button(ui, icons::ICON_EDIT, &format!("Rename {path}")).clicked() {
            context.emit(NameDialog::rename(context.editor, subject.clone()));
        }
        remove
    };
    egui::Sides::new().show(ui, label, buttons).1
}

/// Says whether it stays.
fn field(
    ui: &mut Ui,
    context: &mut Context,
    component: &str,
    field: &mut Field,
    edits: &mut Vec<Edit>,
) -> bool {
    let name = field.name.clone().unwrap_or_default();
    let path = format!("{component}.{name}");
    let is_removed = title(
        ui,
        context,
        &name,
        &path,
        &Subject::Field(component.into(), name.clone()),
    );
    TypeChoice {
        editor: context.editor,
        path: &path,
        edits,
    }
    .show(ui, field);
    Form::new(context, &path).field(
        ui,
        "default",
        "What each use of the component has, until it is given another value.",
        &field.ty,
        &mut field.default,
    );
    labelled(ui, "about", "Shown as its tooltip.", |ui| {
        literal::words(ui, &format!("About {path}"), &mut field.doc)
    });
    !is_removed
}

/// The name of a field to add, once it has been entered.
fn new_field(ui: &mut Ui, component: &str) -> Option<String> {
    let id = ui.make_persistent_id((component, "new field"));
    let mut text: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let field = egui::TextEdit::singleline(&mut text)
        .id(id)
        .hint_text("Type a new field's name, and press Enter");
    let response = ui
        .add(field.desired_width(f32::INFINITY))
        .accessible_name(format!("New field of {component}"));
    if was_entered(&response) && !text.trim().is_empty() {
        response.request_focus();
        return Some(text.trim().replace(' ', "_"));
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    None
}
