//! What can be renamed, and searched for.

use segue_format::{EntityId, FileName, Rename};
use smol_str::SmolStr;

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A scene, a prefab or an asset.
    File(FileName),
    /// A folder, both among the scenes and among the assets.
    Folder(SmolStr),
    /// An id that this scene or prefab writes.
    Entity(FileName, EntityId),
    /// A component of the game's own.
    Component(SmolStr),
    /// One's field.
    Field(SmolStr, SmolStr),
}

impl Subject {
    /// Its name as it is now.
    pub fn name(&self) -> &str {
        match self {
            Self::File(file) => file.name(),
            Self::Entity(_, id) => id,
            Self::Folder(name) | Self::Component(name) | Self::Field(_, name) => name,
        }
    }

    /// The entry in the project's `renames`.
    pub(super) fn entry(&self, to: &str) -> Rename {
        let (from, to) = (self.name().into(), to.into());
        match self {
            Self::File(FileName::Scene(_)) => Rename::Scene { from, to },
            Self::File(FileName::Prefab(_)) => Rename::Prefab { from, to },
            Self::File(_) => Rename::Asset { from, to },
            Self::Folder(_) => Rename::Folder { from, to },
            Self::Entity(FileName::Prefab(prefab), _) => Rename::PrefabEntity {
                prefab: (**prefab).into(),
                from,
                to,
            },
            Self::Entity(scene, _) => Rename::Entity {
                scene: scene.name().into(),
                from,
                to,
            },
            Self::Component(_) => Rename::Component { from, to },
            Self::Field(component, _) => Rename::Field {
                component: component.clone(),
                from,
                to,
            },
        }
    }
}
