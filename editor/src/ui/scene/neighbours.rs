//! The other scenes that are shown, dimmed, where they will be: companions, and streamed rooms.

use bevy_math::{Rect, Vec2};
use foldhash::HashMap;
use segue::components::Streamed;
use segue_format::{FileName, SceneName};

use super::viewport::Viewport;
use crate::editing::{Editor, View};
use crate::ui::{Context, Intent};

/// In points. A room that is smaller on the screen is shown only by its box.
const SMALLEST: f32 = 24.0;

pub(super) struct Neighbour<'a> {
    pub scene: SceneName,
    pub view: &'a View,
    pub offset: Vec2,
    pub is_companion: bool,
}

/// For each room that was opened from its world, the rooms that it then had around it, by their boxes.
#[derive(Default)]
pub(super) struct Neighbours(HashMap<SceneName, Vec<(SceneName, Rect)>>);

impl Neighbours {
    /// Those that are not ready yet are asked for.
    pub fn in_sight<'a>(
        &self,
        context: &mut Context<'a>,
        viewport: Viewport,
    ) -> Vec<Neighbour<'a>> {
        let (editor, shown) = (context.editor, viewport.shown());
        let is_visible = |(_, area): &(SceneName, Rect)| {
            area.size().max_element() * viewport.zoom >= SMALLEST
                && !area.intersect(shown).is_empty()
        };
        let rooms = self
            .rooms(editor, shown)
            .filter(is_visible)
            .map(|(scene, area)| (scene, area.min, false));
        let companions = editor
            .view()
            .header()
            .into_iter()
            .flat_map(|header| &header.with);
        let all = rooms.chain(companions.map(|name| (name.value.clone(), Vec2::ZERO, true)));
        let ready = |(scene, offset, is_companion): (SceneName, Vec2, bool)| {
            let view = editor.neighbour(&scene).or_else(|| {
                context.emit(Intent::Glimpse(scene.clone()));
                None
            });
            Some(Neighbour {
                view: view??,
                scene,
                offset,
                is_companion,
            })
        };
        all.filter(|(scene, ..)| editor.current().is_none_or(|file| file.name() != &**scene))
            .filter_map(ready)
            .collect()
    }

    fn rooms<'a>(
        &'a self,
        editor: &'a Editor,
        near: Rect,
    ) -> impl Iterator<Item = (SceneName, Rect)> {
        let view = editor.view();
        let own = view.rooms(near).filter_map(|key| {
            let room = view[key].component::<Streamed>()?;
            Some((
                room.scene.clone(),
                room.area(view[key].transform().translation),
            ))
        });
        let outer = match editor.current() {
            Some(FileName::Scene(scene)) => self.0.get(scene),
            _ => None,
        };
        own.chain(outer.into_iter().flatten().cloned())
    }

    /// Notes what lies around a room that is about to be opened, whose origin is at `offset`.
    pub fn enter(&mut self, editor: &Editor, scene: &SceneName, offset: Vec2) {
        let Some((_, area)) = self
            .rooms(
                editor,
                Rect {
                    min: offset,
                    max: offset,
                },
            )
            .find(|(name, _)| name == scene)
        else {
            return;
        };
        let near = area.inflate(area.size().max_element() * 2.0);
        let around = self.rooms(editor, near).map(|(name, area)| {
            (
                name,
                Rect {
                    min: area.min - offset,
                    max: area.max - offset,
                },
            )
        });
        self.0.insert(scene.clone(), around.collect());
    }
}
