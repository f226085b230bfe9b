//! How much time passes for each scene, in a frame and in a fixed step.

use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use segue_format::Pace;

use crate::directory::Directory;
use crate::host::Host;
use crate::scene::{Activity, Owner, Scene};
use crate::scope::{self, FixedStep};

/// The highest scale that counts.
const FASTEST: f32 = 1000.0;

/// The length of this frame in seconds of real time.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct FrameTime(pub f32);

impl FrameTime {
    pub(crate) fn set(world: &mut World, seconds: f32) {
        world.resource_mut::<Self>().0 = if seconds.is_finite() {
            seconds.max(0.0)
        } else {
            0.0
        };
    }
}

/// A scene's clock, on the entity that stands for the scene. Kept entities go by that of their
/// level's main scene.
///
/// It starts with the [`Pace`] in the scene's file. A new `scale` counts from the next frame.
///
/// ```
/// # use segue::prelude::*;
/// fn slow_motion(mut clock: OwnState<&mut Clock>) {
///     if let Some(mut clock) = clock.get_mut() {
///         clock.scale = 0.25;
///     }
/// }
/// ```
#[derive(Component, Clone, Debug)]
pub struct Clock {
    pace: Pace,
    elapsed: f64,
    /// The time that no fixed step has taken yet.
    remainder: f64,
}

impl Deref for Clock {
    type Target = Pace;

    fn deref(&self) -> &Pace {
        &self.pace
    }
}

impl DerefMut for Clock {
    fn deref_mut(&mut self) -> &mut Pace {
        &mut self.pace
    }
}

impl Clock {
    /// One that joins a level steps together with its `main` scene.
    pub(crate) fn new(pace: Pace, main: Option<&Self>) -> Self {
        let alike = main.filter(|main| main.fixed_hz == pace.fixed_hz);
        Self {
            pace,
            elapsed: 0.0,
            remainder: alike.map_or(0.0, |main| main.remainder),
        }
    }

    /// How many seconds have passed for the scene since it was entered.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The length of a fixed step in seconds.
    pub fn step(&self) -> f64 {
        let hz = self.fixed_hz.filter(|hz| hz.is_finite() && *hz > 0.0);
        f64::from(hz.unwrap_or(60.0)).recip()
    }

    /// How far the scene's time is past its last fixed step, from 0 to 1, for drawing between two.
    pub fn overstep(&self) -> f32 {
        (self.remainder / self.step()).clamp(0.0, 1.0) as f32
    }

    /// Returns how many fixed steps are due.
    fn advance(&mut self, seconds: f32) -> u32 {
        /// A frame of a sixtieth must not fall just short of a step.
        const SLACK: f64 = 1e-4;
        self.elapsed += f64::from(seconds);
        self.remainder += f64::from(seconds);
        let due = (self.remainder / self.step() + SLACK).floor();
        self.remainder -= due * self.step();
        (due as u32).min(self.max_steps)
    }
}

/// What [`Clocks`] needs of the clocks, so that a system can have it and change them too.
#[derive(Resource, Default)]
pub(crate) struct Tempo {
    scales: EntityHashMap<f32>,
    /// During a fixed step: the scenes that take it, each with its length.
    stepping: Option<EntityHashMap<f32>>,
    steps_are_due: bool,
}

/// Tells a system whether an entity's scene is running, and how much time has passed for it.
///
/// ```
/// # use segue::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_transform::components::Transform;
/// fn fall(clocks: Clocks, mut bodies: Query<(&mut Transform, &Owner)>) {
///     for (mut body, &owner) in &mut bodies {
///         body.translation.y -= 90.0 * clocks.delta(owner);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Clocks<'w, 's> {
    time: Res<'w, FrameTime>,
    tempo: Res<'w, Tempo>,
    host: Option<Res<'w, Host>>,
    directory: Res<'w, Directory>,
    scenes: Query<'w, 's, &'static Scene>,
}

