//! Small games made of text.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::ScheduleSystem;
use segue::format::{Project, TextFile};
use segue::script::{Run, Script};
use segue::source::{Memory, Source};
use segue::{Action, EventKind, Handle, Id, Keep, Owner, Scene, Segue};

use crate::typed::typed;

const PROJECT: &str = r##"(
    start: "a",
    inputs: {"jump": ["Space", "Z"]},
    transitions: {
        "fade": (effect: Fade(color: "#102030"), seconds: 1),
        "slide": (effect: Slide(Left), seconds: 1),
        "wipe": (effect: Wipe(), seconds: 1),
        "custom": (effect: Custom("mine"), seconds: 1),
    },
)"##;

/// A project that starts at the scene "a". A name with no extension is a scene, and a text that
/// starts with a quote is a scene's entities. The image "dot.png" is 4 pixels square, "beep.wav"
/// is a [`ramp`], and "font.ttf" is a font.
pub fn project(files: &[(&str, &str)]) -> Segue {
    project_of(source(files))
}

pub fn project_of(source: impl Source) -> Segue {
    Segue::new(
        Project::read(&TextFile::new("project.ron", PROJECT)).unwrap(),
        source,
    )
}

/// One second of sound in 8,000 samples, which count up from 1.
pub fn ramp(rate: u32) -> Vec<u8> {
    let numbers = |numbers: &[u32]| {
        numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let format = numbers(&[16, 0x1_0001, rate, 2 * rate, 0x10_0002]);
    let samples: Vec<_> = (1..=8000_i16).flat_map(i16::to_le_bytes).collect();
    [
        &b"RIFF"[..],
        &numbers(&[16_036]),
        b"WAVEfmt ",
        &format,
        b"data",
        &numbers(&[16_000]),
        &samples,
    ]
    .concat()
}

pub fn source(files: &[(&str, &str)]) -> Memory {
    let mut source = Memory::default()
        .with("dot.png", &include_bytes!("../conformance/dot.png")[..])
        .with("beep.wav", ramp(8000))
        .with("font.ttf", epaint_default_fonts::UBUNTU_LIGHT);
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
    source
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

/// Makes a request, and runs until the stage has settled.
pub fn perform(run: &mut Run, action: Action) -> Handle {
    let request = run.request(action);
    run.settle().unwrap();
    request
}

pub fn add_systems<M>(
    run: &mut Run,
    schedule: impl ScheduleLabel,
    systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    run.world
        .resource_mut::<Schedules>()
        .add_systems(schedule, systems);
}

/// The events since the last call, but for those of progress.
pub fn news(run: &mut Run) -> String {
    let events = run.events.drain(..).map(|event| event.to_string());
    let told: Vec<_> = events
        .filter(|event| !event.starts_with("Progress"))
        .collect();
    told.join(" ").replace('"', "")
}

/// What a test's systems have noted, in order.
#[derive(Resource, Default)]
pub struct Notes(pub Vec<String>);

impl Notes {
    pub fn take(run: &mut Run) -> String {
        std::mem::take(&mut run.world.get_resource_or_init::<Self>().0).join(" ")
    }
}

/// A system that notes a word.
pub fn note(word: &'static str) -> impl Fn(&mut World) {
    move |world| {
        world
            .get_resource_or_init::<Notes>()
            .0
            .push(word.to_owned())
    }
}

/// Plays these steps with the components as data, and again with Rust types for them.
#[track_caller]
pub fn play_both(files: &[(&str, &str)], steps: &str) {
    assert_eq!(outcome(&project(files), steps), Ok(()), "as data");
    assert_eq!(outcome(&typed(project(files)), steps), Ok(()), "typed");
}

pub fn launch_typed(files: &[(&str, &str)]) -> Run {
    Run::launch(&typed(project(files))).unwrap()
}

/// An entity's component, as a file would write it.
#[track_caller]
pub fn shown(run: &Run, address: &str, component: &str) -> String {
    let value = segue::live::component(&run.world, entity(run, address), component);
    value.map_or("none".to_owned(), |value| value.to_string())
}

/// The messages of the events of this kind, since the last call.
pub fn complaints(run: &mut Run, kind: EventKind) -> Vec<String> {
    let events = run.events.drain(..).filter(|event| event.kind == kind);
    events
        .map(|event| event.failure.unwrap().to_string())
        .collect()
}

/// A line for each entity that has an id, in no order that depends on the run: its owner, its parent,
/// its flags, its name and its components.
pub fn census(world: &World) -> Vec<String> {
    let id = |entity| {
        world
            .get(entity)
            .map_or("-".to_owned(), |Id(id)| id.to_string())
    };
    let line = |entity: EntityRef| {
        let scene = world.get::<Scene>(entity.get::<Owner>()?.0)?;
        let owner = scene.name().map_or("kept".to_owned(), |name| {
            format!("{name}@{}", scene.level())
        });
        let parent = entity
            .get::<ChildOf>()
            .map_or("-".to_owned(), |parent| id(parent.parent()));
        let mut components = segue::live::components(world, entity.id());
        for component in components
            .iter_mut()
            .filter(|component| component.items().is_empty())
        {
            component.fields_mut().sort_by(|a, b| a.0.cmp(&b.0));
        }
        let mut components: Vec<_> = components.iter().map(ToString::to_string).collect();
        components.sort();
        let (keep, name) = (
            entity.contains::<Keep>(),
            entity.get::<Name>().map(Name::as_str),
        );
        Some(format!(
            "{owner}:{} under {parent}, keep {keep}, {name:?} {}",
            entity.get::<Id>()?.0,
            components.join(" ")
        ))
    };
    let mut lines: Vec<_> = world.iter_entities().filter_map(line).collect();
    lines.sort();
    lines
}

/// Says only how they differ.
#[track_caller]
pub fn assert_same(left: &[String], right: &[String], story: &str) {
    let only = |ours: &[String], theirs: &[String]| {
        ours.iter()
            .filter(|line| !theirs.contains(line))
            .cloned()
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert!(
        left == right,
        "{story}\nonly left:\n{}\nonly right:\n{}",
        only(left, right),
        only(right, left)
    );
}
