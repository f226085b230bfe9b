//! The words and the icons for each kind of file and entity.

use egui_material_icons::{MaterialIcon, icons};
use segue_format::FileName;

use crate::editing::Node;

/// An entity's icon is that of the first of these components that it has.
const COMPONENTS: [(&str, MaterialIcon); 16] = [
    ("Camera", icons::ICON_VIDEOCAM),
    ("Walker", icons::ICON_DIRECTIONS_WALK),
    ("Streamed", icons::ICON_MAP),
    ("Button", icons::ICON_TOUCH_APP),
    ("Trigger", icons::ICON_BOLT),
    ("Sprite", icons::ICON_IMAGE),
    ("Text", icons::ICON_TITLE),
    ("Shape", icons::ICON_CATEGORY),
    ("Sound", icons::ICON_MUSIC_NOTE),
    ("Area", icons::ICON_POLYLINE),
    ("LoadBar", icons::ICON_HOURGLASS),
    ("Solid", icons::ICON_CROP_SQUARE),
    ("OnKey", icons::ICON_KEYBOARD),
    ("Timer", icons::ICON_TIMER),
    ("StreamAnchor", icons::ICON_ANCHOR),
    ("Screen", icons::ICON_WEB_ASSET),
];

pub(super) fn of_entity(node: &Node) -> MaterialIcon {
    let bare = if node.has_children() {
        icons::ICON_FOLDER
    } else {
        icons::ICON_MY_LOCATION
    };
    let mut known = COMPONENTS
        .iter()
        .filter(|(name, _)| node.component_names().any(|own| own == *name));
    known.next().map_or(bare, |(_, icon)| *icon)
}

/// A file with no name is a play script.
pub(super) fn of_file(file: Option<&FileName>) -> (&'static str, MaterialIcon) {
    match file {
        Some(FileName::Scene(_)) => ("Scene", icons::ICON_MAP),
        Some(FileName::Prefab(_)) => ("Prefab", icons::ICON_DEPLOYED_CODE),
        Some(FileName::Image(_)) => ("Image", icons::ICON_IMAGE),
        Some(FileName::Sound(_)) => ("Sound", icons::ICON_MUSIC_NOTE),
        Some(FileName::Font(_)) => ("Font", icons::ICON_TEXT_FIELDS),
        Some(FileName::Project) => ("Project", icons::ICON_SETTINGS),
        Some(FileName::Data(_)) | None => ("File", icons::ICON_DESCRIPTION),
    }
}

/// Whether there is one obvious entity to make of a file.
pub(super) fn can_be_placed(file: &FileName) -> bool {
    matches!(
        file,
        FileName::Prefab(_) | FileName::Image(_) | FileName::Sound(_) | FileName::Font(_)
    )
}
