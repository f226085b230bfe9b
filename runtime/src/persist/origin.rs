//! What a file says of an entity that is no longer, or never was, in that file's scene.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use foldhash::HashMap;
use segue_format::{EntityId, FileName, Persist, PrefabName, SceneName};

use super::{Remember, Written};
use crate::directory::{Directory, Slot};
use crate::load::{Held, Loader, Part, Template};
use crate::scene::Id;
use crate::types::Types;

/// Where an entity is written.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone)]
pub(crate) enum Birthplace {
    Scene(SceneName),
    /// It is in an instance that was spawned at this position.
    Prefab(PrefabName, Vec2),
}

/// One entity of a file. It is a copy, so that a kept hero does not hold on to a whole town.
pub(crate) struct Authored {
    pub birthplace: Birthplace,
    pub id: EntityId,
    pub via: Vec<PrefabName>,
    pub label: String,
    pub parent: Option<EntityId>,
    pub children: Vec<Written>,
    /// Whether it is flagged so itself.
    pub is_kept: bool,
    /// Whether it or an ancestor is.
    pub remember: Option<Remember>,
    pub parts: Vec<Part>,
    /// That of its template.
    pub edition: u64,
}

/// Is on each stray that a file wrote.
#[derive(Component, Clone)]
pub(crate) struct Origin {
    pub authored: Arc<Authored>,
    /// How far that file's roots were moved.
    pub offset: Vec2,
}

impl Birthplace {
    pub fn file(&self) -> FileName {
        match self {
            Self::Scene(name) => FileName::Scene(name.clone()),
            Self::Prefab(name, _) => FileName::Prefab(name.clone()),
        }
    }
}

impl Authored {
    pub fn of(template: &Template, index: usize, birthplace: &Birthplace, types: &Types) -> Self {
        let resolved = &template.resolved;
        let id = |index: u32| resolved.nodes().keys()[index as usize].clone();
        let node = &resolved.nodes()[index];
        let own = id(index as u32);
        let remember = || Remember {
            group: resolved.group(index).map(str::to_owned),
        };
        Self {
            birthplace: birthplace.clone(),
            via: resolved.via(&own),
            id: own,
            label: resolved.label(index).to_owned(),
            parent: node.parent.map(id),
            children: template
                .family
                .children(index)
                .iter()
                .map(|&child| Written::of(resolved, child as usize))
                .collect(),
            is_kept: node.persist == Some(Persist::Keep),
            remember: template.family.is_remembered(index).then(remember),
            parts: template
                .parts(index as u32)
                .map(|part| part.copy(types))
                .collect(),
            edition: template.edition,
        }
    }

    pub fn has_child(&self, id: &EntityId) -> bool {
        self.children.iter().any(|child| child.id == *id)
    }
}

impl Origin {
    /// That of a stray, or the one that a scene's own entity would have as a stray.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        if let Some(origin) = world.get::<Self>(entity) {
            return Some(origin.clone());
        }
        let Id(id) = world.get(entity)?;
        world
            .resource::<Directory>()
            .scenes
            .iter()
            .find_map(|listing| {
                let index = listing
                    .index_of(id)
                    .filter(|&index| listing.slots[index] == Slot::Own(entity))?;
                let (birthplace, types) = (
                    Birthplace::Scene(listing.name.clone()),
                    &world.resource::<Loader>().shelf.types,
                );
                let authored = Arc::new(Authored::of(&listing.template, index, &birthplace, types));
                Some(Self {
                    authored,
                    offset: listing.offset,
                })
            })
    }
}

/// Some scenes and prefabs as they are now, in which to look strays up.
pub(crate) struct Library<'a> {
    types: &'a Types,
    /// None for a file that has gone.
    templates: HashMap<FileName, Option<Held<Template>>>,
    /// The instance that was last asked about, by its root.
    instance: Option<(Birthplace, EntityId, Template)>,
}

impl<'a> Library<'a> {
    pub fn new(types: &'a Types, templates: HashMap<FileName, Option<Held<Template>>>) -> Self {
        Self {
            types,
            templates,
            instance: None,
        }
    }

    pub fn covers(&self, birthplace: &Birthplace) -> bool {
        self.templates.contains_key(&birthplace.file())
    }

    /// None if the file does not have that entity.
    pub fn find(&mut self, birthplace: &Birthplace, id: &EntityId) -> Option<Arc<Authored>> {
        let mut template = &**self.templates.get(&birthplace.file())?.as_ref()?;
        if let Birthplace::Prefab(name, position) = birthplace {
            let root = EntityId::from(id.split('/').next()?);
            if self
                .instance
                .as_ref()
                .is_none_or(|(place, id, _)| (place, id) != (birthplace, &root))
            {
                let instance =
                    crate::spawn::instance_template(self.types, template, name, &root, *position)
                        .ok()?;
                self.instance = Some((birthplace.clone(), root, instance));
            }
            template = &self.instance.as_ref()?.2;
        }
        let index = template.resolved.nodes().get_index_of(id)?;
        Some(Arc::new(Authored::of(
            template, index, birthplace, self.types,
        )))
    }
}
