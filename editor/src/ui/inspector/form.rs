//! Lays out the widgets for a value of any type, and changes the value as they are used.

use eframe::egui::{self, Align, Layout, RichText, Ui};
use egui_material_icons::icons;
use segue_format::Value;
use segue_format::schema::{Definition, Meaning, Record, Type};
use smol_str::SmolStr;

use super::{literal, picker};
use crate::ui::widgets::{dropdown, icon_button};
use crate::ui::{Context, theme};

pub(super) struct Form<'a, 'c> {
    context: &'a mut Context<'c>,
    /// The way to the present value, such as "Trigger on_enter 1 scene". It names the widgets.
    path: String,
    /// The record that holds the present field, for pickers that depend on the fields beside them.
    siblings: Value,
    /// The fields that this entity writes over its prefab's.
    pub overridden: Option<&'a Value>,
    /// The field whose override is to be dropped.
    pub reverted: Option<SmolStr>,
}

/// A row with a label in the left column.
pub(super) fn labelled(
    ui: &mut Ui,
    label: &str,
    doc: &str,
    marked: bool,
    add: impl FnOnce(&mut Ui),
) {
    ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(theme::LABEL, ui.spacing().interact_size.y),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(theme::LABEL);
                let text = RichText::new(label).color(if marked {
                    theme::ACCENT
                } else {
                    theme::TEXT_WEAK
                });
                let response = ui.add(egui::Label::new(text).truncate());
                if !doc.is_empty() {
                    response.on_hover_text(doc);
                }
            },
        );
        add(ui);
    });
}

impl<'a, 'c> Form<'a, 'c> {
    pub fn new(context: &'a mut Context<'c>, owner: &str) -> Self {
        Self {
            context,
            path: owner.to_owned(),
            siblings: Value::default(),
            overridden: None,
            reverted: None,
        }
    }

