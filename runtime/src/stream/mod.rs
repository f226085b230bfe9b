//! Streaming: rooms come and go as anchors move, within a time budget for each frame.
//!
//! In each frame a `view` of the `rooms` says which are near. Those that are due are `fetch`ed, and one
//! piece of `work` at a time spawns or despawns a room. None of it waits for the stage's requests.

mod fetch;
mod outlook;
mod rooms;
mod view;
mod work;

use bevy_ecs::prelude::*;

use self::fetch::Fetches;
pub(crate) use self::outlook::Outlook;
pub(crate) use self::rooms::{Rooms, index_rooms};
use self::view::View;
use self::work::{Arrived, Work};
use crate::deadline::Deadline;
use crate::directory::Directory;
use crate::load::{Loader, Threads};

/// The share of the budget for spawning. The rest is for placing and announcing what was spawned.
const SPAWNING_SHARE: f32 = 0.75;

#[derive(Resource, Default)]
pub(crate) struct Streams {
    fetches: Fetches,
    work: Option<Work>,
    /// Rooms that are all there, and have yet to be announced.
    arrived: Vec<Arrived>,
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<Streams>();
    world.init_resource::<Rooms>();
}

impl Streams {
    pub fn is_busy(&self) -> bool {
        self.work.is_some() || self.fetches.is_busy()
    }

    /// Observers run meanwhile, so this is out of the world.
    fn with(world: &mut World, work: impl FnOnce(&mut Self, &mut World)) {
        let mut streams = std::mem::take(&mut *world.resource_mut::<Self>());
        work(&mut streams, world);
        *world.resource_mut() = streams;
    }

    fn advance(&mut self, world: &mut World, deadline: Deadline) {
        self.work = self
            .work
            .take()
            .and_then(|work| work.advance(world, deadline, &mut self.arrived));
    }

    fn announce(&mut self, world: &mut World) {
        self.arrived
            .drain(..)
            .for_each(|arrived| arrived.announce(world));
    }
}

/// This frame's streaming.
pub(crate) fn run(world: &mut World) {
    let has_streamed = world
        .resource::<Directory>()
        .scenes
        .iter()
        .any(|scene| scene.is_streamed);
    if !has_streamed
        && world.resource::<Rooms>().is_empty()
        && world.resource::<Streams>().fetches.is_empty()
    {
        return;
    }
    let loader = world.resource::<Loader>();
    let deadline = match loader.threads {
        Threads::InFrame => Deadline::default(),
        _ => Deadline::after(loader.streaming_budget.mul_f32(SPAWNING_SHARE)),
    };
    Streams::with(world, |streams, world| {
        streams.announce(world);
        loop {
            let view = View::of(world);
            streams.fetches.steer(world, view.as_ref(), deadline);
            if streams.work.is_none() {
                view.iter().for_each(|view| view.move_rooms(world));
                let leaving = view.and_then(|view| view.next_to_leave(world));
                streams.work = leaving
                    .map(|scene| Work::leave(world, scene))
                    .or_else(|| streams.fetches.next_to_arrive(world));
                if streams.work.is_none() {
                    break;
                }
            }
            streams.advance(world, deadline);
            streams.announce(world);
            if deadline.has_passed() {
                break;
            }
        }
    });
    view::announce_entries(world);
}

/// For scenes that have just been spawned: brings the rooms in range that are loaded, however long
/// that takes. They are announced after those scenes.
pub(crate) fn fill(world: &mut World) {
    Streams::with(world, |streams, world| {
        loop {
            let view = View::of(world);
            streams
                .fetches
                .steer(world, view.as_ref(), Deadline::default());
            let before = streams.arrived.len();
            while let Some(work) = streams.fetches.next_to_arrive(world) {
                streams.work = Some(work);
                streams.advance(world, Deadline::default());
            }
            if streams.arrived.len() == before {
                break;
            }
            // They may have rooms of their own.
            crate::components::settle(world);
        }
    });
}

/// Ends the work under way, so that no scene is half there when the stage changes or is saved.
pub(crate) fn finish(world: &mut World) {
    Streams::with(world, |streams, world| {
        streams.advance(world, Deadline::default());
        streams.announce(world);
    });
}
