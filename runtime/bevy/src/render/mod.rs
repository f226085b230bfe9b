//! The plugin's part in Bevy's render world: the order of what has equal `z`, and transitions.

mod compose;
mod order;
mod painter;

use bevy::prelude::*;
use bevy::render::RenderApp;

pub(crate) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some() {
        app.add_plugins((order::plugin, compose::plugin));
    }
}
