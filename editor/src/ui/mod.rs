//! The editor's window. No other module knows egui.
//!
//! Panels read the [`Editor`] and emit intents, which are carried out at one point in the frame.

mod app;
mod canvas;
mod dialog;
mod dock;
mod game;
mod hierarchy;
mod history;
mod inspector;
mod kinds;
mod list;
mod menu;
mod output;
mod player;
mod preferences;
mod preview;
mod problems;
mod project;
mod scene;
mod source;
mod theme;
mod thumbnails;
mod verb;
mod welcome;
mod widgets;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use eframe::egui::{self, Ui};
use segue_format::{FileName, SceneName};

pub use self::app::App;
use self::canvas::Graphics;
use self::dialog::Dialog;
pub use self::player::{Player, play};
use self::preferences::{Options, Preferences};
use self::verb::{Menu, State, Verb};
use crate::editing::{Command, Edit, Editor, Usage};

/// Opens the window on the project at `path`, or on the welcome page if there is none.
pub fn run(path: &Path) -> anyhow::Result<()> {
    let config = dirs::config_dir().map(|folder| folder.join("segue"));
    let size = config
        .as_ref()
        .and_then(|folder| Preferences::read(&folder.join(Preferences::FILE)).window);
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("segue")
        .with_inner_size(size.unwrap_or([1280.0, 720.0]))
        .with_min_inner_size([720.0, 420.0]);
    let options = eframe::NativeOptions {
        viewport,
        ..Default::default()
    };
    eframe::run_native(
        "Segue",
        options,
        Box::new(|creation| Ok(Box::new(App::new(creation, path, config.as_deref())?))),
    )
    .map_err(|error| anyhow!("the editor needs a display and a graphics driver: {error}"))
}

/// Something that the person at the window wants done.
enum Intent {
    Command(Command),
    Verb(Verb),
    Ask(Dialog),
    Options(Options),
    /// Opens a project, or a file in one.
    Open(PathBuf),
    /// Closes a tab, after asking about its unsaved work.
    CloseTab(FileName),
    Paste(String),
    /// A request to the game in the preview.
    Request(segue::Action),
    /// Opens a file at the entity whose text holds this byte.
    Reveal(FileName, usize),
    Show(Usage),
    /// Has a scene readied to be shown beside the current one.
    Glimpse(SceneName),
    /// Says why something that was typed has not been taken.
    Complain(String),
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Edit> for Intent {
    fn from(edit: Edit) -> Self {
        Self::Command(edit.into())
    }
}

/// What every panel is given.
struct Context<'a> {
    editor: &'a Editor,
    state: State<'a>,
    /// The panel that was last used, which has the arrow keys.
    focus: dock::Pane,
    /// Whether the keys are free, as they are not while a dialog, a field or a game has them.
    has_keys: bool,
    graphics: &'a mut Graphics,
    intents: &'a mut Vec<Intent>,
}

impl Context<'_> {
    fn emit(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }

    fn button(&mut self, ui: &mut Ui, verb: Verb) {
        self.state.button(ui, verb, self.intents);
    }

    fn menu(&mut self, ui: &mut Ui, menu: Menu) {
        self.state.menu(ui, menu, self.intents);
    }
}
