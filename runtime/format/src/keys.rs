//! The names of the keys, and of the inputs that need no declaring.

/// The inputs that every project has, each with its keys unless the project's `inputs` bind others.
pub const STANDARD_INPUTS: [(&str, &[&str]); 5] = [
    ("use", &["Space", "Enter", "E", "PadSouth"]),
    ("move_left", &["Left", "A", "PadLeft", "PadStickLeft"]),
    ("move_right", &["Right", "D", "PadRight", "PadStickRight"]),
    ("move_up", &["Up", "W", "PadUp", "PadStickUp"]),
    ("move_down", &["Down", "S", "PadDown", "PadStickDown"]),
];

/// Every key and gamepad button that a file can name. Hosts report theirs under these names.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "Escape", "Enter", "Space", "Tab", "Backspace", "Left", "Right", "Up", "Down",
    "Insert", "Delete", "Home", "End", "PageUp", "PageDown",
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    "PadSouth", "PadEast", "PadWest", "PadNorth", "PadStart", "PadSelect",
    "PadLeft", "PadRight", "PadUp", "PadDown",
    "PadStickLeft", "PadStickRight", "PadStickUp", "PadStickDown",
    "PadLeftBumper", "PadRightBumper", "PadLeftTrigger", "PadRightTrigger",
];
