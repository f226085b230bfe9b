//! From the stage as it stands to a save. Only the entities are read on the main thread.

use std::sync::Arc;
use std::time::SystemTime;

use bevy_ecs::prelude::*;
use segue_format::{Address, Cause, EntityId, FileName, Persist, SceneName, VERSION};

use super::file::{Save, SavedLoan, SavedMove, Staged};
use super::{Header, Saves, resources};
use crate::directory::{Directory, Listing, Slot};
use crate::load::{Job, Loader};
use crate::persist::carry::Loans;
use crate::persist::{self, Memories, SceneMemory, Stray};
use crate::scene::{Id, Owner};
use crate::setup::Settings;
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
    let top = save.stack.iter().rev().max_by_key(|staged| staged.level);
    save.header = Header {
        label: wishes.label,
        scene: top.map(|staged| staged.scene.clone()).unwrap_or_default(),
        unix_millis: SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis),
        played_millis: (world.resource::<Saves>().played * 1e3) as u64,
    };
    (save.version, save.at) = (VERSION, wishes.at);
    save.renames = world.resource::<Settings>().0.renames.len();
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
    if let Some(top) = save
        .stack
        .iter_mut()
        .rev()
        .max_by_key(|staged| staged.level)
    {
        top.memory
            .without
            .extend(guests.iter().map(|guest| guest.id.clone()));
        top.memory.strays.extend(guests);
        let top = top.scene.clone();
        if resume.is_none() {
            note_loans(world, &levels, &top, &mut save);
        }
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
        .without
        .retain(|id| guests.iter().all(|guest| guest.id != *id));
    guests
}

fn staged(world: &World, scene: Entity, level: usize, mut memory: SceneMemory) -> Option<Staged> {
    let directory = world.resource::<Directory>();
    let listing = directory.of(scene)?;
    // Neither must be spawned afresh by the `Load`.
    let lent = world
        .resource::<Loans>()
        .lent
        .iter()
        .filter(|loan| loan.home == scene);
    memory.without.extend(
        lent.filter_map(|loan| world.get(loan.entity))
            .map(|Id(id)| id.clone()),
    );
    memory
        .without
        .extend(destroyed_kept(world, listing).cloned());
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

fn destroyed_kept<'a>(world: &World, listing: &'a Listing) -> impl Iterator<Item = &'a EntityId> {
    let nodes = listing.template.resolved.nodes().iter().zip(&listing.slots);
    let kept = nodes
        .filter(|((_, node), slot)| **slot == Slot::Kept && node.persist == Some(Persist::Keep));
    kept.map(|((id, _), _)| id).filter(|id| {
        world
            .resource::<Directory>()
            .living_kept(world.entities(), id)
            .is_none()
    })
}

fn note_loans(world: &World, levels: &Levels, top: &SceneName, save: &mut Save) {
    let (directory, loans) = (world.resource::<Directory>(), world.resource::<Loans>());
    let id = |entity| world.get(entity).map(|Id(id)| id.clone());
    let address = |entity| {
        let scene = directory.of(world.get::<Owner>(entity)?.0);
        let scene = scene.map(|scene| {
            if levels.is_saved(scene.level) {
                &scene.name
            } else {
                top
            }
        });
        Some(Address {
            scene: scene.cloned(),
            id: id(entity)?,
        })
    };
    save.loans.extend(loans.lent.iter().filter_map(|loan| {
        Some(SavedLoan {
            level: levels.number(loan.level),
            entity: address(loan.entity)?,
            home: directory.of(loan.home)?.name.clone(),
            parent: loan.parent.and_then(id).unwrap_or_default(),
        })
    }));
    for moved in &loans.moved {
        let level = levels.number(moved.level);
        // Where an overlay's number is that of the next level too, the older place counts.
        let is_noted = |traveler: &Address| {
            save.moves
                .iter()
                .any(|old| (old.level, &old.traveler) == (level, traveler))
        };
        if let Some(traveler) = address(moved.traveler).filter(|traveler| !is_noted(traveler)) {
            save.moves.push(SavedMove {
                level,
                traveler,
                position: moved.position,
            });
        }
    }
}
