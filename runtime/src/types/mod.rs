//! The component types that a program knows, and how they are read from text and written back.
//!
//! Each Rust type is examined once, when it is registered, and described as a [`Form`]. The
//! decoder then writes the reader's tokens straight onto a value of that type through reflection.

mod decode;
mod describe;
mod encode;
mod form;
mod leaf;

use std::any::TypeId;

use bevy_ecs::component::Component;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{CreateTypeData, GetTypeRegistration, Reflect, TypePath, TypeRegistry};
use foldhash::HashMap;
use segue_format::{Reader, Result};

pub(crate) use self::decode::Findings;
pub(crate) use self::form::Inline;
use self::form::{FormId, Forms};

/// The component types that files can name: the built-in ones and the game's.
#[derive(Clone)]
pub struct Types {
    forms: Forms,
    components: Vec<ComponentType>,
    by_name: HashMap<&'static str, ComponentIndex>,
}

/// A position in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ComponentIndex(u32);

impl ComponentIndex {
    /// The file's `Transform`, which is added first.
    const PLACEMENT: Self = Self(0);
}

/// One type that files can name.
#[derive(Clone)]
pub(crate) struct ComponentType {
    pub name: &'static str,
    /// How to reach it on an entity. The file's `Transform` has none: it lives as Bevy's.
    pub reflect: Option<ReflectComponent>,
    default: ReflectDefault,
    form: FormId,
}

/// Bevy's components that the runtime itself puts on every entity.
const RESERVED: [&str; 4] = ["Name", "ChildOf", "Children", "GlobalTransform"];

impl Default for Types {
    /// The built-in components.
    fn default() -> Self {
        let mut types = Self::empty();
        types.add::<crate::components::Placement>(None);
        crate::components::register(&mut types);
        types
    }
}

impl Types {
    fn empty() -> Self {
        Self {
            forms: Forms::default(),
            components: Vec::new(),
            by_name: HashMap::default(),
        }
    }

    /// Lets files name a component by the name of its type.
    ///
    /// # Panics
    ///
    /// If another type has that name already.
    pub fn register<T: Component + Reflect + TypePath + GetTypeRegistration + Default>(&mut self) {
        self.add::<T>(Some(
            <ReflectComponent as CreateTypeData<T>>::create_type_data(()),
        ));
    }

    fn add<T: Reflect + TypePath + GetTypeRegistration + Default>(
        &mut self,
        reflect: Option<ReflectComponent>,
    ) {
        let name = T::short_type_path();
        let form = self.describe::<T>();
        let known = self.index_of(name).map(|index| self.get(index).form);
        if known == Some(form) {
            return;
        }
        assert!(
            known.is_none() && !RESERVED.contains(&name),
            "scene files already use the name `{name}`; give `{}` another with #[type_path = \"…\"] \
             and #[type_name = \"…\"]",
            T::type_path(),
        );
        self.by_name
            .insert(name, ComponentIndex(self.components.len() as u32));
        let default = <ReflectDefault as CreateTypeData<T>>::create_type_data(());
        self.components.push(ComponentType {
            name,
            reflect,
            default,
            form,
        });
    }

    fn describe<T: Reflect + TypePath + GetTypeRegistration + Default>(&mut self) -> FormId {
        let mut registry = TypeRegistry::empty();
        registry.register::<T>();
        registry.register_type_data::<T, ReflectDefault>();
        self.forms.add(TypeId::of::<T>(), &registry)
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

    #[inline]
    pub(crate) fn index_of(&self, name: &str) -> Option<ComponentIndex> {
        self.by_name.get(name).copied()
    }

    #[inline]
    pub(crate) fn get(&self, index: ComponentIndex) -> &ComponentType {
        &self.components[index.0 as usize]
    }

    pub(crate) fn all(&self) -> &[ComponentType] {
        &self.components
    }

    #[inline]
    pub(crate) fn default_of(&self, index: ComponentIndex) -> Box<dyn Reflect> {
        self.get(index).default.default()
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
