//! The built-in components: enough to build a game's scene flow, and walk through it, with no Rust.
//!
//! Space is in pixels with Y up, and angles are in degrees anticlockwise. Sizes are centred on the
//! entity. The first paragraph of each doc comment here is also the editor's tooltip.

mod area;
mod button;
mod camera;
mod cue;
mod flipbook;
mod load_bar;
mod propagate;
mod sound;
mod streamed;
mod transform;
mod trigger;
mod views;
mod visual;
mod walker;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemParam;

pub use self::area::Area;
pub use self::button::Button;
pub(crate) use self::button::Focus;
pub(crate) use self::camera::cut_cameras;
pub use self::camera::{Anchor, Camera, Screen};

pub use self::cue::{OnKey, Timer};
pub use self::flipbook::{Flipbook, Page, Repeat};
pub use self::load_bar::{Filled, LoadBar};
pub(crate) use self::propagate::propagate;
pub use self::sound::Sound;
pub(crate) use self::streamed::Visiting;
pub use self::streamed::{StreamAnchor, Streamed};
pub use self::transform::{Placement, box_around, flatten, place_in_world, world_position};
pub(crate) use self::transform::{attach, reparent, unparented};
pub use self::trigger::{Traveler, Trigger};
pub(crate) use self::views::Views;
pub use self::views::{Drift, Parallax, Pin};
pub use self::visual::{Align, Figure, Region, Shape, Sprite, Text, YSort};
pub use self::walker::{Solid, Walker};
use crate::directory::Addresses;
use crate::frame::{Frame, Phase};
use crate::stage::{Action, Stage};
use crate::types::Types;

/// The built-in components, in the order in which the editor offers them.
pub(crate) fn register(types: &mut Types) {
    types.register::<Sprite>();
    types.register::<Shape>();
    types.register::<Text>();
    types.register::<Flipbook>();
    types.register::<Sound>();
    types.register::<Screen>();
    types.register::<Camera>();
    types.register::<Button>();
    types.register::<OnKey>();
    types.register::<Timer>();
    types.register::<Trigger>();
    types.register::<Traveler>();
    types.register::<Walker>();
    types.register::<Solid>();
    types.register::<YSort>();
    types.register::<Parallax>();
    types.register::<Area>();
    types.register::<LoadBar>();
    types.register::<Streamed>();
    types.register::<StreamAnchor>();
    types.save_as::<cue::Waited>("TimerProgress", cue::Waited::has_begun);
    types.save_as::<Page>("FlipbookProgress", Page::matters);
}

/// Brings what is derived from transforms up to date: global transforms, cameras, and who stands
/// in which trigger. It runs late in each frame, and when scenes arrive, before their `Loaded`.
///
/// The runtime's own systems are in [`Phase::Late`].
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settle;

pub(crate) fn settle(world: &mut World) {
    // It is absent while it runs, and will then see to whatever has called it again.
    world.try_run_schedule(Settle).ok();
}

/// The runtime's part in [`Phase::Late`].
pub(crate) fn late(world: &mut World) {
    if let Ok(true) = world.run_system_cached(camera::any_glides) {
        propagate(world);
        world
            .run_system_cached(camera::glide)
            .expect("the runtime is installed");
    }
    settle(world);
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<Focus>();
    let mut schedules = world.resource_mut::<Schedules>();
    let after_cameras = propagate.map(drop).run_if(camera::has_moved);
    schedules.add_systems(
        Settle,
        (
            propagate.map(drop),
            crate::stream::index_rooms,
            camera::follow,
            after_cameras,
            trigger::cross,
            load_bar::fill,
        )
            .chain()
            .in_set(Phase::Late),
    );
    let update = (
        button::press,
        cue::on_key,
        cue::tick,
        flipbook::turn,
        walker::walk,
        trigger::on_use,
    );
    schedules.add_systems(Frame, update.chain().in_set(Phase::Update));
}

/// Makes the requests that a component lists, on its entity's behalf.
#[derive(SystemParam)]
struct Requests<'w, 's> {
    stage: ResMut<'w, Stage>,
    addresses: Addresses<'w, 's>,
}

impl Requests<'_, '_> {
    fn make(&mut self, entity: Entity, actions: &[Action]) {
        for action in actions {
            self.stage
                .request_from(self.addresses.asker(entity), action.clone());
        }
    }
}
