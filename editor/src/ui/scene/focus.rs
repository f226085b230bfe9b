//! What the scene view works out about the selection, once for each change and not in each frame.

use std::sync::Arc;

use bevy_math::{Rect, Vec2};
use eframe::egui::Ui;

use super::Picking;
use crate::editing::{Editor, Grip, Handle, Key, Selection};

#[derive(Default)]
pub(super) struct Focus {
    of: Option<(u64, Arc<Selection>)>,
    /// Those with no selected ancestor.
    pub tops: Vec<Key>,
    pub bounds: Option<Rect>,
    /// Absent if none of them can be moved.
    pub pivot: Option<Vec2>,
    /// The direction that they are scaled in: a single entity's own.
    pub axis: Vec2,
    pub handles: Vec<Handle>,
}

impl Focus {
    pub fn follow(&mut self, editor: &Editor) {
        let (view, selection) = (editor.view(), editor.selection());
        if self.of.as_ref().is_some_and(|(revision, old)| {
            *revision == editor.revision() && Arc::ptr_eq(old, selection)
        }) {
            return;
        }
        let tops = view.highest(selection.iter());
        let is_free = tops
            .iter()
            .any(|&key| !view[key].is_locked() && !view[key].is_hidden());
        let only = tops
            .first()
            .filter(|_| is_free && tops.len() == 1)
            .map(|&key| &view[key]);
        *self = Self {
            of: Some((editor.revision(), selection.clone())),
            bounds: view.bounds(tops.iter().copied()),
            pivot: view.pivot(&tops).filter(|_| is_free),
            axis: only.map_or(Vec2::X, |node| {
                node.transform().x_axis.normalize_or(Vec2::X)
            }),
            handles: only.map(|node| node.handles()).unwrap_or_default(),
            tops,
        };
    }

    /// What the pointer can do just now that nothing on the screen says.
    pub fn advice(&self, ui: &Ui) -> &'static str {
        match () {
            () if Picking::is_on(ui) => "Click the entity to refer to. Escape cancels.",
            () if self
                .handles
                .iter()
                .any(|handle| matches!(handle.grip, Grip::Point(_))) =>
            {
                "Drag a small dot to add a point. Double-click a point to remove it."
            }
            () => "",
        }
    }
}
