//! Tells the game what has happened: its hooks, its observers and its readers of messages.

use bevy_ecs::prelude::*;

use super::{EventKind, Failure, SceneEvent, Stage};
use crate::adopt::{self, Claim};
use crate::directory::Directory;
use crate::hide::set_activity;
use crate::persist::Misfit;
use crate::scene::{Activity, Owner, Scene};
use crate::scope::{self, Hook};

/// `level` is that of the event's scene, if that is there.
pub(crate) fn announce(world: &mut World, event: SceneEvent, level: Option<usize>) {
    let directory = world.resource::<Directory>();
    let listing = level.and_then(|level| directory.named(&event.scene, Some(level)));
    let Some(scene) = listing.map(|listing| listing.entity) else {
        // What is spawned between two scenes is left for the one that comes next.
        let is_between = event.kind == EventKind::Unloaded;
        send(world, event);
        if !is_between {
            adopt::newcomers(world);
        }
        return;
    };
    let (hook, owner) = (hook_for(event.kind), Some(Owner(scene)));
    if hook == Some(Hook::Unload) && world.get(scene).map(Scene::activity) == Some(Activity::Hidden)
    {
        set_activity(world, scene, Activity::Paused);
    }
    if let Some(hook) = hook {
        scope::run_hook(world, hook, scene);
    }
    adopt::within(world, scene, Claim::Usual, |world| {
        send(world, SceneEvent { owner, ..event })
    });
}

fn hook_for(kind: EventKind) -> Option<Hook> {
    Some(match kind {
        EventKind::Loaded => Hook::Load,
        EventKind::Unloading => Hook::Unload,
        EventKind::Paused => Hook::Pause,
        EventKind::Resumed => Hook::Resume,
        EventKind::Resized => Hook::Resize,
        _ => return None,
    })
}

/// Tells each scene that is shown of a window size that it has not heard of.
pub(super) fn resizes(world: &mut World) {
    let size = world.resource::<Stage>().window_size();
    let scenes = world.resource::<Directory>().scenes.iter();
    let behind = scenes.filter(|scene| scene.window_size != size && scene.is_shown(world));
    for (scene, level) in behind
        .map(|scene| (scene.name.clone(), scene.level))
        .collect::<Vec<_>>()
    {
        let scenes = world
            .resource_mut::<Directory>()
            .into_inner()
            .scenes
            .iter_mut();
        let same = scenes.filter(|other| other.level == level && other.name == scene);
        same.for_each(|scene| scene.window_size = size);
        announce(
            world,
            SceneEvent::new(EventKind::Resized, scene),
            Some(level),
        );
    }
}

/// Announces a failure that is no request's, in the top main scene.
pub(crate) fn report(world: &mut World, failure: impl Into<Failure>) {
    let scene = world.resource::<Stage>().machine.stack.top_scene();
    let event = SceneEvent::new(EventKind::Failed, scene.cloned().unwrap_or_default());
    let failure = Some(failure.into());
    send(world, SceneEvent { failure, ..event });
}

pub(crate) fn report_misfit(world: &mut World, misfit: &Misfit) {
    let top = || world.resource::<Stage>().machine.stack.top_scene();
    let scene = Some(&misfit.scene)
        .filter(|scene| !scene.is_empty())
        .or_else(top);
    let event = SceneEvent::new(EventKind::Skipped, scene.cloned().unwrap_or_default());
    send(
        world,
        SceneEvent {
            failure: Some(misfit.cause().into()),
            ..event
        },
    );
}

pub(super) fn send<E: Message + Clone + for<'a> Event<Trigger<'a>: Default>>(
    world: &mut World,
    event: E,
) {
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}
