//! Hot reload: what has changed in a file is done to the running game, field by field.
//!
//! The file is loaded as any other, and compared with its old self, off the main thread. That gives a
//! `plan` for each loaded copy of a scene, and an `amendment` for each entity that differs. `strays`
//! are compared one by one.

mod ahead;
mod amendment;
mod plan;
mod scene;
mod strays;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use segue_format::{FileName, Project};

pub(crate) use self::ahead::ahead;
use self::plan::Plan;
use crate::directory::Directory;
use crate::input::Input;
use crate::load::{Job, Loader, Order, Ready, Shelf, Tally, turn};
use crate::setup::Settings;
use crate::stage::{self, EventKind, Failure, SceneEvent, Stage};
use crate::{components, persist, stream};

#[derive(Resource, Default)]
pub(crate) struct Reloads {
    /// How many edits there had been when this last looked.
    seen: u64,
    /// Whether something has been spawned since that may be older than its file.
    is_due: bool,
    jobs: BTreeMap<FileName, Job<Result<Fresh, Failure>>>,
    /// Why files have failed, so that each fault is reported once.
    failures: BTreeMap<FileName, Failure>,
}

/// A file as it is now.
enum Fresh {
    Project(Box<Project>),
    Asset,
    Entities(Ready, Vec<Plan>),
}

impl Reloads {
    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }
}

/// For a scene or a prefab that is about to be spawned, and may have been loaded before an edit.
pub(crate) fn review(world: &mut World, ready: &Ready) {
    let edits = world
        .resource::<Loader>()
        .shelf
        .edits
        .since(ready.template.edition);
    world.resource_mut::<Reloads>().is_due |=
        edits.iter().any(|file| ready.template.is_made_of(file));
}

/// The same for whatever a save brings.
pub(crate) fn review_all(world: &mut World) {
    let reloads = world.resource_mut::<Reloads>().into_inner();
    reloads.is_due |= reloads.seen > 0;
}

/// Applies the files that have changed, as each frame does, and says whether some are still loading.
/// It is for a host that has stopped running frames.
pub fn reload(world: &mut World) -> bool {
    let shelf = world.resource::<Loader>().shelf.clone();
    let (count, reloads) = (
        shelf.edits.count(),
        world.resource_mut::<Reloads>().into_inner(),
    );
    let seen = std::mem::replace(&mut reloads.seen, count);
    if std::mem::take(&mut reloads.is_due) || seen != count {
        start(world, &shelf, shelf.edits.since(seen));
    }
    let mut ended = Vec::new();
    world.resource_mut::<Reloads>().jobs.retain(|file, job| {
        job.poll()
            .map(|result| ended.push((file.clone(), result)))
            .is_none()
    });
    for (file, result) in ended {
        conclude(world, file, result);
    }
    world.resource::<Reloads>().is_busy()
}

fn start(world: &mut World, shelf: &Arc<Shelf>, edited: Vec<FileName>) {
    let is_stale = |edition, is_made_of: &dyn Fn(&FileName) -> bool| {
        shelf.edits.since(edition).iter().any(is_made_of)
    };
    let mut files = strays::sources(world, |source, edition| {
        is_stale(edition, &|file| {
            file == source || matches!(file, FileName::Prefab(_))
        })
    });
    let scenes = world.resource::<Directory>().scenes.iter();
    let stale = scenes.filter(|scene| {
        is_stale(scene.template.edition, &|file| {
            scene.template.is_made_of(file)
        })
    });
    files.extend(stale.map(|scene| FileName::Scene(scene.name.clone())));
    if edited.iter().any(FileName::is_asset) {
        // One that was missing may be there now.
        world.resource_mut::<Loader>().release_wanted();
    }
    let is_in_use =
        |file: &FileName| *file == FileName::Project || shelf.assets.get(file).is_some();
    files.extend(BTreeSet::from_iter(edited.into_iter().filter(is_in_use)));
    for file in files {
        let copies = world
            .resource::<Directory>()
            .scenes
            .iter()
            .filter(|scene| matches!(&file, FileName::Scene(name) if *name == scene.name));
        let plans = copies
            .map(|scene| Plan::new(scene.entity, scene.template.clone()))
            .collect();
        let job = Job::new(
            world.resource::<Loader>().threads,
            load(shelf.clone(), file.clone(), plans),
        );
        world.resource_mut::<Reloads>().jobs.insert(file, job);
    }
}

async fn load(shelf: Arc<Shelf>, file: FileName, mut plans: Vec<Plan>) -> Result<Fresh, Failure> {
    turn().await;
    if file == FileName::Project {
        return Ok(Fresh::Project(Box::new(shelf.project().await?)));
    } else if file.is_asset() {
        shelf.refresh_asset(file).await?;
        return Ok(Fresh::Asset);
    }
    let order = Order {
        is_alone: true,
        ..Order::of(file)
    };
    let ready = order.load(&shelf, &Tally::default()).await?.swap_remove(0);
    plans
        .iter_mut()
        .for_each(|plan| plan.compare(&ready, &shelf.types));
    Ok(Fresh::Entities(ready, plans))
}

fn conclude(world: &mut World, file: FileName, result: Result<Fresh, Failure>) {
    let failures = &mut world.resource_mut::<Reloads>().into_inner().failures;
    let is_news = result.as_ref().is_err_and(|failure| {
        failures
            .values()
            .all(|known| known.to_string() != failure.to_string())
    });
    failures.remove(&file);
    match result {
        Ok(Fresh::Project(project)) => follow_project(world, *project),
        Ok(Fresh::Asset) => world.resource_mut::<Loader>().release_wanted(),
        Ok(Fresh::Entities(ready, plans)) => follow_entities(world, file, &ready, plans),
        Err(failure) => {
            failures.insert(file.clone(), failure.clone());
            match file {
                _ if !is_news => {}
                FileName::Scene(scene) => stage::announce(
                    world,
                    SceneEvent {
                        failure: Some(failure),
                        ..SceneEvent::new(EventKind::Failed, scene)
                    },
                    None,
                ),
                _ => stage::report(world, failure),
            }
        }
    }
}

fn follow_entities(world: &mut World, file: FileName, ready: &Ready, plans: Vec<Plan>) {
    stream::finish(world);
    let applied: Vec<_> = plans
        .iter()
        .filter_map(|plan| Some((plan, scene::apply(world, plan, ready)?)))
        .collect();
    strays::apply(world, file, ready);
    persist::enrol(world);
    for (plan, _) in applied.iter().filter(|(plan, _)| plan.reorders()) {
        scene::reorder(world, plan.scene);
    }
    components::settle(world);
    persist::announce(world);
    for (_, level) in applied.into_iter().filter(|(plan, _)| plan.differs) {
        stage::announce(
            world,
            SceneEvent::new(EventKind::Reloaded, ready.name.clone()),
            Some(level),
        );
    }
    world.resource::<Loader>().threads.discard(plans);
}

/// The game has been started, and its source opened, so `start` and `assets` stay.
fn follow_project(world: &mut World, project: Project) {
    let old = &world.resource::<Settings>().0;
    let settings = Settings(Project {
        start: old.start.clone(),
        assets: old.assets.clone(),
        ..project
    });
    world.resource_mut::<Input>().bind(&settings.0);
    world.resource_mut::<Stage>().follow(&settings);
    world.insert_resource(settings);
}
