//! An open project in the window: its editor, its preview and its panels.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context as _;
use bevy_math::Vec2;
use eframe::egui::{self, Key, Ui};
use segue::watch::Watcher;
use segue_format::{EntityId, FileName, SceneName};

use super::canvas::Graphics;
use super::dock::{Dock, Pane, Panels, Panes};
use super::preferences::{Options, Preferences};
use super::scene::Framing;
use super::verb::State;
use super::{Context, Intent};
use crate::devices::Devices;
use crate::disk;
use crate::editing::{Checks, Command, Edit, Editor, Refusal, Selection, Usage, Wake};
use crate::launch::{self, Game, Launch};
use crate::preview::Preview;

/// How much of a frame may go to readying the scenes around the current one.
const GLIMPSING: Duration = Duration::from_millis(8);

pub(super) struct Workspace {
    pub editor: Editor,
    pub preview: Option<Preview>,
    /// The preview's, while there is one.
    devices: Option<Devices>,
    /// The project's own program, if it has been run.
    game: Option<Game>,
    pub panels: Panels,
    pub dock: Dock,
    checks: Checks,
    /// Absent until it is started, and then none if the system refused.
    watcher: Option<Option<Watcher>>,
    wake: Wake,
    /// Whether the pointer was down, or a field had the keys, in the last frame.
    was_busy: bool,
    /// The selection in the last frame.
    selection: Arc<Selection>,
    glimpses: Vec<SceneName>,
}

/// The scene that Play starts at: the current one, or else the project's first.
pub(super) fn scene_to_play(editor: &Editor) -> Option<SceneName> {
    match editor.current() {
        Some(FileName::Scene(scene)) => Some(scene.clone()),
        _ => editor.project().start.clone(),
    }
}

impl Workspace {
    /// Opens a project at `file`, or else as it was left, or else at its start scene.
    pub fn open(
        root: &Path,
        file: Option<FileName>,
        preferences: &Preferences,
        wake: Wake,
    ) -> Self {
        let mut editor = Editor::open(root);
        preferences.restore(&mut editor);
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
        if let Some(first) = file.or(first.filter(|_| editor.current().is_none())) {
            // A start scene with a bad name opens nothing, and the checks say why.
            editor.apply(Command::Open(first)).ok();
        }
        editor.refresh();
        Self {
            selection: editor.selection().clone(),
            editor,
            preview: None,
            devices: None,
            game: None,
            panels: Panels::default(),
            dock: preferences
                .layout
                .clone()
                .filter(Dock::is_whole)
                .unwrap_or_default(),
            checks: Checks::default(),
            watcher: None,
            was_busy: false,
            glimpses: Vec::new(),
            wake,
        }
    }

    pub fn state(&self, options: Options) -> State<'_> {
        State {
            editor: Some(&self.editor),
            options,
            file: self
                .panels
                .project
                .selected()
                .filter(|_| self.dock.focus == Pane::Project),
            paused: self.preview.as_ref().map(|preview| preview.paused),
            game_is_running: self
                .game
                .as_ref()
                .is_some_and(|game| game.state == launch::State::Running),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        options: Options,
        is_free: bool,
        graphics: &mut Graphics,
        intents: &mut Vec<Intent>,
    ) {
        let State {
            file,
            paused,
            game_is_running,
            ..
        } = self.state(options);
        let (editor, file) = (&self.editor, file.cloned());
        let state = State {
            editor: Some(editor),
            options,
            file: file.as_ref(),
            paused,
            game_is_running,
        };
        let has_keys = is_free
            && ui.memory(|memory| memory.focused().is_none())
            && !egui::Popup::is_any_open(ui);
        let panes = Panes {
            ctx: ui.ctx().clone(),
            panels: &mut self.panels,
            context: Context {
                editor,
                state,
                focus: self.dock.focus,
                has_keys,
                graphics,
                intents,
            },
            preview: self.preview.as_mut(),
            problems: &self.checks.problems,
            game: self.game.as_ref(),
        };
        self.dock.show(ui, panes);
    }

