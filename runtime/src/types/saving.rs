//! Which types, and which of their fields, are remembered and saved.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{CreateTypeData, GetTypeRegistration, Reflect, TypeInfo, TypePath};

use super::{ComponentIndex, ComponentType, Origin, Types};

/// `#[reflect(Saved)]` has a component remembered and saved even where no file put it, as when the
/// game marks a chest as opened. What a file wrote always is. On a resource, it adds that to saves.
///
/// It is for types that the Bevy plugin finds by itself. Those that are registered need no mark.
#[derive(Clone)]
pub struct ReflectSaved;

impl<T> CreateTypeData<T> for ReflectSaved {
    fn create_type_data((): ()) -> Self {
        Self
    }
}

/// Leaves something out of what is remembered and saved: a field or a component type that has
/// `#[reflect(@Unsaved)]`, or a child that the game has spawned with this component.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_reflect::prelude::*;
/// # use segue::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// struct Guard {
///     health: u32,
///     #[reflect(@Unsaved)] // comes back as the file has it
///     alarm: f32,
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Reflect)]
pub struct Unsaved;

/// Where a type's values are stored.
#[derive(Clone, Copy)]
pub(crate) enum Saving {
    Never,
    /// On an entity whose file writes it.
    IfWritten,
    /// There, and on any other entity that passes the test.
    If(fn(EntityRef) -> bool),
}

impl Saving {
    pub(super) fn of(info: Option<&TypeInfo>, is_marked: bool) -> Self {
        let is_unsaved = match info {
            Some(TypeInfo::Struct(info)) => info.has_attribute::<Unsaved>(),
            Some(TypeInfo::TupleStruct(info)) => info.has_attribute::<Unsaved>(),
            Some(TypeInfo::Enum(info)) => info.has_attribute::<Unsaved>(),
            _ => false,
        };
        match (is_unsaved, is_marked) {
            (true, _) => Self::Never,
            (false, true) => Self::If(|_| true),
            (false, false) => Self::IfWritten,
        }
    }
}

impl Types {
    /// Has saves hold a resource, by the name of its type.
    pub fn save_resource<T: Resource + Reflect + TypePath + GetTypeRegistration + Default>(
        &mut self,
    ) {
        let resource =
            self.examine_type::<T>(T::short_type_path(), Origin::Resource, Saving::Never);
        self.push(resource);
    }

    /// For a host: has one of its engine's components stored on each entity where it `is_own`, and is not
    /// derived from another. If files cannot name it yet, saves call it `name`.
    pub fn save_as<T: Component + Reflect + GetTypeRegistration + TypePath + Default>(
        &mut self,
        name: &'static str,
        is_own: fn(EntityRef) -> bool,
    ) {
        if let Some(known) = self.by_type.get(&TypeId::of::<T>()) {
            self.components[known.0 as usize].saving = Saving::If(is_own);
            return;
        }
        let component = self.examine_type::<T>(name, Origin::Unlisted, Saving::If(is_own));
        self.push(component);
    }

    pub(super) fn examine_type<
        T: Component + Reflect + TypePath + GetTypeRegistration + Default,
    >(
        &mut self,
        name: &'static str,
        origin: Origin,
        saving: Saving,
    ) -> ComponentType {
        let reflect = Some(<ReflectComponent as CreateTypeData<T>>::create_type_data(()));
        ComponentType {
            name,
            reflect,
            saving,
            origin,
            form: self.describe::<T>(),
        }
    }

    /// The types on an entity that are stored even if no file wrote them there.
    pub(crate) fn saved_on<'a>(
        &'a self,
        world: &'a World,
        entity: Entity,
    ) -> impl Iterator<Item = ComponentIndex> {
        let infos = world.inspect_entity(entity).into_iter().flatten();
        let known = infos.filter_map(|(_, info)| self.by_type.get(&info.type_id()?).copied());
        known.filter(move |&ty| matches!(self.get(ty).saving, Saving::If(test) if test(world.entity(entity))))
    }

    /// Whether an entity has a component of the game's that is stored.
    pub(crate) fn has_saved_state(&self, world: &World, entity: Entity) -> bool {
        self.saved_on(world, entity)
            .any(|ty| self.get(ty).origin == Origin::Game)
    }

    /// Whether this is the game, and not a tool that has only the built-in types.
    pub(crate) fn knows_the_game(&self) -> bool {
        self.components.iter().any(|ty| ty.origin == Origin::Game)
    }

    /// The resources that saves hold.
    pub(crate) fn resources(&self) -> impl Iterator<Item = (ComponentIndex, TypeId)> {
        let resources = self
            .indexed()
            .filter(|(_, ty)| ty.origin == Origin::Resource);
        resources.filter_map(|(index, ty)| Some((index, self.forms[ty.form].info?.type_id())))
    }
}
