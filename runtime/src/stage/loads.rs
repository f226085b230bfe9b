//! The loads of the requests that have not ended.

use bevy_ecs::prelude::*;
use segue_format::{EntityId, FileName};

use super::announce::announce;
use super::stack::Loaded;
use super::{Action, EventKind, Failure, Handle, SceneEvent, Stage, Status, arrive};
use crate::directory::Directory;
use crate::load::{Batch, Job, Loader};

pub(super) struct Load {
    request: Handle,
    file: FileName,
    job: Job<Result<Batch, Failure>>,
    /// How many files were completed when that was last announced.
    announced: usize,
    pub batch: Batch,
    /// The scene that the request came from, or else the top main one, when it was taken up.
    pub home: Option<Entity>,
}

impl Stage {
    pub(super) fn load_of(&mut self, request: &Handle) -> Option<&mut Load> {
        self.loads.get_mut(&request.serial())
    }

    /// The `Spawn` that is still loading what will have this id in this scene.
    pub(super) fn pending_spawn(&self, scene: Entity, wanted: &EntityId) -> Option<&Handle> {
        let into_scene = self.loads.values().filter(|load| load.home == Some(scene));
        into_scene
            .map(|load| &load.request)
            .find(|request| matches!(request.action(), Action::Spawn { id: Some(id), .. } if id == wanted))
    }
}

pub(super) fn start(world: &mut World, request: Handle, file: FileName) {
    let load = Load {
        job: world
            .resource::<Loader>()
            .load(file.clone(), request.tally()),
        home: world.resource::<Directory>().scene_for(request.asker()),
        request: request.clone(),
        file,
        announced: 0,
        batch: Batch::new(),
    };
    world
        .resource_mut::<Stage>()
        .loads
        .insert(request.serial(), load);
    poll(world, &request);
}

pub(super) fn release(world: &mut World, request: &Handle) {
    world
        .resource_mut::<Stage>()
        .loads
        .remove(&request.serial());
}

pub(super) fn poll_all(world: &mut World) {
    let loads = world.resource::<Stage>().loads.values();
    for request in loads.map(|load| load.request.clone()).collect::<Vec<_>>() {
        poll(world, &request);
    }
}

/// Announces what progress a load has made, and tells the machine if it has ended.
fn poll(world: &mut World, request: &Handle) {
    let Some(load) = world.resource_mut::<Stage>().into_inner().load_of(request) else {
        return;
    };
    let result = load.job.poll();
    let completed = request.progress().completed;
    // The handle of a loading screen's own load is no request's, and stays `Requested`.
    if let FileName::Scene(scene) = &load.file
        && request.status() == Status::Loading
        && std::mem::replace(&mut load.announced, completed) != completed
    {
        let event = SceneEvent::new(EventKind::Progress, scene.clone()).of(request);
        announce(world, event, None);
    }
    let Some(result) = result else { return };
    let result =
        result.and_then(|batch| arrive::validate(world, request.action(), &batch).map(|()| batch));
    let mut stage = world.resource_mut::<Stage>();
    stage
        .machine
        .report(request, result.as_ref().map(summary).map_err(Clone::clone));
    if let Some((load, batch)) = stage.load_of(request).zip(result.ok()) {
        load.batch = batch;
    }
}

fn summary(batch: &Batch) -> Loaded {
    let header = batch[0].template.header();
    Loaded {
        scenes: batch.iter().map(|scene| scene.name.clone()).collect(),
        overlay: header.overlay,
        transition: header.transition.as_ref().map(|name| name.value.clone()),
    }
}
