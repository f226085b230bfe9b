//! The window as a whole: which project is open, the question being asked, and each frame's order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context as _;
use eframe::egui::{self, Ui, ViewportCommand};
use segue_format::FileName;

use super::canvas::Graphics;
use super::dialog::{Answer, Dialog, Leaving};
use super::preferences::Preferences;
use super::verb::{self, State, Verb};
use super::workspace::Workspace;
use super::{Intent, menu, theme, welcome};
use crate::editing::{Command, Editor, ProjectFile};
use crate::launch::{Launch, Trust};
use crate::preview::Preview;
use crate::{disk, template};

/// The editor's window.
pub struct App {
    graphics: Graphics,
    pub(super) workspace: Option<Workspace>,
    pub(super) dialog: Option<Dialog>,
    pub(super) preferences: Preferences,
    /// Their file, and what it holds.
    stored: Option<(PathBuf, Preferences)>,
    /// Why the last thing asked for was not done.
    refusal: Option<String>,
    title: String,
    trust: Trust,
}

impl App {
    /// A window on the project at `path`, or on the welcome page if there is none. Its preferences, and
    /// the commands that are allowed, are kept in the folder `config`.
    pub fn new(
        creation: &eframe::CreationContext,
        path: &Path,
        config: Option<&Path>,
    ) -> anyhow::Result<Self> {
        theme::install(&creation.egui_ctx);
        creation.egui_ctx.add_plugin(verb::TypeAhead::default());
        let file = config.map(|folder| folder.join(Preferences::FILE));
        let preferences = file.as_deref().map(Preferences::read).unwrap_or_default();
        creation.egui_ctx.set_theme(preferences.options.theme);
        let mut app = Self {
            graphics: Graphics::new(
                creation
                    .wgpu_render_state
                    .clone()
                    .context("wgpu is not running")?,
            ),
            workspace: None,
            dialog: None,
            stored: file.map(|file| (file, preferences.clone())),
            preferences,
            refusal: None,
            title: String::new(),
            trust: config.map(Trust::kept_in).unwrap_or_default(),
        };
        if disk::find_project(path).is_some() {
            app.refusal = app
                .open(&creation.egui_ctx, path)
                .err()
                .map(|error| error.to_string());
        }
        Ok(app)
    }

    /// The open project.
    pub fn editor(&self) -> Option<&Editor> {
        Some(&self.workspace.as_ref()?.editor)
    }

    /// The game in the preview.
    pub fn preview(&self) -> Option<&Preview> {
        self.workspace.as_ref()?.preview.as_ref()
    }

    /// Where in the window the scene view shows a point of the world.
    pub fn on_screen(&self, point: bevy_math::Vec2) -> Option<egui::Pos2> {
        self.workspace.as_ref()?.panels.scene.on_screen(point)
    }

