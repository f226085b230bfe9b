//! The structure of a scene or prefab file: its settings, its entities, and where each of their
//! components stands. The components themselves are left for whoever knows their types.

mod parallel;
mod read;

use std::ops::Range;
use std::sync::Arc;

use bevy_reflect::prelude::*;
use smol_str::SmolStr;

pub(crate) use self::read::ENTITY_FIELDS;
use crate::color::Color;
use crate::names::{AssetFile, EntityId, PrefabName, SceneName, TransitionName};
use crate::problem::{Error, Problem, Result};
use crate::syntax::{Reader, Span, Spanned};
use crate::text::TextFile;

/// A scene or prefab file, read as far as its structure.
#[derive(Debug)]
pub struct Outline {
    /// The text that the spans point into.
    pub file: TextFile,
    /// The scene's settings.
    pub header: Header,
    /// The entities in file order. A prefab's first is its root, with the id `"."`.
    pub entries: Vec<Entry>,
    /// Every component in the file, in the order written. Entries hold ranges of these.
    pub components: Vec<Written>,
    /// What was not understood but does no harm.
    pub warnings: Vec<Error>,
}

/// The settings of a scene.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// What the screen is cleared to.
    pub background: Option<Color>,
    /// Whether the scenes below stay drawn when this one is pushed.
    pub overlay: bool,
    /// Additive scenes that arrive together with this one.
    pub with: Vec<Spanned<SceneName>>,
    /// Scenes to make ready in the background once this one runs.
    pub preload: Vec<Spanned<SceneName>>,
    /// Assets to load with it, beyond those that its components name.
    pub needs: Vec<Spanned<AssetFile>>,
    /// How its clock runs.
    pub clock: Pace,
    /// Used on entering when the request names none.
    pub transition: Option<Spanned<TransitionName>>,
    /// Whether the game is saved to the slot "checkpoint" just before a `Go` to another scene.
    pub checkpoint: bool,
    /// The components of the scene itself.
    pub state: Range<u32>,
}

/// How a scene's clock runs.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub struct Pace {
    /// How fast its time passes: 0.5 is slow motion, and 0 a standstill.
    #[reflect(@0.0_f32..)]
    pub scale: f32,
    /// How many fixed steps it takes in a second of its time; 60 if left out.
    #[reflect(@1.0_f32..)]
    pub fixed_hz: Option<f32>,
    /// The most fixed steps in one frame. The time of any more is dropped.
    #[reflect(@1_u32..)]
    pub max_steps: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            scale: 1.0,
            fixed_hz: None,
            max_steps: 8,
        }
    }
}

/// What becomes of an entity when its scene is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Persist {
    /// It and its children outlive the scene.
    Keep,
    /// It goes with the scene, and what changed is put back when it returns.
    Remember,
}

/// One entity of a file, or one override of an entity inside a prefab instance.
#[derive(Debug)]
pub struct Entry {
    /// Its id. For an override, the id of the target inside the prefab.
    pub id: Spanned<EntityId>,
    /// Its label.
    pub name: Option<SmolStr>,
    /// Where its parent's id is written, if it has one.
    pub parent: Option<Span>,
    /// Its persistence flag.
    pub persist: Option<Persist>,
    /// What `Forget` knows it by. Few have one, so the pointer is a thin one.
    pub group: Option<Arc<SmolStr>>,
    /// Its part of [`Outline::components`].
    pub components: Range<u32>,
    /// What it does with prefabs, if anything.
    pub instance: Option<Box<Instance>>,
}

/// The fields of an [`Entry`] that concern prefabs.
#[derive(Debug, Default)]
pub struct Instance {
    /// The prefab that this is an instance of.
    pub prefab: Option<Spanned<PrefabName>>,
    /// The inherited components to leave out.
    pub remove: Vec<Spanned<SmolStr>>,
    /// Changes to the prefab's other entities.
    pub overrides: Vec<Entry>,
    /// For an override: whether the target and its children are left out.
    pub removed: bool,
}

/// Where a component is written.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    /// All of it.
    pub span: Span,
    /// Its name.
    pub name: Span,
}

impl Outline {
    /// Reads a scene or, if the file's name says so, a prefab.
    pub fn read(file: TextFile) -> Result<Self, Problem> {
        let mut outline = Self::empty(&file);
        match outline.read_file(&file.text) {
            Ok(()) => Ok(outline),
            // Components are only skimmed, so a slip inside one surfaces somewhere after it. The
            // careful reading finds the slip itself, and puts a newer version before all else.
            Err(error) => Err(file.locate(file.validate().err().unwrap_or(error))),
        }
    }

    fn empty(file: &TextFile) -> Self {
        Self {
            file: file.clone(),
            header: Header::default(),
            entries: Vec::new(),
            components: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether this is a prefab.
    pub fn is_prefab(&self) -> bool {
        self.file.is_prefab()
    }

    /// The string written at `span`, which an [`Entry`] gave.
    #[inline]
    pub fn string(&self, span: Span) -> std::borrow::Cow<'_, str> {
        self.reader(span).string().unwrap_or_default()
    }

    /// A reader placed at the start of `span`.
    #[inline]
    pub fn reader(&self, span: Span) -> Reader<'_> {
        Reader::new(&self.file.text, span.start())
    }

    /// The name of a component of this file.
    #[inline]
    pub fn name_of(&self, component: u32) -> &str {
        &self.file.text[self.components[component as usize].name.range()]
    }

    /// The prefab of each instance in this file.
    pub fn prefabs(&self) -> impl Iterator<Item = &Spanned<PrefabName>> {
        self.entries
            .iter()
            .filter_map(|entry| entry.instance.as_ref()?.prefab.as_ref())
    }
}
