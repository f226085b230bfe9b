//! Spawns or despawns one room, over as many frames as that takes.

use bevy_ecs::prelude::*;
use segue_format::{FileName, SceneName};

use crate::adopt::{self, Claim};
use crate::deadline::Deadline;
use crate::directory::Directory;
use crate::hide::set_activity;
use crate::load::{Batch, Loader};
use crate::scene::{Activity, Members, Owner};
use crate::spawn::{self, Arriving, Spot};
use crate::stage::{self, EventKind, Handle, SceneEvent, Stage, Status};
use crate::{components, persist};

pub(super) enum Work {
    Arrive {
        /// The room and the scenes that come with it, last first.
        waiting: Batch,
        current: Option<Box<Arriving>>,
        spot: Spot,
        result: Arrived,
    },
    Leave {
        scene: Entity,
        /// Parents first.
        members: Vec<Entity>,
    },
}

/// A room with the scenes that came with it.
pub(super) struct Arrived {
    level: usize,
    scenes: Vec<SceneName>,
    request: Handle,
}

impl Work {
    /// The level lists the scenes from now on.
    pub fn arrive(world: &mut World, mut batch: Batch, spot: Spot, request: Handle) -> Self {
        let mut stage = world.resource_mut::<Stage>();
        batch.retain(|ready| stage.attach(spot.level, &ready.name));
        batch
            .iter()
            .for_each(|ready| stage.preload_for(&ready.template));
        let scenes = batch.iter().map(|ready| ready.name.clone()).collect();
        batch.reverse();
        Self::Arrive {
            waiting: batch,
            current: None,
            spot,
            result: Arrived {
                level: spot.level,
                scenes,
                request,
            },
        }
    }

    /// The level no longer lists it, and it is remembered as it is now.
    pub fn leave(world: &mut World, scene: Entity) -> Self {
        let listing = world.resource::<Directory>().of(scene);
        if let Some((level, name)) = listing.map(|listing| (listing.level, listing.name.clone())) {
            world.resource_mut::<Stage>().detach(level, &name);
            stage::announce(
                world,
                SceneEvent::new(EventKind::Unloading, name),
                Some(level),
            );
        }
        persist::record(world, scene);
        Self::Leave {
            scene,
            members: Members::take(world, scene),
        }
    }

    /// Goes on until the deadline, and returns what is left.
    pub fn advance(
        mut self,
        world: &mut World,
        mut deadline: Deadline,
        arrived: &mut Vec<Arrived>,
    ) -> Option<Self> {
        match &mut self {
            Self::Arrive {
                waiting,
                current,
                spot,
                ..
            } => {
                // In a covered level it must be hidden before any system runs.
                if world
                    .resource::<Stage>()
                    .levels()
                    .get(spot.level)
                    .is_some_and(|level| level.activity != Activity::Running)
                {
                    deadline = Deadline::default();
                }
                while let Some(mut next) = current
                    .take()
                    .or_else(|| Some(Box::new(Arriving::begin(world, waiting.pop()?, *spot))))
                {
                    if !next.advance(world, deadline) {
                        *current = Some(next);
                        return Some(self);
                    }
                }
            }
            Self::Leave { scene, members } => {
                adopt::within(world, *scene, Claim::Usual, |world| {
                    for member in deadline.ration(std::iter::from_fn(|| members.pop())) {
                        if world.get(member) == Some(&Owner(*scene)) {
                            spawn::despawn_tree(world, member);
                        }
                    }
                });
                if !members.is_empty() {
                    return Some(self);
                }
            }
        }
        match self {
            Self::Arrive { result, .. } => arrived.push(result),
            Self::Leave { scene, .. } => unload(world, scene),
        }
        None
    }
}

/// The parsed room leaves the cache too, so that a long walk piles nothing up.
fn unload(world: &mut World, scene: Entity) {
    let listing = world.resource::<Directory>().of(scene);
    let Some((name, template)) =
        listing.map(|listing| (listing.name.clone(), listing.template.clone()))
    else {
        return;
    };
    adopt::within(world, scene, Claim::Usual, |world| {
        spawn::unload(world, scene)
    });
    let loader = world.resource::<Loader>();
    loader
        .shelf
        .templates
        .give_up(&FileName::Scene(name.clone()), &template);
    loader.threads.discard(template);
    stage::announce(world, SceneEvent::new(EventKind::Unloaded, name), None);
}

impl Arrived {
    pub fn announce(self, world: &mut World) {
        components::settle(world);
        persist::announce(world);
        self.request.finish(Status::Active, None);
        let each = |world: &mut World, kind| {
            for scene in &self.scenes {
                stage::announce(
                    world,
                    SceneEvent::new(kind, scene.clone()),
                    Some(self.level),
                );
            }
        };
        each(world, EventKind::Loaded);
        let main = world.resource::<Directory>().level(self.level).next();
        let activity = main
            .and_then(|main| world.get(main.entity))
            .map(crate::scene::Scene::activity);
        if let Some(activity) = activity.filter(|&activity| activity != Activity::Running) {
            each(world, EventKind::Paused);
            let level = world.resource::<Directory>().level(self.level);
            for scene in Vec::from_iter(level.map(|scene| scene.entity)) {
                set_activity(world, scene, activity);
            }
        }
    }
}
