//! The parts of a form that hold other values: lists, maps, and components of any type.

use eframe::egui::{Align, Layout, Ui};
use egui_material_icons::icons;
use segue_format::Value;
use segue_format::schema::{Definition, Type};

use super::form::Form;
use super::literal;
use crate::ui::theme;
use crate::ui::widgets::{choice, dropdown, icon_button};

/// What the buttons on an item ask for.
#[derive(Clone, Copy)]
enum Shuffle {
    Remove,
    Raise,
}

impl Form<'_, '_> {
    pub(super) fn add_button(&self, ui: &mut Ui) -> bool {
        icon_button(ui, icons::ICON_ADD, &format!("Add to {}", self.path)).clicked()
    }

    pub(super) fn items(&mut self, ui: &mut Ui, ty: &Type, items: &mut Vec<Value>) {
        self.cards(
            ui,
            items,
            true,
            |form, ui, item| form.head(ui, ty, item),
            |form, ui, item| form.tail(ui, ty, item),
        );
    }

    /// A key cannot be changed to one that the map has already.
    pub(super) fn entries(
        &mut self,
        ui: &mut Ui,
        (keys, values): (&Type, &Type),
        entries: &mut Vec<(Value, Value)>,
    ) {
        let taken = Vec::from_iter(entries.iter().map(|(key, _)| key.clone()));
        let key = |form: &mut Self, ui: &mut Ui, (key, _): &mut (Value, Value)| {
            let mut new = key.clone();
            form.within("key", |form| form.head(ui, keys, &mut new));
            if !taken.contains(&new) {
                *key = new;
            }
        };
        self.cards(ui, entries, false, key, |form, ui, (_, value)| {
            match (values, form.definition(values)) {
                (_, Some(Definition::Struct(record))) => form.body(ui, Some(record), value, false),
                _ => form.field(ui, "value", "", values, value),
            }
        });
    }

    /// A key that a map does not have yet, if its type has one left.
    pub(super) fn new_key(&self, ty: &Type, entries: &[(Value, Value)]) -> Option<Value> {
        let nth = |number: usize| match (ty.unbounded().0, self.definition(ty)) {
            (Type::Int(..) | Type::Float, _) => {
                Some(Value::from(self.blank(ty).as_f64()? + number as f64))
            }
            (Type::Text(_) | Type::Any, _) => Some(if number == 0 {
                "new".into()
            } else {
                Value::Text(format!("new-{}", number + 1))
            }),
            (Type::Char, _) => ('a'..).nth(number).map(Value::Char),
            (Type::Bool, _) => Some(Value::Bool(number > 0)),
            (_, Some(Definition::Enum(_, variants))) => Some(variants.get(number)?.blank()),
            _ => Some(self.blank(ty)),
        };
        (0..=entries.len())
            .filter_map(nth)
            .find(|new| entries.iter().all(|(key, _)| key != new))
    }

    fn cards<T>(
        &mut self,
        ui: &mut Ui,
        items: &mut Vec<T>,
        is_ordered: bool,
        head: impl Fn(&mut Self, &mut Ui, &mut T),
        tail: impl Fn(&mut Self, &mut Ui, &mut T),
    ) {
        let mut asked = None;
        for (index, item) in items.iter_mut().enumerate() {
            self.within(&(index + 1).to_string(), |form| {
                theme::card(ui).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                            asked = asked.or(form
                                .item_buttons(ui, is_ordered && index > 0)
                                .map(|shuffle| (shuffle, index)));
                            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                                head(form, ui, item)
                            });
                        });
                    });
                    tail(form, ui, item);
                });
            });
        }
        match asked {
            Some((Shuffle::Remove, index)) => _ = items.remove(index),
            Some((Shuffle::Raise, index)) => items.swap(index - 1, index),
            None => {}
        }
    }

    fn item_buttons(&self, ui: &mut Ui, can_rise: bool) -> Option<Shuffle> {
        let remove = icon_button(ui, icons::ICON_CLOSE, &format!("Remove {}", self.path)).clicked();
        let raise = can_rise
            && icon_button(
                ui,
                icons::ICON_ARROW_UPWARD,
                &format!("Move up {}", self.path),
            )
            .clicked();
        remove
            .then_some(Shuffle::Remove)
            .or(raise.then_some(Shuffle::Raise))
    }

    /// Chooses a component's type. One that the schema does not have is typed as it is written.
    pub(super) fn component_type(&self, ui: &mut Ui, value: &mut Value) {
        let editor = self.context.editor;
        let known = value
            .name()
            .and_then(|name| editor.schema().components.get(name));
        let width = if known.is_some() {
            ui.available_width()
        } else {
            72.0
        };
        dropdown(
            ui,
            &format!("{} type", self.path),
            known.map_or("Other", |record| &record.name),
            width,
            |ui| {
                // The game's own are the likely ones, and come last in the schema.
                for record in editor.schema().components.values().rev() {
                    if choice(ui, known == Some(record), &record.name, &record.doc) {
                        *value = editor.blank(record);
                    }
                }
                if choice(
                    ui,
                    known.is_none(),
                    "Other",
                    "One that has no type here, typed as it is written.",
                ) {
                    *value = editor.schema().blank(&Type::Component);
                }
            },
        );
        if known.is_none() {
            literal::ron(ui, &self.path, value);
        }
    }
}
