//! Writes text onto a value, by the overlay rule: a component's fields and unnamed groups of fields
//! merge into what is there, and anything else replaces it.

use bevy_reflect::enums::DynamicEnum;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::{PartialReflect, ReflectDeserialize, ReflectMut};
use foldhash::HashMap;
use indexmap::IndexMap;
use segue_format::schema::Meaning;
use segue_format::syntax::{Bracket, Span};
use segue_format::{Address, Cause, Error, FileName, Reader, Result};

use super::form::{FormId, Forms, Record, Shape, Style, field_mut, variant_name};
use super::stand_in::StandIn;
use super::{ComponentIndex, Types};

/// What was noticed while decoding.
#[derive(Default)]
pub(crate) struct Findings {
    /// The fields that were stepped over.
    pub unknown_fields: Vec<Error>,
    /// The assets and prefabs that were named, each with the first place that names it.
    pub files: IndexMap<FileName, Span, foldhash::fast::RandomState>,
    /// Whether an address was read.
    pub address: bool,
    /// The variants that have been needed, ready to be switched to again.
    variants: HashMap<usize, DynamicEnum>,
}

/// Makes an address that a prefab wrote into one that its scene understands.
pub(crate) type Localize<'a> = &'a dyn Fn(&mut Address);

pub(super) struct Decoder<'a> {
    forms: &'a Forms,
    findings: &'a mut Findings,
    localize: Option<Localize<'a>>,
}

impl Types {
    /// Lays the component at the reader over `target`, which is of the type `index`.
    pub(crate) fn decode(
        &self,
        index: ComponentIndex,
        reader: &mut Reader,
        target: &mut dyn PartialReflect,
        findings: &mut Findings,
        localize: Option<Localize>,
    ) -> Result<()> {
        let form = self.get(index).form;
        let mut decoder = self.decoder(findings, localize);
        reader.name();
        match &self.forms[form].shape {
            Shape::Record(record) if record.style == Style::Named => {
                decoder.fields(reader, record, target)
            }
            _ if is_empty(reader.clone()) => Ok(()),
            Shape::Record(record) => {
                decoder.reset(reader, form, target)?;
                decoder.positions(reader, record, false, target)
            }
            _ => reader.parenthesized(|reader| decoder.value(reader, form, target)),
        }
    }

    pub(super) fn decoder<'a>(
        &'a self,
        findings: &'a mut Findings,
        localize: Option<Localize<'a>>,
    ) -> Decoder<'a> {
        Decoder {
            forms: &self.forms,
            findings,
            localize,
        }
    }
}

/// Whether the component whose name has just been read says nothing more.
fn is_empty(mut reader: Reader) -> bool {
    !reader.eat(b'(') || reader.eat(b')')
}

