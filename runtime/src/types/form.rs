//! How each Rust type is written in a file, worked out once from its reflection data.

use std::any::TypeId;
use std::ops::Index;

use bevy_ecs::entity::Entity;
use bevy_reflect::array::DynamicArray;
use bevy_reflect::attributes::CustomAttributes;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::map::DynamicMap;
use bevy_reflect::set::DynamicSet;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{
    NamedField, PartialReflect, Reflect, ReflectDeserialize, ReflectFromReflect, ReflectMut,
    ReflectRef, ReflectSerialize, TypeInfo, TypeRegistry, UnnamedField,
};
use foldhash::HashMap;

use super::leaf::Leaf;
use super::stand_in::StandIn;

/// Marks a variant whose one field, a struct, has its own fields written directly in the variant:
/// `Go(scene: "cave")` for `Go(Entry)`.
#[derive(Reflect)]
pub(crate) struct Inline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FormId(usize);

/// The forms of all the types reached so far. Types may refer to each other in a loop.
#[derive(Clone, Default)]
pub(super) struct Forms {
    forms: Vec<Form>,
    by_type: HashMap<TypeId, FormId>,
}

#[derive(Clone)]
pub(super) struct Form {
    pub info: Option<&'static TypeInfo>,
    pub shape: Shape,
    pub from_reflect: Option<ReflectFromReflect>,
    pub default: Option<ReflectDefault>,
}

#[derive(Clone)]
pub(super) enum Shape {
    Leaf(Leaf),
    Record(Record),
    Enum(&'static str, Vec<Record>),
    Option(FormId),
    List(FormId),
    Set(FormId),
    Map(FormId, FormId),
    /// A type that reflection cannot see into, but serde can.
    Serde(ReflectDeserialize, ReflectSerialize),
    /// A type that is written as another.
    StandIn(StandIn),
    /// A type that cannot be written in a file.
    Closed,
}

/// A struct, a tuple, an array or a variant.
#[derive(Clone)]
pub(super) struct Record {
    pub name: &'static str,
    pub doc: &'static str,
    pub style: Style,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `(x: 1)`, or no fields at all.
    Named,
    /// `(1, 2)`.
    Positional,
    /// One of glam's vectors, which has named fields but is written by position.
    Vector,
    /// See [`Inline`].
    Inline,
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub form: FormId,
    /// What `#[reflect(@…)]` says of it.
    pub attributes: Option<&'static CustomAttributes>,
}

impl Field {
    pub fn is_unsaved(&self) -> bool {
        self.attributes
            .is_some_and(|attributes| attributes.get::<super::Unsaved>().is_some())
    }
}

impl Index<FormId> for Forms {
    type Output = Form;

    #[inline]
    fn index(&self, id: FormId) -> &Form {
        &self.forms[id.0]
    }
}

impl Forms {
    pub fn add(&mut self, ty: TypeId, registry: &TypeRegistry) -> FormId {
        if let Some(&id) = self.by_type.get(&ty) {
            return id;
        }
        let info = registry.get_type_info(ty);
        let unexamined = Form {
            info,
            shape: Shape::Closed,
            from_reflect: registry.get_type_data(ty).cloned(),
            default: registry.get_type_data(ty).cloned(),
        };
        let id = self.insert(ty, unexamined);
        if let Some(info) = info {
            self.forms[id.0].shape =
                Leaf::of(ty).map_or_else(|| self.shape(info, registry), Shape::Leaf);
        }
        id
    }

    pub fn insert(&mut self, ty: TypeId, form: Form) -> FormId {
        let id = FormId(self.forms.len());
        self.by_type.insert(ty, id);
        self.forms.push(form);
        id
    }

