//! Puts each entity into its layer, and the pinned ones into their places.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use segue::Owner;
use segue::draw::{Layout, Shown};

/// The render layers below this one are left to the game.
const FIRST_RENDER_LAYER: usize = 32;

/// What one camera draws. An entity in the game's world, the default, does not have this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layer {
    /// Among the levels that are shown.
    pub level: usize,
    pub pinned: bool,
}

impl Layer {
    /// Its view and background. What is pinned has neither.
    pub fn shown(self, layout: &Layout) -> Shown {
        let level = layout.levels.get(self.level).filter(|_| !self.pinned);
        level.copied().unwrap_or_default()
    }

    pub fn render_layers(self) -> RenderLayers {
        match 2 * self.level + usize::from(self.pinned) {
            0 => RenderLayers::default(),
            index => RenderLayers::layer(FIRST_RENDER_LAYER + index - 1),
        }
    }
}

/// An entity that the game has given render layers of its own keeps them.
pub(super) fn assign(
    layout: Res<Layout>,
    movers: Query<Entity, Or<(Changed<Owner>, Added<Visibility>, With<Layer>)>>,
    mut entities: Query<
        (
            Option<&Owner>,
            Option<&Layer>,
            Has<RenderLayers>,
            &mut Transform,
        ),
        With<Visibility>,
    >,
    mut commands: Commands,
) {
    for entity in movers.iter().chain(layout.pins.keys().copied()) {
        let Ok((owner, old, has_layers, mut transform)) = entities.get_mut(entity) else {
            continue;
        };
        let new = Layer {
            level: owner.and_then(|&owner| layout.level_of(owner)).unwrap_or(0),
            pinned: layout.pins.contains_key(&entity),
        };
        if new == old.copied().unwrap_or_default() || has_layers && old.is_none() {
            continue;
        }
        if new == Layer::default() {
            commands.entity(entity).remove::<(Layer, RenderLayers)>();
        } else {
            commands.entity(entity).insert((new, new.render_layers()));
        }
        // If it was pinned, its global transform still counts the anchor in.
        transform.set_changed();
    }
}

/// A pinned entity's global transform is its place on the screen, whose middle is the origin.
pub(super) fn pin(layout: Res<Layout>, mut globals: Query<&mut GlobalTransform>) {
    for (&entity, pin) in &layout.pins {
        if let Ok(mut global) = globals.get_mut(entity) {
            global.set_if_neq(pin.place);
        }
    }
}
