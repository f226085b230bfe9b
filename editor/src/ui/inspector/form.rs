//! Lays out the widgets for a value of any type, and changes the value as they are used.

use eframe::egui::{Align, Layout, Ui};
use segue_format::schema::{Definition, Meaning, Record, Type};
use segue_format::{ImagePath, Value};
use smol_str::SmolStr;

use super::label::{Label, Settle, labelled};
use super::option::inside_some;
use super::picker::Picker;
use super::settings::SETTINGS;
use super::{literal, region};
use crate::ui::Context;
use crate::ui::widgets::{choice, dropdown};

pub(super) struct Form<'a, 'c> {
    pub context: &'a mut Context<'c>,
    /// The way to the present value, such as "Trigger on_enter 1 scene". It names the widgets.
    pub path: String,
    /// The record that holds the present field, for pickers that depend on the fields beside them.
    pub siblings: Value,
    /// The fields that this entity writes over its prefab's.
    pub overridden: Option<&'a Value>,
    /// The one of them that would make no sense in the prefab.
    pub unappliable: Option<&'a str>,
    /// Those in which the selected entities differ.
    pub mixed: Vec<SmolStr>,
    /// The field whose override is to be settled.
    pub settled: Option<(Settle, SmolStr)>,
}

impl<'a, 'c> Form<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, owner: &str) -> Self {
        Self {
            context,
            path: owner.to_owned(),
            siblings: Value::default(),
            overridden: None,
            unappliable: None,
            mixed: Vec::new(),
            settled: None,
        }
    }

    pub fn definition(&self, ty: &Type) -> Option<&'c Definition> {
        let Type::Named(name) = ty else { return None };
        self.context
            .editor
            .schema()
            .types
            .get(name)
            .or_else(|| SETTINGS.types.get(name))
    }

    pub fn blank(&self, ty: &Type) -> Value {
        self.context.editor.schema().blank(ty)
    }

    /// The fields of a component, a struct or a variant. With no record, those that are written.
    /// If `prune`, a field that is changed to its default is left out.
    pub fn body(&mut self, ui: &mut Ui, record: Option<&Record>, value: &mut Value, prune: bool) {
        let outer = std::mem::replace(&mut self.siblings, value.clone());
        if let Some(record) =
            record.filter(|record| record.is_positional() && value.fields().is_empty())
        {
            self.positional(ui, record, value);
        } else if let Value::Tuple(_, items) = value {
            items.iter_mut().enumerate().for_each(|(index, item)| {
                self.field(ui, &(index + 1).to_string(), "", &Type::Any, item)
            });
        } else {
            let declared = record
                .into_iter()
                .flat_map(|record| record.fields.iter().map(move |field| (record, field)));
            for (record, field) in declared {
                let Some(name) = field.name.as_deref() else {
                    continue;
                };
                let old = value.field(name).unwrap_or(&field.default).clone();
                let mut new = old.clone();
                self.field(ui, name, &field.doc, &field.ty, &mut new);
                match new {
                    same if same == old => {}
                    default if prune && default == field.default => value.remove_field(name),
                    new => *record.slot(value, name) = new,
                }
            }
            if let Value::Struct(_, written) = value {
                for (name, value) in written
                    .iter_mut()
                    .filter(|(name, _)| record.is_none_or(|record| record.field(name).is_none()))
                {
                    self.field(ui, name, "", &Type::Any, value);
                }
            }
        }
        self.siblings = outer;
    }

    fn positional(&mut self, ui: &mut Ui, record: &Record, value: &mut Value) {
        let old: Vec<_> = record
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| value.items().get(index).unwrap_or(&field.default).clone())
            .collect();
        let mut new = old.clone();
        for (index, (field, item)) in record.fields.iter().zip(&mut new).enumerate() {
            let label = if old.len() == 1 {
                "value".to_owned()
            } else {
                (index + 1).to_string()
            };
            self.field(ui, &label, &field.doc, &field.ty, item);
        }
        if new != old {
            *value = Value::Tuple(value.name().map(Into::into), new);
        }
    }

    /// One labelled value: its row, and below that whatever it holds.
    pub fn field(&mut self, ui: &mut Ui, name: &str, doc: &str, ty: &Type, value: &mut Value) {
        // Only a component's own fields are marked, so nothing inside this one is.
        let (overridden, mixed) = (self.overridden.take(), std::mem::take(&mut self.mixed));
        let is_marked = overridden.is_some_and(|own| own.field(name).is_some());
        let label = Label {
            text: name,
            doc,
            is_marked,
            is_mixed: mixed.iter().any(|field| field == name),
        };
        self.within(name, |form| {
            label.row(ui, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if let Some(settle) = is_marked
                        .then(|| Settle::buttons(ui, &form.path, form.unappliable != Some(name)))
                        .flatten()
                    {
                        form.settled = Some((settle, name.into()));
                    }
                    if let Some(image) = form.image().filter(|_| is_region(ty)) {
                        region::button(ui, form.context, &form.path, &image, value);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        form.head(ui, ty, value)
                    });
                });
            });
            form.tail(ui, ty, value);
        });
        (self.overridden, self.mixed) = (overridden, mixed);
    }

    /// The image that the field beside the present one names.
    pub fn image(&self) -> Option<ImagePath> {
        self.siblings
            .field("image")?
            .without_some()
            .as_str()
            .filter(|path| !path.is_empty())
            .map(ImagePath::from)
    }

    pub fn pick(&mut self, ui: &mut Ui, meaning: Meaning, is_optional: bool, value: &mut Value) {
        Picker {
            name: &self.path,
            meaning,
            siblings: &self.siblings,
            is_optional,
        }
        .show(ui, self.context, value);
    }

    pub fn within(&mut self, name: &str, show: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        self.path += &format!(" {name}");
        show(self);
        self.path.truncate(length);
    }

    /// The part of a value that fits on its row. A value that is not of its type is shown as text.
    pub fn head(&mut self, ui: &mut Ui, ty: &Type, value: &mut Value) {
        let path = &*self.path;
        match (ty, &mut *value) {
            (Type::Bool | Type::Any, Value::Bool(flag)) => {
                _ = ui.checkbox(flag, "").accessible_name(path)
            }
            (Type::Int(..), Value::Int(_))
            | (Type::Within(..), Value::Int(_) | Value::Float(_))
            | (Type::Float | Type::Any, Value::Int(_) | Value::Float(_)) => {
                literal::slider(ui, path, ty, value);
                literal::number(ui, path, "", ty, value, ui.available_width());
            }
            (Type::Vector(item, labels), Value::Tuple(None, items))
                if items.len() == labels.len() =>
            {
                items
                    .iter_mut()
                    .zip(labels)
                    .take(2)
                    .enumerate()
                    .for_each(|(index, part)| self.vector_part(ui, item, part, index));
            }
            (Type::Text(Meaning::Words) | Type::Any, Value::Text(text)) => {
                literal::words(ui, path, text)
            }
            (Type::Text(Meaning::Color), Value::Text(text)) => literal::color(ui, path, text),
            (&Type::Text(meaning), Value::Text(_)) => self.pick(ui, meaning, false, value),
            (Type::Char, Value::Char(character)) => literal::character(ui, path, character),
            (Type::Option(inner), _) => self.option(ui, inner, value),
            (Type::List(item), Value::List(items)) => {
                items.extend(self.add_button(ui).then(|| self.blank(item)))
            }
            (Type::Map(keys, values), Value::Map(entries)) => {
                let key = self
                    .add_button(ui)
                    .then(|| self.new_key(keys, entries))
                    .flatten();
                entries.extend(key.map(|key| (key, self.blank(values))));
            }
            (Type::Component, _) => self.component_type(ui, value),
            (Type::Any, Value::Struct(None, fields)) if !fields.is_empty() => {}
            _ => match self.definition(ty) {
                Some(Definition::Enum(_, variants)) => variant(ui, path, variants, value),
                Some(Definition::Struct(_))
                    if matches!(value, Value::Struct(..) | Value::Tuple(..) | Value::Name(_)) => {}
                _ => literal::ron(ui, path, value),
            },
        }
    }

    /// The rows below a value's own.
    pub fn tail(&mut self, ui: &mut Ui, ty: &Type, value: &mut Value) {
        match (ty, &mut *value) {
            (Type::Option(_), none) if *none == Value::NONE => {}
            (Type::Option(inner), _) => inside_some(value, |value| self.tail(ui, inner, value)),
            (Type::Vector(item, labels), Value::Tuple(None, items))
                if items.len() == labels.len() =>
            {
                for (items, labels) in items.chunks_mut(2).zip(labels.chunks(2)).skip(1) {
                    labelled(ui, "", "", |ui| {
                        ui.add_space(24.0);
                        items
                            .iter_mut()
                            .zip(labels)
                            .enumerate()
                            .for_each(|(index, part)| self.vector_part(ui, item, part, index));
                    });
                }
            }
            (Type::List(item), Value::List(items)) => self.items(ui, item, items),
            (Type::Map(keys, values), Value::Map(entries)) => {
                self.entries(ui, (keys, values), entries)
            }
            (Type::Any, Value::Struct(None, _)) => {
                _ = ui.indent(self.path.clone(), |ui| self.body(ui, None, value, false))
            }
            (Type::Component, _) => {
                let record = value
                    .name()
                    .and_then(|name| self.context.editor.schema().components.get(name));
                record
                    .into_iter()
                    .for_each(|record| self.body(ui, Some(record), value, false));
            }
            _ => match self.definition(ty) {
                Some(Definition::Struct(record)) => {
                    _ = ui.indent(self.path.clone(), |ui| {
                        self.body(ui, Some(record), value, false)
                    })
                }
                Some(Definition::Enum(_, variants)) => {
                    let variant = variants
                        .iter()
                        .find(|variant| value.name() == Some(&variant.name));
                    self.body(ui, variant, value, true);
                }
                None => {}
            },
        }
    }

    /// One of the two numbers on a row.
    fn vector_part(
        &self,
        ui: &mut Ui,
        ty: &Type,
        (value, label): (&mut Value, &SmolStr),
        column: usize,
    ) {
        let width = if column == 0 {
            (ui.available_width() - ui.spacing().item_spacing.x) / 2.0
        } else {
            ui.available_width()
        };
        let initial: String = label.chars().take(1).collect();
        literal::number(
            ui,
            &format!("{} {label}", self.path),
            &initial,
            ty,
            value,
            width,
        );
    }
}

/// Whether it is a box, or an optional one.
pub(super) fn is_region(ty: &Type) -> bool {
    match ty {
        Type::Option(inner) => is_region(inner),
        Type::Vector(_, labels) => labels[..] == ["x", "y", "width", "height"],
        _ => false,
    }
}

/// Chooses a variant. The fields that the old and the new one share are carried over.
fn variant(ui: &mut Ui, name: &str, variants: &[Record], value: &mut Value) {
    let current = value
        .name()
        .map_or_else(|| value.to_string(), str::to_owned);
    dropdown(ui, name, &current, ui.available_width(), |ui| {
        for variant in variants {
            if choice(ui, variant.name == current, &variant.name, &variant.doc) {
                let old = std::mem::replace(value, variant.blank());
                for (field, kept) in old
                    .fields()
                    .iter()
                    .filter(|(field, _)| variant.field(field).is_some())
                {
                    *value.field_mut(field) = kept.clone();
                }
            }
        }
    });
}