impl Clocks<'_, '_> {
    /// Whether the scene has time and input.
    pub fn is_running(&self, owner: Owner) -> bool {
        self.scenes
            .get(owner.0)
            .is_ok_and(|scene| scene.activity == Activity::Running)
    }

    /// How fast the scene's time passes in this frame, if it runs.
    pub fn scale(&self, owner: Owner) -> f32 {
        self.tempo.scales.get(&owner.0).copied().unwrap_or(1.0)
    }

    /// The seconds that this frame lasts for the scene: zero while it is paused. In a
    /// [`FixedStep`] it is the length of the step, or zero if the scene does not take this one.
    pub fn delta(&self, owner: Owner) -> f32 {
        if let Some(stepping) = &self.tempo.stepping {
            return stepping.get(&owner.0).copied().unwrap_or(0.0);
        }
        let level = |scene| {
            let scene = self.scenes.get(scene).ok()?;
            (scene.activity == Activity::Running).then_some(scene.level)
        };
        let seconds = match &self.host {
            _ if !self.is_running(owner) => 0.0,
            // Kept entities go with the game's level, and never with an overlay.
            Some(host) if level(owner.0) == level(self.directory.keeper) => host.game_seconds,
            _ => self.time.0,
        };
        seconds * self.scale(owner)
    }
}

/// Settles each clock's scale for this frame.
pub(crate) fn begin_frame(world: &mut World) {
    let scale = |(owner, scene)| {
        let scale = world.get::<Clock>(scene)?.scale;
        Some((owner, if scale > 0.0 { scale.min(FASTEST) } else { 0.0 }))
    };
    let scales = timekeepers(world).filter_map(scale).collect();
    let mut tempo = world.resource_mut::<Tempo>();
    (tempo.scales, tempo.steps_are_due) = (scales, true);
}

/// Each owner of entities, with the scene whose clock it goes by.
fn timekeepers(world: &World) -> impl Iterator<Item = (Entity, Entity)> {
    let directory = world.resource::<Directory>();
    let scenes = directory
        .scenes
        .iter()
        .map(|scene| (scene.entity, scene.entity));
    scenes.chain(game_scene(world).map(|scene| (directory.keeper, scene)))
}

/// The main scene of the level that the kept entities go with.
pub(crate) fn game_scene(world: &World) -> Option<Entity> {
    let directory = world.resource::<Directory>();
    let main = directory
        .level(world.get::<Scene>(directory.keeper)?.level)
        .next()?;
    (!main.is_loading_screen).then_some(main.entity)
}

/// Moves the clocks on, and runs the fixed steps that are due, unless this frame has had them.
pub(crate) fn fixed_steps(world: &mut World) {
    if !std::mem::take(&mut world.resource_mut::<Tempo>().steps_are_due) {
        return;
    }
    let due = world
        .run_system_cached(advance)
        .expect("the runtime is installed");
    for round in 0..due.values().map(|&(steps, _)| steps).max().unwrap_or(0) {
        let step = |(owner, scene)| {
            let &(steps, length) = due.get(&scene)?;
            (round < steps).then_some((owner, length))
        };
        let stepping: EntityHashMap<_> = timekeepers(world).filter_map(step).collect();
        world.resource_mut::<Tempo>().stepping = Some(stepping.clone());
        world.try_run_schedule(FixedStep).ok();
        scope::run_step(world, |scene| stepping.contains_key(&scene));
    }
    world.resource_mut::<Tempo>().stepping = None;
}

/// Gives each running scene's count of steps, and their length.
fn advance(clocks: Clocks, mut scenes: Query<(Entity, &mut Clock)>) -> EntityHashMap<(u32, f32)> {
    let running = scenes
        .iter_mut()
        .filter(|&(scene, _)| clocks.is_running(Owner(scene)));
    running
        .map(|(scene, mut clock)| {
            (
                scene,
                (
                    clock.advance(clocks.delta(Owner(scene))),
                    clock.step() as f32,
                ),
            )
        })
        .collect()
}
