//! The panels, which can be dragged by their tabs into any arrangement.

use eframe::egui::{self, Color32, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use segue_format::Problem;

use super::hierarchy::Hierarchy;
use super::preview::PreviewPanel;
use super::scene::SceneView;
use super::{Context, inspector, output, problems, project, theme};
use crate::launch::Game;
use crate::preview::Preview;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pane {
    Project,
    Hierarchy,
    Scene,
    Inspector,
    Preview,
    Problems,
    Output,
}

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    pub hierarchy: Hierarchy,
    pub scene: SceneView,
    pub preview: PreviewPanel,
}

pub(super) struct Dock(Tree<Pane>);

impl Default for Dock {
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let mut tabs = |panes: &[Pane]| {
            let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            tiles.insert_tab_tile(panes)
        };
        let left = [tabs(&[Pane::Hierarchy]), tabs(&[Pane::Project])];
        let middle = [
            tabs(&[Pane::Scene]),
            tabs(&[Pane::Preview, Pane::Problems, Pane::Output]),
        ];
        let right = tabs(&[Pane::Inspector]);
        let left = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, left, 0.4));
        let middle = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, middle, 0.57));
        let mut columns = Linear::new(LinearDir::Horizontal, vec![left, middle, right]);
        for (column, share) in [(left, 0.165), (middle, 0.595), (right, 0.24)] {
            columns.shares.set_share(column, share);
        }
        let root = tiles.insert_container(columns);
        Self(Tree::new(egui::Id::unique("dock"), root, tiles))
    }
}

impl Dock {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panels: &mut Panels,
        context: Context,
        preview: Option<&mut Preview>,
        problems: &[Problem],
        game: Option<&Game>,
    ) {
        let frame = egui::Frame::new().fill(theme::GROUND);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            self.0.ui(
                &mut Panes {
                    panels,
                    context,
                    preview,
                    problems,
                    game,
                },
                ui,
            )
        });
    }

    /// Brings a panel's tab to the front.
    pub fn reveal(&mut self, pane: Pane) {
        self.0
            .make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
    }
}

struct Panes<'a, 'c> {
    panels: &'a mut Panels,
    context: Context<'c>,
    preview: Option<&'a mut Preview>,
    problems: &'a [Problem],
    game: Option<&'a Game>,
}

impl Behavior<Pane> for Panes<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let Self {
            panels,
            context,
            preview,
            problems,
            game,
        } = self;
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        let frame = if *pane == Pane::Scene {
            egui::Frame::new()
        } else {
            theme::pane()
        };
        frame.show(ui, |ui| match pane {
            Pane::Project => project::show(ui, context, panels.scene.middle()),
            Pane::Hierarchy => panels.hierarchy.show(ui, context, panels.scene.middle()),
            Pane::Scene => panels.scene.show(ui, context),
            Pane::Inspector => inspector::show(ui, context),
            Pane::Preview => panels.preview.show(ui, context, preview.as_deref_mut()),
            Pane::Problems => problems::show(ui, context, problems),
            Pane::Output => output::show(ui, *game),
        });
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match pane {
            Pane::Project => "Project".into(),
            Pane::Hierarchy => "Hierarchy".into(),
            Pane::Scene => "Scene".into(),
            Pane::Inspector => "Inspector".into(),
            Pane::Preview => "Preview".into(),
            Pane::Output => "Output".into(),
            Pane::Problems => problems::title(self.problems).into(),
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..Default::default()
        }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        3.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::GROUND
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active {
            theme::TEXT_STRONG
        } else {
            theme::TEXT_WEAK
        }
    }
}
