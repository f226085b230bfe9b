//! The one table of what menus, toolbars, shortcuts and the palette offer.

mod controls;
mod listing;
mod perform;
mod type_ahead;

use eframe::egui::ThemePreference;
use segue_format::FileName;

pub(super) use self::controls::shortcuts;
pub(super) use self::type_ahead::TypeAhead;
use super::Intent;
use super::dock::Pane;
use super::preferences::Options;
use super::scene::Tool;
use crate::editing::{Axis, Editor, Node, Overrides, Side, Subject};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    NewScene,
    NewPrefab,
    NewProject,
    Open,
    Import,
    Save,
    SaveAs,
    CloseTab,
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    SelectAll,
    SelectNone,
    Find,
    FindUsages,
    Palette,

    Group,
    Hide,
    Lock,
    ChangeId,
    Flip(Axis),
    Align(Side),
    Distribute(Axis),

    MakePrefab,
    OpenPrefab,
    MakeVariant,
    ApplyAll,
    RevertAll,
    Unpack,

    Use(Tool),
    Snap,
    Grid,
    Frame,
    FrameAll,
    NextTab,
    PreviousTab,
    Theme(ThemePreference),
    Show(Pane),
    ResetLayout,

    Play,
    PlayProject,
    Pause,
    Step,
    Stop,
    RunGame,
}

/// A menu's verbs, in groups.
pub(super) type Menu = &'static [&'static [Verb]];

pub(super) const ARRANGE: Menu = {
    use {Axis::*, Side::*, Verb::*};
    &[
        &[Align(Low(X)), Align(Middle(X)), Align(High(X))],
        &[Align(High(Y)), Align(Middle(Y)), Align(Low(Y))],
        &[Distribute(X), Distribute(Y)],
        &[Flip(X), Flip(Y)],
    ]
};

pub(super) const PREFAB: Menu = {
    use Verb::*;
    &[
        &[MakePrefab, MakeVariant],
        &[OpenPrefab, Unpack],
        &[ApplyAll, RevertAll],
    ]
};

/// What a right click on an entity offers.
pub(super) const ENTITY: Menu = {
    use Verb::*;
    &[
        &[Cut, Copy, Paste, Duplicate, Delete],
        &[Rename, Group, Hide, Lock, FindUsages],
        &[MakePrefab, OpenPrefab, Unpack],
    ]
};

pub(super) const TOOLS: &[Verb] = &[
    Verb::Use(Tool::Select),
    Verb::Use(Tool::Move),
    Verb::Use(Tool::Rotate),
    Verb::Use(Tool::Scale),
];

pub(super) const MENUS: [(&str, Menu); 7] = {
    use {ThemePreference::*, Verb::*};
    [
        (
            "File",
            &[
                &[NewScene, NewPrefab, NewProject],
                &[Open, Import],
                &[Save, SaveAs],
                &[CloseTab, Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &[Cut, Copy, Paste, Duplicate, Delete],
                &[Rename, ChangeId, Group, Hide, Lock],
                &[SelectAll, SelectNone],
                &[Find, FindUsages, Palette],
            ],
        ),
        ("Arrange", ARRANGE),
        ("Prefab", PREFAB),
        (
            "View",
            &[
                TOOLS,
                &[Snap, Grid],
                &[Frame, FrameAll],
                &[Theme(Dark), Theme(Light), Theme(System)],
            ],
        ),
        (
            "Window",
            &[&[NextTab, PreviousTab], &Pane::VERBS, &[ResetLayout]],
        ),
        (
            "Game",
            &[&[Play, PlayProject], &[Pause, Step, Stop], &[RunGame]],
        ),
    ]
};

/// All that says whether a verb can be used, and whether it is on.
#[derive(Clone, Copy)]
pub(super) struct State<'a> {
    pub editor: Option<&'a Editor>,
    pub options: Options,
    /// The project panel's file or folder, while that has the keys.
    pub file: Option<&'a Subject>,
    /// Whether the preview is paused, if there is one.
    pub paused: Option<bool>,
    pub game_is_running: bool,
}

impl<'a> State<'a> {
    /// The newest selected entity.
    fn node(self) -> Option<&'a Node> {
        self.editor?.view().get(self.editor?.selection().last()?)
    }

    /// The prefab that the prefab verbs mean.
    fn prefab(self) -> Option<FileName> {
        let is_prefab = |file: &FileName| matches!(file, FileName::Prefab(_));
        let selected = || Some(self.editor?.instance_of(&self.node()?.id)?.1);
        match self.file {
            Some(Subject::File(file)) => Some(file.clone()),
            _ => selected().or_else(|| self.editor?.current().cloned()),
        }
        .filter(is_prefab)
    }
}

impl Verb {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS
            .iter()
            .flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    pub fn is_enabled(self, state: State) -> bool {
        use Verb::*;
        let Some(editor) = state.editor else {
            return matches!(self, NewProject | Open | Quit | Palette | Theme(_));
        };
        let (selection, document, node) = (editor.selection(), editor.document(), state.node());
        let has_entities = selection.iter().any(|id| !id.is_root());
        let overrides = || {
            node.and_then(|node| {
                editor
                    .instance_of(&node.id)
                    .and(document?.authored(&node.id).ok())
            })
        };
        match self {
            NewScene | NewPrefab | NewProject | Open | Import | Quit | Palette | Find => true,
            Use(_) | Snap | Grid | Theme(_) | Show(_) | ResetLayout | RunGame => true,
            Save => editor.unsaved_files().next().is_some(),
            SaveAs | Paste | SelectAll | Frame | FrameAll => document.is_some(),
            CloseTab => editor.current().is_some(),
            NextTab | PreviousTab => editor.tabs().len() > 1,
            Undo => editor.history().next_undo().is_some(),
            Redo => editor.history().next_redo().is_some(),
            Duplicate if state.file.is_some() => matches!(state.file, Some(Subject::File(_))),
            Delete | Rename | FindUsages if state.file.is_some() => true,
            Cut | Copy | Duplicate | Delete | Group | MakePrefab => has_entities,
            Rename | SelectNone | Hide | Lock | Flip(_) => node.is_some(),
            ChangeId | FindUsages => node
                .zip(document)
                .is_some_and(|(node, document)| document.contains(&node.id)),
            Align(_) => selection.len() > 1,
            Distribute(_) => selection.len() > 2,
            OpenPrefab => node.is_some_and(|node| editor.instance_of(&node.id).is_some()),
            MakeVariant => state.prefab().is_some(),
            ApplyAll | RevertAll => {
                overrides().is_some_and(|authored| Overrides::All.are_in(&authored))
            }
            Unpack => node.is_some_and(Node::is_instance),
            Play => super::workspace::scene_to_play(editor).is_some(),
            PlayProject => editor.project().start.is_some(),
            Pause | Step => state.paused.is_some(),
            Stop => state.paused.is_some() || state.game_is_running,
        }
    }

    fn is_on(self, state: State) -> bool {
        match self {
            Self::Use(tool) => state.options.tool == tool,
            Self::Snap => state.options.snaps,
            Self::Grid => state.options.shows_grid,
            Self::Theme(theme) => state.options.theme == theme,
            Self::Play => state.paused == Some(false),
            Self::Pause => state.paused == Some(true),
            Self::RunGame => state.game_is_running,
            _ => false,
        }
    }
}

impl From<Verb> for Intent {
    fn from(verb: Verb) -> Self {
        Self::Verb(verb)
    }
}
