//! What each verb does.

use bevy_math::Vec2;
use eframe::egui::{self, ViewportCommand};
use segue_format::FileName;

use super::{State, Verb};
use crate::editing::{Command, Edit, Editor, Marks, Motion, Overrides, Subject};
use crate::ui::dialog::{Dialog, NameDialog, Palette, PathDialog, Purpose, UsagesDialog};
use crate::ui::dock::{Dock, Pane};
use crate::ui::scene::Framing;
use crate::ui::workspace::{Workspace, scene_to_play};
use crate::ui::{App, Intent};

impl App {
    pub(in crate::ui) fn perform(&mut self, ctx: &egui::Context, verb: Verb) -> anyhow::Result<()> {
        if let Some(intent) = verb.meaning(self.state()) {
            return self.carry_out(ctx, intent);
        }
        let options = &mut self.preferences.options;
        match verb {
            Verb::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Verb::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Verb::Use(tool) => options.tool = tool,
            Verb::Snap => options.snaps ^= true,
            Verb::Grid => options.shows_grid ^= true,
            Verb::Theme(theme) => options.theme = theme,
            Verb::RunGame => self.run_game()?,
            Verb::Palette => {
                let middle = self
                    .workspace
                    .as_ref()
                    .map(|workspace| workspace.panels.scene.middle());
                self.dialog = Some(Dialog::Palette(Palette::new(middle.unwrap_or_default())));
            }
            _ => self
                .workspace
                .iter_mut()
                .try_for_each(|workspace| workspace.perform(ctx, verb))?,
        }
        Ok(())
    }
}

impl Workspace {
    fn perform(&mut self, ctx: &egui::Context, verb: Verb) -> anyhow::Result<()> {
        match verb {
            Verb::Copy => ctx.copy_text(self.editor.copy()?),
            Verb::Cut => {
                ctx.copy_text(self.editor.copy()?);
                self.editor.apply(Edit::Cut)?;
            }
            Verb::Rename => {
                self.dock.reveal(Pane::Hierarchy);
                self.panels.hierarchy.rename(&self.editor);
            }
            Verb::Find => {
                self.dock.reveal(Pane::Hierarchy);
                self.panels.hierarchy.find();
            }
            Verb::Frame => self.panels.scene.frame(Framing::Selection),
            Verb::FrameAll => self.panels.scene.frame(Framing::Everything),
            Verb::Show(pane) => self.dock.reveal(pane),
            Verb::ResetLayout => self.dock = Dock::default(),
            Verb::Play => self.play(scene_to_play(&self.editor)),
            Verb::PlayProject => self.play(self.editor.project().start.clone()),
            Verb::Pause => {
                self.preview
                    .iter_mut()
                    .for_each(|preview| preview.paused ^= true);
                self.panels.preview.take_focus();
            }
            Verb::Step => self.preview.iter_mut().for_each(|preview| preview.step()),
            Verb::Stop => self.stop(),
            _ => {}
        }
        Ok(())
    }
}

impl Verb {
    /// The command or the question that it stands for, if that is all it does.
    fn meaning(self, state: State) -> Option<Intent> {
        let path = |purpose, text| Some(Dialog::Path(PathDialog::new(purpose, text)).into());
        let folder = || {
            state.editor.map_or_else(
                || std::env::current_dir().unwrap_or_default(),
                |editor| editor.folder().root().into(),
            )
        };
        match self {
            Self::Open => path(Purpose::Open, folder().display().to_string()),
            Self::NewProject => path(
                Purpose::NewProject,
                std::env::home_dir()
                    .unwrap_or_default()
                    .join("my-game")
                    .display()
                    .to_string(),
            ),
            Self::Import => path(Purpose::Import, String::new()),
            Self::SaveAs => state
                .editor?
                .current()
                .and_then(|file| path(Purpose::SaveAs(file.clone()), file.name().to_owned())),
            _ => self
                .question(state.editor?, state)
                .or_else(|| Some(self.command(state.editor?, state)?.into())),
        }
    }

