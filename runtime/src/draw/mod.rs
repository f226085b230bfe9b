//! What a host draws. The runtime draws nothing itself.
//!
//! Each frame a host paints the [`DrawList`] of a [`Picture`]. During a transition it paints that
//! into a texture instead, and then the picture's few [`Triangle`]s onto the screen, and over those
//! what is `above` them.

mod effect;
mod feet;
mod gather;
mod layout;
pub(crate) mod paint;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Rect, Vec2};
use bytes::Bytes;
use segue_format::Color;

pub use self::effect::{CustomEffect, Effects, Fill, Moment, Triangle, panel, sheet, triangles};
pub use self::layout::{Layout, Ranks, Shown, layout};
pub use self::paint::PLACEHOLDER;
use crate::components::{Shape, Text};
use crate::load::Image;
use crate::scene::Activity;
use crate::stage::Stage;

/// Everything on the screen in one frame.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The stage as it is.
    pub live: DrawList,
    /// The old scene's last picture, during a transition that blends.
    pub frozen: Option<Arc<DrawList>>,
    /// What to show instead of the bare `live` list. Empty unless a transition is under way.
    pub transition: Vec<Triangle>,
    /// A loading screen, while there is a transition for it to be painted over.
    pub above: Vec<Layer>,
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
    Text(Box<Lettering>),
}

/// A [`Text`] with its font.
#[derive(Clone, Debug)]
pub struct Lettering {
    /// What to write, and how.
    pub words: Text,
    /// The font's file. With none, it is the host's monospaced font.
    pub font_file: Option<Bytes>,
}

impl std::ops::Deref for Lettering {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.words
    }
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
    let mut live = visible(world);
    let stage = world.resource::<Stage>();
    let transition = transition(stage);
    let above = match stage.loading_screen() {
        Some(_) if !transition.is_empty() => {
            live.layers.split_off(live.layers.len().saturating_sub(2))
        }
        _ => Vec::new(),
    };
    Picture {
        live,
        frozen: stage.frozen.clone(),
        transition,
        above,
    }
}

/// What the transition shows now, under any loading screen. Empty if none is under way, or if the
/// loading screen hides all that is under it.
pub fn transition(stage: &Stage) -> Vec<Triangle> {
    let shown = stage
        .levels()
        .iter()
        .filter(|level| level.activity != Activity::Hidden);
    let is_hidden = stage.loading_screen().is_some() && shown.count() == 1;
    let curtain = stage.curtain().filter(|_| !is_hidden);
    curtain
        .map(|curtain| curtain.triangles(stage.screen))
        .unwrap_or_default()
}

/// What the cameras see.
pub fn visible(world: &mut World) -> DrawList {
    gather::gather(world, gather::Reach::Screen)
}

/// All that the shown levels draw, whether or not a camera sees it, and with no parallax.
pub fn everything(world: &mut World) -> DrawList {
    gather::gather(world, gather::Reach::Everything)
}
