//! Animation from the frames of a sprite sheet.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, UVec2, Vec2};
use bevy_reflect::prelude::*;

use super::Requests;
use crate::clock::Clocks;
use crate::scene::Owner;
use crate::stage::Action;

/// Steps the entity's sprite through frames that lie side by side in its image. The sprite's `rect`
/// is the first; with none, the frames fill the image.
///
/// The sprite itself is not changed. Changing the flipbook starts it again.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Page)]
pub struct Flipbook {
    /// How many frames there are.
    #[reflect(@1_u32..)]
    pub frames: u32,
    /// How many there are in a row. All of them if left out.
    #[reflect(@1_u32..)]
    pub columns: Option<u32>,
    /// Frames a second of the scene's time.
    #[reflect(@0.0_f32..)]
    pub fps: f32,
    /// What comes after the last frame.
    pub repeat: Repeat,
    /// What happens when one that plays once is over.
    pub on_end: Vec<Action>,
}

/// What a [`Flipbook`] does after its last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Repeat {
    /// It starts again.
    Loop,
    /// It stays there.
    Once,
    /// It plays backwards, and then forwards again.
    PingPong,
}

/// Where a [`Flipbook`] has come to. It counts as changed only when another frame shows.
#[derive(Component, Clone, Debug, Default, Reflect)]
pub struct Page {
    frame: u32,
    seconds: f64,
    is_over: bool,
}

impl Page {
    /// A flipbook that plays once must not play again each time that its entity returns.
    pub(super) fn matters(entity: EntityRef) -> bool {
        entity
            .get::<Flipbook>()
            .is_some_and(|book| book.repeat == Repeat::Once)
            && entity.contains::<Self>()
    }

    /// The frame that shows, from zero.
    pub fn frame(&self) -> u32 {
        self.frame
    }
}

impl Default for Flipbook {
    fn default() -> Self {
        Self {
            frames: 1,
            columns: None,
            fps: 8.0,
            repeat: Repeat::Loop,
            on_end: Vec::new(),
        }
    }
}

impl Flipbook {
    /// The pixels that a page shows of an image of this size, whose `first` frame may be given.
    pub fn part(&self, page: &Page, extent: Vec2, first: Option<Rect>) -> Rect {
        let frames = self.frames.max(1);
        let columns = self.columns.unwrap_or(frames).max(1);
        let grid = UVec2::new(columns, frames.div_ceil(columns));
        let first = first.unwrap_or(Rect::from_corners(Vec2::ZERO, extent / grid.as_vec2()));
        let cell = UVec2::new(page.frame % columns, page.frame / columns);
        let shift = first.size() * cell.as_vec2();
        Rect::from_corners(first.min + shift, first.max + shift)
    }

    /// The frame that shows after so many have passed.
    fn frame_after(&self, passed: u64) -> u32 {
        let last = u64::from(self.frames.saturating_sub(1));
        let frame = match self.repeat {
            Repeat::Loop => passed % (last + 1),
            Repeat::Once => passed.min(last),
            Repeat::PingPong => last - last.abs_diff(passed % (2 * last).max(1)),
        };
        frame as u32
    }
}

pub(super) fn turn(
    mut books: Query<(Entity, Ref<Flipbook>, &mut Page, &Owner)>,
    clocks: Clocks,
    mut requests: Requests,
) {
    for (entity, book, mut page, &owner) in &mut books {
        if book.is_changed() && !book.is_added() {
            *page = Page::default();
        }
        let quiet = page.bypass_change_detection();
        quiet.seconds += f64::from(clocks.delta(owner));
        let passed = (quiet.seconds * f64::from(book.fps)) as u64;
        let is_over = book.repeat == Repeat::Once && passed >= book.frames.max(1).into();
        if !std::mem::replace(&mut quiet.is_over, is_over) && is_over {
            requests.make(entity, &book.on_end);
        }
        page.map_unchanged(|page| &mut page.frame)
            .set_if_neq(book.frame_after(passed));
    }
}
