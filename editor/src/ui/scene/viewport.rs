//! Which part of the world the scene view shows.

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Pos2};

const ZOOMS: std::ops::RangeInclusive<f32> = 0.002..=64.0;

/// Maps between the world, with Y up, and the panel, with Y down.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub panel: egui::Rect,
    /// The point of the world in the middle of the panel.
    pub middle: Vec2,
    /// Points of the panel to a pixel of the world.
    pub zoom: f32,
}

impl Viewport {
    /// Shows all of `content`, at a whole zoom if one nearly fills the panel, so that pixels stay square.
    pub fn fitting(panel: egui::Rect, content: Rect) -> Self {
        let room = Vec2::new(panel.width(), panel.height()) / content.size().max(Vec2::splat(64.0));
        let zoom = room.min_element();
        let zoom = if zoom.floor() >= zoom * 0.7 {
            zoom.floor()
        } else {
            zoom * 0.96
        };
        Self {
            panel,
            middle: content.center(),
            zoom: zoom.clamp(*ZOOMS.start(), *ZOOMS.end()),
        }
    }

    pub fn to_panel(self, world: Vec2) -> Pos2 {
        let offset = (world - self.middle) * self.zoom;
        self.panel.center() + egui::vec2(offset.x, -offset.y)
    }

    pub fn to_world(self, point: Pos2) -> Vec2 {
        let offset = point - self.panel.center();
        self.middle + Vec2::new(offset.x, -offset.y) / self.zoom
    }

    pub fn rect(self, world: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.to_panel(world.min), self.to_panel(world.max))
    }

    /// The part of the world that is in sight.
    pub fn shown(self) -> Rect {
        Rect::from_corners(self.to_world(self.panel.min), self.to_world(self.panel.max))
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.middle = self.to_world(self.panel.center() - by);
    }

    /// Zooms so that what is under `point` stays there.
    pub fn zoom_at(&mut self, point: Pos2, factor: f32) {
        let fixed = self.to_world(point);
        self.zoom = (self.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        self.middle += fixed - self.to_world(point);
    }
}
