//! One component of the selection: its title, and its fields.

use eframe::egui::{self, RichText, Ui};
use egui_material_icons::icons;
use segue_format::Value;

use super::Subject;
use super::form::Form;
use super::label::Settle;
use super::shared::{carried_over, completed};
use crate::editing::{Edit, Node, Overrides};
use crate::ui::widgets::icon_button;
use crate::ui::{Context, theme};

impl Subject<'_> {
    pub(super) fn component(&self, ui: &mut Ui, context: &mut Context, old: &Value) {
        let name = old.name().unwrap_or_default();
        let written = self
            .authored
            .component(name)
            .filter(|_| self.editor.instance_of(&self.node.id).is_some());
        // A `Transform` is there whether or not the prefab writes one.
        let has_base = self.node.inherits(name) || name == "Transform";
        let by_field = written.filter(|own| has_base && own.items().is_empty());
        self.title(ui, context, old, written.is_some() && by_field.is_none());

        let mut new = old.clone();
        let mut form = Form::new(context, name);
        (form.overridden, form.mixed) = (by_field, self.shared.mixed_fields(name));
        form.unappliable = (name == "Transform" && self.node.is_instance()).then_some("position");
        form.body(
            ui,
            self.editor.schema().components.get(name),
            &mut new,
            false,
        );
        if name == "Streamed" {
            ui.weak("It loads only near a StreamAnchor. Give one to the hero or the camera.");
        }
        if let Some((settle, field)) = form.settled {
            context.emit(self.settle(settle, Overrides::Field(name.into(), field)));
        } else if new != *old {
            let field = new
                .fields()
                .iter()
                .find(|(field, value)| old.field(field) != Some(value))
                .map(|(field, _)| field.as_str());
            let [old, new] = [old, &new].map(|value| completed(self.editor, value));
            self.gesture(
                context,
                (name, field),
                self.each(|node| [self.changed(node, &old, &new, field)]),
            );
        }
    }

    /// The edit that does to an entity's component, or to one field of it, what was done to the one shown.
    fn changed(&self, node: &Node, old: &Value, new: &Value, field: Option<&str>) -> Edit {
        let name = new.name().unwrap_or_default();
        let own = carried_over(
            &completed(self.editor, &self.value_of(node, name)),
            old,
            new,
        );
        match field.and_then(|field| Some((field, own.field(field)?))) {
            Some((field, value)) => Edit::field(&node.id, name, field, value.clone()),
            None => Edit::Merge(node.id.clone(), own),
        }
    }

    fn settle(&self, settle: Settle, which: Overrides) -> Edit {
        match settle {
            Settle::Apply => Edit::Apply(self.node.id.clone(), which),
            Settle::Revert => self.each(|node| {
                self.editor
                    .instance_of(&node.id)
                    .map(|_| Edit::Revert(node.id.clone(), which.clone()))
            }),
        }
    }

    /// One that `is_override` as a whole has the buttons that its fields otherwise have.
    fn title(&self, ui: &mut Ui, context: &mut Context, value: &Value, is_override: bool) {
        let (name, colors) = (value.name().unwrap_or_default(), theme::of(ui));
        let doc = self.editor.schema().components.get(name).map_or(
            "A component of the game's own, edited as it is written.",
            |record| &record.doc,
        );
        let title = |ui: &mut Ui| {
            let label = ui.label(RichText::new(name).color(if is_override {
                colors.accent
            } else {
                colors.text_strong
            }));
            if !doc.is_empty() {
                label.on_hover_text(doc);
            }
        };
        egui::Sides::new().show(ui, title, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if name != "Transform"
                && icon_button(ui, icons::ICON_CLOSE, &format!("Remove {name}")).clicked()
            {
                context
                    .emit(self.each(|node| [Edit::RemoveComponent(node.id.clone(), name.into())]));
            }
            if icon_button(
                ui,
                icons::ICON_CONTENT_COPY,
                &format!("Copy {name}, to paste onto other entities"),
            )
            .clicked()
            {
                ui.ctx()
                    .copy_text(completed(self.editor, value).to_string());
            }
            if let Some(settle) = is_override
                .then(|| Settle::buttons(ui, name, true))
                .flatten()
            {
                context.emit(self.settle(settle, Overrides::Component(name.into())));
            }
        });
    }
}
