//! Each verb's words, icon and keys.

use eframe::egui::{Key, KeyboardShortcut, Modifiers, ThemePreference};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use super::Verb;
use crate::editing::{Axis, Side};
use crate::ui::scene::Tool;

pub(in crate::ui) struct Listing {
    pub label: &'static str,
    pub icon: MaterialIcon,
    /// The first is the one that menus show.
    pub shortcuts: Vec<KeyboardShortcut>,
}

impl Verb {
    #[rustfmt::skip]
    pub fn listing(self) -> Listing {
        use {Axis::*, Side::*, Verb::*};
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let shift = |key| KeyboardShortcut::new(Modifiers::SHIFT, key);
        let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let both = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let (label, icon, shortcuts) = match self {
            NewScene => ("New scene…", ICON_NOTE_ADD, vec![ctrl(Key::N)]),
            NewPrefab => ("New prefab…", ICON_DEPLOYED_CODE, vec![]),
            NewProject => ("New project…", ICON_CREATE_NEW_FOLDER, vec![]),
            Open => ("Open…", ICON_FOLDER_OPEN, vec![ctrl(Key::O)]),
            Import => ("Import files…", ICON_DOWNLOAD, vec![]),
            Save => ("Save", ICON_SAVE, vec![ctrl(Key::S)]),
            SaveAs => ("Save as…", ICON_SAVE_AS, vec![both(Key::S)]),
            CloseTab => ("Close tab", ICON_CLOSE, vec![ctrl(Key::W)]),
            Quit => ("Quit", ICON_LOGOUT, vec![ctrl(Key::Q)]),

            Undo => ("Undo", ICON_UNDO, vec![ctrl(Key::Z)]),
            Redo => ("Redo", ICON_REDO, vec![both(Key::Z), ctrl(Key::Y)]),
            Cut => ("Cut", ICON_CONTENT_CUT, vec![ctrl(Key::X)]),
            Copy => ("Copy", ICON_CONTENT_COPY, vec![ctrl(Key::C)]),
            Paste => ("Paste", ICON_CONTENT_PASTE, vec![ctrl(Key::V)]),
            Duplicate => ("Duplicate", ICON_LIBRARY_ADD, vec![ctrl(Key::D)]),
            Delete => ("Delete", ICON_DELETE, vec![plain(Key::Delete), ctrl(Key::Backspace)]),
            Rename => ("Rename", ICON_EDIT, vec![plain(Key::F2)]),
            SelectAll => ("Select all", ICON_SELECT_ALL, vec![ctrl(Key::A)]),
            SelectNone => ("Select nothing", ICON_DESELECT, vec![both(Key::A)]),
            Find => ("Find entity", ICON_SEARCH, vec![ctrl(Key::F)]),
            FindUsages => ("Find usages", ICON_LINK, vec![shift(Key::F12)]),
            Palette => ("Command palette…", ICON_TERMINAL, vec![ctrl(Key::P), ctrl(Key::K)]),

            Group => ("Group", ICON_CREATE_NEW_FOLDER, vec![ctrl(Key::G)]),
            Hide => ("Hide or show", ICON_VISIBILITY_OFF, vec![plain(Key::H)]),
            Lock => ("Lock or unlock", ICON_LOCK, vec![plain(Key::L), ctrl(Key::L)]),
            ChangeId => ("Change id…", ICON_TAG, vec![]),
            Flip(X) => ("Flip across", ICON_SWAP_HORIZ, vec![plain(Key::X)]),
            Flip(Y) => ("Flip upside down", ICON_SWAP_VERT, vec![plain(Key::Y)]),
            Align(Low(X)) => ("Align left edges", ICON_ALIGN_HORIZONTAL_LEFT, vec![]),
            Align(Middle(X)) => ("Align in a column", ICON_ALIGN_HORIZONTAL_CENTER, vec![]),
            Align(High(X)) => ("Align right edges", ICON_ALIGN_HORIZONTAL_RIGHT, vec![]),
            Align(High(Y)) => ("Align top edges", ICON_ALIGN_VERTICAL_TOP, vec![]),
            Align(Middle(Y)) => ("Align in a row", ICON_ALIGN_VERTICAL_CENTER, vec![]),
            Align(Low(Y)) => ("Align bottom edges", ICON_ALIGN_VERTICAL_BOTTOM, vec![]),
            Distribute(X) => ("Distribute across", ICON_HORIZONTAL_DISTRIBUTE, vec![]),
            Distribute(Y) => ("Distribute upwards", ICON_VERTICAL_DISTRIBUTE, vec![]),

            MakePrefab => ("Make prefab…", ICON_DEPLOYED_CODE, vec![both(Key::G)]),
            OpenPrefab => ("Open prefab", ICON_OPEN_IN_NEW, vec![]),
            MakeVariant => ("Make variant…", ICON_FORK_RIGHT, vec![]),
            ApplyAll => ("Apply all to prefab", ICON_PUBLISH, vec![]),
            RevertAll => ("Revert all to prefab", ICON_UNDO, vec![]),
            Unpack => ("Unpack", ICON_UNARCHIVE, vec![]),

            Use(Tool::Select) => ("Select tool", ICON_ARROW_SELECTOR_TOOL, vec![plain(Key::Q)]),
            Use(Tool::Move) => ("Move tool", ICON_OPEN_WITH, vec![plain(Key::W)]),
            Use(Tool::Rotate) => ("Rotate tool", ICON_ROTATE_LEFT, vec![plain(Key::E)]),
            Use(Tool::Scale) => ("Scale tool", ICON_OPEN_IN_FULL, vec![plain(Key::R), plain(Key::S)]),
            Snap => ("Snap to grid", ICON_GRID_GOLDENRATIO, vec![shift(Key::G)]),
            Grid => ("Show grid", ICON_GRID_ON, vec![plain(Key::G)]),
            Frame => ("Frame selection", ICON_CENTER_FOCUS_STRONG, vec![plain(Key::F)]),
            FrameAll => ("Frame everything", ICON_FIT_SCREEN, vec![shift(Key::F), plain(Key::Home)]),
            NextTab => ("Next tab", ICON_TAB, vec![ctrl(Key::PageDown), ctrl(Key::Tab)]),
            PreviousTab => ("Previous tab", ICON_TAB, vec![ctrl(Key::PageUp), both(Key::Tab)]),
            Theme(ThemePreference::Dark) => ("Dark theme", ICON_DARK_MODE, vec![]),
            Theme(ThemePreference::Light) => ("Light theme", ICON_LIGHT_MODE, vec![]),
            Theme(ThemePreference::System) => ("The system's theme", ICON_CONTRAST, vec![]),
            Show(pane) => (pane.names().1, ICON_WEB_ASSET, vec![]),
            ResetLayout => ("Reset layout", ICON_DASHBOARD, vec![]),

            Play => ("Play", ICON_PLAY_ARROW, vec![plain(Key::F6)]),
            PlayProject => ("Play from the start", ICON_PLAY_CIRCLE, vec![plain(Key::F5)]),
            Pause => ("Pause", ICON_PAUSE, vec![plain(Key::F7)]),
            Step => ("Step one frame", ICON_SKIP_NEXT, vec![plain(Key::F10)]),
            Stop => ("Stop", ICON_STOP, vec![plain(Key::F8)]),
            RunGame => ("Save and run game", ICON_ROCKET_LAUNCH, vec![ctrl(Key::R)]),
        };
        Listing { label, icon, shortcuts }
    }
}