    fn shape(&mut self, info: &'static TypeInfo, registry: &TypeRegistry) -> Shape {
        let (name, doc) = (
            info.ty().ident().unwrap_or_default(),
            info.docs().unwrap_or_default(),
        );
        let record = |name, style, fields| {
            Shape::Record(Record {
                name,
                doc,
                style,
                fields,
            })
        };
        match info {
            _ if is_transient(info) => Shape::Closed,
            TypeInfo::Struct(fields) => {
                let style = if is_glam_vector(info) {
                    Style::Vector
                } else {
                    Style::Named
                };
                record(name, style, self.named(fields.iter(), registry))
            }
            TypeInfo::TupleStruct(fields) => record(
                name,
                Style::Positional,
                self.unnamed(fields.iter(), registry),
            ),
            TypeInfo::Tuple(fields) => {
                record("", Style::Positional, self.unnamed(fields.iter(), registry))
            }
            TypeInfo::Array(array) => {
                let item = Field {
                    name: "",
                    doc: "",
                    form: self.add(array.item_ty().id(), registry),
                    attributes: None,
                };
                record("", Style::Positional, vec![item; array.capacity()])
            }
            TypeInfo::List(list) => Shape::List(self.add(list.item_ty().id(), registry)),
            TypeInfo::Set(set) => Shape::Set(self.add(set.value_ty().id(), registry)),
            TypeInfo::Map(map) => Shape::Map(
                self.add(map.key_ty().id(), registry),
                self.add(map.value_ty().id(), registry),
            ),
            TypeInfo::Enum(variants) => match self.variants(variants, registry) {
                variants if info.ty().path().starts_with("core::option::") => {
                    Shape::Option(variants[1].fields[0].form)
                }
                variants => Shape::Enum(name, variants),
            },
            TypeInfo::Opaque(_) => {
                let read = registry.get_type_data(info.type_id()).cloned();
                let write = registry.get_type_data(info.type_id()).cloned();
                read.zip(write)
                    .map_or(Shape::Closed, |(read, write)| Shape::Serde(read, write))
            }
        }
    }

    fn variants(&mut self, info: &'static EnumInfo, registry: &TypeRegistry) -> Vec<Record> {
        let record = |variant: &'static VariantInfo| {
            let (style, fields) = match variant {
                VariantInfo::Unit(_) => (Style::Named, Vec::new()),
                VariantInfo::Struct(fields) => (Style::Named, self.named(fields.iter(), registry)),
                VariantInfo::Tuple(fields) => {
                    let inline = fields.has_attribute::<Inline>();
                    let style = if inline {
                        Style::Inline
                    } else {
                        Style::Positional
                    };
                    (style, self.unnamed(fields.iter(), registry))
                }
            };
            Record {
                name: variant.name(),
                doc: variant.docs().unwrap_or_default(),
                style,
                fields,
            }
        };
        info.iter().map(record).collect()
    }

