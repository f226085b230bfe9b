//! What a host draws. The runtime draws nothing itself.
//!
//! Each frame a host paints the [`DrawList`] of a [`Picture`]. During a transition it paints that
//! into a texture instead, and then the picture's few [`Triangle`]s onto the screen.

mod effect;
mod gather;
mod layout;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Rect, Vec2};
use segue_format::Color;

pub use self::effect::{Fill, Triangle, sheet, triangles};
pub use self::gather::PLACEHOLDER;
pub use self::layout::{Layout, Shown, layout};
use crate::components::{Shape, Text, Views};
use crate::load::Image;
use crate::stage::{Curtain, Stage};

/// Everything on the screen in one frame.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The stage as it is.
    pub live: DrawList,
    /// The old scene's last picture, during a transition that blends.
    pub frozen: Option<Arc<DrawList>>,
    /// What to show instead of the bare `live` list. Empty unless a transition is under way.
    pub transition: Vec<Triangle>,
}

/// The scenes on stage, back to front.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// The size of the screen in pixels. It starts out black.
    pub screen: Vec2,
    /// Two for each level that is shown: its world, then what is pinned to the screen.
    pub layers: Vec<Layer>,
}

/// Items that share a view.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// A colour to lay over the whole screen first.
    pub background: Option<Color>,
    /// From the items' space to the screen, whose pixels count from its middle with Y up.
    pub view: Affine2,
    /// Whether these are pinned to the screen.
    pub pinned: bool,
    /// Back to front.
    pub items: Vec<Item>,
}

/// One thing to paint.
#[derive(Clone, Debug)]
pub struct Item {
    /// Whose it is.
    pub entity: Entity,
    /// From its own space to its layer's.
    pub transform: Affine2,
    /// What it is.
    pub paint: Paint,
}

/// The kinds of [`Item`].
#[derive(Clone, Debug)]
pub enum Paint {
    /// A textured rectangle.
    Quad(Quad),
    /// A rectangle or an ellipse, centred.
    Shape(Shape),
    /// Lines of text, centred from top to bottom.
    Text(Box<Text>),
}

/// A textured rectangle.
#[derive(Clone, Debug)]
pub struct Quad {
    /// The texture. With none it is white.
    pub image: Option<Arc<Image>>,
    /// Where it lies.
    pub rect: Rect,
    /// The texture's coordinates, from 0 to 1, at the rectangle's top left and bottom right.
    pub uv: [Vec2; 2],
    /// What the texture is multiplied by.
    pub color: Color,
}

impl Item {
    /// What it covers in its own space. Only a host knows that of text.
    #[inline]
    pub fn rect(&self) -> Option<Rect> {
        match &self.paint {
            Paint::Quad(quad) => Some(quad.rect),
            Paint::Shape(shape) => Some(Rect::from_corners(-shape.size / 2.0, shape.size / 2.0)),
            Paint::Text(_) => None,
        }
    }
}

/// What is on the screen now.
pub fn picture(world: &mut World) -> Picture {
    let live = visible(world);
    let stage = world.resource::<Stage>();
    Picture {
        live,
        frozen: stage.frozen.clone(),
        transition: transition(stage),
    }
}

/// What the transition shows now. Empty if none is under way.
pub fn transition(stage: &Stage) -> Vec<Triangle> {
    let shown = |curtain: &Curtain| triangles(curtain.effect(), curtain.progress());
    stage.curtain().map(shown).unwrap_or_default()
}

/// The entities that are pinned to the screen, each with the point on it that it is measured from.
pub fn pins(world: &mut World) -> bevy_ecs::entity::EntityHashMap<Vec2> {
    let pins = world.run_system_cached(|views: Views| views.pins());
    pins.expect("the runtime is installed")
        .into_iter()
        .map(|(entity, pin)| (entity, pin.anchor))
        .collect()
}

/// What the cameras see.
pub(crate) fn visible(world: &mut World) -> DrawList {
    gather::gather(world, gather::Reach::Screen)
}

/// All that the shown levels draw, whether or not a camera sees it.
pub fn everything(world: &mut World) -> DrawList {
    gather::gather(world, gather::Reach::Everything)
}
