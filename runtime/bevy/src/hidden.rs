//! Takes a hidden scene's UI and cameras off the screen.
//!
//! The stage disables such a scene's entities. That is enough for sprites, but Bevy's renderer
//! keeps its copy of a UI node or a camera until it is told of a change, and a disabled entity
//! tells it nothing.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::render::sync_world::SyncToRenderWorld;
use segue::Owner;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(withdraw).add_observer(restore);
}

type Retained<'w, 's> =
    Query<'w, 's, Has<Camera>, (With<Owner>, Or<(With<Node>, With<Camera>)>, Allow<Disabled>)>;

fn withdraw(event: On<Add<Disabled>>, retained: Retained, mut commands: Commands) {
    match retained.get(event.entity) {
        Ok(true) => commands
            .entity(event.entity)
            .try_remove::<SyncToRenderWorld>(),
        Ok(false) => commands
            .entity(event.entity)
            .try_remove::<InheritedVisibility>(),
        Err(_) => return,
    };
}

fn restore(event: On<Remove<Disabled>>, retained: Retained, mut commands: Commands) {
    let show = |mut node: EntityWorldMut| {
        node.insert(InheritedVisibility::HIDDEN);
        node.get_mut::<Visibility>()
            .iter_mut()
            .for_each(Mut::set_changed);
    };
    match retained.get(event.entity) {
        Ok(true) => commands
            .entity(event.entity)
            .try_insert(SyncToRenderWorld::default()),
        Ok(false) => commands.entity(event.entity).queue_silenced(show),
        Err(_) => return,
    };
}
