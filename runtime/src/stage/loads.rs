//! The loads of the requests that have not ended.

use bevy_ecs::prelude::*;
use segue_format::{EntityId, FileName, SceneName};

use super::announce::announce;
use super::stack::Loaded;
use super::{Action, EventKind, Failure, Handle, SceneEvent, Stage, Status, arrive};
use crate::directory::Directory;
use crate::load::{Batch, Job, Loader, Order};
use crate::persist::Memories;
use crate::save::{self, Opened};
use crate::stream::Outlook;

type LoadJob = Job<Result<(Batch, Option<Box<Opened>>), Failure>>;

pub(super) struct Load {
    request: Handle,
    /// The scene that its progress is announced for.
    scene: Option<SceneName>,
    job: LoadJob,
    /// How many files were completed when that was last announced.
    announced: usize,
    pub batch: Batch,
    /// The save, for a `Load`.
    pub opened: Option<Box<Opened>>,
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
    let mut order = Order::of(file.clone());
    let scene = match file {
        FileName::Scene(scene) => Some(scene),
        _ => None,
    };
    if let Some(scene) = scene.as_ref().filter(|_| request.action().changes_stack()) {
        let memory = world
            .resource::<Memories>()
            .0
            .get(scene)
            .cloned()
            .unwrap_or_default();
        order.memories.push(memory.clone());
        order.outlook = Some(Outlook {
            at: request.action().at().map(|at| at.0.clone()),
            offset: request.action().offset(),
            anchors: Outlook::live_anchors(
                world,
                request.action().swaps() && request.action().carry().is_empty(),
            ),
            memory,
        });
    }
    let (loader, tally) = (world.resource::<Loader>(), request.tally());
    let shelf = loader.shelf.clone();
    let job = Job::new(loader.threads, async move {
        Ok((order.load(&shelf, &tally).await?, None))
    });
    follow(world, request, scene, job);
}

pub(super) fn open(world: &mut World, request: Handle) {
    let job = save::open(
        world,
        request.action().slot_to_load().unwrap_or_default(),
        request.tally(),
    );
    let scene = world.resource::<Stage>().machine.stack.top_scene().cloned();
    follow(world, request, scene, job);
}

fn follow(world: &mut World, request: Handle, scene: Option<SceneName>, job: LoadJob) {
    let load = Load {
        job,
        home: world.resource::<Directory>().scene_for(request.asker()),
        request: request.clone(),
        scene,
        announced: 0,
        batch: Batch::new(),
        opened: None,
    };
    world
        .resource_mut::<Stage>()
        .loads
        .insert(request.serial(), load);
    poll(world, &request);
}

/// Puts in all of a request's save but its scenes.
pub(super) fn restore(world: &mut World, request: &Handle) {
    let mut opened = world
        .resource_mut::<Stage>()
        .load_of(request)
        .and_then(|load| load.opened.take());
    opened.iter_mut().for_each(|opened| opened.begin(world));
    if let Some(load) = world.resource_mut::<Stage>().load_of(request) {
        load.opened = opened;
    }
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
    if let Some(scene) = &load.scene
        && request.status() == Status::Loading
        && std::mem::replace(&mut load.announced, completed) != completed
    {
        let event = SceneEvent::new(EventKind::Progress, scene.clone()).of(request);
        announce(world, event, None);
    }
    let Some(result) = result else { return };
    let result = result
        .and_then(|loaded| arrive::validate(world, request.action(), &loaded.0).map(|()| loaded));
    let mut stage = world.resource_mut::<Stage>();
    let summary = result
        .as_ref()
        .map(|(batch, opened)| summary(batch, opened.as_deref()));
    stage.machine.report(request, summary.map_err(Clone::clone));
    if let Some((load, loaded)) = stage.load_of(request).zip(result.ok()) {
        (load.batch, load.opened) = loaded;
    }
}

fn summary(batch: &Batch, opened: Option<&Opened>) -> Loaded {
    let level = |scenes: Vec<SceneName>| {
        let header = batch
            .iter()
            .find(|ready| ready.name == scenes[0])
            .unwrap_or(&batch[0])
            .template
            .header();
        Loaded {
            scenes,
            overlay: header.overlay,
            transition: header.transition.as_ref().map(|name| name.value.clone()),
            below: Vec::new(),
        }
    };
    let whole_batch = || vec![batch.iter().map(|scene| scene.name.clone()).collect()];
    let mut below: Vec<_> = opened
        .map_or_else(whole_batch, Opened::levels)
        .into_iter()
        .map(level)
        .collect();
    let top = below.pop().unwrap_or_default();
    Loaded { below, ..top }
}