    pub fn carry_out(&mut self, intent: Intent) -> Result<(), Refusal> {
        match intent {
            Intent::Command(command) => self.editor.apply(command)?,
            Intent::Paste(text) => self
                .editor
                .apply(Edit::Paste(text, self.panels.scene.pointer()))?,
            Intent::Glimpse(scene) => self.glimpses.push(scene),
            Intent::Request(action) => {
                self.preview
                    .iter_mut()
                    .for_each(|preview| preview.request(action.clone()));
                self.panels.preview.take_focus();
            }
            Intent::Reveal(file, offset) => {
                self.editor.apply(Command::Open(file.clone()))?;
                let entity = self
                    .editor
                    .document()
                    .and_then(|document| document.entity_at(offset))
                    .cloned()
                    .or(matches!(file, FileName::Prefab(_)).then_some(EntityId::ROOT));
                self.go_to(Usage {
                    file: file.into(),
                    entity,
                })?;
            }
            Intent::Show(usage) => self.go_to(usage)?,
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, Usage { file, entity }: Usage) -> Result<(), Refusal> {
        match file.name() {
            Some(FileName::Project) => self.dock.reveal(Pane::Settings),
            Some(file) => {
                self.editor.apply(Command::Open(file.clone()))?;
                self.editor
                    .apply(Command::Select(entity.into_iter().collect()))?;
                self.panels.scene.frame(Framing::IfOutOfSight);
                self.dock.reveal(Pane::Inspector);
            }
            None => {}
        }
        Ok(())
    }

    /// Copies files and folders into the project. Given a point, single files are placed there in a row.
    pub fn import(&mut self, paths: &[PathBuf], at: Option<Vec2>) -> Result<(), Refusal> {
        let folder = self.panels.project.asset_folder(&self.editor);
        let mut edits = Vec::new();
        for (path, number) in paths.iter().zip(0_u16..) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let inside = |(inner, entry): (String, walkdir::DirEntry)| {
                let folder = format!("{folder}/{name}/{}", inner.trim_end_matches(|c| c != '/'));
                Edit::Import(entry.into_path(), folder.trim_matches('/').to_owned(), None)
            };
            match path.is_dir() {
                true => edits.extend(disk::walk(path).map(inside)),
                false => edits.push(Edit::Import(
                    path.clone(),
                    folder.clone(),
                    at.map(|at| at + Vec2::X * 32.0 * f32::from(number)),
                )),
            }
        }
        self.editor.apply(Edit::Each(edits))
    }

    pub fn play(&mut self, scene: Option<SceneName>) {
        self.preview = scene.map(|scene| Preview::start(self.editor.segue(), scene));
        self.panels.preview.take_focus();
        self.devices = None;
        self.dock.reveal(Pane::Preview);
    }

    pub fn stop(&mut self) {
        self.preview = None;
        self.game.iter_mut().for_each(Game::stop);
    }

    /// Saves, since the game reads the disk, and starts it in place of any earlier run.
    pub fn run_game(&mut self, launch: Launch) -> anyhow::Result<()> {
        self.editor.apply(Command::Save)?;
        self.game = None;
        let failure = format!("{launch} could not be started");
        let game = Game::start(
            launch,
            scene_to_play(&self.editor).as_ref(),
            self.wake.clone(),
        );
        self.game = Some(game.context(failure)?);
        self.dock.reveal(Pane::Output);
        Ok(())
    }

    /// Ends a gesture that is over, and lets everything catch up with the documents and the disk.
    pub fn end_frame(
        &mut self,
        ctx: &egui::Context,
        graphics: &mut Graphics,
    ) -> anyhow::Result<()> {
        let outcome = self.follow_gesture_or_disk(ctx);
        let changes = self.editor.refresh();
        changes
            .iter()
            .for_each(|change| graphics.forget(&change.file));
        self.preview
            .iter_mut()
            .for_each(|preview| preview.follow(&self.editor, &changes));
        self.follow_selection();
        let start = Instant::now();
        let in_time = self
            .glimpses
            .drain(..)
            .take_while(|_| start.elapsed() < GLIMPSING);
        in_time.for_each(|scene| self.editor.glimpse(scene));
        if graphics.draw_a_thumbnail(&mut self.editor) {
            ctx.request_repaint();
        }
        if let Some(game) = &mut self.game {
            // A process does not say when it ends, so it is asked.
            if game.state == launch::State::Running {
                ctx.request_repaint_after(Duration::from_millis(250));
            }
            game.follow();
        }
        self.checks.follow(&self.editor, &self.wake);
        self.run_preview(ctx);
        outcome
    }

    /// Once an entity has been selected, Delete and the like mean it, and no longer a file.
    fn follow_selection(&mut self) {
        let last = std::mem::replace(&mut self.selection, self.editor.selection().clone());
        if !Arc::ptr_eq(&last, &self.selection)
            && !self.selection.is_empty()
            && self.dock.focus == Pane::Project
        {
            self.dock.focus = Pane::Scene;
        }
    }

    fn follow_gesture_or_disk(&mut self, ctx: &egui::Context) -> anyhow::Result<()> {
        let (escape, pointer_down) =
            ctx.input(|input| (input.key_pressed(Key::Escape), input.pointer.any_down()));
        // A field has its last word in the frame after it loses the keys, so a gesture waits for that.
        let is_busy = pointer_down || ctx.text_edit_focused();
        let busy = std::mem::replace(&mut self.was_busy, is_busy) || is_busy;
        let command = match () {
            () if self.editor.in_gesture() && escape => Some(Command::CancelGesture),
            () if self.editor.in_gesture() => (!busy).then_some(Command::EndGesture),
            () => self.disk_has_changed()?.then_some(Command::Rescan),
        };
        if command.is_some() || busy && !is_busy {
            ctx.request_repaint();
        }
        Ok(command.map_or(Ok(()), |command| self.editor.apply(command))?)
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

    fn disk_has_changed(&mut self) -> anyhow::Result<bool> {
        match &self.watcher {
            Some(Some(watcher)) if watcher.covers(self.editor.folder()) => {
                Ok(watcher.take_changed())
            }
            Some(None) => Ok(false),
            _ => {
                let wake = self.wake.clone();
                self.watcher = Some(None);
                let started = Watcher::start(self.editor.folder(), move || wake());
                self.watcher = Some(Some(
                    started.context("changes made by other programs will not be noticed")?,
                ));
                Ok(true)
            }
        }
    }
}
