//! Moves an entity from one world to another.

use std::any::TypeId;

use bevy_ecs::entity::{EntityHashMap, EntityMapper};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;

use crate::components::{self, Page, unparented};
use crate::data::Data;
use crate::directory::Directory;

use crate::load::{Holds, Loader};
use crate::persist::{Keep, Origin, Remember};
use crate::scene::{DrawOrder, Id, Kept, Owner, family};
use crate::stage::Failure;
use crate::types::Types;

/// Hands an entity, with all under it, to the top main scene of another world. One that is kept
/// stays so. Both worlds have the runtime, as after [`world_apart`](crate::world_apart).
///
/// Its id, name and transform always go along. So do its data, the built-in components and the
/// game's components that files can name, unless a choice is made here. The rest are dropped.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_math::Vec2;
/// # use segue::{Handover, components::Walker};
/// # #[derive(Component)] struct Inventory;
/// # fn f(overworld: &mut World, battle: &mut World, hero: Entity) -> Result<(), segue::Failure> {
/// let fighter = Handover::default()
///     .without::<Walker>()
///     .with::<Inventory>()
///     .at(Vec2::new(-100.0, 0.0))
///     .send(overworld, hero, battle)?;
/// # Ok(()) }
/// ```
#[derive(Default)]
pub struct Handover {
    position: Option<Vec2>,
    is_bare: bool,
    left_out: Vec<TypeId>,
    chosen: Vec<(TypeId, Mover)>,
}

type Mover = fn(&mut EntityWorldMut, &mut EntityWorldMut, &mut Twins);

/// Each old entity's new one. A reference to any other would mean nothing over there.
struct Twins(EntityHashMap<Entity>);

impl EntityMapper for Twins {
    fn get_mapped(&mut self, old: Entity) -> Entity {
        self.0.get(&old).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    fn set_mapped(&mut self, old: Entity, new: Entity) {
        self.0.insert(old, new);
    }
}

impl Handover {
    /// Takes along only the components that are named in [`with`](Self::with).
    pub fn bare() -> Self {
        Self {
            is_bare: true,
            ..Self::default()
        }
    }

    /// Takes this component along too, whole. It need not be reflected.
    pub fn with<T: Component>(mut self) -> Self {
        self.chosen.push((TypeId::of::<T>(), take_along::<T>));
        self
    }

    /// Drops this component.
    pub fn without<T: Component>(mut self) -> Self {
        self.left_out.push(TypeId::of::<T>());
        self
    }

    /// Puts it here in the other world, and not where it stood.
    pub fn at(self, position: Vec2) -> Self {
        Self {
            position: Some(position),
            ..self
        }
    }

    /// Despawns `root` in `from`, and returns it as it is in `to`. If `to` has no scene, or one of
    /// the ids is taken there, nothing changes.
    ///
    /// # Panics
    ///
    /// If `root` does not exist.
    pub fn send(&self, from: &mut World, root: Entity, to: &mut World) -> Result<Entity, Failure> {
        let family = family(from, root);
        let directory = to.get_resource::<Directory>().ok_or(Failure::EmptyStage)?;
        let scene = directory.top_main().ok_or(Failure::EmptyStage)?;
        let mut ids = family.iter().filter_map(|&entity| from.get::<Id>(entity));
        if let Some(Id(id)) =
            ids.find(|Id(id)| directory.in_or_kept(to.entities(), scene, id).is_some())
        {
            return Err(Failure::IdTaken(id.clone()));
        }
        let scene = scene.entity;
        let mut place = unparented(from, root);
        if let Some(position) = self.position {
            place.translation = position.extend(place.translation.z);
        }
        crate::adopt::newcomers(to);
        let types = from.resource::<Loader>().shelf.types.clone();
        let mut twins = Twins(
            family
                .iter()
                .map(|&old| (old, to.spawn_empty().id()))
                .collect(),
        );
        let orders = ranks(from, &family, to);
        for &old in &family {
            let parent = from.get::<ChildOf>(old).filter(|_| old != root);
            let parent = parent.map(|parent| twins.get_mapped(parent.parent()));
            let new = twins.get_mapped(old);
            enrol(from, old, to, new, (scene, parent));
            let mut new = to.entity_mut(new);
            new.insert(orders[&old]);
            self.furnish(&mut from.entity_mut(old), &mut new, &types, &mut twins);
        }
        family
            .iter()
            .rev()
            .for_each(|&old| _ = from.try_despawn(old));
        let root = twins.get_mapped(root);
        to.entity_mut(root).insert(place);
        components::settle(to);
        Ok(root)
    }

