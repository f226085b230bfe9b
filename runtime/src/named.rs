//! Finds entities by their labels.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::scene::{DrawOrder, Owner, Scene};

/// Looks up a name, such as `"Old chest"`, or a path of names from parent to child, such as
/// `"Guard/Sword"`. Hidden scenes are passed over.
///
/// Names need not be unique: the match in the highest level wins, and there the first in file order.
/// A search reads every name, so keep its result, or use an [`Address`](crate::Address).
#[derive(SystemParam)]
pub struct Names<'w, 's> {
    entities: Query<
        'w,
        's,
        (
            Entity,
            &'static Name,
            &'static Owner,
            Option<&'static DrawOrder>,
        ),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
    scenes: Query<'w, 's, &'static Scene>,
}

impl Names<'_, '_> {
    /// The entity with this name, or at the end of this path, which may start at any depth.
    pub fn find(&self, path: &str) -> Option<Entity> {
        self.search(path, |_, _| true)
    }

    /// The same, among the descendants of an entity or the entities of a scene.
    pub fn find_under(&self, root: Entity, path: &str) -> Option<Entity> {
        self.search(path, |first, owner| {
            owner.0 == root
                || self
                    .parents
                    .iter_ancestors(first)
                    .any(|above| above == root)
        })
    }

    fn search(&self, path: &str, may_start: impl Fn(Entity, Owner) -> bool) -> Option<Entity> {
        let matches = self.entities.iter().filter(|&(entity, name, &owner, _)| {
            path.ends_with(name.as_str())
                && self
                    .start_of(path, entity)
                    .is_some_and(|first| may_start(first, owner))
        });
        let best = matches.min_by_key(|&(entity, _, owner, order)| {
            let level = self.scenes.get(owner.0).map_or(0, Scene::level);
            (
                std::cmp::Reverse(level),
                order.map_or(u64::MAX, |order| order.0),
                entity.index_u32(),
            )
        });
        best.map(|(entity, ..)| entity)
    }

    /// Where `path` starts if it ends at `entity`. Going backwards, a name may have a `/` in it.
    fn start_of(&self, mut path: &str, mut entity: Entity) -> Option<Entity> {
        loop {
            match path.strip_suffix(self.entities.get(entity).ok()?.1.as_str())? {
                "" => return Some(entity),
                rest => path = rest.strip_suffix('/')?,
            }
            entity = self.parents.get(entity).ok()?.parent();
        }
    }
}

/// The entity with this name, or at the end of this path of names. See [`Names`].
pub fn find_named(world: &mut World, path: &str) -> Option<Entity> {
    let find = |InRef(path): InRef<str>, names: Names| names.find(path);
    world.run_system_cached_with(find, path).ok()?
}
