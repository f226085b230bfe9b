//! The component types that a program knows, and how they are read from text and written back.
//!
//! Each Rust type is examined once, when it is registered, and described as a [`Form`]. The
//! decoder then writes the reader's tokens straight onto a value of that type through reflection.

mod decode;
mod describe;
mod discover;
mod encode;
mod form;
mod leaf;
mod overlay;
mod saving;
mod stand_in;

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::component::Component;
use bevy_ecs::reflect::ReflectComponent;
use bevy_ecs::world::EntityRef;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{CreateTypeData, GetTypeRegistration, Reflect, TypePath, TypeRegistry};
use foldhash::HashMap;
use segue_format::{Reader, Result, Schema, Value};

pub(crate) use self::decode::Findings;

use self::encode::Detail;
pub(crate) use self::form::Inline;
use self::form::{FormId, Forms};
pub(crate) use self::saving::Saving;
pub use self::saving::{ReflectSaved, Unsaved};

/// The component types that files can name: the built-in ones and the game's.
#[derive(Clone)]
pub struct Types {
    forms: Forms,
    components: Vec<ComponentType>,
    by_name: HashMap<&'static str, ComponentIndex>,
    by_type: HashMap<TypeId, ComponentIndex>,
    /// Names that cannot be used as things stand.
    refused: BTreeMap<&'static str, Refusal>,
    /// Data components that a schema describes, with every field at its default.
    data_defaults: HashMap<String, Value>,
}

/// A position in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ComponentIndex(u32);

impl ComponentIndex {
    /// The file's `Transform`, which is added first.
    pub const PLACEMENT: Self = Self(0);
}

/// One type that files can name.
#[derive(Clone)]
pub(crate) struct ComponentType {
    pub name: &'static str,
    /// How to reach it on an entity. The file's `Transform` has none: it lives as Bevy's.
    pub reflect: Option<ReflectComponent>,
    pub saving: Saving,
    origin: Origin,
    form: FormId,
}

#[derive(Clone)]
struct Refusal {
    mend: String,
    /// Whether some type of that name says that it is a component. Most others were never meant as one.
    is_component: bool,
}

/// Whose a type is.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The runtime's own, or its host's.
    Engine,
    Game,
    /// One of the engine's that only saves need to name.
    Unlisted,
    /// No component at all, but a resource that saves hold.
    Resource,
}

impl Default for Types {
    /// The built-in components.
    fn default() -> Self {
        let mut types = Self::empty();
        let placement = ComponentType {
            name: "Transform",
            reflect: None,
            saving: Saving::IfWritten,
            origin: Origin::Engine,
            form: types.describe::<crate::components::Placement>(),
        };
        types.push(placement);
        crate::components::register(&mut types);
        for built_in in types
            .components
            .iter_mut()
            .filter(|ty| ty.origin == Origin::Game)
        {
            built_in.origin = Origin::Engine;
        }
        types
    }
}

impl Types {
    /// Bevy's components that the runtime itself puts on every entity. No other can have their names.
    pub const RESERVED: [&str; 4] = ["Name", "ChildOf", "Children", "GlobalTransform"];

    fn empty() -> Self {
        Self {
            forms: Forms::default(),
            components: Vec::new(),
            by_name: HashMap::default(),
            by_type: HashMap::default(),
            refused: BTreeMap::new(),
            data_defaults: HashMap::default(),
        }
    }

    /// Lets files name a component by the name of its type.
    ///
    /// # Panics
    ///
    /// If another type has that name already.
    pub fn register<T: Component + Reflect + TypePath + GetTypeRegistration + Default>(&mut self) {
        let name = T::short_type_path();
        let form = self.describe::<T>();
        let known = self.index_of(name).map(|index| self.get(index).form);
        if known == Some(form) {
            return;
        }
        assert!(
            known.is_none() && !Self::RESERVED.contains(&name),
            "scene files already use the name `{name}`; give `{}` another with #[type_path = \"…\"] \
             and #[type_name = \"…\"]",
            T::type_path(),
        );
        let component =
            self.examine_type::<T>(name, Origin::Game, Saving::of(self.forms[form].info, true));
        self.push(component);
    }

    fn push(&mut self, component: ComponentType) {
        let index = ComponentIndex(self.components.len() as u32);
        if component.origin != Origin::Resource {
            self.by_name.insert(component.name, index);
            self.by_type.extend(
                self.forms[component.form]
                    .info
                    .map(|info| (info.type_id(), index)),
            );
        }
        self.components.push(component);
    }

