//! A save, and its text.

use std::collections::BTreeMap;
use std::fmt::Write;

use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use segue_format::syntax::{Bracket, Span};
use segue_format::{Address, Cause, Problem, Reader, SceneName, TextFile, Value};

use super::Header;
use crate::persist::{SceneMemory, Stray};
use crate::types::Types;

#[derive(Default, Reflect)]
#[reflect(Default)]
pub(super) struct Save {
    pub version: u32,
    pub header: Header,
    /// How many of the project's renames it has behind it.
    pub renames: usize,
    /// How many ids had been made up.
    pub serial: u64,
    /// Where to put the travelers.
    pub at: Address,
    /// Bottom first, and each level's main scene before the rest.
    pub stack: Vec<Staged>,

    pub kept: Vec<Stray>,
    /// The scenes that were not loaded.
    pub remembered: BTreeMap<SceneName, SceneMemory>,
    pub resources: Vec<Value>,
}

/// A scene that was loaded.
#[derive(Clone, Default, Reflect)]
#[reflect(Default, Clone)]
pub(super) struct Staged {
    pub scene: SceneName,
    pub level: usize,
    pub offset: Vec2,
    pub streamed: bool,
    /// What requests had put on it.
    pub state: Vec<Value>,
    /// Those that came `with` it, and had been removed.
    pub removed: Vec<SceneName>,
    pub memory: SceneMemory,
}

impl Save {
    pub fn read(file: &TextFile) -> Result<Self, Problem> {
        let read = file
            .validate()
            .and_then(|()| Types::reader_of::<Self>()(&mut Reader::of_file(&file.text)?));
        match read.map_err(|error| file.locate(error))? {
            save if save.stack.is_empty() => Err(Problem::of_file(
                &file.path,
                Cause::Invalid("this save has no `stack` of scenes".into()),
            )),
            save => Ok(save),
        }
    }

    /// Fails rather than give a text that could not be read back.
    pub fn write(&self) -> Result<String, Cause> {
        let mut text = String::new();
        write_tall(&mut text, &Types::brief(self), 0);
        text.push('\n');
        let file =
            TextFile::from_bytes("", text.clone().into()).map_err(|problem| *problem.cause)?;
        file.validate().map_err(|error| error.cause().clone())?;
        Ok(text)
    }

    /// The main scene of the highest level.
    pub fn top_main(&mut self) -> Option<&mut Staged> {
        let top = self.stack.last()?.level;
        self.stack.iter_mut().find(|staged| staged.level == top)
    }

    /// Each list of strays, with the scene that it is stored in. That of the kept ones has no name.
    pub fn strays_mut(&mut self) -> impl Iterator<Item = (SceneName, &mut Vec<Stray>)> {
        let memories = memories_mut(&mut self.stack, &mut self.remembered);
        memories
            .map(|(scene, memory)| (scene.clone(), &mut memory.strays))
            .chain([(SceneName::default(), &mut self.kept)])
    }
}

pub(super) fn memories_mut<'a>(
    stack: &'a mut [Staged],
    remembered: &'a mut BTreeMap<SceneName, SceneMemory>,
) -> impl Iterator<Item = (&'a SceneName, &'a mut SceneMemory)> {
    stack
        .iter_mut()
        .map(|staged| (&staged.scene, &mut staged.memory))
        .chain(remembered)
}

/// Reads no further than the header.
pub(super) fn read_header(file: &TextFile) -> Result<Header, Problem> {
    let read = || {
        let mut reader = Reader::of_file(&file.text)?;
        let mut fields = reader.open(Bracket::Round)?;
        while reader.more(&mut fields)? {
            match reader.field()?.value {
                "version" => segue_format::read_version(&mut reader)?,
                "header" => return Types::reader_of()(&mut reader),
                _ => reader.skip()?,
            }
        }
        Err(Cause::Invalid("this save has no `header`".into()).at(Span::default()))
    };
    read().map_err(|error| file.locate(error))
}

/// Gives each scene, and each entity, lines of its own.
fn write_tall(text: &mut String, value: &Value, depth: usize) {
    let is_entry = |value: &Value| matches!(value, Value::Struct(None, _));
    let has_entries =
        |value: &Value| matches!(value, Value::Map(_)) || value.items().iter().any(is_entry);
    let is_tall = |value: &Value| {
        value.field("id").is_none()
            && value
                .fields()
                .iter()
                .any(|(name, field)| has_entries(field) || name == "memory")
    };
    let (brackets, items): (_, Vec<_>) = match value {
        Value::Struct(None, fields) if is_tall(value) => (
            "()",
            fields
                .iter()
                .map(|(name, field)| (format!("{name}: "), field))
                .collect(),
        ),
        Value::Map(entries) => (
            "{}",
            entries
                .iter()
                .map(|(key, entry)| (format!("{key}: "), entry))
                .collect(),
        ),
        Value::List(items) if has_entries(value) => (
            "[]",
            items.iter().map(|item| (String::new(), item)).collect(),
        ),
        _ => {
            _ = write!(text, "{value}");
            return;
        }
    };
    let indent = "    ".repeat(depth);
    text.push_str(&brackets[..1]);
    for (key, item) in items {
        _ = write!(text, "\n{indent}    {key}");
        write_tall(text, item, depth + 1);
        text.push(',');
    }
    _ = write!(text, "\n{indent}{}", &brackets[1..]);
}
