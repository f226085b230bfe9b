//! What can be asked of the stage. Files, the preview and game code all ask in these words.

use bevy_math::Vec2;
use bevy_reflect::Reflect;
use segue_format::{Address, EntityId, PrefabName, SceneName, TransitionName, Value};

use crate::types::Inline;

/// A request to the stage.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone)]
pub enum Action {
    /// Replaces the top level, additive scenes included, with a scene.
    #[reflect(@Inline)]
    Go(Entry),
    /// Pauses the top level and adds one above it.
    #[reflect(@Inline)]
    Push(Entry),
    /// Removes the top level and resumes the one below.
    Pop {
        /// One of the project's transitions. A cut if left out.
        transition: Option<TransitionName>,
        /// Components to put on the scene that resumes.
        state: Vec<Value>,
    },
    /// Puts a scene into the top level, beside those that are there.
    Add {
        /// The scene to add.
        scene: SceneName,
        /// How far to move it.
        offset: Vec2,
        /// Stop once it is loaded, until the game allows it to go on.
        hold: bool,
    },
    /// Takes an added scene out of the top level, or cancels its load.
    Remove(SceneName),
    /// Starts a new game: replaces the whole stack, and drops what is kept and remembered.
    #[reflect(@Inline)]
    Reset(Entry),
    /// Enters the top main scene afresh.
    Reload {
        /// One of the project's transitions. The scene's own if left out.
        transition: Option<TransitionName>,
    },
    /// Loads a scene without entering it, so that entering it needs no wait.
    Preload(SceneName),
    /// Puts an instance of a prefab into the asker's scene, or else into the top main one.
    Spawn {
        /// The prefab.
        prefab: PrefabName,
        /// Where, from that scene's origin.
        position: Vec2,
        /// An entity to measure the position from instead, such as "." for the asker.
        from: Address,
        /// The id to find it by. It gets one of its own if left out.
        id: Option<EntityId>,
    },
    /// Despawns an entity and its children.
    Destroy(Address),
    /// Drops what is remembered of a scene, of a group, or of that group in that scene.
    Forget {
        /// Any scene if left out.
        scene: Option<SceneName>,
        /// Any group if left out.
        group: Option<String>,
    },
    /// Writes the game into the save slot of this name.
    Save(String),
    /// The same, with more to say.
    SaveWith {
        /// The slot.
        slot: String,
        /// What a menu can show for it.
        label: String,
        /// A scene to resume in, in place of the stack as it stands.
        scene: Option<SceneName>,
        /// The entity there at which travelers resume.
        at: Option<Arrival>,
    },
    /// Replaces the whole game with the one in the save slot of this name.
    Load(String),
    /// The same, with more to say.
    LoadWith {
        /// The slot.
        slot: String,
        /// One of the project's transitions. That of the scene on top if left out.
        transition: Option<TransitionName>,
        /// A scene to show above everything while it loads.
        loading: Option<SceneName>,
    },
    /// Sends a message to the game's systems.
    Emit(String),
    /// Asks the host to end the game.
    Quit,
}

/// How a scene is entered.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Entry {
    /// The scene to enter.
    pub scene: SceneName,
    /// The entity there at which travelers arrive.
    pub at: Option<Arrival>,
    /// One of the project's transitions. The scene's own if left out.
    pub transition: Option<TransitionName>,
    /// A scene to show above everything while this one loads or is held.
    pub loading: Option<SceneName>,
    /// Entities to hand to the scene, in place of any that it has of their ids.
    pub carry: Vec<Address>,
    /// Components to put on the scene itself.
    pub state: Vec<Value>,
    /// Stop once it is loaded, until the game allows it to go on.
    pub hold: bool,
}

/// An address in the scene that is being entered.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(opaque, Clone)]
pub struct Arrival(pub Address);

impl From<&str> for Arrival {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Entry {
    /// Enters this scene.
    pub fn new(scene: &str) -> Self {
        Self {
            scene: scene.into(),
            ..Self::default()
        }
    }

    /// Puts the travelers at this entity of the scene.
    pub fn at(self, address: &str) -> Self {
        Self {
            at: Some(address.into()),
            ..self
        }
    }

    /// Uses this one of the project's transitions.
    pub fn transition(self, name: &str) -> Self {
        Self {
            transition: Some(name.into()),
            ..self
        }
    }

    /// Shows this scene while the load is unfinished or held.
    pub fn loading(self, scene: &str) -> Self {
        Self {
            loading: Some(scene.into()),
            ..self
        }
    }

