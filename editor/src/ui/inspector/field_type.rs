//! Chooses the type of a declared field: what kind of value, how many, and within what limits.

use eframe::egui::Ui;
use segue_format::schema::{Definition, Field, Meaning, Record, Type};
use segue_format::{Cause, Schema, Value};
use smol_str::SmolStr;

use super::label::labelled;
use super::literal;
use crate::editing::{Declaration, Edit, Editor};
use crate::ui::widgets::{choice, dropdown};

const CHOICE: &str = "Choice";

/// How many values a field holds.
#[derive(Clone, Copy, PartialEq)]
enum Count {
    One,
    Optional,
    List,
    Named,
}

const COUNTS: [(Count, &str); 4] = [
    (Count::One, "One"),
    (Count::Optional, "One or none"),
    (Count::List, "A list"),
    (Count::Named, "Several, by name"),
];

pub(super) struct TypeChoice<'a> {
    pub editor: &'a Editor,
    /// The field, as `Chest.loot`.
    pub path: &'a str,
    /// Gets those that define its choices.
    pub edits: &'a mut Vec<Edit>,
}

fn kinds() -> [(&'static str, Type); 14] {
    [
        ("Number", Type::Float),
        ("Whole number", Type::Int(i32::MIN.into(), i32::MAX.into())),
        ("Yes or no", Type::Bool),
        ("Text", Type::Text(Meaning::Words)),
        ("Colour", Type::Text(Meaning::Color)),
        (
            "Point",
            Type::Vector(Type::Float.into(), vec!["x".into(), "y".into()]),
        ),
        ("Entity", Type::Text(Meaning::Address)),
        ("Scene", Type::Text(Meaning::Scene)),
        ("Prefab", Type::Text(Meaning::Prefab)),
        ("Image", Type::Text(Meaning::Image)),
        ("Sound", Type::Text(Meaning::Sound)),
        ("Transition", Type::Text(Meaning::Transition)),
        ("Key", Type::Text(Meaning::Input)),
        ("Action", Type::Named(Schema::ACTION.into())),
    ]
}

impl Count {
    fn split(ty: &Type) -> (Self, Type) {
        match ty {
            Type::Option(inner) => (Self::Optional, (**inner).clone()),
            Type::List(inner) => (Self::List, (**inner).clone()),
            Type::Map(key, inner) if **key == Type::Text(Meaning::Words) => {
                (Self::Named, (**inner).clone())
            }
            other => (Self::One, other.clone()),
        }
    }

    fn of(self, kind: Type) -> Type {
        match self {
            Self::One => kind,
            Self::Optional => Type::Option(kind.into()),
            Self::List => Type::List(kind.into()),
            Self::Named => Type::Map(Type::Text(Meaning::Words).into(), kind.into()),
        }
    }
}

impl TypeChoice<'_> {
    /// A default that no longer fits becomes the new type's blank.
    pub fn show(&mut self, ui: &mut Ui, field: &mut Field) {
        let (old_count, old_kind) = Count::split(&field.ty);
        let (mut count, mut kind) = (old_count, old_kind.clone());
        labelled(ui, "type", "", |ui| self.kind(ui, &mut kind));
        labelled(ui, "holds", "", |ui| {
            let shown = COUNTS
                .iter()
                .find(|(other, _)| *other == count)
                .map_or("", |(_, label)| label);
            dropdown(
                ui,
                &format!("{} holds", self.path),
                shown,
                ui.available_width(),
                |ui| {
                    COUNTS
                        .iter()
                        .filter(|(other, label)| choice(ui, *other == old_count, label, ""))
                        .for_each(|(other, _)| count = *other);
                },
            );
        });
        self.limits(ui, &mut kind);
        let variants = self.variants(ui, &kind);
        field.ty = count.of(kind.clone());
        let is_stale = variants.as_ref().is_some_and(|variants| {
            variants
                .iter()
                .all(|variant| variant.blank() != field.default)
        });
        if is_stale || count != old_count || kind.unbounded().0 != old_kind.unbounded().0 {
            let first = variants
                .filter(|_| count == Count::One)
                .and_then(|variants| Some(variants.first()?.blank()));
            field.default = first.unwrap_or_else(|| self.editor.schema().blank(&field.ty));
        }
    }

    fn kind(&mut self, ui: &mut Ui, kind: &mut Type) {
        let is_choice =
            matches!(kind, Type::Named(name) if self.editor.declared().types.contains_key(name));
        let known = kinds()
            .into_iter()
            .find(|(_, ty)| ty == kind.unbounded().0)
            .map(|(label, _)| label);
        let shown = known.unwrap_or(if is_choice { CHOICE } else { "Other" });
        dropdown(
            ui,
            &format!("{} type", self.path),
            shown,
            ui.available_width(),
            |ui| {
                kinds()
                    .into_iter()
                    .filter(|(label, _)| choice(ui, *label == shown, label, ""))
                    .for_each(|(_, ty)| *kind = ty);
                if choice(ui, is_choice, CHOICE, "One of a few names that you list.") {
                    let mut names = (1..).map(|number| {
                        SmolStr::from(format!("{}{}", self.path, "'".repeat(number - 1)))
                    });
                    *kind = Type::Named(
                        names
                            .find(|name| !self.editor.schema().types.contains_key(name))
                            .unwrap_or_default(),
                    );
                }
            },
        );
    }

    fn limits(&self, ui: &mut Ui, kind: &mut Type) {
        let (number @ (Type::Float | Type::Int(..)), range) = kind.unbounded() else {
            return;
        };
        let (number, mut is_limited) = (number.clone(), range.is_some());
        let mut ends = range
            .map_or([0.0, 100.0], |range| [*range.start(), *range.end()])
            .map(Value::from);
        labelled(ui, "range", "With one, the number has a slider.", |ui| {
            ui.checkbox(&mut is_limited, "")
                .accessible_name(format!("Limit {}", self.path));
            let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
            for (end, name) in ends.iter_mut().zip(["from", "to"]).filter(|_| is_limited) {
                literal::number(
                    ui,
                    &format!("{} {name}", self.path),
                    name,
                    &number,
                    end,
                    width,
                );
            }
        });
        *kind = match ends.map(|end| end.as_f64()) {
            _ if !is_limited => number,
            [Some(min), Some(max)] if min <= max => Type::Within(number.into(), min, max),
            _ => return,
        };
    }

    /// A choice's names, typed with commas between them. Gives them if they are new.
    fn variants(&mut self, ui: &mut Ui, kind: &Type) -> Option<Vec<Record>> {
        let Type::Named(key) = kind else { return None };
        let old = self
            .editor
            .declared()
            .types
            .get(key)
            .map(Definition::records);
        let read = |text: &str| {
            let names = Vec::from_iter(text.split([',', ' ']).filter(|name| !name.is_empty()));
            let record = |name: &&str| {
                old.into_iter()
                    .flatten()
                    .find(|old| old.name == *name)
                    .cloned()
                    .unwrap_or_else(|| Record {
                        name: (*name).into(),
                        doc: String::new(),
                        fields: Vec::new(),
                    })
            };
            let variants = Vec::from_iter(names.iter().map(record));
            Declaration::check_choices(&variants)
                .map(|()| variants)
                .map_err(|refusal| Cause::Invalid(refusal.to_string()))
        };
        let mut new = None;
        match old {
            Some(old) => labelled(
                ui,
                "choices",
                "Their names, with commas between them.",
                |ui| {
                    let shown =
                        Vec::from_iter(old.iter().map(|variant| variant.name.as_str())).join(", ");
                    new = literal::parsed(ui, &format!("{} choices", self.path), &shown, read);
                },
            ),
            None if self.editor.schema().types.contains_key(key) => {}
            None => new = read("First, Second").ok(),
        }
        self.edits.extend(new.clone().map(|variants| {
            Edit::Declare(Declaration::Define(
                key.clone(),
                Definition::Enum(key.clone(), variants),
            ))
        }));
        new
    }
}
