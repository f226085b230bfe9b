//! Takes a hidden scene's UI and cameras off the screen.
//!
//! The stage disables such a scene's entities. That is enough for sprites, but Bevy's renderer
//! keeps its copy of a UI node or a camera until it is told of a change, and a disabled entity
//! tells it nothing.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, RenderVisibleEntities};
use bevy::render::{Extract, RenderApp};
use segue::Owner;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(withdraw_node).add_observer(restore_node);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(ExtractSchedule, withdraw_cameras);
    }
}

type Nodes<'w, 's> = Query<'w, 's, (), (With<Owner>, With<Node>, Allow<Disabled>)>;

/// The renderer does hear of a component that is lost.
fn withdraw_node(event: On<Add<Disabled>>, nodes: Nodes, mut commands: Commands) {
    if nodes.contains(event.entity) {
        commands
            .entity(event.entity)
            .try_remove::<InheritedVisibility>();
    }
}

fn restore_node(event: On<Remove<Disabled>>, nodes: Nodes, mut commands: Commands) {
    if nodes.contains(event.entity) {
        commands
            .entity(event.entity)
            .queue_silenced(|mut node: EntityWorldMut| {
                node.insert(InheritedVisibility::HIDDEN);
                if let Some(mut visibility) = node.get_mut::<Visibility>() {
                    visibility.set_changed();
                }
            });
    }
}

/// As Bevy does for a camera that is not active.
fn withdraw_cameras(
    cameras: Extract<Query<RenderEntity, (With<Camera>, With<Owner>, With<Disabled>)>>,
    mut commands: Commands,
) {
    for camera in &cameras {
        commands
            .entity(camera)
            .try_remove::<(ExtractedCamera, ExtractedView, RenderVisibleEntities)>();
    }
}
