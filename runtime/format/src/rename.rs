//! The project's list of what has been renamed, through which older saves are read.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::names::{Address, EntityId, PrefabName};
use crate::schema::Meaning;
use crate::value::Value;

/// One entry of the project's `renames`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Rename {
    Scene {
        from: SmolStr,
        to: SmolStr,
    },
    Prefab {
        from: SmolStr,
        to: SmolStr,
    },
    Asset {
        from: SmolStr,
        to: SmolStr,
    },
    /// With every scene, prefab and asset in it.
    Folder {
        from: SmolStr,
        to: SmolStr,
    },
    /// An id that a scene writes.
    Entity {
        scene: SmolStr,
        from: SmolStr,
        to: SmolStr,
    },
    /// An id that a prefab writes, in all its instances.
    PrefabEntity {
        prefab: SmolStr,
        from: SmolStr,
        to: SmolStr,
    },
    Component {
        from: SmolStr,
        to: SmolStr,
    },
    Field {
        component: SmolStr,
        from: SmolStr,
        to: SmolStr,
    },
}

impl Rename {
    /// It, as the project file writes it.
    pub fn to_value(&self) -> Value {
        crate::ron_file::to_value(self)
    }

    /// Brings up to date the name of a file of this kind.
    pub fn file<N: AsRef<str> + for<'a> From<&'a str>>(&self, kind: Meaning, name: &mut N) {
        let old = name.as_ref();
        match (self, kind) {
            (Self::Scene { from, to }, Meaning::Scene)
            | (Self::Prefab { from, to }, Meaning::Prefab)
                if old == from =>
            {
                *name = N::from(to);
            }
            (Self::Asset { from, to }, _) if kind.is_asset() && old == from => *name = N::from(to),
            (Self::Folder { from, to }, _) if kind.file(old).is_some() => {
                if let Some(rest) = old
                    .strip_prefix(from.as_str())
                    .filter(|rest| rest.starts_with('/'))
                {
                    *name = N::from(format!("{to}{rest}").trim_start_matches('/'));
                }
            }
            _ => {}
        }
    }

    /// Brings up to date an id in `scene`. `via` has the prefab that writes each of its parts after
    /// the first. A part for which it has none is taken to be any prefab's.
    pub fn id(&self, scene: &str, via: &[PrefabName], id: &mut EntityId) {
        let (Self::Entity { from, to, .. } | Self::PrefabEntity { from, to, .. }) = self else {
            return;
        };
        let is_written_there = |index: usize| match (self, index.checked_sub(1)) {
            (Self::Entity { scene: file, .. }, None) => file == scene,
            (Self::PrefabEntity { prefab, .. }, Some(inner)) => {
                via.get(inner).is_none_or(|file| **file == **prefab)
            }
            _ => false,
        };
        let parts = id.split('/').enumerate();
        let parts = parts.map(|(index, part)| {
            if part == from && is_written_there(index) {
                to
            } else {
                part
            }
        });
        *id = Vec::from_iter(parts).join("/").as_str().into();
    }

    /// Brings up to date a string with this meaning, which an entity of `scene` holds.
    pub fn text(&self, scene: &str, meaning: Meaning, text: &mut String) {
        if !matches!(meaning, Meaning::Address | Meaning::Arrival) {
            return self.file(meaning, text);
        }
        let mut address = Address::from(text.as_str());
        self.id(
            address.scene.as_deref().unwrap_or(scene),
            &[],
            &mut address.id,
        );
        address
            .scene
            .iter_mut()
            .for_each(|scene| self.file(Meaning::Scene, scene));
        *text = address.to_string();
    }

    /// Brings up to date the name of a component.
    pub fn component_name<N: AsRef<str> + for<'a> From<&'a str>>(&self, name: &mut N) {
        if let Self::Component { from, to } = self
            && name.as_ref() == from
        {
            *name = N::from(to);
        }
    }

    /// Brings up to date the name of a component, and those of its fields.
    pub fn component(&self, value: &mut Value) {
        match (self, value) {
            (
                Self::Field {
                    component,
                    from,
                    to,
                },
                Value::Struct(Some(name), fields),
            ) if name == component => {
                let old = fields.iter_mut().filter(|(field, _)| field == from);
                old.for_each(|(field, _)| field.clone_from(to));
            }
            (_, Value::Name(name) | Value::Tuple(Some(name), _) | Value::Struct(Some(name), _)) => {
                self.component_name(name);
            }
            _ => {}
        }
    }
}
