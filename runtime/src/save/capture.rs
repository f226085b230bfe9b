//! From the stage as it stands to a save. Only the entities are read on the main thread.

use std::sync::Arc;
use std::time::SystemTime;

use bevy_ecs::prelude::*;
use segue_format::{Address, Cause, FileName, Persist, SceneName, VERSION};

use super::file::{Save, Staged};
use super::{Header, Saves, resources};
use crate::directory::{Directory, Listing, Slot};
use crate::load::{Job, Loader};
use crate::persist::carry::{Loans, Owed, OwedLoan};
use crate::persist::{self, Memories, SceneMemory, Stray, Written};
use crate::scene::Id;

use crate::stage::Failure;

/// What a request says of its save.
#[derive(Default)]
pub(crate) struct Wishes {
    pub slot: String,
    pub label: String,
    /// To resume in, in place of the stack.
    pub scene: Option<SceneName>,
    pub at: Address,
}

/// Takes the save now. It is written whether or not the job is polled.
pub(crate) fn write(
    world: &mut World,
    wishes: Wishes,
) -> Result<Job<Result<(), Failure>>, Failure> {
    crate::adopt::newcomers(world);
    let mut memories = world.resource::<Memories>().clone();
    let mut save = stage(world, wishes.scene.as_ref(), &mut memories)?;
    let millis = |time: std::time::Duration| time.as_millis() as u64;
    let top = save.top_main();
    save.header = Header {
        label: wishes.label,
        scene: top.map(|staged| staged.scene.clone()).unwrap_or_default(),
        unix_millis: SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis),
        played_millis: (world.resource::<Saves>().played * 1e3) as u64,
    };
    (save.version, save.at) = (VERSION, wishes.at);
    save.renames = world.resource::<Saves>().renames;
    save.serial = world.resource::<Directory>().serial;
    save.resources = resources::capture(world);

    let (loader, slot) = (world.resource::<Loader>(), wishes.slot.clone());
    let shelf = loader.shelf.clone();
    let text = move || {
        // A slip in its name would replace a good save with one that cannot be loaded.
        if let Some(file) = wishes
            .scene
            .map(FileName::Scene)
            .filter(|file| !shelf.has(file))
        {
            return Err(Failure::Named(Cause::unknown_file(&file, [])));
        }
        save.remembered = memories
            .0
            .into_iter()
            .map(|(scene, memory)| (scene, Arc::unwrap_or_clone(memory)))
            .collect();
        save.write()
            .map_err(|cause| Failure::save(&slot, "written", cause))
    };
    Ok(Job::new(
        loader.threads,
        world.resource::<Saves>().desk.write(wishes.slot, text),
    ))
}

/// The stack and the kept entities. The scenes that are left out of it go into `memories`, and their
/// guests into the scene that is on top.
fn stage(
    world: &mut World,
    resume: Option<&SceneName>,
    memories: &mut Memories,
) -> Result<Save, Failure> {
    let directory = world.resource::<Directory>();
    let mains = (0..)
        .map_while(|level| directory.level(level).next())
        .filter(|main| !main.is_loading_screen);
    let is_saved: Vec<_> = mains
        .map(|main| resume.is_none() && (main.level == 0 || !main.template.header().overlay))
        .collect();
    if is_saved.is_empty() {
        return Err(Failure::EmptyStage);
    }
    let levels = Levels(is_saved);
    let mut scenes: Vec<_> = directory
        .scenes
        .iter()
        .map(|scene| (scene.level, scene.entity, scene.name.clone()))
        .collect();
    scenes.sort_by_key(|&(level, ..)| level);
    let (mut save, mut guests) = (Save::default(), Vec::new());
    for (level, scene, name) in scenes {
        let mut memory = persist::remembered(world, scene, true);
        if levels.is_saved(level) {
            save.stack
                .extend(staged(world, scene, levels.number(level), memory));
        } else {
            guests.extend(take_guests(&mut memory));
            memories.set(name, memory);
        }
    }
    if let Some(scene) = resume.cloned() {
        let memory = memories
            .0
            .remove(&scene)
            .map(Arc::unwrap_or_clone)
            .unwrap_or_default();
        save.stack.push(Staged {
            scene,
            memory,
            ..Staged::default()
        });
    }
    if let Some(top) = save.top_main() {
        let is_from_there = |guest: &&Stray| *guest.scene() == top.scene;
        top.memory
            .absent
            .extend(guests.iter().filter(is_from_there).map(Stray::written));
        top.memory.strays.extend(guests);
    }
    save.kept = persist::kept(world, |listing| {
        let mut stack = save.stack.iter().filter(|_| levels.is_saved(listing.level));
        Some(
            &stack
                .find(|staged| {
                    (staged.level, &staged.scene) == (levels.number(listing.level), &listing.name)
                })?
                .memory,
        )
    });
    if resume.is_none() {
        for stray in save.strays_mut().flat_map(|(_, strays)| strays) {
            stray.owed = stray
                .live
                .map(|entity| owed(world, &levels, entity))
                .unwrap_or_default();
        }
    }
    Ok(save)
}

