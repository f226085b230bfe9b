//! Spawns an entity with components whose types are known only at run time, in one move.
//!
//! Inserting them one at a time through `ReflectComponent` is safe, but moves the entity from table
//! to table for each, and takes several times as long. Bevy's way to do it in one move is unsafe,
//! and this module wraps it.

#![expect(unsafe_code, reason = "see the module's documentation")]

use std::alloc::Layout;
use std::any::Any;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use bevy_ecs::bundle::{BundleScratch, BundleWriter};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::OwningPtr;
use bevy_reflect::Reflect;

/// The components of one entity to be. It holds the world, so that every id is of that world.
pub(super) struct Parcel<'a> {
    world: &'a mut World,
    writer: BundleWriter<'a>,
}

impl<'a> Parcel<'a> {
    #[inline]
    pub fn new(world: &'a mut World, scratch: &'a mut BundleScratch) -> Self {
        Self {
            world,
            writer: scratch.writer(),
        }
    }

    #[inline]
    pub fn push(&mut self, component: impl Component) {
        // SAFETY: the registrator is of the world that `spawn` writes to.
        unsafe {
            self.writer
                .push_component(&mut self.world.components_registrator(), component)
        }
    }

    /// # Panics
    ///
    /// If the value's type is not registered in the world as a component.
    #[inline]
    pub fn push_boxed(&mut self, component: Box<dyn Reflect>) {
        let component: Box<dyn Any> = component;
        let id = self.world.components().get_valid_id((*component).type_id());
        let id = id.expect("component types are registered when the runtime is installed");
        let layout = Layout::for_value(&*component);
        let raw = Box::into_raw(component);
        // SAFETY: `id` is this world's id for the value's own type, and `layout` is that type's.
        // The writer takes the value over, so the box is freed without dropping its contents.
        unsafe {
            let value = OwningPtr::new(NonNull::new_unchecked(raw.cast::<u8>()));
            self.writer.push_component_by_id(id, value, layout);
            drop(Box::from_raw(raw as *mut ManuallyDrop<dyn Any>));
        }
    }

    pub fn resource_mut<R: Resource<Mutability = Mutable>>(&mut self) -> Mut<'_, R> {
        self.world.resource_mut()
    }

    /// Puts the components on `entity`, or on a new one, and gives the world back.
    #[inline]
    pub fn deliver(self, entity: Option<Entity>) -> (Entity, &'a mut World) {
        let mut entity = match entity {
            Some(entity) => self.world.entity_mut(entity),
            None => self.world.spawn_empty(),
        };
        // SAFETY: every component was pushed with an id of this entity's world.
        unsafe { self.writer.write(&mut entity) };
        (entity.id(), entity.into_world_mut())
    }
}
