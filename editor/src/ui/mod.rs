//! The editor's window. No other module knows egui.
//!
//! Panels read the [`Editor`] and emit intents, which are carried out at one point in the frame.

mod canvas;
mod dialog;
mod dock;
mod game;
mod hierarchy;
mod inspector;
mod menu;
mod output;
mod player;
mod preview;
mod problems;
mod project;
mod scene;
mod theme;
mod verb;
mod widgets;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, anyhow};
use eframe::egui::{self, Ui, ViewportCommand};
use segue_format::FileName;

use self::canvas::Graphics;
use self::dialog::{Answer, Dialog, Leaving};
pub use self::player::{Player, play};
use self::verb::Verb;
use self::workspace::Workspace;
use crate::editing::{Command, Editor};
use crate::launch::{Launch, Trust};
use crate::preview::Preview;
use crate::{disk, template};

/// Opens the window on the project at `path`, or on the welcome page if there is none.
pub fn run(path: &Path) -> anyhow::Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("segue")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([720.0, 420.0]);
    let options = eframe::NativeOptions {
        viewport,
        ..Default::default()
    };
    eframe::run_native(
        "Segue",
        options,
        Box::new(|creation| {
            Ok(Box::new(
                App::new(creation, path)?.trusting(Trust::of_user()),
            ))
        }),
    )
    .map_err(|error| anyhow!("the editor needs a display and a graphics driver: {error}"))
}

/// Something that the person at the window wants done.
enum Intent {
    Command(Command),
    Verb(Verb),
    /// A request to the game in the preview.
    Request(segue::Action),
    /// Opens a file at the entity whose text holds this byte.
    Reveal(FileName, usize),
    /// Says why something that was typed has not been taken.
    Complain(String),
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

/// What every panel is given.
struct Context<'a> {
    editor: &'a Editor,
    graphics: &'a mut Graphics,
    intents: &'a mut Vec<Intent>,
}

impl Context<'_> {
    fn emit(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }
}

/// The editor's window.
pub struct App {
    graphics: Graphics,
    workspace: Option<Workspace>,
    dialog: Option<Dialog>,
    /// Why the last thing asked for was not done.
    refusal: Option<String>,
    title: String,
    trust: Trust,
}

impl App {
    /// A window on the project at `path`, or on the welcome page if there is none.
    pub fn new(creation: &eframe::CreationContext, path: &Path) -> anyhow::Result<Self> {
        theme::install(&creation.egui_ctx);
        let graphics = Graphics::new(
            creation
                .wgpu_render_state
                .clone()
                .context("wgpu is not running")?,
        );
        let mut app = Self {
            graphics,
            workspace: None,
            dialog: None,
            refusal: None,
            title: String::new(),
            trust: Trust::default(),
        };
        if disk::find_project(path).is_some() {
            app.refusal = app
                .open(&creation.egui_ctx, path)
                .err()
                .map(|error| error.to_string());
        }
        Ok(app)
    }

    /// Has the commands that are allowed kept beyond this window.
    pub fn trusting(self, trust: Trust) -> Self {
        Self { trust, ..self }
    }

    /// The open project.
    pub fn editor(&self) -> Option<&Editor> {
        Some(&self.workspace.as_ref()?.editor)
    }

    /// The game in the preview.
    pub fn preview(&self) -> Option<&Preview> {
        self.workspace.as_ref()?.preview.as_ref()
    }

    /// Opens a project, or a scene in one. It asks first if that would drop unsaved work.
    fn open(&mut self, ctx: &egui::Context, path: &Path) -> anyhow::Result<()> {
        let root = disk::find_project(path)
            .with_context(|| format!("{} is not a project, nor a file in one", path.display()))?;
        let inside = path
            .canonicalize()
            .ok()
            .and_then(|path| disk::relative(&root, &path));
        let file = inside
            .and_then(|path| FileName::from_path(&path))
            .filter(|file| *file != FileName::Project);
        if self
            .editor()
            .is_none_or(|editor| editor.folder().root() != root)
        {
            if self.ask_before(Leaving::Open(path.to_owned())) {
                return Ok(());
            }
            let ctx = ctx.clone();
            self.graphics.forget_all();
            self.workspace = Some(Workspace::open(
                &root,
                file.clone(),
                Arc::new(move || ctx.request_repaint()),
            ));
        }
        file.map_or(Ok(()), |file| self.apply(Command::Open(file)))
    }

    /// Puts the question up if there is unsaved work, and says whether it did.
    fn ask_before(&mut self, leaving: Leaving) -> bool {
        let unsaved: Vec<_> = self
            .editor()
            .into_iter()
            .flat_map(Editor::unsaved_files)
            .map(FileName::path)
            .collect();
        let asks = !unsaved.is_empty();
        if asks {
            self.dialog = Some(Dialog::Unsaved(leaving, unsaved));
        }
        asks
    }