    fn furnish(
        &self,
        old: &mut EntityWorldMut,
        new: &mut EntityWorldMut,
        types: &Types,
        twins: &mut Twins,
    ) {
        let is_chosen = |ty| self.chosen.iter().any(|&(chosen, _)| chosen == ty);
        let is_usual = |ty| !self.is_bare && !self.left_out.contains(&ty) && !is_chosen(ty);
        for (reflect, mut copy) in types.portable(old.as_readonly()) {
            if is_usual(copy.as_any().type_id()) {
                reflect.map_entities(&mut *copy, twins);
                let entity = new.id();
                new.world_scope(|world| {
                    reflect.register_component(world);
                    crate::spawn::insert(world, entity, copy);
                });
            }
        }
        if is_usual(TypeId::of::<Data>()) {
            take_along::<Data>(old, new, twins);
        }
        let always: [Mover; 3] = [
            take_along::<Name>,
            take_along::<Transform>,
            take_along::<Holds>,
        ];
        for mover in self.chosen.iter().map(|&(_, mover)| mover).chain(always) {
            mover(old, new, twins);
        }
        // So that a flipbook goes on from where it is.
        if new.contains::<Page>() {
            take_along::<Page>(old, new, twins);
        }
    }
}

fn take_along<T: Component>(old: &mut EntityWorldMut, new: &mut EntityWorldMut, twins: &mut Twins) {
    if let Some(mut component) = old.take::<T>() {
        T::map_entities(&mut component, twins);
        new.insert(component);
    }
}

/// New places in the draw order, in front of all that is in `to`, and in their old order.
fn ranks(from: &World, family: &[Entity], to: &mut World) -> EntityHashMap<DrawOrder> {
    let mut sorted = family.to_vec();
    sorted.sort_by_key(|&entity| from.get(entity).copied().unwrap_or(DrawOrder(u64::MAX)));
    let first = to.resource_mut::<Directory>().reserve_orders(family.len());
    sorted.into_iter().zip((first..).map(DrawOrder)).collect()
}

/// Gives `new` its address, its flags, its parent and its owner.
fn enrol(
    from: &World,
    old: Entity,
    to: &mut World,
    new: Entity,
    (scene, parent): (Entity, Option<Entity>),
) {
    let keeper = to.resource::<Directory>().keeper;
    let is_flagged = from.get::<Keep>(old).is_some();
    let is_kept = is_flagged || parent.is_some_and(|parent| to.get(parent) == Some(&Owner(keeper)));
    let origin = Origin::of(from, old);
    let remember = from.get::<Remember>(old).or(origin
        .as_ref()
        .and_then(|origin| origin.authored.remember.as_ref()));
    let mut entity = to.entity_mut(new);
    put(&mut entity, from.get::<Id>(old).cloned());
    put(&mut entity, is_flagged.then_some(Keep));
    put(
        &mut entity,
        from.get::<Kept>(old).filter(|_| is_kept).cloned(),
    );
    put(&mut entity, remember.cloned());
    put(&mut entity, origin);
    entity.insert(Owner(if is_kept { keeper } else { scene }));
    put(&mut entity, parent.map(ChildOf));
}

fn put(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}
