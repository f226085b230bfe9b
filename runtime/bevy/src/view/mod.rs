//! Shows the stage's [`Layout`] with Bevy's cameras.
//!
//! Each shown level has a world, things pinned to the screen, and UI. The game's world is render
//! layer 0, so whatever the game spawns is seen with it. Every other [`Layer`] has a render layer
//! and a camera of its own, for as long as there is something in it.

mod base;
mod cameras;
mod layers;
mod lens;
mod lettering;
mod parallax;
mod picture;
mod shield;
mod ui;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use segue::draw::{self, Layout};
use segue::host::Settle;
use segue::{Frame, Phase};

pub use self::base::StageCamera;
pub(crate) use self::cameras::Underlay;
use self::layers::Layer;
pub(crate) use self::picture::Picture;
use crate::look::{self, Mirror};

pub(crate) fn plugin(app: &mut App) {
    let keep_pinned = layers::pin
        .after(TransformSystems::Propagate)
        .before(VisibilitySystems::CheckVisibility);
    app.init_resource::<Layout>()
        .add_systems(Settle, (arrange, layers::pin).chain().after(Mirror))
        .add_systems(Frame, layers::assign.after(Phase::Draw))
        .add_plugins(parallax::plugin)
        .add_systems(PostUpdate, keep_pinned);
    if app.is_plugin_added::<RenderPlugin>() {
        let choose = (base::choose, picture::locate, lens::deepen);
        let aim = (
            base::steer,
            base::lend_background,
            cameras::stack,
            (ui::aim, shield::raise).chain(),
            lettering::measure,
        );
        app.init_resource::<lens::Depth>()
            .add_systems(PreUpdate, base::report_view)
            .add_systems(Frame, (choose.chain(), aim).chain().after(layers::assign))
            .add_plugins(lettering::plugin);
    }
}

fn arrange(world: &mut World) -> Result {
    let mut layout = draw::layout(world);
    if world.run_system_cached_with(look::show_ring, layout.ring.clone())? {
        layout = draw::layout(world);
    }
    world.insert_resource(layout);
    Ok(())
}
