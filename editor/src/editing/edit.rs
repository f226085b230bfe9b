//! The changes that can be made to a project, each of which is one step of the history.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_math::Vec2;
use segue_format::{Cause, EntityId, FileName, Noun, PrefabName, Project, SceneName, Value};
use smol_str::SmolStr;

use super::{
    Axis, Content, Declaration, Editor, Motion, Mover, NewEntity, Overrides, ProjectFile, Refusal,
    Side, Subject,
};

/// A change. One that names no file is to the current one.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Several, as one.
    Each(Vec<Edit>),

    /// Adds an entity and selects it.
    Add(NewEntity),
    /// Adds a room that streams this scene in, with its lower left corner here. If much of the scene lies
    /// left of or below its origin, and so outside any room, that is moved into the box.
    AddRoom(SceneName, Vec2),
    /// Deletes the selection, with all under it.
    Delete,
    /// The same, once it has been copied. Pasting it next gives it back its ids.
    Cut,
    /// Adds the entities in some RON, with their middle at a point or else where they were. If it holds
    /// components instead, it lays them over the selection's.
    Paste(String, Option<Vec2>),
    /// Copies the selection, this far from where it is in the world, and selects the copies.
    Duplicate(Vec2),
    /// Puts the selection under another parent, where it is in the world.
    Reparent {
        /// The parent. With none they become roots.
        parent: Option<EntityId>,
        /// The sibling that they come before. With none they come last.
        before: Option<EntityId>,
    },
    /// Puts the selection under a new entity.
    Group,

    /// Moves, turns or scales entities from how they started.
    Transform(Arc<[Mover]>, Motion),
    /// Lines the selection up.
    Align(Side),
    /// Leaves equal gaps between the selected entities.
    Distribute(Axis),

    /// Writes or clears one of an entity's own fields, such as `name` or `persist`.
    Entity(EntityId, &'static str, Option<Value>),
    /// Lays a component over the entity's, or adds it. The empty id is the scene's own `state`.
    Merge(EntityId, Value),
    /// Sets one field of a component. It is left out of the file if it is then at its default.
    Field {
        /// The entity.
        id: EntityId,
        /// The component.
        component: SmolStr,
        /// The field.
        field: SmolStr,
        /// Its new value. With none, the prefab's or the default stands.
        value: Option<Value>,
    },
    /// Takes a component off an entity.
    RemoveComponent(EntityId, SmolStr),
    /// Stops leaving out a component that an entity's prefab supplies.
    RestoreComponent(EntityId, SmolStr),

    /// Makes a prefab of the selection, and leaves an instance in its place.
    MakePrefab(PrefabName),
    /// Makes and opens a prefab that is a variant of the second.
    MakeVariant(PrefabName, PrefabName),
    /// Has the selected instances' entities written in this file instead.
    Unpack,
    /// Moves what an entity overrides into its prefab.
    Apply(EntityId, Overrides),
    /// Drops what an entity overrides.
    Revert(EntityId, Overrides),

    /// Writes or clears one of the scene's settings, such as `background`.
    Setting(SmolStr, Option<Value>),
    /// The same for the project's.
    ProjectSetting(SmolStr, Option<Value>),
    /// Changes the component types that are declared in the editor.
    Declare(Declaration),

    /// Makes and opens an empty scene or prefab.
    Create(FileName),
    /// Copies the first file to the second.
    CopyFile(FileName, FileName),
    /// Deletes a file. What refers to it stays as it is.
    DeleteFile(FileName),
    /// Copies a file from outside into this folder of the project and, given a point, places it there.
    Import(PathBuf, String, Option<Vec2>),
    /// Gives something another name, in every file that refers to it.
    Rename(Subject, String),
}

impl Edit {
    /// Sets one field of a component.
    pub fn field(id: &EntityId, component: &str, field: &str, value: impl Into<Value>) -> Self {
        Self::Field {
            id: id.clone(),
            component: component.into(),
            field: field.into(),
            value: Some(value.into()),
        }
    }

    /// What the history calls it.
    pub(super) fn label(&self, editor: &Editor) -> String {
        let verb = match self {
            Self::Each(edits) => {
                return edits
                    .first()
                    .map(|edit| edit.label(editor))
                    .unwrap_or_default();
            }
            Self::Add(entity) => return format!("add {}", entity.stem),
            Self::AddRoom(scene, _) => return format!("stream {scene} in"),
            Self::Entity(_, field, _) => return format!("set {field}"),
            Self::Setting(field, _) | Self::ProjectSetting(field, _) => {
                return format!("set {field}");
            }
            Self::Merge(_, component) => {
                return format!("set {}", component.name().unwrap_or_default());
            }
            Self::Field {
                component, field, ..
            } => return format!("set {component}.{field}"),
            Self::RemoveComponent(_, component) => return format!("remove {component}"),
            Self::RestoreComponent(_, component) => return format!("restore {component}"),
            Self::MakePrefab(name) | Self::MakeVariant(name, _) => return format!("make {name}"),
            Self::Create(file) | Self::CopyFile(_, file) => return format!("make {}", file.name()),
            Self::DeleteFile(file) => return format!("delete {}", file.name()),
            Self::Rename(subject, _) => return format!("rename {}", subject.name()),
            Self::Delete => "delete",
            Self::Cut => "cut",
            Self::Paste(..) => return "paste".to_owned(),
            Self::Duplicate(_) => "duplicate",
            Self::Reparent { .. } => "rearrange",
            Self::Group => "group",
            Self::Transform(_, Motion::Move(_)) => "move",
            Self::Transform(_, Motion::Turn { .. }) => "rotate",
            Self::Transform(_, Motion::Scale { .. }) => "scale",
            Self::Align(_) => "align",
            Self::Distribute(_) => "distribute",
            Self::Unpack => "unpack",
            Self::Apply(..) => "apply the overrides of",
            Self::Revert(..) => "revert",
            Self::Declare(_) => return "change component types".to_owned(),
            Self::Import(..) => return "import".to_owned(),
        };
        match (editor.selection().first(), editor.selection().len()) {
            (Some(id), 1) => format!(
                "{verb} {}",
                editor.view().get(id).map_or(&**id, |node| node.label())
            ),
            (_, count) => format!("{verb} {count} entities"),
        }
    }
}

