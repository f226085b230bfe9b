//! The names that files use for each other and for entities.

use std::borrow::Borrow;
use std::fmt;

use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

use crate::problem::{Cause, Noun};

macro_rules! name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect)]
        #[serde(transparent)]
        #[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
        pub struct $name(SmolStr);

        impl std::ops::Deref for $name {
            type Target = str;
            #[inline]
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self
            }
        }

        impl Borrow<str> for $name {
            #[inline]
            fn borrow(&self) -> &str {
                self
            }
        }

        impl From<&str> for $name {
            #[inline]
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }
    };
}

name! {
    /// A scene: `"levels/town"` is the file `levels/town.scene.ron`.
    SceneName
}
name! {
    /// A prefab: `"prefabs/guard"` is the file `prefabs/guard.prefab.ron`.
    PrefabName
}
name! {
    /// An image, by its path from the project's assets folder.
    ImagePath
}
name! {
    /// A sound, by its path from the project's assets folder.
    SoundPath
}
name! {
    /// A font, by its path from the project's assets folder.
    FontPath
}
name! {
    /// Any file, by its path from the project's assets folder. Its extension says what it is.
    AssetFile
}
name! {
    /// One of the project's `transitions`.
    TransitionName
}
name! {
    /// A key, such as `"Escape"`, or one of the project's `inputs`.
    InputName
}
name! {
    /// An entity in its scene: `"guard"`, or `"guard/sword"` inside a prefab instance.
    EntityId
}

impl EntityId {
    /// A prefab's root, as the prefab itself names it.
    pub const ROOT: Self = Self(SmolStr::new_inline("."));

    /// Whether this is [`ROOT`](Self::ROOT).
    pub fn is_root(&self) -> bool {
        *self == Self::ROOT
    }

    /// Whether a file may give this id to an entity.
    pub fn is_valid(&self) -> bool {
        !self.is_empty() && !self.is_root() && !self.bytes().any(|byte| matches!(byte, b'/' | b':'))
    }

    /// The instance this many levels out: for `"guard/sword/gem"`, 2 gives `"guard"`.
    pub(crate) fn enclosing(&self, levels: u8) -> Self {
        let outer = (0..levels).try_fold(&**self, |id, _| Some(id.rsplit_once('/')?.0));
        outer.map_or(Self::ROOT, Self::from)
    }

    /// The id of what a prefab calls `local`, in this instance of it.
    pub fn join(&self, local: &Self) -> Self {
        match (self.is_root(), local.is_root()) {
            (true, _) => local.clone(),
            (_, true) => self.clone(),
            _ => Self(format_smolstr!("{self}/{local}")),
        }
    }
}

/// Where to find an entity: `"chest"` nearby, `"town:chest"` from elsewhere, and `"town:"` for
/// the scene itself.
///
/// As a field of a component it is a reference. It is looked up each time it is used, so it never
/// dangles, and it finds its target again when the target comes back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash)]
pub struct Address {
    /// The scene to look in, if not the asker's own.
    pub scene: Option<SceneName>,
    /// The entity. Empty for the scene itself.
    pub id: EntityId,
}

impl Address {
    /// Whether it names nothing at all.
    pub fn is_empty(&self) -> bool {
        self.scene.is_none() && self.id.is_empty()
    }
}

impl From<&str> for Address {
    fn from(text: &str) -> Self {
        match text.rsplit_once(':') {
            Some((scene, id)) => Self {
                scene: Some(scene.into()),
                id: id.into(),
            },
            None => Self {
                scene: None,
                id: text.into(),
            },
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.scene {
            Some(scene) => write!(f, "{scene}:{}", self.id),
            None => self.id.fmt(f),
        }
    }
}

/// A file of a project, by the name that other files use for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileName {
    /// `project.ron`.
    Project,
    /// A `*.scene.ron` file.
    Scene(SceneName),
    /// A `*.prefab.ron` file.
    Prefab(PrefabName),
    /// A PNG file in the assets folder.
    Image(ImagePath),
    /// An Ogg Vorbis or WAV file there.
    Sound(SoundPath),
    /// A TrueType or OpenType file there.
    Font(FontPath),
    /// Any other file there, which only the game can read.
    Data(AssetFile),
}

impl FileName {
    const PROJECT: &str = "project.ron";
    const SCENE: &str = ".scene.ron";
    const PREFAB: &str = ".prefab.ron";

    /// The project, scene or prefab at this path from the project's folder.
    pub fn from_path(path: &str) -> Option<Self> {
        let scene = path
            .strip_suffix(Self::SCENE)
            .map(|name| Self::Scene(name.into()));
        let prefab = || {
            path.strip_suffix(Self::PREFAB)
                .map(|name| Self::Prefab(name.into()))
        };
        scene
            .or_else(prefab)
            .or((path == Self::PROJECT).then_some(Self::Project))
    }

    /// The asset at this path from the assets folder, of the kind that its extension says.
    pub fn asset(path: &str) -> Self {
        let extension = path.rsplit_once('.').unwrap_or_default().1;
        match &*extension.to_lowercase() {
            "png" => Self::Image(path.into()),
            "ogg" | "wav" => Self::Sound(path.into()),
            "ttf" | "otf" => Self::Font(path.into()),
            _ => Self::Data(path.into()),
        }
    }

    /// A file of the same sort with another name. An asset's kind follows its extension.
    pub fn renamed(&self, name: &str) -> Self {
        match self {
            Self::Project => Self::Project,
            Self::Scene(_) => Self::Scene(name.into()),
            Self::Prefab(_) => Self::Prefab(name.into()),
            _ => Self::asset(name),
        }
    }

    /// Whether it is in the assets folder.
    pub fn is_asset(&self) -> bool {
        !matches!(self, Self::Project | Self::Scene(_) | Self::Prefab(_))
    }

    /// What messages call its kind.
    pub fn noun(&self) -> Noun {
        match self {
            Self::Scene(_) => Noun::Scene,
            Self::Prefab(_) => Noun::Prefab,
            Self::Image(_) => Noun::Image,
            Self::Sound(_) => Noun::Sound,
            Self::Font(_) => Noun::Font,
            Self::Project | Self::Data(_) => Noun::File,
        }
    }

    /// The name, as other files write it.
    pub fn name(&self) -> &str {
        match self {
            Self::Project => Self::PROJECT,
            Self::Scene(name) => name,
            Self::Prefab(name) => name,
            Self::Image(path) => path,
            Self::Sound(path) => path,
            Self::Font(path) => path,
            Self::Data(path) => path,
        }
    }

    /// Its path from the project's folder or, for an asset, from the assets folder.
    pub fn path(&self) -> String {
        let extension = match self {
            Self::Scene(_) => Self::SCENE,
            Self::Prefab(_) => Self::PREFAB,
            _ => "",
        };
        format!("{}{extension}", self.name())
    }

    /// Checks that the name stays inside its folder and means the same on every system.
    pub fn validate(&self) -> Result<(), Cause> {
        let name = self.name();
        let has_part = |part| name.split('/').any(|found| found == part);
        let reason = if name.is_empty() {
            "is empty, where a name is needed"
        } else if name.contains('\\') {
            "has a backslash; paths are written with `/` on every system"
        } else if name.starts_with('/') || name.contains(':') || has_part("..") {
            "leads outside the project; paths are relative, without `..` or `:`"
        } else if has_part("") || has_part(".") {
            "has a needless `/` or `./`"
        } else {
            return Ok(());
        };
        Err(Cause::BadPath {
            path: name.into(),
            reason,
        })
    }
}