impl Decoder<'_> {
    pub fn value(
        &mut self,
        reader: &mut Reader,
        form: FormId,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        match &self.forms[form].shape {
            Shape::Leaf(leaf) => (leaf.read)(reader, self, target),
            Shape::Record(record) => {
                let named = reader.struct_name(record.name)?;
                if named || record.style == Style::Positional {
                    self.reset(reader, form, target)?;
                }
                self.body(reader, record, target)
            }
            Shape::Enum(name, variants) => {
                let index = reader.variant(name, variants.iter().map(|variant| variant.name))?;
                self.switch(reader, &variants[index], target)?;
                self.body(reader, &variants[index], target)
            }
            Shape::Option(inner) => self.option(reader, *inner, target),
            Shape::List(item) | Shape::Set(item) => self.items(reader, None, *item, target),
            Shape::Map(key, value) => self.items(reader, Some(*key), *value, target),
            Shape::Serde(deserialize, _) => by_serde(reader, deserialize, target),
            Shape::StandIn(stand_in) => self.stand_in(reader, stand_in, target),
            Shape::Closed => Err(self.unwritable(reader, form)),
        }
    }

    #[inline]
    fn body(
        &mut self,
        reader: &mut Reader,
        record: &Record,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        match self.forms.inlined(record) {
            Some(inner) => self.named_fields(reader, record.name, inner, field_mut(target, 0)),
            None if record.style == Style::Named => self.fields(reader, record, target),
            None => self.positions(reader, record, true, target),
        }
    }

    #[inline]
    fn fields(
        &mut self,
        reader: &mut Reader,
        record: &Record,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        self.named_fields(reader, record.name, record, target)
    }

    fn named_fields(
        &mut self,
        reader: &mut Reader,
        owner: &str,
        record: &Record,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let mut unknown = Vec::new();
        let names = record.fields.iter().map(|field| field.name);
        reader.fields(owner, names, &mut unknown, |reader, index| {
            self.value(reader, record.fields[index].form, field_mut(target, index))
        })?;
        self.findings.unknown_fields.append(&mut unknown);
        Ok(())
    }

    fn positions(
        &mut self,
        reader: &mut Reader,
        record: &Record,
        exact: bool,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        reader.positions(record.fields.len(), exact, |reader, index| {
            self.value(reader, record.fields[index].form, field_mut(target, index))
        })
    }

    fn stand_in(
        &mut self,
        reader: &mut Reader,
        stand_in: &StandIn,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let mut written = match (stand_in.written)(target) {
            Some(written) => written,
            None => self.blank(reader, stand_in.form)?,
        };
        self.value(reader, stand_in.form, &mut *written)?;
        (stand_in.assign)(target, &*written);
        Ok(())
    }

    /// Makes `target` this variant, with every field blank.
    fn switch(
        &mut self,
        reader: &mut Reader,
        variant: &Record,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        if variant_name(target) == variant.name {
            let reset = |(index, field): (usize, &super::form::Field)| {
                self.reset(reader, field.form, field_mut(target, index))
            };
            return variant.fields.iter().enumerate().try_for_each(reset);
        }
        let key = std::ptr::from_ref(variant).addr();
        if let Some(blank) = self.findings.variants.get(&key) {
            return apply(reader, target, blank);
        }
        let blank = self
            .forms
            .blank_variant(variant)
            .ok_or_else(|| cannot_write(reader, variant.name))?;
        apply(
            reader,
            target,
            self.findings.variants.entry(key).or_insert(blank),
        )
    }

    fn option(
        &mut self,
        reader: &mut Reader,
        inner: FormId,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let merges = !reader.clone().eat_name("Some")
            && matches!(&self.forms[inner].shape, Shape::Record(record) if record.style == Style::Named);
        let read = reader.option(|reader| {
            if variant_name(target) == "Some" {
                if !merges {
                    self.reset(reader, inner, field_mut(target, 0))?;
                }
            } else {
                let key = std::ptr::from_ref(&self.forms[inner]).addr();
                if !self.findings.variants.contains_key(&key) {
                    let some = DynamicTuple::from_iter([self.blank(reader, inner)?]);
                    self.findings
                        .variants
                        .insert(key, DynamicEnum::new("Some", some));
                }
                apply(reader, target, &self.findings.variants[&key])?;
            }
            self.value(reader, inner, field_mut(target, 0))
        })?;
        read.map_or_else(|| apply(reader, target, &DynamicEnum::new("None", ())), Ok)
    }

    /// Replaces the contents of a list, a set or, given the form of its keys, a map.
    fn items(
        &mut self,
        reader: &mut Reader,
        key: Option<FormId>,
        item: FormId,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let mut items = reader.open(if key.is_some() {
            Bracket::Curly
        } else {
            Bracket::Square
        })?;
        clear(target);
        while reader.more(&mut items)? {
            let first = self.fresh(reader, key.unwrap_or(item))?;
            match target.reflect_mut() {
                ReflectMut::List(list) => list.push(first),
                ReflectMut::Set(set) => _ = set.insert_boxed(first),
                ReflectMut::Map(map) => {
                    reader.expect(b':')?;
                    map.insert_boxed(first, self.fresh(reader, item)?);
                }
                _ => unreachable!("a value has the kind of its form"),
            }
        }
        Ok(())
    }

    fn fresh(&mut self, reader: &mut Reader, form: FormId) -> Result<Box<dyn PartialReflect>> {
        let mut value = self.blank(reader, form)?;
        self.value(reader, form, &mut *value)?;
        Ok(value)
    }

    fn blank(&self, reader: &mut Reader, form: FormId) -> Result<Box<dyn PartialReflect>> {
        self.forms
            .blank(form)
            .ok_or_else(|| self.unwritable(reader, form))
    }

    /// Puts `target` back to its type's blank.
    fn reset(
        &self,
        reader: &mut Reader,
        form: FormId,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let blank = self.blank(reader, form)?;
        match (blank.try_into_reflect(), target.try_as_reflect_mut()) {
            (Ok(blank), Some(target)) => _ = target.set(blank),
            (blank, _) => {
                clear(target);
                let blank =
                    blank.map_or_else(|dynamic| dynamic, PartialReflect::into_partial_reflect);
                apply(reader, target, &*blank)?;
            }
        }
        Ok(())
    }

    fn unwritable(&self, reader: &mut Reader, form: FormId) -> Error {
        cannot_write(
            reader,
            self.forms[form]
                .info
                .map_or("this type", |info| info.ty().short_path()),
        )
    }

    #[inline]
    pub fn file<T: for<'a> From<&'a str>>(
        &mut self,
        reader: &mut Reader,
        meaning: Meaning,
    ) -> Result<T> {
        let text = reader.spanned(Reader::string)?;
        if let Some(file) = meaning.file(&text.value).filter(|_| !text.value.is_empty()) {
            self.findings.files.entry(file).or_insert(text.span);
        }
        Ok(T::from(&text.value))
    }

    pub fn address(&mut self, reader: &mut Reader) -> Result<Address> {
        let mut address = Address::from(&*reader.string()?);
        self.findings.address = true;
        if let Some(localize) = self.localize {
            localize(&mut address);
        }
        Ok(address)
    }
}

