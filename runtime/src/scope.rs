//! Systems that are limited to one scene.

use std::any::Any;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryFilter, ROQueryItem};
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemParam;
use segue_format::SceneName;

use crate::adopt::{self, Claim};
use crate::clock::Clocks;
use crate::directory::Directory;
use crate::frame::Phase;
use crate::scene::{Activity, Owner, Scene};

/// A moment in a scene's life. As a schedule it runs for every scene, and [`of`](Self::of) limits
/// it to one. It runs just before the [`SceneEvent`](crate::SceneEvent) of that moment.
///
/// The [`Stage`](crate::Stage) already lists the levels as they will be after the whole swap, so tell
/// the scene by [`Here`], and not by a run condition.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    /// All its entities are there and placed.
    Load,
    /// It is about to go, and its entities can still be read.
    Unload,
    /// A level is coming above it.
    Pause,
    /// It is on top again.
    Resume,
    /// The [window](crate::Stage::window_size) has another size. A hidden scene hears of it once it
    /// is shown.
    Resize,
}

/// The schedule of the fixed steps. It runs as often as the running scene with the most steps in
/// this frame has them, and [`Clocks`] tells each scene's share.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FixedStep;

/// The schedule of one scene at one moment. What its systems spawn, observers included, belongs to
/// that scene. They find it with [`Here`], [`Own`] and [`OwnState`].
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use segue::prelude::*;
/// # fn summon() {}
/// # fn fight() {}
/// # fn collide() {}
/// # let mut schedules = Schedules::default();
/// schedules
///     .add_systems(Hook::Load.of("battle"), summon)
///     .add_systems(FixedStep.of("battle"), collide)
///     .add_systems(Phase::Update.of("battle"), fight);
/// ```
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scoped(Moment, SceneName);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Moment {
    Hook(Hook),
    Step,
    Phase(Phase),
}

impl Hook {
    /// The schedule for this moment of one scene.
    pub fn of(self, scene: &str) -> Scoped {
        Scoped(Moment::Hook(self), scene.into())
    }
}

impl FixedStep {
    /// The schedule for each fixed step of one scene.
    pub fn of(self, scene: &str) -> Scoped {
        Scoped(Moment::Step, scene.into())
    }
}

impl Phase {
    /// The schedule for this phase of one scene, while that runs; for `Draw`, while it is shown.
    pub fn of(self, scene: &str) -> Scoped {
        Scoped(Moment::Phase(self), scene.into())
    }
}

pub(crate) fn run_hook(world: &mut World, hook: Hook, scene: Entity) {
    if world.resource::<Schedules>().contains(hook) {
        adopt::within(world, scene, Claim::All, |world| {
            world.try_run_schedule(hook).ok()
        });
    }
    run(world, Moment::Hook(hook), |_, other| other == scene);
}

pub(crate) fn run_step(world: &mut World, takes_it: impl Fn(Entity) -> bool) {
    run(world, Moment::Step, |_, scene| takes_it(scene));
}

pub(crate) fn run_phase(world: &mut World, phase: Phase) {
    run(world, Moment::Phase(phase), |world, scene| {
        match world.get(scene).map(Scene::activity) {
            Some(Activity::Running) => true,
            Some(Activity::Paused) => phase == Phase::Draw,
            _ => false,
        }
    });
}

fn run(world: &mut World, moment: Moment, is_due: impl Fn(&World, Entity) -> bool) {
    // Searched, since asking for a label has it interned for good.
    let labels: Vec<_> = (world.resource::<Schedules>().iter())
        .filter_map(|(label, _)| (label as &dyn Any).downcast_ref::<Scoped>())
        .filter(|label| label.0 == moment)
        .collect();
    let scenes = world.resource::<Directory>().scenes.iter();
    let due: Vec<_> = scenes
        .filter_map(|scene| {
            Some((
                scene.entity,
                *labels.iter().find(|label| label.1 == scene.name)?,
            ))
        })
        .filter(|&(scene, _)| is_due(world, scene))
        .map(|(scene, label)| (scene, label.clone()))
        .collect();
    for (scene, label) in due {
        if !matches!(moment, Moment::Hook(_)) {
            adopt::newcomers(world);
        }
        adopt::within(world, scene, Claim::All, |world| {
            world.try_run_schedule(label).ok()
        });
    }
}

/// The scene that a system runs for: that of its [`Scoped`] schedule, its [`Hook`] or its
/// [`SceneEvent`](crate::SceneEvent), or else the main scene that is on top.
#[derive(SystemParam)]
pub struct Here<'w, 's> {
    directory: Res<'w, Directory>,
    clocks: Clocks<'w, 's>,
}

impl Here<'_, '_> {
    /// The entity that stands for it, and has its [`Clock`](crate::Clock) and its scoped state.
    /// With no scene on stage, it is the owner of the kept entities.
    pub fn scene(&self) -> Entity {
        self.directory.here().unwrap_or(self.directory.keeper)
    }

    /// The seconds that this frame, or this fixed step, lasts for it.
    pub fn delta(&self) -> f32 {
        self.clocks.delta(Owner(self.scene()))
    }
}

/// A query of the entities of the scene that is [`Here`]. Kept entities belong to no scene, and take
/// an ordinary query.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use segue::prelude::*;
/// # #[derive(Component)] struct Enemy;
/// # #[derive(Component)] struct Score(usize);
/// fn count(enemies: Own<(), With<Enemy>>, mut score: OwnState<&mut Score>) {
///     if let Some(mut score) = score.get_mut() {
///         score.0 = enemies.iter().count();
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Own<'w, 's, D: IterQueryData + 'static, F: QueryFilter + 'static = ()> {
    directory: Res<'w, Directory>,
    query: Query<'w, 's, (&'static Owner, D), (F, Without<Scene>)>,
}

impl<'s, D: IterQueryData, F: QueryFilter> Own<'_, 's, D, F> {
    /// The matches.
    pub fn iter(&self) -> impl Iterator<Item = ROQueryItem<'_, 's, D>> {
        self.query
            .iter()
            .filter_map(of_scene(self.directory.here()))
    }

    /// The matches, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = D::Item<'_, 's>> {
        self.query
            .iter_mut()
            .filter_map(of_scene(self.directory.here()))
    }
}

fn of_scene<T>(scene: Option<Entity>) -> impl Fn((&Owner, T)) -> Option<T> {
    move |(owner, item)| (Some(owner.0) == scene).then_some(item)
}

/// The scoped state of the scene that is [`Here`]: components of the entity that stands for it.
#[derive(SystemParam)]
pub struct OwnState<'w, 's, D: QueryData + 'static> {
    directory: Res<'w, Directory>,
    query: Query<'w, 's, D, With<Scene>>,
}

impl<'s, D: QueryData> OwnState<'_, 's, D> {
    /// That state, if the scene has it.
    pub fn get(&self) -> Option<ROQueryItem<'_, 's, D>> {
        self.query.get(self.directory.here()?).ok()
    }

    /// The same, to change.
    pub fn get_mut(&mut self) -> Option<D::Item<'_, 's>> {
        self.query.get_mut(self.directory.here()?).ok()
    }
}
