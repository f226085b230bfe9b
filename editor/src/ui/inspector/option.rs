//! The part of a form for a value that may be left out.

use bevy_math::Vec2;
use eframe::egui::Ui;
use segue_format::Value;
use segue_format::schema::{Meaning, Type};

use super::form::{Form, is_region};

impl Form<'_, '_> {
    pub(super) fn option(&mut self, ui: &mut Ui, inner: &Type, value: &mut Value) {
        if let &Type::Text(meaning) = inner
            && !matches!(meaning, Meaning::Words | Meaning::Color)
        {
            return inside_some(value, |value| self.pick(ui, meaning, true, value));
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
        let editor = self.context.editor;
        let screen = Vec2::new(
            editor.project().screen.0 as f32,
            editor.project().screen.1 as f32,
        );
        let image = self.image().and_then(|path| editor.image(&path));
        let (corner, size) = image.map_or((-screen / 2.0, screen), |image| {
            (Vec2::ZERO, image.extent())
        });
        match ty {
            Type::Vector(_, labels)
                if labels.len() == 2 && self.siblings.field("image").is_some() =>
            {
                size.to_array().into()
            }
            _ if is_region(ty) => [corner.x, corner.y, size.x, size.y].into(),
            _ => self.blank(ty),
        }
    }
}

/// Edits what an option holds, whether or not its `Some` is written.
pub(super) fn inside_some(value: &mut Value, edit: impl FnOnce(&mut Value)) {
    let mut inner = value.without_some().clone();
    edit(&mut inner);
    if inner != *value.without_some() {
        *value = inner;
    }
}
