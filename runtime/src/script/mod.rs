//! Play scripts: a run of the game with expectations, replayed with no window.
//!
//! A run is the same every time: a frame is 1/60 s, and a load with no `Delay` is ready in the
//! frame that takes it up.

mod expect;
mod program;
mod run;

use std::sync::Arc;

use bevy_math::Vec2;
use bevy_reflect::Reflect;
use segue_format::syntax::{Bracket, Spanned};
use segue_format::{Address, Cause, Problem, Reader, SceneName, TextFile, Value};

pub use self::program::Program;
pub use self::run::Run;
use crate::load::Faults;
use crate::stage::{Action, Status};
use crate::types::Types;

/// A `*.play.ron` file.
#[derive(Debug)]
pub struct Script {
    file: TextFile,
    start: Option<Spanned<SceneName>>,
    steps: Vec<Spanned<Step>>,
}

#[derive(Clone, Debug, Default, Reflect)]
enum Step {
    Do(Action),
    Frames(u32),
    Frame(f32),
    #[default]
    Settle,
    Click(Address),
    Press(String),
    Hold(String, u32),
    Set(Address, Value),
    Delay(String, u32),
    Fail(String),
    Allow(SceneName),
    Cancel(SceneName),
    Edit(String, String, String),
    Relaunch,
    Expect(Expectation),
}

#[derive(Clone, Debug, Reflect)]
enum Expectation {
    Stack(Vec<Vec<SceneName>>),
    Exists(Address),
    Absent(Address),
    Count(String, usize),
    Has(Address, Value),
    Lacks(Address, String),
    At(Address, Vec2),
    Follows(Address, Address),
    Unbound(Address),
    Status(SceneName, Status),
    Progress(SceneName, f32),
    Paused(SceneName),
    Running(SceneName),
    Shown(SceneName),
    Hidden(SceneName),
    Cover(f32),
    Events(Vec<Value>),
    Times(Value, usize),
}

impl Script {
    /// Reads a script.
    pub fn read(file: TextFile) -> Result<Self, Problem> {
        const FIELDS: [&str; 3] = ["version", "start", "steps"];
        let read_step = Types::reader_of::<Step>();
        let (mut start, mut steps, mut unknown) = (None, Vec::new(), Vec::new());
        let read = file.validate().and_then(|()| {
            let mut reader = Reader::of_file(&file.text)?;
            reader.name();
            reader.fields(
                "a script",
                FIELDS.into_iter(),
                &mut unknown,
                |reader, index| {
                    match FIELDS[index] {
                        "start" => {
                            start = reader.option(|reader| {
                                reader.spanned(|reader| Ok((*reader.string()?).into()))
                            })?
                        }
                        "steps" => {
                            let items = reader.open(Bracket::Square)?;
                            steps = reader.collect(items, |reader| reader.spanned(&read_step))?;
                        }
                        _ => reader.skip()?,
                    }
                    Ok(())
                },
            )
        });
        match read.err().or(unknown.into_iter().next()) {
            Some(error) => Err(file.locate(error)),
            None => Ok(Self { file, start, steps }),
        }
    }

    /// Plays the script. The error is at the first step that could not be done or did not hold,
    /// and says what was found.
    pub fn play(&self, program: &(impl Program + Clone)) -> Result<(), Problem> {
        let scene = self.start.as_ref().map(|start| start.value.clone());
        let failed = |span, message| self.file.locate(Cause::Invalid(message).at(span));
        let start = self
            .start
            .as_ref()
            .map(|start| start.span)
            .unwrap_or_default();
        let mut run = Run::launch_at(
            Arc::new(program.clone()),
            scene,
            Faults::default(),
            Arc::default(),
        )
        .map_err(|message| failed(start, message))?;
        self.steps.iter().try_for_each(|step| {
            run.step(&step.value)
                .map_err(|message| failed(step.span, message))
        })?;
        // A slip in such a name would leave the script testing nothing.
        self.steps.iter().try_for_each(|step| match &step.value {
            Step::Delay(name, _) | Step::Fail(name) if !run.knows(name) => Err(failed(
                step.span,
                format!("no scene, prefab or asset is named \"{name}\""),
            )),
            _ => Ok(()),
        })
    }
}