    pub(super) fn state(&self) -> State<'_> {
        let options = self.preferences.options;
        let closed = State {
            editor: None,
            options,
            file: None,
            paused: None,
            game_is_running: false,
        };
        self.workspace
            .as_ref()
            .map_or(closed, |workspace| workspace.state(options))
    }

    fn workspace(&mut self) -> anyhow::Result<&mut Workspace> {
        self.workspace.as_mut().context("no project is open")
    }

    fn apply(&mut self, command: Command) -> anyhow::Result<()> {
        Ok(self.workspace()?.editor.apply(command)?)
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
            .is_some_and(|editor| editor.folder().root() == root)
        {
            return file.map_or(Ok(()), |file| self.apply(Command::Open(file)));
        } else if !self.ask_before(Leaving::Open(path.to_owned())) {
            let ctx = ctx.clone();
            self.graphics.forget(&FileName::Project);
            self.workspace = Some(Workspace::open(
                &root,
                file,
                &self.preferences,
                Arc::new(move || ctx.request_repaint()),
            ));
        }
        Ok(())
    }

    /// Puts the question up if there is unsaved work to lose, and says whether it did.
    fn ask_before(&mut self, leaving: Leaving) -> bool {
        let is_left = |file: &&ProjectFile| !matches!(&leaving, Leaving::CloseTab(tab) if file.name() != Some(tab));
        let unsaved = Vec::from_iter(
            self.editor()
                .into_iter()
                .flat_map(Editor::unsaved_files)
                .filter(is_left)
                .cloned(),
        );
        let asks = !unsaved.is_empty();
        if asks {
            self.dialog = Some(Dialog::Unsaved(leaving, unsaved));
        }
        asks
    }

    fn leave(&mut self, ctx: &egui::Context, leaving: Leaving, save: bool) -> anyhow::Result<()> {
        if save {
            self.apply(Command::Save)?;
        }
        match leaving {
            Leaving::CloseTab(file) if save => self.apply(Command::Close(file))?,
            Leaving::CloseTab(file) => self.apply(Command::Discard(file))?,
            Leaving::Open(path) => {
                self.workspace = None;
                self.open(ctx, &path)?;
            }
            Leaving::Quit => {
                self.workspace = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    /// Runs the project's command, or asks first if it has not been allowed.
    pub(super) fn run_game(&mut self) -> anyhow::Result<()> {
        let launch = Launch::of(&self.workspace()?.editor)
            .context("the project does not say how to run the game; give it a `run` command in its settings, such as cargo and run")?;
        if self.trust.allows(&launch) {
            return self.workspace()?.run_game(launch);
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
            Answer::Import(path) => Ok(self.workspace()?.import(&[path], None)?),
            Answer::Command(command) => self.apply(command),
            Answer::Intent(intent) => self.carry_out(ctx, *intent),
            Answer::Leave { leaving, save } => self.leave(ctx, leaving, save),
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
        let answer = dialog.show(ctx, self.state());
        match answer.map(|answer| self.answer(ctx, answer)) {
            Some(Ok(())) => ctx.request_repaint(),
            Some(Err(error)) if !dialog.refuse(format!("{error:#}")) => {
                self.refusal = Some(format!("{error:#}"))
            }
            _ => self.dialog = Some(dialog),
        }
    }

    pub(super) fn carry_out(&mut self, ctx: &egui::Context, intent: Intent) -> anyhow::Result<()> {
        match intent {
            Intent::Verb(verb) => {
                self.refusal.take_if(|_| verb == Verb::Save);
                self.perform(ctx, verb)?;
            }
            Intent::Ask(dialog) => self.dialog = Some(dialog),
            Intent::Options(options) => self.preferences.options = options,
            Intent::Open(path) => self.open(ctx, &path)?,
            Intent::CloseTab(file) if self.ask_before(Leaving::CloseTab(file.clone())) => {}
            Intent::CloseTab(file) => self.apply(Command::Close(file))?,
            Intent::Complain(complaint) => anyhow::bail!(complaint),
            intent => self.workspace()?.carry_out(intent)?,
        }
        Ok(())
    }

    /// What is dropped from the desktop is imported, unless it is a project.
    fn take_dropped_files(&mut self, ctx: &egui::Context) -> anyhow::Result<()> {
        let paths = ctx.input(|input| {
            Vec::from_iter(
                input
                    .raw
                    .dropped_files
                    .iter()
                    .map(|file| file.path().to_owned()),
            )
        });
        match &paths[..] {
            [] => Ok(()),
            [path]
                if path.is_dir() && disk::find_project(path).is_some()
                    || path.ends_with(FileName::Project.path()) =>
            {
                self.open(ctx, path)
            }
            [path, ..] if self.workspace.is_none() => self.open(ctx, path),
            _ => {
                let workspace = self.workspace()?;
                Ok(workspace.import(&paths, workspace.panels.scene.pointer())?)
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
        ctx.set_theme(self.preferences.options.theme);
    }

    /// Stores the preferences if they have changed, but not in the middle of a drag.
    fn remember(&mut self, ctx: &egui::Context) -> anyhow::Result<()> {
        if ctx.input(|input| input.pointer.any_down()) {
            return Ok(());
        }
        if let Some(workspace) = &self.workspace {
            self.preferences.note(&workspace.editor);
            self.preferences.layout = Some(workspace.dock.clone());
        }
        // The size alone is no reason to write, or dragging the window's edge would in every frame.
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if let Some((file, stored)) = self
            .stored
            .as_mut()
            .filter(|(_, stored)| is_closing || *stored != self.preferences)
        {
            self.preferences.window = Some((ctx.content_rect().size() * ctx.zoom_factor()).into());
            stored.clone_from(&self.preferences);
            stored
                .write(file)
                .context("the window's layout could not be kept for next time")?;
        }
        Ok(())
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.graphics.begin_frame();
        let before = (self.editor().map(Editor::revision), self.refusal.clone());
        let focus = self
            .workspace
            .as_ref()
            .map(|workspace| workspace.dock.focus);
        let mut intents = if self.dialog.is_none() {
            verb::shortcuts(ctx, self.state(), focus)
        } else {
            Vec::new()
        };
        menu::bar(ui, self.state(), &mut intents);
        menu::clash(ui, self.editor(), &mut intents);
        menu::refusal(ui, &mut self.refusal);
        match &mut self.workspace {
            Some(workspace) => workspace.show(
                ui,
                self.preferences.options,
                self.dialog.is_none(),
                &mut self.graphics,
                &mut intents,
            ),
            None => welcome::show(ui, &self.preferences.recent, &mut intents),
        }
        self.show_dialog(ctx);
        if !intents.is_empty() {
            ctx.request_repaint();
        }
        let mut outcomes = Vec::from_iter(
            intents
                .into_iter()
                .map(|intent| self.carry_out(ctx, intent)),
        );
        outcomes.push(self.take_dropped_files(ctx));
        outcomes.extend(
            self.workspace
                .as_mut()
                .map(|workspace| workspace.end_frame(ctx, &mut self.graphics)),
        );
        outcomes.push(self.remember(ctx));
        // A refusal is about things as they were.
        if self.editor().map(Editor::revision) != before.0 && self.refusal == before.1 {
            self.refusal = None;
        }
        if let Some(error) = outcomes.into_iter().find_map(Result::err) {
            self.refusal = Some(format!("{error:#}"));
            ctx.request_repaint();
        }
        self.follow_window(ctx);
    }
}
