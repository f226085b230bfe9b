//! Finds entities by address.

use std::cmp::Reverse;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::Entities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;

use foldhash::HashMap;
use segue_format::{Address, EntityId, SceneName};

pub(crate) use crate::listing::{Listing, Slot};
use crate::scene::{Id, Kept, Owner};

/// The loaded scenes and the ids in them.
#[derive(Resource)]
pub(crate) struct Directory {
    /// In the order of their arrival, so the first of each level is its main scene.
    pub scenes: Vec<Listing>,
    /// The owner of the kept entities.
    pub keeper: Entity,
    pub kept: HashMap<EntityId, Entity>,
    /// Entities that joined a scene as it went, or after.
    pub leftovers: Vec<Entity>,
    /// Entities whose `Keep` or `Remember` has come or gone.
    pub flagged: Vec<Entity>,
    /// How many ids have been made up.
    pub serial: u64,
    /// How many places in the draw order have been given out.
    pub spawned: u64,
    /// The last moment before this frame's requests.
    pub last_frame: Tick,
    /// The scene whose systems, hooks or events are running.
    pub current: Option<Entity>,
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
            leftovers: Vec::new(),
            flagged: Vec::new(),
            serial: 0,
            spawned: 0,
            last_frame: Tick::default(),
            current: None,
        }
    }

    pub fn of(&self, scene: Entity) -> Option<&Listing> {
        self.scenes.iter().find(|listing| listing.entity == scene)
    }

    pub fn of_mut(&mut self, scene: Entity) -> Option<&mut Listing> {
        self.scenes
            .iter_mut()
            .find(|listing| listing.entity == scene)
    }

    /// The first of so many new places in the draw order.
    pub fn reserve_orders(&mut self, count: usize) -> u64 {
        self.spawned += count as u64;
        self.spawned - count as u64
    }

    /// An id that no entity has had, in this run or in the save that it goes on from.
    pub fn fresh_id(&mut self, stem: &str) -> EntityId {
        self.serial = self.serial.wrapping_add(1);
        format!("{stem}~{}", self.serial).as_str().into()
    }

    pub fn is_fresh_id(id: &EntityId) -> bool {
        id.contains('~')
    }

    /// Has `id` mean a kept entity.
    pub fn bind_kept(world: &mut World, id: EntityId, entity: Entity) {
        world.resource_scope(|world, mut directory: Mut<Self>| {
            enter(&mut directory.kept, world, id, entity)
        });
    }

    /// Has `id` in `scene` mean an entity that has joined it.
    pub fn bind(world: &mut World, scene: Entity, id: &EntityId, entity: Entity) {
        world.resource_scope(|world, mut directory: Mut<Self>| {
            if let Some(listing) = directory.of_mut(scene) {
                enter(&mut listing.joined, world, id.clone(), entity);
            }
        });
    }

    /// The main scene of the level that requests act on.
    pub fn top_main(&self) -> Option<&Listing> {
        let proper = self.scenes.iter().filter(|scene| !scene.is_loading_screen);
        proper.min_by_key(|scene| Reverse(scene.level))
    }

    /// The [`current`](Self::current) scene, or else the main one that runs.
    pub fn here(&self) -> Option<Entity> {
        let running = || self.scenes.iter().min_by_key(|scene| Reverse(scene.level));
        self.current.or_else(|| Some(running()?.entity))
    }

    /// The asker's scene, or else the top main one.
    pub fn scene_for(&self, asker: Option<&Asker>) -> Option<Entity> {
        let own = asker.and_then(|asker| self.of(asker.owner?.0));
        Some(own.or_else(|| self.top_main())?.entity)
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
            _ => self.top_main(),
        }
    }

    /// What was spawned for the entity at `index` of a scene's file. It may have gone since.
    pub fn at_slot(&self, scene: &Listing, index: usize) -> Option<Entity> {
        match *scene.slots.get(index)? {
            Slot::Own(entity) => Some(entity),
            Slot::Gone => None,
            Slot::Kept => self
                .kept
                .get(scene.template.resolved.nodes().get_index(index)?.0)
                .copied(),
        }
    }

    pub fn inside(&self, entities: &Entities, scene: &Listing, id: &EntityId) -> Option<Entity> {
        let index = scene.index_of(id);
        let authored = index.and_then(|index| self.at_slot(scene, index));
        let mut both = authored.into_iter().chain(scene.joined.get(id).copied());
        both.find(|&entity| entities.contains_spawned(entity))
    }

    /// What an id means in a scene: its own entity, or else a kept one.
    pub fn in_or_kept(
        &self,
        entities: &Entities,
        scene: &Listing,
        id: &EntityId,
    ) -> Option<Entity> {
        self.inside(entities, scene, id)
            .or_else(|| self.living_kept(entities, id))
    }

    pub fn living_kept(&self, entities: &Entities, id: &EntityId) -> Option<Entity> {
        self.kept
            .get(id)
            .copied()
            .filter(|&entity| entities.contains_spawned(entity))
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
        let kept = || self.living_kept(entities, id);
        let inside = |scene| self.inside(entities, scene, id);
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

/// Those that have been despawned are weeded out when the map would have to grow.
fn enter(ids: &mut HashMap<EntityId, Entity>, world: &World, id: EntityId, entity: Entity) {
    if ids.len() == ids.capacity() {
        ids.retain(|_, entity| world.entities().contains_spawned(*entity));
        ids.reserve(ids.len());
    }
    ids.insert(id, entity);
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
    ids: Query<'w, 's, &'static Id, Allow<Disabled>>,
}

impl Addresses<'_, '_> {
    /// The entity that `address` means to `from`, if it exists just now.
    pub fn find(&self, address: &Address, from: Entity) -> Option<Entity> {
        self.directory
            .find(self.entities, address, Some(&self.asker(from)))
    }

    /// The address by which `entity` is found from anywhere, now and after a save, if it has an [`Id`]
    /// that no other entity of its owner has taken first.
    pub fn of(&self, entity: Entity) -> Option<Address> {
        let scene = self.directory.of(self.owners.get(entity).ok()?.0.0);
        let id = self.ids.get(entity).ok()?.0.clone();
        let found = scene.map_or_else(
            || self.directory.living_kept(self.entities, &id),
            |scene| self.directory.inside(self.entities, scene, &id),
        );
        (found == Some(entity)).then(|| Address {
            scene: scene.map(|scene| scene.name.clone()),
            id,
        })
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
