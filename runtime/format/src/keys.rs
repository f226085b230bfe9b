//! The names of the keys.

/// Every key that a file can name. Hosts report their keys under these names.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "Escape", "Enter", "Space", "Tab", "Backspace", "Left", "Right", "Up", "Down",
    "Insert", "Delete", "Home", "End", "PageUp", "PageDown",
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
];
