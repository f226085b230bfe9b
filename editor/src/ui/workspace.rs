//! An open project in the window: its editor, its preview and its panels.

use std::path::Path;
use std::time::Duration;

use anyhow::Context as _;
use eframe::egui::{self, Key, Ui};
use segue_format::{FileName, SceneName};

use super::canvas::Graphics;
use super::dock::{Dock, Pane, Panels};
use super::verb::Verb;
use super::{Context, Intent};
use crate::devices::Devices;
use crate::editing::{Checks, Command, Edit, Editor, Refusal, Wake};
use crate::launch::{Game, Launch, State};
use crate::preview::Preview;
use segue::watch::Watcher;

pub(super) struct Workspace {
    pub editor: Editor,
    pub preview: Option<Preview>,
    /// The preview's, while there is one.
    devices: Option<Devices>,
    /// The project's own program, if it has been run.
    game: Option<Game>,
    pub panels: Panels,
    dock: Dock,
    checks: Checks,
    /// Absent until it is started, and an error if the system refused.
    watcher: Option<Result<Watcher, ()>>,
    wake: Wake,
    /// Whether the pointer was down, or a field had the keys, in the last frame.
    was_busy: bool,
}

impl Workspace {
    /// Opens a project at `file`, or else at its start scene.
    pub fn open(root: &Path, file: Option<FileName>, wake: Wake) -> Self {
        let mut editor = Editor::open(root);
        let start = editor
            .project()
            .start
            .clone()
            .map(FileName::Scene)
            .filter(|start| editor.exists(start));
        let first = start.or_else(|| {
            editor
                .file_names()
                .find(|file| matches!(file, FileName::Scene(_)))
                .cloned()
        });
        if let Some(first) = file.or(first) {
            // A start scene with a bad name opens nothing, and the checks say why.
            editor.apply(Command::Open(first)).ok();
        }
        editor.refresh();
        Self {
            editor,
            preview: None,
            devices: None,
            game: None,
            panels: Panels::default(),
            dock: Dock::default(),
            checks: Checks::default(),
            watcher: None,
            was_busy: false,
            wake,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, graphics: &mut Graphics, intents: &mut Vec<Intent>) {
        let context = Context {
            editor: &self.editor,
            graphics,
            intents,
        };
        self.dock.show(
            ui,
            &mut self.panels,
            context,
            self.preview.as_mut(),
            &self.checks.problems,
            self.game.as_ref(),
        );
    }

    pub fn carry_out(&mut self, intent: Intent) -> Result<(), Refusal> {
        match intent {
            Intent::Command(command) => self.editor.apply(command)?,
            Intent::Verb(verb) => self.verb(verb)?,
            Intent::Complain(_) => {}
            Intent::Request(action) => {
                if let Some(preview) = &mut self.preview {
                    preview.request(action);
                    self.panels.preview.take_focus();
                }
            }
            Intent::Reveal(file, offset) => {
                self.editor.apply(Command::Open(file))?;
                let entity = self
                    .editor
                    .document()
                    .and_then(|document| document.entity_at(offset))
                    .cloned();
                self.editor
                    .apply(Command::Select(entity.into_iter().collect()))?;
            }
        }
        Ok(())
    }

    /// The scene that Play starts at: the current one, or else the project's first.
    pub fn scene_to_play(&self) -> Option<SceneName> {
        match self.editor.current() {
            Some(FileName::Scene(scene)) => Some(scene.clone()),
            _ => self.editor.project().start.clone(),
        }
    }

    fn verb(&mut self, verb: Verb) -> Result<(), Refusal> {
        match verb {
            Verb::Save => self.editor.apply(Command::Save)?,
            Verb::Undo => self.editor.apply(Command::Undo)?,
            Verb::Redo => self.editor.apply(Command::Redo)?,
            Verb::Delete => self.editor.apply(Command::Edit(Edit::Delete))?,
            Verb::Frame => self.panels.scene.frame_selection(),
            Verb::ResetLayout => self.dock = Dock::default(),
            Verb::Play => self.play(self.scene_to_play()),
            Verb::PlayProject => self.play(self.editor.project().start.clone()),
            Verb::Pause => {
                self.preview
                    .iter_mut()
                    .for_each(|preview| preview.paused ^= true);
                self.panels.preview.take_focus();
            }
            Verb::Step => self.preview.iter_mut().for_each(Preview::step),
            Verb::Stop => {
                self.preview = None;
                self.game.iter_mut().for_each(Game::stop);
            }
            Verb::NewProject
            | Verb::NewScene
            | Verb::Open
            | Verb::SaveAs
            | Verb::Quit
            | Verb::RunGame => {}
        }
        Ok(())
    }

    fn play(&mut self, scene: Option<SceneName>) {
        self.preview = scene.map(|scene| Preview::start(self.editor.segue(), scene));
        self.panels.preview.take_focus();
        self.devices = None;
        self.dock.reveal(Pane::Preview);
    }

    /// Saves, since the game reads the disk, and starts it in place of any earlier run.
    pub fn run_game(&mut self, launch: Launch) -> anyhow::Result<()> {
        self.editor.apply(Command::Save)?;
        self.game = None;
        let failure = format!("{launch} could not be started");
        let game = Game::start(launch, self.scene_to_play().as_ref(), self.wake.clone());
        self.game = Some(game.context(failure)?);
        self.dock.reveal(Pane::Output);
        Ok(())
    }

    pub fn game_is_running(&self) -> bool {
        self.game
            .as_ref()
            .is_some_and(|game| game.state == State::Running)
    }

    /// Ends a gesture that is over, and lets everything catch up with the documents and the disk.
    pub fn end_frame(
        &mut self,
        ctx: &egui::Context,
        graphics: &mut Graphics,
        refusal: &mut Option<String>,
    ) {
        let (escape, pointer_down) =
            ctx.input(|input| (input.key_pressed(Key::Escape), input.pointer.any_down()));
        // A field has its last word in the frame after it loses the keys, so a gesture waits for that.
        let is_busy = pointer_down || ctx.text_edit_focused();
        let busy = std::mem::replace(&mut self.was_busy, is_busy) || is_busy;
        if busy && !is_busy {
            ctx.request_repaint();
        }
        let command = match () {
            () if self.editor.in_gesture() && escape => Some(Command::CancelGesture),
            () if self.editor.in_gesture() => (!busy).then_some(Command::EndGesture),
            () => self.disk_has_changed(refusal).then_some(Command::Rescan),
        };
        if let Some(command) = command {
            *refusal = self
                .editor
                .apply(command)
                .err()
                .map(|error| error.to_string())
                .or(refusal.take());
            ctx.request_repaint();
        }
        for file in self.editor.refresh() {
            graphics.forget(&file);
            self.preview
                .iter_mut()
                .for_each(|preview| preview.reload(&file));
        }
        if let Some(game) = &mut self.game {
            let was_running = game.state == State::Running;
            game.follow();
            // A process does not say when it ends, so it is asked.
            if was_running {
                ctx.request_repaint_after(Duration::from_millis(250));
            }
        }
        self.checks.follow(&self.editor, &self.wake);
        self.run_preview(ctx);
    }

    fn run_preview(&mut self, ctx: &egui::Context) {
        self.preview
            .take_if(|preview| preview.stage().wants_to_quit());
        let Some(preview) = &mut self.preview else {
            self.devices = None;
            return;
        };
        if !preview.paused {
            preview.advance(ctx.input(|input| input.stable_dt));
            ctx.request_repaint();
        } else if preview.follow_edits() {
            ctx.request_repaint();
        }
        if let Some(silence) = self.devices.get_or_insert_default().serve(preview) {
            preview.note("Sound", &silence);
        }
    }

    fn disk_has_changed(&mut self, refusal: &mut Option<String>) -> bool {
        match &self.watcher {
            Some(Ok(watcher)) if watcher.covers(self.editor.folder()) => watcher.take_changed(),
            Some(Err(())) => false,
            _ => {
                let report = |error| {
                    *refusal = Some(format!(
                        "changes made by other programs will not be noticed: {error}"
                    ))
                };
                self.watcher = Some(
                    Watcher::start(self.editor.folder(), {
                        let wake = self.wake.clone();
                        move || wake()
                    })
                    .map_err(report),
                );
                true
            }
        }
    }
}
