//! Brings a whole scene in: its guests, its file's entities, and what is remembered of it.

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{EntityId, limits};

use super::bundle::Parcel;
use super::{Fate, Recall, Site, Spawner};
use crate::adopt::{self, Claim};
use crate::clock::Clock;
use crate::components::attach;
use crate::deadline::Deadline;
use crate::directory::{Directory, Listing, Slot};
use crate::load::{Loader, Ready};
use crate::persist::{self, Birthplace, Keep, Memory, Misfit, Outcome, SceneMemory, Stray, carry};
use crate::scene::{Activity, Id, Members, Scene};
use crate::stage::Stage;

/// Where a scene goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub level: usize,
    /// How far its roots are moved.
    pub offset: Vec2,
    pub is_loading_screen: bool,
    pub is_streamed: bool,
}

/// A scene that is being spawned.
pub(crate) struct Arriving {
    spawner: Spawner,
}

/// Spawns a scene at once, and returns the entity that stands for it.
pub(crate) fn scene(world: &mut World, ready: Ready, spot: Spot) -> Entity {
    let mut arriving = Arriving::begin(world, ready, spot);
    arriving.advance(world, Deadline::default());
    arriving.spawner.site.scene
}

impl Arriving {
    pub fn begin(world: &mut World, ready: Ready, spot: Spot) -> Self {
        let (name, template) = (ready.name.clone(), ready.template.clone());
        crate::reload::review(world, &ready);
        let memory = persist::recall(world, &name);
        let recall = Recall::new(
            memory,
            &name,
            &template,
            &mut world.resource_mut::<Outcome>().misfits,
        );
        // Listed first, so that an observer of its entities can spawn into it by name.
        let site = list(world, ready, spot);
        let mut guests = carry::unpack(world, site.scene);
        // Those that have taken the place of an entity of the file come before the rest, as guests do.
        for tree in
            Stray::trees(&recall.memory.strays).filter(|tree| stands_in(&recall.memory, &tree[0]))
        {
            guests.extend(restore(world, tree, site.scene, None));
        }
        let guests: Vec<_> = guests
            .into_iter()
            .filter_map(|guest| Some((world.get::<Id>(guest)?.0.clone(), guest)))
            .collect();
        let mut spawner = Spawner::new(world, template.clone(), Birthplace::Scene(name), site);
        for &index in &recall.gone {
            if spawner.fates[index] == Fate::Skipped {
                spawner.fates[index] = Fate::Gone;
            }
        }
        for (id, guest) in &guests {
            if let Some(index) = template.resolved.nodes().get_index_of(id) {
                spawner.fates[index] = Fate::of_guest(world, *guest, &spawner.site.name);
            }
        }
        spawner.recall = recall;
        Self { spawner }
    }

    /// Goes on until the deadline, and says whether it is all there.
    pub fn advance(&mut self, world: &mut World, deadline: Deadline) -> bool {
        adopt::within(world, self.spawner.site.scene, Claim::Usual, |world| {
            let is_done = self.spawner.advance(world, deadline);
            if is_done {
                self.fill_listing(world);
                self.restore_strays(world);
                self.restore_parents(world);
            }
            is_done
        })
    }

    fn fill_listing(&self, world: &mut World) {
        if let Some(listing) = world
            .resource_mut::<Directory>()
            .of_mut(self.spawner.site.scene)
        {
            listing.learn(&self.spawner.fates);
            let is_unspent = |memory: &&Memory| {
                listing.index_of(&memory.id).is_some_and(|index| {
                    listing.slots[index] == Slot::Kept
                        && !matches!(self.spawner.fates[index], Fate::Kept(_))
                })
            };
            listing.unspent.entities = self
                .spawner
                .recall
                .memory
                .entities
                .iter()
                .filter(is_unspent)
                .cloned()
                .collect();
        }
    }

