//! From a Rust value to the [`Value`] that a file would hold.

use bevy_reflect::{PartialReflect, Reflect, ReflectRef};
use bevy_transform::components::Transform;
use segue_format::Value;

use super::form::{FormId, Forms, Record, Shape, Style, field, variant_name};
use super::{ComponentIndex, Types};
use crate::components::Placement;

impl Types {
    /// One of Bevy's transforms as the file's `Transform`.
    pub(crate) fn encode_placement(&self, transform: &Transform) -> Value {
        self.encode(ComponentIndex::PLACEMENT, &Placement::from(transform))
    }

    /// A component as a live entity would show it, so that converting a transform is no change.
    pub(crate) fn encode_as_spawned(&self, index: ComponentIndex, value: &dyn Reflect) -> Value {
        match value.downcast_ref::<Placement>() {
            Some(placement) => self.encode_placement(&placement.into()),
            None => self.encode(index, value),
        }
    }

    /// A component of the type `index`, with every field written.
    pub(crate) fn encode(&self, index: ComponentIndex, value: &dyn PartialReflect) -> Value {
        let component = self.get(index);
        match &self.forms[component.form].shape {
            Shape::Record(record) => self.forms.record(Some(component.name), record, value),
            _ => Value::Tuple(
                Some(component.name.into()),
                vec![self.forms.encode(component.form, value)],
            ),
        }
    }
}

impl Forms {
    pub(super) fn encode(&self, form: FormId, value: &dyn PartialReflect) -> Value {
        let in_order = |mut items: Vec<Value>| {
            items.sort_by_cached_key(Value::to_string);
            items
        };
        match (&self[form].shape, value.reflect_ref()) {
            (Shape::Leaf(leaf), _) => (leaf.write)(value),
            (Shape::Record(record), _) => self.record(None, record, value),
            (Shape::Enum(_, variants), _) => {
                let variant = variants
                    .iter()
                    .find(|variant| variant.name == variant_name(value));
                variant
                    .map(|variant| self.record(Some(variant.name), variant, value))
                    .unwrap_or_default()
            }
            (Shape::Option(_), _) if variant_name(value) == "None" => Value::NONE,
            (Shape::Option(inner), _) => match self.encode(*inner, field(value, 0)) {
                nested if matches!(self[*inner].shape, Shape::Option(_)) => {
                    Value::Tuple(Some("Some".into()), vec![nested])
                }
                plain => plain,
            },
            (Shape::List(item), ReflectRef::List(list)) => {
                Value::List(list.iter().map(|value| self.encode(*item, value)).collect())
            }
            (Shape::Set(item), ReflectRef::Set(set)) => Value::List(in_order(
                set.iter().map(|value| self.encode(*item, value)).collect(),
            )),
            (Shape::Map(key, item), ReflectRef::Map(map)) => {
                let entry = |(name, value)| (self.encode(*key, name), self.encode(*item, value));
                let mut entries: Vec<_> = map.iter().map(entry).collect();
                entries.sort_by_cached_key(|(key, _)| key.to_string());
                Value::Map(entries)
            }
            (Shape::StandIn(stand_in), _) => {
                self.encode(stand_in.form, &*(stand_in.written)(value))
            }
            (Shape::Serde(_, serialize), _) => {
                let text = value
                    .try_as_reflect()
                    .and_then(|value| ron::to_string(&*serialize.get_serializable(value)).ok());
                text.and_then(|text| text.parse().ok()).unwrap_or_default()
            }
            _ => Value::default(),
        }
    }

    fn record(&self, name: Option<&str>, record: &Record, value: &dyn PartialReflect) -> Value {
        if let Some(inner) = self.inlined(record) {
            return self.record(name, inner, field(value, 0));
        }
        let name = name.map(Into::into);
        let values = record
            .fields
            .iter()
            .enumerate()
            .map(|(index, part)| self.encode(part.form, field(value, index)));
        if record.fields.is_empty() {
            name.map(Value::Name).unwrap_or_default()
        } else if record.style == Style::Named {
            Value::Struct(
                name,
                record
                    .fields
                    .iter()
                    .map(|field| field.name.into())
                    .zip(values)
                    .collect(),
            )
        } else {
            Value::Tuple(name, values.collect())
        }
    }
}