    fn describe<T: Reflect + TypePath + GetTypeRegistration + Default>(&mut self) -> FormId {
        let mut registry = TypeRegistry::empty();
        registry.register::<T>();
        let form = self.forms.add(TypeId::of::<T>(), &registry);
        // It may have been met before as a field, where its `Default` was not known.
        self.forms.set_default(
            form,
            <ReflectDefault as CreateTypeData<T>>::create_type_data(()),
        );
        form
    }

    /// A function that reads values of a type that is not a component. A field that the type does
    /// not have is an error.
    pub(crate) fn reader_of<T>() -> impl Fn(&mut Reader) -> Result<T>
    where
        T: Reflect + TypePath + GetTypeRegistration + Default,
    {
        let mut types = Self::empty();
        let form = types.describe::<T>();
        move |reader| {
            let (mut value, mut findings) = (T::default(), Findings::default());
            types
                .decoder(&mut findings, None)
                .value(reader, form, &mut value)?;
            findings
                .unknown_fields
                .into_iter()
                .next()
                .map_or(Ok(value), Err)
        }
    }

    /// A value of a type that is not a component, without the fields that are at their defaults.
    pub(crate) fn brief<T: Reflect + TypePath + GetTypeRegistration + Default>(value: &T) -> Value {
        let mut types = Self::empty();
        let form = types.describe::<T>();
        types
            .forms
            .encoder(Detail::Brief)
            .value(form, value)
            .unwrap_or_default()
    }

    /// Gives the fields that data components leave out the defaults that `schema` has for them, as
    /// their Rust types would.
    pub fn assume_defaults(&mut self, schema: &Schema) {
        let described = schema.components.iter();
        self.data_defaults = described
            .map(|(name, record)| (name.to_string(), record.defaults()))
            .collect();
    }

    /// A data component with the defaults that are known for it filled in.
    pub(crate) fn complete(&self, data: Value) -> Value {
        let Some(defaults) = data.name().and_then(|name| self.data_defaults.get(name)) else {
            return data;
        };
        let mut whole = defaults.clone();
        whole.overlay(&data);
        whole
    }

    /// Why files cannot use a name that no component has.
    pub(crate) fn refusal(&self, name: &str) -> Option<&str> {
        self.refused.get(name).map(|refusal| &*refusal.mend)
    }

    #[inline]
    pub(crate) fn index_of(&self, name: &str) -> Option<ComponentIndex> {
        self.by_name.get(name).copied()
    }

    #[inline]
    pub(crate) fn get(&self, index: ComponentIndex) -> &ComponentType {
        &self.components[index.0 as usize]
    }

    fn indexed(&self) -> impl Iterator<Item = (ComponentIndex, &ComponentType)> {
        (0..).map(ComponentIndex).zip(&self.components)
    }

    pub(crate) fn all(&self) -> &[ComponentType] {
        &self.components
    }

    /// The names of the components that the editor offers.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let listed = self
            .components
            .iter()
            .filter(|ty| matches!(ty.origin, Origin::Engine | Origin::Game));
        listed.map(|ty| ty.name)
    }

    /// Copies of an entity's components that are not its engine's to derive.
    pub(crate) fn portable(&self, entity: EntityRef) -> Vec<(&ReflectComponent, Box<dyn Reflect>)> {
        self.indexed()
            .filter(|(_, ty)| {
                ty.origin == Origin::Game || matches!(ty.saving, Saving::If(test) if test(entity))
            })
            .filter_map(|(index, ty)| {
                let reflect = ty.reflect.as_ref()?;
                Some((reflect, self.copy(index, reflect.reflect(entity)?)))
            })
            .collect()
    }

    #[inline]
    pub(crate) fn default_of(&self, index: ComponentIndex) -> Box<dyn Reflect> {
        self.forms
            .concrete_blank(self.get(index).form)
            .expect("a component type has a blank")
    }

    /// A copy of a component. Its type need not be `Clone`: fields that reflection cannot see then
    /// take their default.
    #[inline]
    pub(crate) fn copy(&self, index: ComponentIndex, value: &dyn Reflect) -> Box<dyn Reflect> {
        let rebuilt = || {
            self.forms[self.get(index).form]
                .from_reflect
                .as_ref()?
                .from_reflect(value)
        };
        value
            .reflect_clone()
            .ok()
            .or_else(rebuilt)
            .unwrap_or_else(|| {
                let mut copy = self.default_of(index);
                copy.apply(value);
                copy
            })
    }
}
