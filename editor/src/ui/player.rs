//! The window of `segue play`: the game, and nothing else.

use anyhow::{Context as _, anyhow};
use eframe::egui::{self, Ui, ViewportCommand};

use super::canvas::Graphics;
use super::game;
use crate::devices::Devices;
use crate::preview::Preview;

/// The window opens at the largest whole multiple of the game's screen that fits in this.
const LARGEST: egui::Vec2 = egui::vec2(1280.0, 720.0);

/// Plays a game until it quits or its window is closed.
pub fn play(title: &str, game: Preview) -> anyhow::Result<()> {
    let screen = egui::Vec2::from(game.picture().live.screen.to_array());
    let fit = (LARGEST / screen).min_elem();
    let size = screen * if fit < 1.0 { fit } else { fit.floor() };
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("segue-play")
            .with_inner_size(size),
        ..Default::default()
    };
    eframe::run_native(
        title,
        options,
        Box::new(|creation| Ok(Box::new(Player::new(creation, game)?))),
    )
    .map_err(|error| anyhow!("playing needs a display and a graphics driver: {error}"))
}

/// The window of `segue play`.
pub struct Player {
    /// What it plays.
    pub game: Preview,
    graphics: Graphics,
    devices: Devices,
}

impl Player {
    /// A window on this game.
    pub fn new(creation: &eframe::CreationContext, game: Preview) -> anyhow::Result<Self> {
        let state = creation.wgpu_render_state.clone();
        Ok(Self {
            game,
            graphics: Graphics::new(state.context("wgpu is not running")?),
            devices: Devices::default(),
        })
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.graphics.begin_frame();
        game::show(ui, &mut self.graphics, &mut self.game, ui.max_rect(), true);
        self.game.advance(ui.input(|input| input.stable_dt));
        if let Some(silence) = self.devices.serve(&mut self.game) {
            eprintln!("warning: {silence}");
        }
        let stage = self.game.stage();
        if stage.wants_to_quit() || stage.levels().is_empty() && stage.is_settled() {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        ui.request_repaint();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
