//! The panels, which can be dragged by their tabs into any arrangement.

use eframe::egui::{self, Color32, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use segue_format::Problem;
use serde::{Deserialize, Serialize};

use super::hierarchy::Hierarchy;
use super::history::HistoryPanel;
use super::inspector::{self, Inspector};
use super::preview::PreviewPanel;
use super::project::ProjectPanel;
use super::scene::SceneView;
use super::verb::Verb;
use super::{Context, output, problems, source, theme};
use crate::launch::Game;
use crate::preview::Preview;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Pane {
    #[default]
    Scene,
    Hierarchy,
    Project,
    Inspector,
    Types,
    Settings,
    Preview,
    Problems,
    Source,
    History,
    Output,
}

impl Pane {
    pub const VERBS: [Verb; 11] = {
        use {Pane::*, Verb::Show};
        [
            Show(Scene),
            Show(Hierarchy),
            Show(Project),
            Show(Inspector),
            Show(Types),
            Show(Settings),
            Show(Preview),
            Show(Problems),
            Show(Source),
            Show(History),
            Show(Output),
        ]
    };

    /// Its tab's title, and its name in a menu.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Scene => ("Scene", "Scene view"),
            Self::Hierarchy => ("Hierarchy", "Hierarchy"),
            Self::Project => ("Project", "Project files"),
            Self::Inspector => ("Inspector", "Inspector"),
            Self::Types => ("Types", "Component types"),
            Self::Settings => ("Settings", "Project settings"),
            Self::Preview => ("Preview", "Preview"),
            Self::Problems => ("Problems", "Problems"),
            Self::Source => ("RON", "The selection's RON"),
            Self::History => ("History", "History"),
            Self::Output => ("Output", "The game's output"),
        }
    }

    /// Whether copying means its text, and not the selected entities.
    pub fn shows_text(self) -> bool {
        matches!(self, Self::Source | Self::Output)
    }

    /// Whether it is made of fields to type in.
    pub fn is_form(self) -> bool {
        matches!(self, Self::Inspector | Self::Types | Self::Settings)
    }
}

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    pub hierarchy: Hierarchy,
    pub project: ProjectPanel,
    pub scene: SceneView,
    pub preview: PreviewPanel,
    inspector: Inspector,
    history: HistoryPanel,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Dock {
    tree: Tree<Pane>,
    /// The panel that was last used.
    #[serde(skip)]
    pub focus: Pane,
}

impl PartialEq for Dock {
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree
    }
}

impl Default for Dock {
    fn default() -> Self {
        use Pane::*;
        let mut tiles = Tiles::default();
        let mut tabs = |panes: &[Pane]| {
            let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            tiles.insert_tab_tile(panes)
        };
        let left = [tabs(&[Hierarchy]), tabs(&[Project])];
        let middle = [
            tabs(&[Scene]),
            tabs(&[Preview, Problems, Source, History, Output]),
        ];
        let right = tabs(&[Inspector, Types, Settings]);
        let left = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, left, 0.5));
        let middle = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, middle, 0.68));
        let mut columns = Linear::new(LinearDir::Horizontal, vec![left, middle, right]);
        for (column, share) in [(left, 0.18), (middle, 0.565), (right, 0.255)] {
            columns.shares.set_share(column, share);
        }
        let root = tiles.insert_container(columns);
        Self {
            tree: Tree::new(egui::Id::unique("dock"), root, tiles),
            focus: Scene,
        }
    }
}

impl Dock {
    /// Whether it has each panel, as one that an older editor has stored may not.
    pub fn is_whole(&self) -> bool {
        let has = |verb: &Verb| matches!(verb, Verb::Show(pane) if self.tree.tiles.find_pane(pane).is_some());
        Pane::VERBS.iter().all(has)
    }

    pub fn show(&mut self, ui: &mut Ui, mut panes: Panes) {
        let frame = egui::Frame::new().fill(theme::of(ui).ground);
        egui::CentralPanel::default()
            .frame(frame)
            .show(ui, |ui| self.tree.ui(&mut panes, ui));
        self.focus = panes.context.focus;
    }

    /// Brings a panel's tab to the front.
    pub fn reveal(&mut self, pane: Pane) {
        self.tree
            .make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
    }
}

/// All that the panels show.
pub(super) struct Panes<'a, 'c> {
    pub ctx: egui::Context,
    pub panels: &'a mut Panels,
    pub context: Context<'c>,
    pub preview: Option<&'a mut Preview>,
    pub problems: &'a [Problem],
    pub game: Option<&'a Game>,
}

impl Behavior<Pane> for Panes<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let Self {
            panels, context, ..
        } = self;
        ui.painter()
            .rect_filled(ui.max_rect(), 0, theme::of(ui).panel);
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect())
        {
            context.focus = *pane;
        }
        let (frame, middle) = (
            if *pane == Pane::Scene {
                egui::Frame::new()
            } else {
                theme::pane()
            },
            panels.scene.middle(),
        );
        frame.show(ui, |ui| match pane {
            Pane::Scene => panels.scene.show(ui, context),
            Pane::Hierarchy => panels.hierarchy.show(ui, context, middle),
            Pane::Project => panels.project.show(ui, context, middle),
            Pane::Inspector => panels.inspector.show(ui, context),
            Pane::Types => inspector::show_types(ui, context),
            Pane::Settings => inspector::show_project(ui, context),
            Pane::Preview => panels
                .preview
                .show(ui, context, self.preview.as_deref_mut()),
            Pane::Problems => problems::show(ui, context, self.problems),
            Pane::Source => source::show(ui, context),
            Pane::History => panels.history.show(ui, context),
            Pane::Output => output::show(ui, self.game),
        });
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match pane {
            Pane::Problems => problems::title(&self.ctx, self.problems).into(),
            other => other.names().0.into(),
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
        theme::of(&self.ctx).ground
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        let colors = theme::of(&self.ctx);
        if state.active {
            colors.text_strong
        } else {
            colors.text_weak
        }
    }
}
