//! Small games made of text.

use bevy_ecs::prelude::*;
use segue::Segue;
use segue::format::{Project, TextFile};
use segue::script::{Run, Script};
use segue::source::Memory;

const PROJECT: &str = r##"(
    start: "a",
    inputs: {"jump": ["Space", "Z"]},
    transitions: {
        "fade": (effect: Fade(color: "#102030"), seconds: 1),
        "slide": (effect: Slide(Left), seconds: 1),
    },
)"##;

/// A project that starts at the scene "a". A name with no extension is a scene, and a text that
/// starts with a quote is a scene's entities. The image "dot.png" is 4 pixels square.
pub fn project(files: &[(&str, &str)]) -> Segue {
    let mut source =
        Memory::default().with("dot.png", &include_bytes!("../conformance/dot.png")[..]);
    for (name, text) in files {
        let path = if name.contains('.') {
            name.to_string()
        } else {
            format!("{name}.scene.ron")
        };
        let is_entities = text.trim_start().starts_with('"');
        source = source.with(
            &path,
            if is_entities {
                format!("(entities: {{{text}}})")
            } else {
                text.to_string()
            },
        );
    }
    Segue::new(
        Project::read(&TextFile::new("project.ron", PROJECT)).unwrap(),
        source,
    )
}

pub fn launch(files: &[(&str, &str)]) -> Run {
    Run::launch(&project(files)).unwrap()
}

/// Plays these steps, and says where and why they failed.
pub fn outcome(segue: &Segue, steps: &str) -> Result<(), String> {
    let script = Script::read(TextFile::new(
        "test.play.ron",
        format!("(steps: [\n{steps}\n])"),
    ));
    script
        .and_then(|script| script.play(segue))
        .map_err(|problem| problem.to_string())
}

#[track_caller]
pub fn play(files: &[(&str, &str)], steps: &str) {
    assert_eq!(outcome(&project(files), steps), Ok(()));
}

#[track_caller]
pub fn entity(run: &Run, address: &str) -> Entity {
    segue::find(&run.world, address).expect(address)
}