    fn question(self, editor: &Editor, state: State) -> Option<Intent> {
        let entity = || {
            Some(Subject::Entity(
                editor.current()?.clone(),
                state.node()?.id.clone(),
            ))
        };
        let folder = match state.file {
            Some(Subject::Folder(folder)) => format!("{folder}/"),
            _ => String::new(),
        };
        Some(match (self, state.file) {
            (Self::NewScene, _) => {
                NameDialog::create(FileName::Scene(folder.as_str().into())).into()
            }
            (Self::NewPrefab, _) => NameDialog::new_prefab(editor).into(),
            (Self::MakePrefab, _) => NameDialog::make_prefab(editor).into(),
            // A prefab that is made of an instance is a variant, with the instance's overrides.
            (Self::MakeVariant, None)
                if state.node().is_some_and(|node| {
                    node.is_instance() && !node.id.is_root() && !node.id.contains('/')
                }) && editor.selection().len() == 1 =>
            {
                NameDialog::make_prefab(editor).into()
            }
            (Self::MakeVariant, _) => {
                NameDialog::variant(editor, state.prefab()?.name().into()).into()
            }
            (Self::ChangeId, _) => NameDialog::rename(editor, entity()?).into(),
            (Self::Rename, Some(subject)) => NameDialog::rename(editor, subject.clone()).into(),
            (Self::Duplicate, Some(Subject::File(file))) => {
                NameDialog::duplicate(editor, file.clone()).into()
            }
            (Self::Delete, Some(subject)) => UsagesDialog::delete(editor, subject).into(),
            (Self::FindUsages, file) => {
                UsagesDialog::find(editor, &file.cloned().or_else(entity)?).into()
            }
            (Self::CloseTab, _) => Intent::CloseTab(editor.current()?.clone()),
            _ => return None,
        })
    }

    fn command(self, editor: &Editor, state: State) -> Option<Command> {
        let (view, selection) = (editor.view(), editor.selection());
        let each_instance = |edit: fn(_, _) -> Edit| {
            let instances = selection
                .iter()
                .filter(|id| editor.instance_of(id).is_some());
            Edit::Each(
                instances
                    .map(|id| edit(id.clone(), Overrides::All))
                    .collect(),
            )
            .into()
        };
        let tab = |steps: usize| {
            let index = editor
                .tabs()
                .iter()
                .position(|tab| Some(tab) == editor.current())?;
            Some(Command::Open(
                editor.tabs()[(index + steps) % editor.tabs().len()].clone(),
            ))
        };
        Some(match self {
            Self::Save => Command::Save,
            Self::Undo => Command::Undo,
            Self::Redo => Command::Redo,
            Self::Duplicate => Edit::Duplicate(Vec2::ZERO).into(),
            Self::Delete => Edit::Delete.into(),
            Self::Group => Edit::Group.into(),
            Self::Unpack => Edit::Unpack.into(),
            Self::Align(side) => Edit::Align(side).into(),
            Self::Distribute(axis) => Edit::Distribute(axis).into(),
            Self::Flip(axis) => {
                let (about, by) = (
                    view.pivot(&view.highest(selection.iter()))?,
                    1.0 - 2.0 * axis.unit(),
                );
                Edit::Transform(
                    editor.movers(),
                    Motion::Scale {
                        about,
                        axis: Vec2::X,
                        by,
                    },
                )
                .into()
            }
            Self::ApplyAll => each_instance(Edit::Apply),
            Self::RevertAll => each_instance(Edit::Revert),
            Self::OpenPrefab => Command::Open(editor.instance_of(&state.node()?.id)?.1),
            Self::SelectNone => Command::Select(Vec::new()),
            Self::SelectAll => {
                let free = view
                    .all()
                    .map(|key| &view[key])
                    .filter(|node| !node.is_locked() && !node.is_hidden());
                Command::Select(
                    free.filter(|node| !node.id.contains('/') && !node.id.is_root())
                        .map(|node| node.id.clone())
                        .collect(),
                )
            }
            Self::Hide => Command::Mark(
                editor.current()?.clone(),
                view.marks().toggled(Marks::hidden, selection.iter()),
            ),
            Self::Lock => Command::Mark(
                editor.current()?.clone(),
                view.marks().toggled(Marks::locked, selection.iter()),
            ),
            Self::NextTab => tab(1)?,
            Self::PreviousTab => tab(editor.tabs().len().checked_sub(1)?)?,
            _ => return None,
        })
    }
}