    fn apply(&mut self, command: Command) -> anyhow::Result<()> {
        Ok(self
            .workspace
            .as_mut()
            .context("no project is open")?
            .editor
            .apply(command)?)
    }

    /// Runs the project's command, or asks first if it has not been allowed.
    fn run_game(&mut self) -> anyhow::Result<()> {
        let workspace = self.workspace.as_mut().context("no project is open")?;
        let launch = Launch::of(&workspace.editor).context(
            r#"project.ron does not say how to run the game; give it a line such as run: ["cargo", "run"],"#,
        )?;
        if self.trust.allows(&launch) {
            return workspace.run_game(launch);
        }
        self.dialog = Some(Dialog::Allow(launch));
        Ok(())
    }

    fn answer(&mut self, ctx: &egui::Context, answer: Answer) -> anyhow::Result<()> {
        match answer {
            Answer::Open(path) => self.open(ctx, &path),
            Answer::NewProject(folder) => {
                template::create(&folder).and_then(|()| self.open(ctx, &folder))
            }
            Answer::Command(command) => self.apply(command),
            Answer::Leave { leaving, save } => {
                if save {
                    self.apply(Command::Save)?;
                }
                self.workspace = None;
                match leaving {
                    Leaving::Open(path) => self.open(ctx, &path)?,
                    Leaving::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
                }
                Ok(())
            }
            Answer::Allow(launch) => {
                let kept = self.trust.allow(launch);
                self.run_game()?;
                kept.context("the answer could not be kept for next time")
            }
            Answer::Cancel => Ok(()),
        }
    }

    fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let answer = dialog.show(ctx, self.editor());
        match answer.map(|answer| self.answer(ctx, answer)) {
            Some(Ok(())) => ctx.request_repaint(),
            Some(Err(error)) if !dialog.refuse(format!("{error:#}")) => {
                self.refusal = Some(format!("{error:#}"))
            }
            _ => self.dialog = Some(dialog),
        }
    }

    fn carry_out(&mut self, ctx: &egui::Context, intent: Intent) {
        let folder = || {
            self.editor().map_or_else(
                || std::env::current_dir().unwrap_or_default(),
                |editor| PathBuf::from(editor.folder().root()),
            )
        };
        match intent {
            Intent::Verb(Verb::Open) => self.dialog = Some(Dialog::open(&folder())),
            Intent::Verb(Verb::NewProject) => self.dialog = Some(Dialog::new_project()),
            Intent::Verb(Verb::NewScene) => self.dialog = Some(Dialog::new_scene()),
            Intent::Verb(Verb::SaveAs) => {
                self.dialog = self.editor().and_then(Editor::current).map(Dialog::save_as)
            }
            Intent::Verb(Verb::Quit) => ctx.send_viewport_cmd(ViewportCommand::Close),
            Intent::Verb(Verb::RunGame) => {
                self.refusal = self.run_game().err().map(|error| format!("{error:#}"))
            }
            Intent::Complain(complaint) => self.refusal = Some(complaint),
            intent => {
                let clears = matches!(intent, Intent::Verb(Verb::Save));
                let refusal = self
                    .workspace
                    .as_mut()
                    .and_then(|workspace| workspace.carry_out(intent).err());
                if refusal.is_some() || clears {
                    self.refusal = refusal.map(|refusal| refusal.to_string());
                }
            }
        }
    }

    fn follow_window(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && self.ask_before(Leaving::Quit) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        let title = self.editor().map_or("Segue".to_owned(), |editor| {
            let mark = if editor.unsaved_files().next().is_some() {
                "*"
            } else {
                ""
            };
            let file = editor
                .current()
                .map(|file| format!("{} - ", file.name()))
                .unwrap_or_default();
            format!("{mark}{file}{} - Segue", editor.project().name)
        });
        if std::mem::replace(&mut self.title, title) != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        let mut intents = Vec::new();
        let before = (self.editor().map(Editor::revision), self.refusal.clone());
        if self.dialog.is_none() {
            intents.extend(verb::shortcuts(ctx, self.workspace.as_ref()).map(Intent::Verb));
        }
        menu::bar(ui, self.workspace.as_ref(), &mut intents);
        menu::refusal(ui, &mut self.refusal);
        match &mut self.workspace {
            Some(workspace) => workspace.show(ui, &mut self.graphics, &mut intents),
            None => menu::welcome(ui, &mut intents),
        }
        self.show_dialog(ctx);
        if !intents.is_empty() {
            ctx.request_repaint();
        }
        intents
            .into_iter()
            .for_each(|intent| self.carry_out(ctx, intent));
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame(ctx, &mut self.graphics, &mut self.refusal);
        }
        // A refusal is about things as they were.
        if self.editor().map(Editor::revision) != before.0 && self.refusal == before.1 {
            self.refusal = None;
        }
        self.follow_window(ctx);
    }
}
