//! Every effect's pictures, which the tests of the editor's renderer and of the plugin both compare
//! theirs with.
//!
//! `pictures.txt` has each at its start, a quarter, its middle, three quarters and its end. The old
//! scene is `R` with `Y` in its top left, the new one `B` with `C` in its bottom right, and the cover
//! `#`. A digit or a small letter is a mixture of them.

use segue::Color;
use segue::draw::{CustomEffect, Fill, panel};
use segue::math::Rect;

const PICTURES: &str = include_str!("pictures.txt");

pub const OLD: &str = r##"(background: "#ff0000", entities: {
    "mark": (components: [Transform(position: (-16, 8)), Shape(size: (16, 8), fill: "#ffff00")]),
})"##;
pub const NEW: &str = r##"(background: "#0000ff", entities: {
    "mark": (components: [Transform(position: (16, -8)), Shape(size: (16, 8), fill: "#00ffff")]),
})"##;

/// Each transition as the project file has it, which is also its name there.
fn transitions() -> impl Iterator<Item = &'static str> {
    PICTURES.lines().filter(|line| line.starts_with("effect: "))
}

/// It starts at "a", which is to be the [`OLD`] scene. Each transition takes half a second.
pub fn project() -> String {
    let entry = |transition| format!("{transition:?}: ({transition}, seconds: 0.5),");
    let all: String = transitions().map(entry).collect();
    format!(r#"(start: "a", screen: (64, 32), transitions: {{{all}}})"#)
}

/// For `Custom("blinds")`.
pub fn blinds() -> CustomEffect {
    CustomEffect::covering(|moment| {
        let slat = |top| Rect::new(0.0, top, 1.0, top + moment.progress / 2.0);
        [0.0, 0.5]
            .map(|top| panel(Fill::Flat, slat(top), Color([0, 255, 0, 255])))
            .concat()
    })
}

/// The rows of a picture, from the colour at each point of the screen, with Y up from its middle.
pub fn sketch(color_at: impl Fn(i32, i32) -> [u8; 3]) -> Vec<String> {
    let symbol = |color: [u8; 3]| match color {
        [255, 0, 0] => 'R',
        [255, 255, 0] => 'Y',
        [0, 0, 255] => 'B',
        [0, 255, 255] => 'C',
        [0, 255, 0] => '#',
        _ => {
            let [red, green, blue] = color.map(u32::from);
            char::from_digit((red + 2 * blue + 3 * green + 32) / 64, 36).unwrap()
        }
    };
    let row = |row| {
        (0..16)
            .map(|column| symbol(color_at(4 * column - 30, 14 - 4 * row)))
            .collect()
    };
    (0..8).map(row).collect()
}

/// `film` plays the transition of this name, and gives its five sketches.
pub fn assert_as_pictured(mut film: impl FnMut(&str) -> [Vec<String>; 5]) {
    let strip = |transition| {
        let frames = film(transition);
        let row = |row: usize| frames.each_ref().map(|frame| &*frame[row]).join("  ") + "\n";
        format!("{transition}\n{}", (0..8).map(row).collect::<String>())
    };
    let found = transitions().map(strip).collect::<Vec<_>>().join("\n");
    assert!(found == PICTURES, "the effects look like this:\n{found}");
}
