//! The one table of what menus, toolbars and shortcuts offer.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use egui_material_icons::{MaterialIcon, icons};

use super::Intent;
use super::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    NewScene,
    NewProject,
    Open,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Delete,
    Frame,
    ResetLayout,
    Play,
    PlayProject,
    Pause,
    Step,
    Stop,
    RunGame,
}

/// Each menu, in groups.
pub(super) const MENUS: [(&str, &[&[Verb]]); 4] = {
    use Verb::*;
    [
        (
            "File",
            &[&[NewScene, NewProject, Open], &[Save, SaveAs], &[Quit]],
        ),
        ("Edit", &[&[Undo, Redo], &[Delete]]),
        ("View", &[&[Frame], &[ResetLayout]]),
        (
            "Game",
            &[&[Play, PlayProject], &[Pause, Step, Stop], &[RunGame]],
        ),
    ]
};

pub(super) struct Listing {
    pub label: &'static str,
    pub icon: MaterialIcon,
    /// The first is the one that menus show.
    pub shortcuts: Vec<KeyboardShortcut>,
}

impl Verb {
    pub fn listing(self) -> Listing {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let ctrl_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let (label, icon, shortcuts) = match self {
            Self::NewScene => ("New scene…", icons::ICON_NOTE_ADD, vec![ctrl(Key::N)]),
            Self::NewProject => ("New project…", icons::ICON_CREATE_NEW_FOLDER, vec![]),
            Self::Open => ("Open…", icons::ICON_FOLDER_OPEN, vec![ctrl(Key::O)]),
            Self::Save => ("Save", icons::ICON_SAVE, vec![ctrl(Key::S)]),
            Self::SaveAs => ("Save as…", icons::ICON_SAVE_AS, vec![ctrl_shift(Key::S)]),
            Self::Quit => ("Quit", icons::ICON_LOGOUT, vec![ctrl(Key::Q)]),
            Self::Undo => ("Undo", icons::ICON_UNDO, vec![ctrl(Key::Z)]),
            Self::Redo => (
                "Redo",
                icons::ICON_REDO,
                vec![ctrl_shift(Key::Z), ctrl(Key::Y)],
            ),
            Self::Delete => (
                "Delete",
                icons::ICON_DELETE,
                vec![plain(Key::Delete), ctrl(Key::Backspace)],
            ),
            Self::Frame => (
                "Frame selection",
                icons::ICON_FIT_SCREEN,
                vec![plain(Key::F)],
            ),
            Self::ResetLayout => ("Reset layout", icons::ICON_DASHBOARD, vec![]),
            Self::Play => ("Play", icons::ICON_PLAY_ARROW, vec![plain(Key::F6)]),
            Self::PlayProject => (
                "Play from the start",
                icons::ICON_PLAY_CIRCLE,
                vec![plain(Key::F5)],
            ),
            Self::Pause => ("Pause", icons::ICON_PAUSE, vec![plain(Key::F7)]),
            Self::Step => (
                "Step one frame",
                icons::ICON_SKIP_NEXT,
                vec![plain(Key::F10)],
            ),
            Self::Stop => ("Stop", icons::ICON_STOP, vec![plain(Key::F8)]),
            Self::RunGame => (
                "Save and run game",
                icons::ICON_ROCKET_LAUNCH,
                vec![ctrl(Key::R)],
            ),
        };
        Listing {
            label,
            icon,
            shortcuts,
        }
    }

    pub fn is_enabled(self, workspace: Option<&Workspace>) -> bool {
        let Some(
            workspace @ Workspace {
                editor, preview, ..
            },
        ) = workspace
        else {
            return matches!(self, Self::NewProject | Self::Open | Self::Quit);
        };
        match self {
            Self::NewScene
            | Self::NewProject
            | Self::Open
            | Self::Quit
            | Self::ResetLayout
            | Self::RunGame => true,
            Self::Save => editor.unsaved_files().next().is_some(),
            Self::SaveAs | Self::Frame => editor.document().is_some(),
            Self::Undo => editor.next_undo().is_some(),
            Self::Redo => editor.next_redo().is_some(),
            Self::Delete => editor.selection().iter().any(|id| !id.is_root()),
            Self::Play => workspace.scene_to_play().is_some(),
            Self::PlayProject => editor.project().start.is_some(),
            Self::Pause | Self::Step => preview.is_some(),
            Self::Stop => preview.is_some() || workspace.game_is_running(),
        }
    }

    /// Whether its keys are also ones that text or a game would take.
    fn yields_to_typing(self) -> bool {
        matches!(self, Self::Delete | Self::Frame)
    }
}

impl From<Verb> for Intent {
    fn from(verb: Verb) -> Self {
        Self::Verb(verb)
    }
}

/// Takes the shortcuts that were pressed in this frame.
pub(super) fn shortcuts(
    ctx: &egui::Context,
    workspace: Option<&Workspace>,
) -> impl Iterator<Item = Verb> + use<> {
    let typing = ctx.text_edit_focused();
    let playing = super::game::has_keys(ctx);
    let verbs = MENUS
        .iter()
        .flat_map(|(_, groups)| groups.iter().copied().flatten().copied());
    let heard = verbs.filter(|verb| {
        !((typing || playing) && verb.yields_to_typing()
            || typing && matches!(verb, Verb::Undo | Verb::Redo))
    });
    let mut keys: Vec<_> = heard
        .flat_map(|verb| {
            verb.listing()
                .shortcuts
                .into_iter()
                .map(move |keys| (verb, keys))
        })
        .collect();
    // egui takes Ctrl+Shift+S for Ctrl+S too, so the longer one has to be asked for first.
    keys.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    keys.retain(|(verb, keys)| {
        ctx.input_mut(|input| input.consume_shortcut(keys)) && verb.is_enabled(workspace)
    });
    keys.into_iter().map(|(verb, _)| verb)
}