    fn find(&self, world: &World, id: &EntityId) -> Option<Entity> {
        let directory = world.resource::<Directory>();
        directory.inside(world.entities(), directory.of(self.spawner.site.scene)?, id)
    }

    fn restore_strays(&self, world: &mut World) {
        let memory = &self.spawner.recall.memory;
        for tree in Stray::trees(&memory.strays).filter(|tree| !stands_in(memory, &tree[0])) {
            let wanted = &tree[0].parent.id;
            let parent = self.find(world, wanted);
            restore(world, tree, self.spawner.site.scene, parent);
            if parent.is_none() && !wanted.is_empty() {
                self.orphan(world, &tree[0].id, wanted);
            }
        }
    }

    fn restore_parents(&self, world: &mut World) {
        for (index, memory) in self.spawner.recall.all() {
            if let (Fate::Own(child), Some(wanted)) =
                (self.spawner.fates[index], memory.new_parent())
                && !self
                    .find(world, wanted)
                    .is_some_and(|parent| attach(world, child, Some(parent)))
            {
                self.orphan(world, &memory.id, wanted);
            }
        }
    }

    fn orphan(&self, world: &mut World, id: &EntityId, parent: &EntityId) {
        let misfit = Misfit::new(
            &self.spawner.site.name,
            id,
            format!("it cannot go under \"{parent}\" any more"),
        );
        world.resource_mut::<Outcome>().misfits.push(misfit);
    }
}

fn stands_in(memory: &SceneMemory, root: &Stray) -> bool {
    root.parent.is_empty() && memory.absent.iter().any(|absent| absent.id == root.id)
}

/// One whose id is that of a kept entity stays stored.
fn restore(
    world: &mut World,
    tree: &[Stray],
    scene: Entity,
    parent: Option<Entity>,
) -> Vec<Entity> {
    let namesake = world
        .resource::<Directory>()
        .living_kept(world.entities(), &tree[0].id);
    if namesake.is_some_and(|kept| world.get::<Keep>(kept).is_some()) && tree[0].remember {
        let mut directory = world.resource_mut::<Directory>();
        directory
            .of_mut(scene)
            .into_iter()
            .for_each(|listing| listing.unspent.strays.extend_from_slice(tree));
        return Vec::new();
    }
    let spawned = super::strays(world, tree, scene, parent);
    world.resource_mut::<Outcome>().restored.extend(&spawned);
    spawned
}

fn list(world: &mut World, ready: Ready, spot: Spot) -> Site {
    let Ready {
        name,
        template,
        holds,
        ..
    } = ready;
    let types = world.resource::<Loader>().shelf.types.clone();
    let count = template.resolved.nodes().len();
    let main = world.resource::<Directory>().level(spot.level).next();
    let clock = Clock::new(
        template.header().clock,
        main.and_then(|main| world.get(main.entity)),
    );

    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push(Name::new(name.to_string()));
    parcel.push(Scene {
        name: Some(name.clone()),
        level: spot.level,
        activity: Activity::Running,
    });
    parcel.push(Members::with_capacity(count));
    parcel.push(clock);
    parcel.push(holds);
    parcel.push_parts(&types, template.state());
    let (entity, world) = parcel.deliver(None);

    let window_size = world.resource::<Stage>().window_size();
    let directory = world.resource_mut::<Directory>().into_inner();
    // As many as a reload could ever need.
    let first_order = directory.reserve_orders(limits::ENTITIES);
    directory.scenes.push(Listing {
        entity,
        name: name.clone(),
        level: spot.level,
        is_loading_screen: spot.is_loading_screen,
        is_streamed: spot.is_streamed,
        template,
        slots: vec![Slot::Gone; count],
        joined: Default::default(),
        stand_ins: Vec::new(),
        first_order,
        offset: spot.offset,
        window_size,
        state: Vec::new(),
        forgotten: Default::default(),
        unspent: Default::default(),
    });
    Site {
        scene: entity,
        name,
        offset: spot.offset,
        first_order,
    }
}
