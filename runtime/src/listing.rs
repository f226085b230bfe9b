//! One loaded scene, and what became of the entities in its file.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use foldhash::HashMap;
use segue_format::{EntityId, Persist, SceneName, Value};

use crate::load::{Held, Template};
use crate::persist::{Forgotten, Origin, SceneMemory};
use crate::scene::{Activity, Id, Owner, Scene};
use crate::spawn::Fate;

pub(crate) struct Listing {
    pub entity: Entity,
    pub name: SceneName,
    pub level: usize,
    pub is_loading_screen: bool,
    /// Whether streaming brought it, and will take it away.
    pub is_streamed: bool,
    pub template: Held<Template>,
    /// One for each of the template's entities.
    pub slots: Vec<Slot>,
    /// The entities that have joined it since, with an id.
    pub joined: HashMap<EntityId, Entity>,
    /// Each kept or carried entity that stands for one of its file's, with the parent that that one would have.
    pub stand_ins: Vec<(Entity, Entity)>,
    pub first_order: u64,
    /// How far its roots were moved.
    pub offset: Vec2,
    /// As it last heard.
    pub window_size: Vec2,
    /// What requests have put on it.
    pub state: Vec<Value>,
    pub forgotten: Forgotten,
    /// What is remembered of it and has not been put back, because others stand for those entities.
    pub unspent: SceneMemory,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    /// It may have been despawned since, or have moved to another owner.
    Own(Entity),
    /// It has not been spawned. It means whichever kept entity has its id.
    Kept,
    Gone,
}

impl Listing {
    pub fn is_shown(&self, world: &World) -> bool {
        world
            .get::<Scene>(self.entity)
            .is_some_and(|scene| scene.activity != Activity::Hidden)
    }

    pub fn index_of(&self, id: &EntityId) -> Option<usize> {
        self.template.resolved.nodes().get_index_of(id)
    }

    /// The entity at `index` of its file, if that is alive and still its own.
    pub fn own(&self, world: &World, index: usize) -> Option<Entity> {
        let Slot::Own(entity) = self.slots[index] else {
            return None;
        };
        let live = world.get_entity(entity).ok()?;
        (live.get() == Some(&Owner(self.entity)) && !live.contains::<Origin>()).then_some(entity)
    }

    /// The other way round.
    pub fn own_index(&self, world: &World, entity: Entity) -> Option<usize> {
        let index = self.index_of(&world.get::<Id>(entity)?.0)?;
        (self.own(world, index) == Some(entity)).then_some(index)
    }

    /// Has `id` no longer mean `entity` here.
    pub fn unbind(&mut self, id: &EntityId, entity: Entity) {
        if let Some(index) = self
            .index_of(id)
            .filter(|&index| self.slots[index] == Slot::Own(entity))
        {
            self.slots[index] = Slot::Gone;
        }
        if self.joined.get(id) == Some(&entity) {
            self.joined.remove(id);
        }
    }

    /// Takes note of what the spawner has done.
    pub fn learn(&mut self, fates: &[Fate]) {
        self.stand_ins.clear();
        for ((slot, &fate), node) in self
            .slots
            .iter_mut()
            .zip(fates)
            .zip(self.template.resolved.nodes().values())
        {
            *slot = match fate {
                Fate::Own(entity) => Slot::Own(entity),
                Fate::StoodFor(entity) | Fate::Home(entity) if *slot == Slot::Own(entity) => *slot,
                Fate::Home(_) => Slot::Gone,
                Fate::Gone if node.persist != Some(Persist::Keep) && *slot != Slot::Kept => {
                    Slot::Gone
                }
                _ => Slot::Kept,
            };
            if let (Fate::StoodFor(other) | Fate::Guest(other) | Fate::Home(other), Some(parent)) =
                (fate, node.parent)
                && let Fate::Own(parent) = fates[parent as usize]
            {
                self.stand_ins.push((other, parent));
            }
        }
    }
}
