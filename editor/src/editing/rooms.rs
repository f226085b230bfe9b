//! Makes a room of a scene.

use bevy_math::{Rect, Vec2};
use segue::components::{Placement, Screen};
use segue_format::{FileName, SceneName};

use super::copies::place;
use super::{Editor, NewEntity, Refusal, View};

/// A scene that draws less than this, across or up, gets a box as large as the screen.
const SMALLEST: f32 = 16.0;

impl Editor {
    pub(super) fn add_room(&mut self, scene: &SceneName, at: Vec2) -> Result<(), Refusal> {
        let file = FileName::Scene(scene.clone());
        let view = self.view_of(&file).unwrap_or_default();
        let drawn = view.drawn_bounds().unwrap_or_default();
        let shift = shift_into_box(drawn);
        if shift != Vec2::ZERO {
            self.shift(file, &view, shift)?;
        }
        let (width, height) = self.project().screen;
        let size = Some((drawn.max + shift).ceil()).filter(|size| size.min_element() >= SMALLEST);
        let size = size.unwrap_or(Vec2::new(width as f32, height as f32));
        self.add(&NewEntity::room(scene, at, size)).map(drop)
    }

    fn shift(&mut self, file: FileName, view: &View, by: Vec2) -> Result<(), Refusal> {
        let document = self.document_mut(file)?;
        let tops = view.children(None).map(|key| &view[key]);
        tops.filter(|node| node.component::<Screen>().is_none())
            .try_for_each(|node| {
                let old = node.placement();
                place(
                    document,
                    &node.id,
                    old,
                    Placement {
                        position: old.position + by,
                        ..old
                    },
                )
            })
    }
}

/// A room's box starts at its origin. A little may overhang on purpose, but not a quarter of it.
fn shift_into_box(drawn: Rect) -> Vec2 {
    match drawn.min.cmplt(-drawn.size() / 4.0).any() {
        true => -drawn.min.floor(),
        false => Vec2::ZERO,
    }
}