/// Whether each level of the stage is in the save.
struct Levels(Vec<bool>);

impl Levels {
    fn is_saved(&self, level: usize) -> bool {
        self.0.get(level) == Some(&true)
    }

    /// Its number in the save. For one that is left out, that of the next above it.
    fn number(&self, level: usize) -> usize {
        self.0
            .iter()
            .take(level)
            .filter(|&&is_saved| is_saved)
            .count()
    }
}

fn take_guests(memory: &mut SceneMemory) -> Vec<Stray> {
    let (guests, others): (Vec<_>, Vec<_>) =
        Stray::trees(&memory.strays).partition(|tree| tree[0].carried);
    let guests = guests.concat();
    memory.strays = others.concat();
    memory
        .absent
        .retain(|absent| guests.iter().all(|guest| guest.id != absent.id));
    guests
}

fn staged(world: &World, scene: Entity, level: usize, mut memory: SceneMemory) -> Option<Staged> {
    let directory = world.resource::<Directory>();
    let listing = directory.of(scene)?;
    let away = (0..listing.slots.len()).filter(|&index| is_away(world, listing, index));
    let away = away.map(|index| Written::of(&listing.template.resolved, index));
    let away: Vec<_> = away.filter(|away| !memory.absent.contains(away)).collect();
    memory.absent.extend(away);
    let companions = listing
        .template
        .header()
        .with
        .iter()
        .map(|name| name.value.clone());
    Some(Staged {
        scene: listing.name.clone(),
        level,
        offset: listing.offset,
        streamed: listing.is_streamed,
        state: listing.state.clone(),
        removed: companions
            .filter(|name| {
                directory
                    .level(listing.level)
                    .all(|other| other.name != *name)
            })
            .collect(),
        memory,
    })
}

/// Whether an entity of the file is missing in a way that is not remembered, and must yet outlast a `Load`.
fn is_away(world: &World, listing: &Listing, index: usize) -> bool {
    let (id, node) = listing
        .template
        .resolved
        .nodes()
        .get_index(index)
        .expect("a node for each slot");
    match listing.slots[index] {
        Slot::Own(_) => false,
        Slot::Gone => !listing.template.family.is_remembered(index),
        Slot::Kept => {
            node.persist == Some(Persist::Keep)
                && world
                    .resource::<Directory>()
                    .living_kept(world.entities(), id)
                    .is_none()
        }
    }
}

fn owed(world: &World, levels: &Levels, entity: Entity) -> Owed {
    let loans = world.resource::<Loans>();
    let lent = loans
        .lent
        .iter()
        .filter(|loan| loan.entity == entity)
        .filter_map(|loan| {
            Some(OwedLoan {
                level: levels.number(loan.level),
                home: world.resource::<Directory>().of(loan.home)?.name.clone(),
                parent: loan
                    .parent
                    .and_then(|parent| world.get(parent))
                    .map(|Id(id)| id.clone())
                    .unwrap_or_default(),
                was_carried: loan.was_carried,
            })
        });
    let moved = loans.moved.iter().filter(|moved| moved.traveler == entity);
    let mut moves: Vec<_> = moved
        .map(|moved| (levels.number(moved.level), moved.position))
        .collect();
    // Where an overlay's number is that of the next level too, the older place counts.
    moves.dedup_by_key(|&mut (level, _)| level);
    Owed {
        loans: lent.collect(),
        moves,
    }
}
