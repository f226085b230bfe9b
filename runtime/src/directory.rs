//! Finds entities by address.

use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::Entities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use foldhash::HashMap;
use segue_format::{Address, EntityId, SceneName};

use crate::load::Template;
use crate::scene::{Kept, Owner};

/// The loaded scenes and the ids in them.
#[derive(Resource)]
pub(crate) struct Directory {
    /// In the order of their arrival, so the first of each level is its main scene.
    pub scenes: Vec<Listing>,
    /// The owner of the kept entities.
    pub keeper: Entity,
    pub kept: HashMap<EntityId, Entity>,
    /// Entities that joined a scene as it went, or after.
    pub strays: Vec<Entity>,
    /// How many places in the draw order have been given out.
    pub spawned: u64,
    /// The last moment before this frame's requests.
    pub last_frame: Tick,
}

pub(crate) struct Listing {
    pub entity: Entity,
    pub name: SceneName,
    pub level: usize,
    pub template: Arc<Template>,
    /// What became of each of the template's entities.
    pub slots: Vec<Slot>,
    pub first_order: u64,
    /// How far its roots were moved.
    pub offset: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Own(Entity),
    /// Whichever kept entity has this id.
    Kept,
}

/// Who is asking, which decides where an address with no scene is looked up.
#[derive(Clone, Debug)]
pub struct Asker {
    pub(crate) entity: Entity,
    owner: Option<Owner>,
    source: Option<SceneName>,
}

impl Directory {
    pub fn new(keeper: Entity) -> Self {
        Self {
            scenes: Vec::new(),
            keeper,
            kept: HashMap::default(),
            strays: Vec::new(),
            spawned: 0,
            last_frame: Tick::default(),
        }
    }

    pub fn of(&self, scene: Entity) -> Option<&Listing> {
        self.scenes.iter().find(|listing| listing.entity == scene)
    }

    pub fn level(&self, level: usize) -> impl Iterator<Item = &Listing> {
        self.scenes.iter().filter(move |scene| scene.level == level)
    }

    /// The scene of this name in `level`, or else the highest.
    pub fn named(&self, name: &SceneName, level: Option<usize>) -> Option<&Listing> {
        let copies = self.scenes.iter().filter(|scene| scene.name == *name);
        copies.max_by_key(|scene| (Some(scene.level) == level, scene.level))
    }

    fn home(&self, asker: Option<&Asker>) -> Option<&Listing> {
        match asker {
            Some(Asker {
                owner: Some(owner),
                source: Some(source),
                ..
            }) if owner.0 == self.keeper => self.named(source, None),
            Some(Asker {
                owner: Some(owner), ..
            }) if owner.0 != self.keeper => self.of(owner.0),
            _ => self
                .level(self.scenes.iter().map(|scene| scene.level).max()?)
                .next(),
        }
    }

    /// What was spawned for the entity at `index` of a scene's file. It may have gone since.
    pub fn at_slot(&self, scene: &Listing, index: usize) -> Option<Entity> {
        match *scene.slots.get(index)? {
            Slot::Own(entity) => Some(entity),
            Slot::Kept => self
                .kept
                .get(scene.template.resolved.nodes().get_index(index)?.0)
                .copied(),
        }
    }

    /// With no asker, an address with no scene means the top main scene.
    pub fn find(
        &self,
        entities: &Entities,
        address: &Address,
        asker: Option<&Asker>,
    ) -> Option<Entity> {
        let Address { scene, id } = address;
        let home = self.home(asker);
        let alive = |entity: &Entity| entities.contains_spawned(*entity);
        let kept = || self.kept.get(id).copied().filter(alive);
        let inside = |scene: &Listing| {
            self.at_slot(scene, scene.template.resolved.nodes().get_index_of(id)?)
                .filter(alive)
        };
        match scene {
            Some(name) => {
                let scene = self.named(name, home.map(|home| home.level))?;
                if id.is_empty() {
                    Some(scene.entity)
                } else {
                    inside(scene)
                }
            }
            None if id.is_root() && asker.is_some() => {
                asker.map(|asker| asker.entity).filter(alive)
            }
            None => home.and_then(inside).or_else(kept),
        }
    }
}

/// Looks up addresses in a system.
///
/// ```
/// # use segue::prelude::*;
/// # use bevy_ecs::prelude::*;
/// #[derive(Component)]
/// struct Lever { opens: Address }
///
/// fn pull(levers: Query<(Entity, &Lever)>, addresses: Addresses, mut commands: Commands) {
///     for (entity, lever) in &levers {
///         if let Some(gate) = addresses.find(&lever.opens, entity) {
///             commands.entity(gate).despawn();
///         }
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Addresses<'w, 's> {
    directory: Res<'w, Directory>,
    entities: &'w Entities,
    owners: Query<'w, 's, (&'static Owner, Option<&'static Kept>), Allow<Disabled>>,
}

impl Addresses<'_, '_> {
    /// The entity that `address` means to `from`, if it exists just now.
    pub fn find(&self, address: &Address, from: Entity) -> Option<Entity> {
        self.directory
            .find(self.entities, address, Some(&self.asker(from)))
    }

    /// `entity` as the maker of a request, which [`Stage::request_from`](crate::Stage::request_from)
    /// takes.
    pub fn asker(&self, entity: Entity) -> Asker {
        let (owner, kept) = self.owners.get(entity).ok().unzip();
        Asker {
            entity,
            owner: owner.copied(),
            source: kept.flatten().map(|kept| kept.source.clone()),
        }
    }
}

/// The entity at an address. One with no scene means the top main scene, then the kept entities.
pub fn find(world: &World, address: impl Into<Address>) -> Option<Entity> {
    world
        .get_resource::<Directory>()?
        .find(world.entities(), &address.into(), None)
}