    fn named(
        &mut self,
        fields: impl Iterator<Item = &'static NamedField>,
        registry: &TypeRegistry,
    ) -> Vec<Field> {
        let field = |field: &'static NamedField| Field {
            name: field.name(),
            doc: field.docs().unwrap_or_default(),
            form: self.add(field.type_id(), registry),
            attributes: Some(field.custom_attributes()),
        };
        fields.map(field).collect()
    }

    fn unnamed(
        &mut self,
        fields: impl Iterator<Item = &'static UnnamedField>,
        registry: &TypeRegistry,
    ) -> Vec<Field> {
        let field = |field: &'static UnnamedField| Field {
            name: "",
            doc: field.docs().unwrap_or_default(),
            form: self.add(field.type_id(), registry),
            attributes: Some(field.custom_attributes()),
        };
        fields.map(field).collect()
    }

    /// The record whose fields are written in the parentheses of an [`Inline`] variant.
    pub fn inlined(&self, variant: &Record) -> Option<&Record> {
        match &self[variant
            .fields
            .first()
            .filter(|_| variant.style == Style::Inline)?
            .form]
            .shape
        {
            Shape::Record(record) => Some(record),
            _ => None,
        }
    }

    pub fn set_default(&mut self, id: FormId, default: ReflectDefault) {
        self.forms[id.0].default = Some(default);
    }

    /// The [blank](Self::blank), if it is of the very type.
    #[inline]
    pub fn concrete_blank(&self, id: FormId) -> Option<Box<dyn Reflect>> {
        match &self[id].default {
            Some(default) => Some(default.default()),
            None => self.blank(id)?.try_into_reflect().ok(),
        }
    }

    /// Whether no file can say anything of a value but that it is empty.
    pub fn is_closed(&self, id: FormId) -> bool {
        match self[id].shape {
            Shape::Closed => true,
            Shape::Option(inner) | Shape::List(inner) | Shape::Set(inner) => self.is_closed(inner),
            Shape::Map(key, value) => self.is_closed(key) || self.is_closed(value),
            _ => false,
        }
    }

    /// The value that a type starts from: its `Default`, or else zeros, empties and first variants.
    pub fn blank(&self, id: FormId) -> Option<Box<dyn PartialReflect>> {
        let form = &self[id];
        if let Some(default) = &form.default {
            return Some(default.default());
        }
        let dynamic: Box<dyn PartialReflect> = match (&form.shape, form.info?) {
            (Shape::Leaf(leaf), _) => return Some((leaf.blank)()),
            (Shape::Record(record), TypeInfo::Struct(_)) => Box::new(self.blank_struct(record)?),
            (Shape::Record(record), TypeInfo::TupleStruct(_)) => {
                Box::new(DynamicTupleStruct::from(self.blank_tuple(record)?))
            }
            (Shape::Record(record), TypeInfo::Array(_)) => {
                let items = record.fields.iter().map(|field| self.blank(field.form));
                Box::new(DynamicArray::new(items.collect::<Option<_>>()?))
            }
            (Shape::Record(record), _) => Box::new(self.blank_tuple(record)?),
            (Shape::Enum(_, variants), _) => Box::new(self.blank_variant(variants.first()?)?),
            (Shape::Option(_), _) => Box::new(DynamicEnum::new("None", ())),
            (Shape::List(_), _) => Box::new(DynamicList::default()),
            (Shape::Set(_), _) => Box::new(DynamicSet::default()),
            (Shape::Map(..), _) => Box::new(DynamicMap::default()),
            (Shape::Serde(..) | Shape::StandIn(_) | Shape::Closed, _) => return None,
        };
        let concrete = form
            .from_reflect
            .as_ref()
            .and_then(|from| from.from_reflect(&*dynamic));
        Some(concrete.map_or(dynamic, |value| value))
    }

    /// A variant with every field blank.
    pub fn blank_variant(&self, variant: &Record) -> Option<DynamicEnum> {
        let fields = match variant.style {
            Style::Named if variant.fields.is_empty() => DynamicVariant::Unit,
            Style::Named => self.blank_struct(variant)?.into(),
            _ => self.blank_tuple(variant)?.into(),
        };
        Some(DynamicEnum::new(variant.name, fields))
    }

    fn blank_struct(&self, record: &Record) -> Option<DynamicStruct> {
        record
            .fields
            .iter()
            .map(|field| Some((field.name, self.blank(field.form)?)))
            .collect()
    }

    fn blank_tuple(&self, record: &Record) -> Option<DynamicTuple> {
        record
            .fields
            .iter()
            .map(|field| self.blank(field.form))
            .collect()
    }
}

/// Whether its values mean something only to the run that made them.
fn is_transient(info: &TypeInfo) -> bool {
    info.is::<Entity>() || info.type_path().starts_with("bevy_asset::handle::Handle<")
}

fn is_glam_vector(info: &TypeInfo) -> bool {
    let path = info.type_path();
    path.starts_with("glam::") && (path.contains("Vec") || path.ends_with("Quat"))
}

/// The field at `index` of a value whose form is a [`Record`].
#[inline]
pub(super) fn field_mut(value: &mut dyn PartialReflect, index: usize) -> &mut dyn PartialReflect {
    let field = match value.reflect_mut() {
        ReflectMut::Struct(value) => value.field_at_mut(index),
        ReflectMut::TupleStruct(value) => value.field_mut(index),
        ReflectMut::Tuple(value) => value.field_mut(index),
        ReflectMut::Array(value) => value.get_mut(index),
        ReflectMut::Enum(value) => value.field_at_mut(index),
        _ => None,
    };
    field.expect("a value has the fields of its form")
}

/// See [`field_mut`].
pub(super) fn field(value: &dyn PartialReflect, index: usize) -> &dyn PartialReflect {
    let field = match value.reflect_ref() {
        ReflectRef::Struct(value) => value.field_at(index),
        ReflectRef::TupleStruct(value) => value.field(index),
        ReflectRef::Tuple(value) => value.field(index),
        ReflectRef::Array(value) => value.get(index),
        ReflectRef::Enum(value) => value.field_at(index),
        _ => None,
    };
    field.expect("a value has the fields of its form")
}

/// The variant that a value of an enum holds.
#[inline]
pub(super) fn variant_name(value: &dyn PartialReflect) -> &str {
    match value.reflect_ref() {
        ReflectRef::Enum(value) => value.variant_name(),
        _ => "",
    }
}