impl Editor {
    pub(super) fn perform(&mut self, edit: Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Each(edits) => edits.into_iter().try_for_each(|edit| self.perform(edit)),
            Edit::Add(entity) => self.add(&entity).map(drop),
            Edit::AddRoom(scene, at) => self.add_room(&scene, at),
            Edit::Delete => self.delete(),
            Edit::Cut => self.cut(),
            Edit::Paste(text, at) => self.paste(&text, at),
            Edit::Duplicate(by) => self.duplicate(by),
            Edit::Reparent { parent, before } => self.reparent(parent.as_ref(), before.as_ref()),
            Edit::Group => self.group_as("group"),
            Edit::Transform(movers, motion) => self.transform(&movers, motion),
            Edit::Align(side) => self.align(side),
            Edit::Distribute(axis) => self.distribute(axis),
            Edit::Entity(id, field, value) => self.change(&id, |entity| entity.set(field, value)),
            Edit::Merge(id, component) => self.merge(&id, &component),
            Edit::Field {
                id,
                component,
                field,
                value,
            } => self.set_fields(&id, &component, [(&*field, value)]),
            Edit::RemoveComponent(id, name) => self.remove_component(&id, &name),
            Edit::RestoreComponent(id, name) => {
                self.change(&id, |entity| entity.set_removed(&name, false))
            }
            Edit::MakePrefab(name) => self.make_prefab(name),
            Edit::MakeVariant(name, base) => self.make_variant(name, &base),
            Edit::Unpack => self.unpack_selection(),
            Edit::Apply(id, overrides) => self.apply_overrides(&id, &overrides),
            Edit::Revert(id, overrides) => self.revert_overrides(&id, &overrides),
            Edit::Setting(field, value) => Ok(self.current_mut()?.set_setting(&field, value)?),
            Edit::ProjectSetting(field, value) => Ok(self
                .document_mut(FileName::Project)?
                .set_setting(&field, value)?),
            Edit::Declare(declaration) => self.declare(declaration),
            Edit::Create(file) => self.create(file),
            Edit::CopyFile(from, to) => self.copy_file(&from, to),
            Edit::DeleteFile(file) => self.delete_file(file),
            Edit::Import(path, folder, at) => match (self.import(&path, &folder)?, at) {
                (FileName::Data(_), _) | (_, None) => Ok(()),
                (file, Some(at)) => self.add(&NewEntity::of_file(&file, at)).map(drop),
            },
            Edit::Rename(subject, name) => self.rename(&subject, &name),
        }
    }

    /// Refuses an edit that has left the project file or a schema unreadable, or a prefab inside itself.
    pub(super) fn check_edit(&self, swaps: &[(ProjectFile, Content)]) -> Result<(), Refusal> {
        for (file, before) in swaps.iter().filter(|(file, _)| self.has(file)) {
            let in_words = |problem: segue_format::Problem| Refusal::Wrong(*problem.cause);
            match file {
                ProjectFile::Named(FileName::Project) => {
                    _ = Project::read(&self.unsaved.files().text(file)?).map_err(in_words)?
                }
                ProjectFile::Other(_) if file.is_schema() => {
                    _ = self.unsaved.files().schema().map_err(in_words)?
                }
                ProjectFile::Named(name @ FileName::Prefab(_)) => {
                    let text = before.bytes().and_then(|bytes| {
                        segue_format::TextFile::from_bytes(&name.path(), bytes).ok()
                    });
                    let had_one = || {
                        text.and_then(|text| cycle(self.drafter().text(text).ok()?))
                            .is_some()
                    };
                    if let Some(cycle) = self
                        .drafter()
                        .file(name)
                        .ok()
                        .and_then(cycle)
                        .filter(|_| !had_one())
                    {
                        return Err(cycle.into());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn cycle(draft: segue::Draft) -> Option<Cause> {
    let mut causes = draft
        .resolved()
        .problems
        .iter()
        .map(|problem| &*problem.cause);
    causes
        .find(|cause| {
            matches!(
                cause,
                Cause::Cycle {
                    noun: Noun::Prefab,
                    ..
                }
            )
        })
        .cloned()
}
