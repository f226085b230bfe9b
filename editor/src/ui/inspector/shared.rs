//! What the selected entities have in common, and how one change is carried over to all of them.

use std::sync::Arc;

use foldhash::HashSet;
use segue_format::Value;
use smol_str::SmolStr;

use crate::editing::{Editor, Node, Selection};

/// How many entities are compared to find the fields that differ.
const COMPARED: usize = 200;

#[derive(Default)]
pub(super) struct Shared {
    of: Option<(u64, Arc<Selection>)>,
    /// The components that all have, in the newest one's order.
    pub components: Vec<SmolStr>,
    /// The fields in which they differ, each after its component.
    mixed: HashSet<(SmolStr, SmolStr)>,
}

impl Shared {
    pub fn follow(&mut self, editor: &Editor) {
        if self.of.as_ref().is_some_and(|(revision, old)| {
            *revision == editor.revision() && Arc::ptr_eq(old, editor.selection())
        }) {
            return;
        }
        *self = Self {
            of: Some((editor.revision(), editor.selection().clone())),
            ..Self::default()
        };
        let mut nodes = editor
            .selection()
            .iter()
            .rev()
            .filter_map(|id| editor.view().get(id));
        let Some(newest) = nodes.next() else { return };
        let common = newest.component_names().filter(|&name| {
            name != "Transform"
                && nodes
                    .clone()
                    .all(|node| node.component_names().any(|own| own == name))
        });
        self.components = ["Transform"]
            .into_iter()
            .chain(common)
            .map(SmolStr::new)
            .collect();
        for name in &self.components {
            let shown = completed(editor, &value_of(editor, newest, name));
            for other in nodes
                .clone()
                .take(COMPARED)
                .map(|node| completed(editor, &value_of(editor, node, name)))
            {
                let differing = shown
                    .fields()
                    .iter()
                    .chain(other.fields())
                    .filter(|(field, _)| shown.field(field) != other.field(field));
                self.mixed
                    .extend(differing.map(|(field, _)| (name.clone(), field.clone())));
                self.mixed.extend(
                    (shown.items() != other.items()).then(|| (name.clone(), "value".into())),
                );
            }
        }
    }

    pub fn mixed_fields(&self, component: &str) -> Vec<SmolStr> {
        self.mixed
            .iter()
            .filter(|(name, _)| name == component)
            .map(|(_, field)| field.clone())
            .collect()
    }
}

/// An entity's component. One that it lacks, as it may a `Transform`, has no fields.
pub(super) fn value_of(editor: &Editor, node: &Node, component: &str) -> Value {
    node.value(component, editor.schema())
        .unwrap_or_else(|| Value::named(component, []))
}

/// A component with the defaults of the fields that it leaves out.
pub(super) fn completed(editor: &Editor, component: &Value) -> Value {
    let record = component
        .name()
        .and_then(|name| editor.schema().components.get(name));
    let mut whole = record.map_or_else(|| component.clone(), |record| record.defaults());
    whole.overlay(component);
    whole
}

/// What `own` becomes when the value that was shown goes from `old` to `new`. The parts that did not
/// change stay its own, so setting the `x` of several positions leaves each its `y`.
pub(super) fn carried_over(own: &Value, old: &Value, new: &Value) -> Value {
    let is_alike = |value: &Value| {
        std::mem::discriminant(value) == std::mem::discriminant(new)
            && value.name() == new.name()
            && value.items().len() == new.items().len()
    };
    let mut result = own.clone();
    match new {
        _ if old == new => {}
        _ if own == old || !is_alike(own) || !is_alike(old) => result.clone_from(new),
        Value::Tuple(_, items) | Value::List(items) => {
            result
                .each_item()
                .zip(old.items().iter().zip(items))
                .for_each(|(own, (old, new))| *own = carried_over(own, old, new));
        }
        Value::Struct(_, fields) => {
            old.fields()
                .iter()
                .filter(|(field, _)| new.field(field).is_none())
                .for_each(|(field, _)| result.remove_field(field));
            for (field, new) in fields
                .iter()
                .filter(|(field, new)| old.field(field) != Some(new))
            {
                *result.field_mut(field) = own
                    .field(field)
                    .zip(old.field(field))
                    .map_or_else(|| new.clone(), |(own, old)| carried_over(own, old, new));
            }
        }
        _ => result.clone_from(new),
    }
    result
}
