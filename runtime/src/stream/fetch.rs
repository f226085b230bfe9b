//! The loads of the rooms that are due.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use foldhash::HashSet;
use segue_format::{FileName, SceneName};

use super::view::View;
use super::work::Work;
use crate::deadline::Deadline;
use crate::directory::Directory;
use crate::load::{Batch, Job, Loader, Order};
use crate::spawn::Spot;
use crate::stage::{self, EventKind, Failure, Handle, SceneEvent, Stage, Status};

/// With more, the nearest would have to share the cores with the farthest.
const AT_ONCE: usize = 4;

/// Those of the level that runs are in the order of their distance.
#[derive(Default)]
pub(super) struct Fetches(Vec<Fetch>);

struct Fetch {
    scene: SceneName,
    /// The main scene of the level that it is for.
    main: Entity,
    corner: Vec2,
    request: Handle,
    state: State,
}

enum State {
    Loading(Job<Result<Batch, Failure>>),
    Loaded(Batch),
    /// It failed or was cancelled when so many files had been edited. It is tried again after the next
    /// edit, or once it has been out of reach.
    GivenUp(u64),
}

impl Fetches {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.under_way() > 0
    }

    fn under_way(&self) -> usize {
        self.0
            .iter()
            .filter(|fetch| !matches!(fetch.state, State::GivenUp(_)))
            .count()
    }

    /// Cancels, starts and polls loads. Those of a level that has been covered go on.
    pub fn steer(&mut self, world: &mut World, view: Option<&View>, deadline: Deadline) {
        let edits = world.resource::<Loader>().shelf.edits.count();
        for mut fetch in std::mem::take(&mut self.0) {
            let near = view
                .filter(|view| view.main == fetch.main)
                .map(|view| view.near.get(&fetch.scene));
            fetch.corner = near.flatten().map_or(fetch.corner, |near| near.corner);
            let is_wanted = near.is_none_or(|near| near.is_some())
                && world.entities().contains_spawned(fetch.main);
            if !is_wanted || fetch.request.is_withdrawn() {
                fetch.end(world, Status::Cancelled, None);
            }
            if is_wanted && !matches!(fetch.state, State::GivenUp(then) if then != edits) {
                self.0.push(fetch);
            } else {
                world.resource_mut::<Stage>().lose_track_of(&fetch.scene);
            }
        }
        if let Some(view) = view {
            self.start(
                world,
                view,
                if deadline.exists() {
                    AT_ONCE
                } else {
                    usize::MAX
                },
            );
            self.0
                .sort_by_key(|fetch| view.near.get_index_of(&fetch.scene));
        }
        self.0.iter_mut().for_each(|fetch| fetch.poll(world));
    }

    fn start(&mut self, world: &mut World, view: &View, at_once: usize) {
        let ours = self
            .0
            .iter()
            .filter(|fetch| fetch.main == view.main)
            .map(|fetch| &fetch.scene);
        let known: HashSet<_> = world.resource::<Stage>().levels()[view.level]
            .scenes
            .iter()
            .chain(ours)
            .collect();
        let due = view
            .near
            .iter()
            .filter(|(scene, near)| near.is_due && !known.contains(scene));
        let due: Vec<_> = due.take(at_once.saturating_sub(self.under_way())).collect();
        for (scene, near) in due {
            let request = world.resource_mut::<Stage>().track_room(scene, near.corner);
            let job = world
                .resource::<Loader>()
                .load(Order::of(FileName::Scene(scene.clone())), request.tally());
            stage::announce(
                world,
                SceneEvent::new(EventKind::Loading, scene.clone()).of(&request),
                None,
            );
            self.0.push(Fetch {
                scene: scene.clone(),
                main: view.main,
                corner: near.corner,
                request,
                state: State::Loading(job),
            });
        }
    }

    /// The nearest that is loaded.
    pub fn next_to_arrive(&mut self, world: &mut World) -> Option<Work> {
        let index = self
            .0
            .iter()
            .position(|fetch| matches!(fetch.state, State::Loaded(_)))?;
        let Fetch {
            main,
            corner,
            request,
            state: State::Loaded(batch),
            ..
        } = self.0.remove(index)
        else {
            return None;
        };
        let level = world.resource::<Directory>().of(main)?.level;
        let spot = Spot {
            level,
            offset: corner,
            is_streamed: true,
            ..Spot::default()
        };
        Some(Work::arrive(world, batch, spot, request))
    }
}

/// Nobody is left awaiting a room of a world that has gone.
impl Drop for Fetches {
    fn drop(&mut self) {
        let unfinished = self.0.iter().filter(|fetch| !fetch.request.is_finished());
        unfinished.for_each(|fetch| fetch.request.finish(Status::Cancelled, None));
    }
}

impl Fetch {
    fn poll(&mut self, world: &mut World) {
        let State::Loading(job) = &mut self.state else {
            return;
        };
        match job.poll() {
            Some(Ok(batch)) => {
                self.request.advance(Status::Ready);
                self.state = State::Loaded(batch);
            }
            Some(Err(failure)) => self.end(world, Status::Failed, Some(failure)),
            None => {}
        }
    }

    fn end(&mut self, world: &mut World, status: Status, failure: Option<Failure>) {
        if !self.request.is_finished() {
            self.state = State::GivenUp(world.resource::<Loader>().shelf.edits.count());
            self.request.finish(status, failure.clone());
            let kind = if failure.is_some() {
                EventKind::Failed
            } else {
                EventKind::Cancelled
            };
            let event = SceneEvent::new(kind, self.scene.clone()).of(&self.request);
            stage::announce(world, SceneEvent { failure, ..event }, None);
        }
    }
}
