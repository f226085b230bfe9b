//! From a Rust value to the [`Value`] that a file would hold.

use bevy_reflect::{PartialReflect, Reflect, ReflectRef};
use bevy_transform::components::Transform;
use segue_format::Value;

use super::form::{FormId, Forms, Record, Shape, Style, field, variant_name};
use super::{ComponentIndex, ComponentType, Types};
use crate::components::Placement;

impl Types {
    /// One of Bevy's transforms as the file's `Transform`.
    pub(crate) fn encode_placement(&self, transform: &Transform) -> Value {
        self.encode(ComponentIndex::PLACEMENT, &Placement::from(transform))
    }

    /// A component of whichever type, if files can name that.
    pub(crate) fn encode_any(&self, value: &dyn Reflect) -> Option<Value> {
        if let Some(transform) = value.downcast_ref() {
            return Some(self.encode_placement(transform));
        }
        let index = self.index_of(value.reflect_short_type_path())?;
        let info = self.forms[self.get(index).form].info?;
        (info.type_id() == value.as_any().type_id()).then(|| self.encode(index, value))
    }

    /// A component as a live entity would show it, so that converting a transform is no change.
    pub(crate) fn encode_as_spawned(&self, index: ComponentIndex, value: &dyn Reflect) -> Value {
        match value.downcast_ref::<Placement>() {
            Some(placement) => self.encode_placement(&placement.into()),
            None => self.encode(index, value),
        }
    }

    /// A component of the type `index`, with every field that a file could hold.
    pub(crate) fn encode(&self, index: ComponentIndex, value: &dyn PartialReflect) -> Value {
        self.encode_in(Detail::Whole, index, value)
    }

    /// The same, without the fields that are [`Unsaved`](super::Unsaved).
    pub(crate) fn encode_saved(&self, index: ComponentIndex, value: &dyn PartialReflect) -> Value {
        self.encode_in(Detail::Saved, index, value)
    }

    fn encode_in(
        &self,
        detail: Detail,
        index: ComponentIndex,
        value: &dyn PartialReflect,
    ) -> Value {
        let encoder = self.forms.encoder(detail);
        let ComponentType { name, form, .. } = *self.get(index);
        let whole = match &self.forms[form].shape {
            Shape::Record(record) if record.style == Style::Named && !record.fields.is_empty() => {
                let fields = encoder.fields(record, value);
                let written = fields.filter_map(|(name, value)| Some((name.into(), value?)));
                Some(Value::Struct(Some(name.into()), written.collect()))
            }
            Shape::Record(record) => encoder.record(Some(name), record, value),
            _ => encoder
                .value(form, value)
                .map(|inner| Value::Tuple(Some(name.into()), vec![inner])),
        };
        whole.unwrap_or_else(|| Value::Name(name.into()))
    }
}

/// Which fields are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Whole,
    /// Not the unsaved ones. One that is known by its position is written blank.
    Saved,
    /// Not the blank ones.
    Brief,
}

#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    forms: &'a Forms,
    detail: Detail,
}

impl Forms {
    pub(super) fn encoder(&self, detail: Detail) -> Encoder<'_> {
        Encoder {
            forms: self,
            detail,
        }
    }

    pub(super) fn encode(&self, form: FormId, value: &dyn PartialReflect) -> Option<Value> {
        self.encoder(Detail::Whole).value(form, value)
    }
}

impl Encoder<'_> {
    /// Nothing if the value holds something that no file can, such as an `Entity`.
    pub fn value(&self, form: FormId, value: &dyn PartialReflect) -> Option<Value> {
        Some(match (&self.forms[form].shape, value.reflect_ref()) {
            (Shape::Leaf(leaf), _) => (leaf.write)(value),
            (Shape::Record(record), _) => self.record(None, record, value)?,
            (Shape::Enum(_, variants), _) => {
                let variant = variants
                    .iter()
                    .find(|variant| variant.name == variant_name(value))?;
                self.record(Some(variant.name), variant, value)?
            }
            (Shape::Option(_), _) if variant_name(value) == "None" => Value::NONE,
            (Shape::Option(inner), _) => match self.value(*inner, field(value, 0))? {
                nested if matches!(self.forms[*inner].shape, Shape::Option(_)) => {
                    Value::Tuple(Some("Some".into()), vec![nested])
                }
                plain => plain,
            },
            (Shape::List(item), ReflectRef::List(list)) => {
                Value::List(self.items(*item, list.iter())?)
            }
            (Shape::Set(item), ReflectRef::Set(set)) => {
                let mut items = self.items(*item, set.iter())?;
                items.sort_by_cached_key(Value::to_string);
                Value::List(items)
            }
            (Shape::Map(key, item), ReflectRef::Map(map)) => {
                let entry = |(name, value)| self.value(*key, name).zip(self.value(*item, value));
                let mut entries: Vec<_> = map.iter().map(entry).collect::<Option<_>>()?;
                entries.sort_by_cached_key(|(key, _)| key.to_string());
                Value::Map(entries)
            }
            (Shape::StandIn(stand_in), _) => {
                self.value(stand_in.form, &*(stand_in.written)(value)?)?
            }
            (Shape::Serde(_, serialize), _) => {
                let value = serialize.get_serializable(value.try_as_reflect()?);
                ron::to_string(&*value).ok()?.parse().ok()?
            }
            _ => return None,
        })
    }

    fn items<'v>(
        &self,
        form: FormId,
        items: impl Iterator<Item = &'v dyn PartialReflect>,
    ) -> Option<Vec<Value>> {
        items.map(|item| self.value(form, item)).collect()
    }

    fn fields(
        &self,
        record: &Record,
        value: &dyn PartialReflect,
    ) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let fields = record.fields.iter().enumerate();
        fields.filter_map(move |(index, part)| {
            let (value, blank) = (field(value, index), || self.forms.blank(part.form));
            let is_left_out = match self.detail {
                Detail::Whole => false,
                Detail::Saved => {
                    part.is_unsaved()
                        || record.style == Style::Named
                            && self.forms.is_closed(part.form)
                            && !matches!(self.forms[part.form].shape, Shape::Closed)
                }
                Detail::Brief => {
                    blank().and_then(|blank| blank.reflect_partial_eq(value)) == Some(true)
                }
            };
            match record.style {
                _ if !is_left_out => Some((part.name, self.value(part.form, value))),
                Style::Named => None,
                _ => Some((
                    part.name,
                    blank().and_then(|blank| self.value(part.form, &*blank)),
                )),
            }
        })
    }

    fn record(
        &self,
        name: Option<&str>,
        record: &Record,
        value: &dyn PartialReflect,
    ) -> Option<Value> {
        if let Some(inner) = self.forms.inlined(record) {
            return self.record(name, inner, field(value, 0));
        }
        let (name, fields) = (name.map(Into::into), self.fields(record, value));
        Some(if record.fields.is_empty() {
            name.map(Value::Name).unwrap_or_default()
        } else if record.style == Style::Named {
            let fields = fields.map(|(name, value)| Some((name.into(), value?)));
            Value::Struct(name, fields.collect::<Option<_>>()?)
        } else {
            Value::Tuple(name, fields.map(|(_, value)| value).collect::<Option<_>>()?)
        })
    }
}