    /// The fields of a component, a struct or a variant. With no record, those that are written.
    /// If `prune`, a field that is changed to its default is left out.
    pub fn body(&mut self, ui: &mut Ui, record: Option<&Record>, value: &mut Value, prune: bool) {
        let outer = std::mem::replace(&mut self.siblings, value.clone());
        if let Some(record) = record.filter(|record| record.is_positional()) {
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
        let overridden = self.overridden.take();
        let marked = overridden.is_some_and(|own| own.field(name).is_some());
        self.within(name, |form| {
            labelled(ui, name, doc, marked, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if marked
                        && icon_button(
                            ui,
                            icons::ICON_UNDO,
                            &format!("Revert {} to the prefab's", form.path),
                        )
                        .clicked()
                    {
                        form.reverted = Some(name.into());
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        form.head(ui, ty, value)
                    });
                });
            });
            form.tail(ui, ty, value);
        });
        self.overridden = overridden;
    }

    fn within(&mut self, name: &str, show: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        self.path += &format!(" {name}");
        show(self);
        self.path.truncate(length);
    }

    /// The part of a value that fits on its row. A value that is not of its type is shown as text.
    fn head(&mut self, ui: &mut Ui, ty: &Type, value: &mut Value) {
        let (path, schema) = (&*self.path, self.context.editor.schema());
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
            (&Type::Text(meaning), Value::Text(_)) => picker::show(
                ui,
                self.context,
                path,
                meaning,
                &self.siblings,
                value,
                false,
            ),
            (Type::Option(inner), _) => self.option(ui, inner, value),
            (Type::List(item), Value::List(items)) => {
                if icon_button(ui, icons::ICON_ADD, &format!("Add to {path}")).clicked() {
                    items.push(schema.blank(item));
                }
            }
            (Type::Any, Value::Struct(None, fields)) if !fields.is_empty() => {}
            (Type::Named(name), _) => match schema.types.get(name) {
                Some(Definition::Enum(_, variants)) => variant(ui, path, variants, value),
                Some(Definition::Struct(_)) => {}
                None => literal::ron(ui, path, value),
            },
            _ => literal::ron(ui, path, value),
        }
    }

    /// The rows below a value's own.
    fn tail(&mut self, ui: &mut Ui, ty: &Type, value: &mut Value) {
        let schema = self.context.editor.schema();
        match (ty, &mut *value) {
            (Type::Option(_), none) if *none == Value::NONE => {}
            (Type::Option(inner), _) => inside_some(value, |value| self.tail(ui, inner, value)),
            (Type::Vector(item, labels), Value::Tuple(None, items))
                if items.len() == labels.len() =>
            {
                for (items, labels) in items.chunks_mut(2).zip(labels.chunks(2)).skip(1) {
                    labelled(ui, "", "", false, |ui| {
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
            (Type::Any, Value::Struct(None, _)) => {
                _ = ui.indent(self.path.clone(), |ui| self.body(ui, None, value, false))
            }
            (Type::Named(name), _) => match schema.types.get(name) {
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
            _ => {}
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

    fn option(&mut self, ui: &mut Ui, inner: &Type, value: &mut Value) {
        if let &Type::Text(meaning) = inner
            && !matches!(meaning, Meaning::Words | Meaning::Color)
        {
            return inside_some(value, |value| {
                picker::show(
                    ui,
                    self.context,
                    &self.path,
                    meaning,
                    &self.siblings,
                    value,
                    true,
                )
            });
        }
        let mut is_set = *value != Value::NONE;
        if ui
            .checkbox(&mut is_set, "")
            .accessible_name(format!("Set {}", self.path))
            .changed()
        {
            *value = if is_set {
                self.first_value(inner)
            } else {
                Value::NONE
            };
        }
        if is_set {
            inside_some(value, |value| self.head(ui, inner, value));
        }
    }

    /// What an option starts as. A size or a box starts as that of the image beside it, or of the
    /// screen, since one of nothing would make its entity vanish.
    fn first_value(&self, ty: &Type) -> Value {
        let view = self.context.editor.view();
        let image = self
            .siblings
            .field("image")
            .and_then(Value::as_str)
            .and_then(|path| view.image(&path.into()));
        let (corner, size) = image.map_or((-view.list.screen / 2.0, view.list.screen), |image| {
            (bevy_math::Vec2::ZERO, image.extent())
        });
        match ty {
            Type::Vector(_, labels)
                if labels.len() == 2 && self.siblings.field("image").is_some() =>
            {
                size.to_array().into()
            }
            Type::Vector(_, labels) if labels.iter().any(|label| label == "width") => {
                [corner.x, corner.y, size.x, size.y].into()
            }
            _ => self.context.editor.schema().blank(ty),
        }
    }

    fn items(&mut self, ui: &mut Ui, ty: &Type, items: &mut Vec<Value>) {
        let mut removed = None;
        for (index, item) in items.iter_mut().enumerate() {
            self.within(&(index + 1).to_string(), |form| {
                theme::card().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                            if icon_button(ui, icons::ICON_CLOSE, &format!("Remove {}", form.path))
                                .clicked()
                            {
                                removed = Some(index);
                            }
                            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                                form.head(ui, ty, item)
                            });
                        });
                    });
                    form.tail(ui, ty, item);
                });
            });
        }
        removed
            .into_iter()
            .for_each(|index| _ = items.remove(index));
    }
}

/// Edits what an option holds, whether or not its `Some` is written.
fn inside_some(value: &mut Value, edit: impl FnOnce(&mut Value)) {
    let mut inner = value.without_some().clone();
    edit(&mut inner);
    if inner != *value.without_some() {
        *value = inner;
    }
}

/// Chooses a variant. The fields that the old and the new one share are carried over.
fn variant(ui: &mut Ui, name: &str, variants: &[Record], value: &mut Value) {
    let current = value
        .name()
        .map_or_else(|| value.to_string(), str::to_owned);
    dropdown(ui, name, &current, ui.available_width(), |ui| {
        for variant in variants {
            let choice = ui.selectable_label(variant.name == current, variant.name.as_str());
            let choice = if variant.doc.is_empty() {
                choice
            } else {
                choice.on_hover_text(&variant.doc)
            };
            if choice.clicked() && variant.name != current {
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