    /// Hands this entity to the scene. After a `Push`, the `Pop` gives it back.
    pub fn carry(mut self, address: impl Into<Address>) -> Self {
        self.carry.push(address.into());
        self
    }

    /// Stops once it is loaded, until the game [allows](super::Handle::allow) it to go on.
    pub fn held(self) -> Self {
        Self { hold: true, ..self }
    }
}

impl Action {
    /// `Go(scene: …)`.
    pub fn go(scene: &str) -> Self {
        Self::Go(Entry::new(scene))
    }

    /// `Push(scene: …)`.
    pub fn push(scene: &str) -> Self {
        Self::Push(Entry::new(scene))
    }

    /// `Pop()`.
    pub fn pop() -> Self {
        Self::Pop {
            transition: None,
            state: Vec::new(),
        }
    }

    /// `Add(scene: …)`.
    pub fn additive(scene: &str) -> Self {
        Self::Add {
            scene: scene.into(),
            offset: Vec2::ZERO,
            hold: false,
        }
    }

    /// `Spawn(prefab: …, position: …)`.
    pub fn spawn(prefab: &str, position: Vec2) -> Self {
        Self::Spawn {
            prefab: prefab.into(),
            position,
            from: Address::default(),
            id: None,
        }
    }

    /// `Save(…)`.
    pub fn save(slot: &str) -> Self {
        Self::Save(slot.to_owned())
    }

    /// `Load(…)`.
    pub fn load(slot: &str) -> Self {
        Self::Load(slot.to_owned())
    }

    /// The scene that it loads or removes.
    pub fn scene(&self) -> Option<&SceneName> {
        match self {
            Self::Add { scene, .. } | Self::Remove(scene) | Self::Preload(scene) => Some(scene),
            _ => self.entry().map(|entry| &entry.scene),
        }
    }

    pub(crate) fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Go(entry) | Self::Push(entry) | Self::Reset(entry) => Some(entry),
            _ => None,
        }
    }

    pub(crate) fn transition(&self) -> Option<&TransitionName> {
        match self {
            Self::Pop { transition, .. }
            | Self::Reload { transition }
            | Self::LoadWith { transition, .. } => transition.as_ref(),
            _ => self.entry()?.transition.as_ref(),
        }
    }

    pub(crate) fn loading(&self) -> Option<&SceneName> {
        match self {
            Self::LoadWith { loading, .. } => loading.as_ref(),
            _ => self.entry()?.loading.as_ref(),
        }
    }

    pub(crate) fn at(&self) -> Option<&Arrival> {
        self.entry()?.at.as_ref()
    }

    pub(crate) fn carry(&self) -> &[Address] {
        self.entry().map_or(&[], |entry| &entry.carry)
    }

    /// The slot, if it loads a save.
    pub(crate) fn slot_to_load(&self) -> Option<&str> {
        match self {
            Self::Load(slot) | Self::LoadWith { slot, .. } => Some(slot),
            _ => None,
        }
    }

    pub(crate) fn saves(&self) -> bool {
        matches!(self, Self::Save(_) | Self::SaveWith { .. })
    }

    pub(crate) fn state(&self) -> &[Value] {
        match self {
            Self::Pop { state, .. } => state,
            _ => self.entry().map_or(&[], |entry| &entry.state),
        }
    }

    pub(crate) fn offset(&self) -> Vec2 {
        match self {
            Self::Add { offset, .. } => *offset,
            _ => Vec2::ZERO,
        }
    }

    pub(crate) fn holds(&self) -> bool {
        matches!(self, Self::Add { hold: true, .. }) || self.entry().is_some_and(|entry| entry.hold)
    }

    /// Whether it replaces a level, and so supersedes earlier requests for that level.
    pub(crate) fn replaces(&self) -> bool {
        matches!(self, Self::Go(_) | Self::Reset(_) | Self::Reload { .. })
            || self.slot_to_load().is_some()
    }

    /// Whether it changes which scene is on top, which is what has a transition.
    pub(crate) fn swaps(&self) -> bool {
        self.replaces() || matches!(self, Self::Push(_) | Self::Pop { .. })
    }

    /// Whether it changes which scenes are on stage.
    pub(crate) fn changes_stack(&self) -> bool {
        self.swaps() || matches!(self, Self::Add { .. } | Self::Remove(_))
    }

    /// Whether it builds on the top level as it finds it.
    pub(crate) fn builds(&self) -> bool {
        matches!(self, Self::Push(_) | Self::Add { .. })
    }
}