fn clear(collection: &mut dyn PartialReflect) {
    match collection.reflect_mut() {
        ReflectMut::List(list) => drop(list.drain()),
        ReflectMut::Set(set) => drop(set.drain()),
        ReflectMut::Map(map) => drop(map.drain()),
        _ => {}
    }
}

fn apply(
    reader: &mut Reader,
    target: &mut dyn PartialReflect,
    value: &dyn PartialReflect,
) -> Result<()> {
    target
        .try_apply(value)
        .map_err(|error| invalid(reader, error.to_string()))
}

fn by_serde(
    reader: &mut Reader,
    deserialize: &ReflectDeserialize,
    target: &mut dyn PartialReflect,
) -> Result<()> {
    let span = reader.spanned(Reader::skip)?.span;
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let value = ron::Deserializer::from_str_with_options(&reader.text()[span.range()], &options)
        .map_err(|error| error.code)
        .and_then(|mut deserializer| deserialize.deserialize(&mut deserializer))
        .map_err(|error| Cause::Invalid(error.to_string()).at(span))?;
    apply(reader, target, &*value)
}

fn cannot_write(reader: &mut Reader, name: &str) -> Error {
    let advice = match name {
        "Entity" => "make the field an `Address`",
        _ if name.starts_with("Handle<") => "keep the path in a `String`, and load it from code",
        _ => "give its type #[reflect(Default, Serialize, Deserialize)]",
    };
    invalid(
        reader,
        format!("`{name}` cannot be written in a file; {advice}"),
    )
}

fn invalid(reader: &mut Reader, message: String) -> Error {
    let at = reader.start();
    Cause::Invalid(message).at(Span::new(at, at))
}
