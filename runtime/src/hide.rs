//! Takes a hidden scene's entities out of every ordinary query, and brings them back.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::directory::Directory;
use crate::scene::{Activity, Members, Scene};

/// Marks what the stage disabled, so that what the game disabled stays so.
#[derive(Component)]
pub(crate) struct HiddenByStage {
    /// The end of the last frame before it was hidden.
    last_seen: Tick,
}

/// Changes what a scene is doing. A hidden one's entities are disabled.
pub(crate) fn set_activity(world: &mut World, scene: Entity, activity: Activity) {
    let Some(mut state) = world.get_mut::<Scene>(scene) else {
        return;
    };
    let hidden = activity == Activity::Hidden;
    if hidden != (std::mem::replace(&mut state.activity, activity) == Activity::Hidden) {
        for entity in Members::of(world, scene).into_iter().chain([scene]) {
            set_hidden(world, entity, hidden);
        }
    }
}

pub(crate) fn set_hidden(world: &mut World, entity: Entity, hidden: bool) {
    let last_seen = world.resource::<Directory>().last_frame;
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        return;
    };
    if hidden && !entity.contains::<Disabled>() {
        entity.insert((Disabled, HiddenByStage { last_seen }));
    } else if let Some(&HiddenByStage { last_seen }) = entity.get().filter(|_| !hidden) {
        renew_changes(&mut entity, last_seen);
        entity.remove::<(Disabled, HiddenByStage)>();
    }
}

/// Dates to the present what was added or changed out of sight, so that `Added` and `Changed` find
/// it. A scene that is covered in the frame of its arrival has been seen by no system at all.
/// What is older is left, since some systems would find it twice.
fn renew_changes(entity: &mut EntityWorldMut, last_seen: Tick) {
    let now = entity.world().read_change_tick();
    for index in 0..entity.archetype().components().len() {
        let id = entity.archetype().components()[index];
        let Ok(mut component) = entity.get_mut_by_id(id) else {
            continue;
        };
        if component.added().is_newer_than(last_seen, now) {
            component.set_added();
        } else if component.last_changed().is_newer_than(last_seen, now) {
            component.set_changed();
        }
    }
    // A parent in another scene may have moved.
    if let Some(mut transform) = entity.get_mut::<Transform>() {
        transform.set_changed();
    }
}
