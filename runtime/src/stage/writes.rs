//! The saves that are being written.

use bevy_ecs::prelude::*;
use segue_format::SceneName;

use super::announce::{announce, report};
use super::{Action, EventKind, Failure, Handle, SceneEvent, Stage, Status};
use crate::directory::Directory;
use crate::load::Job;
use crate::save::{self, CHECKPOINT, Wishes};

pub(super) struct Write {
    /// A checkpoint has none.
    request: Option<Handle>,
    /// The top main scene when it was taken.
    scene: SceneName,
    job: Job<Result<(), Failure>>,
}

pub(super) fn save(world: &mut World, request: Handle) {
    let wishes = match request.action().clone() {
        Action::SaveWith {
            slot,
            label,
            scene,
            at,
        } => Wishes {
            slot,
            label,
            scene,
            at: at.unwrap_or_default().0,
        },
        Action::Save(slot) => Wishes {
            slot,
            ..Wishes::default()
        },
        other => unreachable!("{other:?} is no save"),
    };
    start(world, wishes, Some(request));
}

/// Saves if a scene of the level that is about to be left asks for that.
pub(super) fn checkpoint(world: &mut World, level: usize) {
    if world
        .resource::<Directory>()
        .level(level)
        .any(|scene| scene.template.header().checkpoint)
    {
        start(
            world,
            Wishes {
                slot: CHECKPOINT.to_owned(),
                ..Wishes::default()
            },
            None,
        );
    }
}

fn start(world: &mut World, wishes: Wishes, request: Option<Handle>) {
    let main = world.resource::<Directory>().top_main();
    let scene = main.map(|main| main.name.clone()).unwrap_or_default();
    match save::write(world, wishes) {
        Ok(job) => world.resource_mut::<Stage>().writes.push(Write {
            request,
            scene,
            job,
        }),
        Err(failure) => end(world, request, scene, Err(failure)),
    }
    poll_all(world);
}

pub(super) fn poll_all(world: &mut World) {
    for mut write in std::mem::take(&mut world.resource_mut::<Stage>().writes) {
        match write.job.poll() {
            Some(result) => end(world, write.request, write.scene, result),
            None => world.resource_mut::<Stage>().writes.push(write),
        }
    }
}

fn end(world: &mut World, request: Option<Handle>, scene: SceneName, result: Result<(), Failure>) {
    if result.is_ok() {
        let event = SceneEvent::new(EventKind::Saved, scene);
        announce(
            world,
            SceneEvent {
                request: request.clone(),
                ..event
            },
            None,
        );
    }
    match (request, result) {
        (Some(request), result) => world
            .resource_mut::<Stage>()
            .machine
            .conclude(&request, result.map(|()| Status::Active)),
        (None, Err(failure)) => report(world, failure),
        (None, Ok(())) => {}
    }
}
