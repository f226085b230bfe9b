//! Adds and deletes entities, and rearranges their tree.

use bevy_math::Affine2;
use segue::components::Screen;
use segue_format::{EntityId, Value};

use super::motion::placed_like;
use super::new_entity::fresh_id;
use super::view::Pose;
use super::{Editor, Key, NewEntity, Refusal};

impl Editor {
    /// The selected entities that have no selected ancestor, in file order. A prefab's root counts as none.
    pub(super) fn tops(&mut self) -> Vec<Key> {
        self.refresh_view();
        self.view()
            .highest(self.selection.iter().filter(|id| !id.is_root()))
    }

    /// The ids of these entities and of all under them, in file order.
    pub(super) fn subtrees(&self, tops: &[Key]) -> Vec<EntityId> {
        let view = self.view();
        let keys = view.in_file_order(view.under(tops.iter().copied()));
        keys.into_iter().map(|key| view[key].id.clone()).collect()
    }

    /// Refuses entities that the current file does not write itself.
    pub(super) fn require_own(&self, keys: &[Key]) -> Result<(), Refusal> {
        let mut ids = keys.iter().map(|&key| &self.view()[key].id);
        let foreign = ids.find(|id| {
            !self
                .document()
                .is_some_and(|document| document.contains(id))
        });
        foreign.map_or(Ok(()), |id| Err(Refusal::InPrefab(id.clone())))
    }

    pub(super) fn fresh_id(&self, stem: &str) -> EntityId {
        fresh_id(stem, |id| {
            self.view().key(id).is_some()
                || self
                    .document()
                    .is_some_and(|document| document.contains(id))
        })
    }

    pub(super) fn add(&mut self, entity: &NewEntity) -> Result<EntityId, Refusal> {
        let id = self.fresh_id(&entity.stem);
        self.current_mut()?
            .insert(id.clone(), &entity.entry, None)?;
        self.select([id.clone()]);
        Ok(id)
    }

    /// The file's own entities are taken out of it. One that a prefab supplies is marked as removed.
    pub(super) fn delete(&mut self) -> Result<(), Refusal> {
        let tops = self.tops();
        let (doomed, tops) = (
            self.subtrees(&tops),
            Vec::from_iter(tops.iter().map(|&key| self.view()[key].id.clone())),
        );
        let document = self.current_mut()?;
        for id in &tops {
            if !document.contains(id) {
                document.edit(id, |entity| entity.set("removed", Some(Value::Bool(true))))?;
            }
        }
        for id in doomed.iter().rev() {
            if document.contains(id) {
                document.remove(id)?;
            }
        }
        self.select([]);
        Ok(())
    }

    pub(super) fn reparent(
        &mut self,
        parent: Option<&EntityId>,
        before: Option<&EntityId>,
    ) -> Result<(), Refusal> {
        let tops = self.tops();
        self.require_own(&tops)?;
        let view = self.view();
        let above = parent
            .and_then(|parent| view.key(parent))
            .or(view.key(&EntityId::ROOT));
        if above.is_some_and(|above| view.lineage(above).any(|key| tops.contains(&key))) {
            return Err(Refusal::because("an entity cannot go under itself"));
        }
        let moved = self.subtrees(&tops);
        let next = self.landing(above, before, &moved);
        let pose = above.map(|above| view[above].pose).unwrap_or_default();
        let parent = above.map(|above| view[above].id.clone());
        let adopted = Vec::from_iter(
            tops.iter()
                .copied()
                .filter(|&key| view[key].parent != above),
        );
        self.adopt(&adopted, parent.as_ref(), pose)?;
        self.reorder(&moved, next.as_ref())
    }

    /// Gives entities a parent with this pose, and leaves them where they are seen.
    fn adopt(
        &mut self,
        keys: &[Key],
        parent: Option<&EntityId>,
        pose: Pose,
    ) -> Result<(), Refusal> {
        for &key in keys {
            let node = &self.view()[key];
            let (id, old) = (node.id.clone(), node.placement());
            // What is pinned is measured from its own anchor under any parent.
            let is_pinned = node.component::<Screen>().is_some();
            let space = if is_pinned {
                node.pose.space
            } else {
                pose.space
            };
            let new = placed_like(
                old,
                (space * pose.flat).inverse() * node.transform(),
                node.z() - pose.z,
            );
            self.change(&id, |entity| {
                entity.set(
                    "parent",
                    parent.filter(|id| !id.is_root()).map(|id| (**id).into()),
                )
            })?;
            self.set_placement(&id, old, new)?;
        }
        Ok(())
    }

    /// The record before which entities go, to be under `parent` and before `sibling`. It is none of `moved`.
    fn landing(
        &self,
        parent: Option<Key>,
        sibling: Option<&EntityId>,
        moved: &[EntityId],
    ) -> Option<EntityId> {
        let (view, document) = (self.view(), self.document()?);
        let record = |id: &'_ EntityId| EntityId::from(id.split('/').next().unwrap_or_default());
        let first = match sibling {
            Some(sibling) if document.contains(sibling) => sibling,
            _ => {
                let last = view
                    .under([parent?])
                    .map(|key| record(&view[key].id))
                    .max_by_key(|id| document.rank(id))?;
                document.after(&last)?
            }
        };
        let moved: foldhash::HashSet<_> = moved.iter().collect();
        std::iter::successors(Some(first), |id| document.after(id))
            .find(|id| !moved.contains(id))
            .cloned()
    }

    /// An entity's children go with it, since file order is draw order.
    fn reorder(&mut self, ids: &[EntityId], next: Option<&EntityId>) -> Result<(), Refusal> {
        let document = self.current_mut()?;
        let own = Vec::from_iter(ids.iter().filter(|id| document.contains(id)));
        let successors = own.iter().skip(1).map(|id| Some(*id)).chain([next]);
        if !own
            .iter()
            .zip(successors)
            .all(|(id, next)| document.after(id) == next)
        {
            own.into_iter()
                .try_for_each(|id| document.reorder(id, next))?;
        }
        Ok(())
    }

    pub(super) fn group_as(&mut self, name: &str) -> Result<(), Refusal> {
        let tops = self.tops();
        self.require_own(&tops)?;
        let view = self.view();
        let Some(&first) = tops.first() else {
            return Ok(());
        };
        let (space, above) = (
            view.parent_space(first),
            view[first].parent.map(|parent| &view[parent]),
        );
        let middle = view
            .bounds(tops.iter().copied())
            .unwrap_or_default()
            .center();
        let position = Some(space.inverse().transform_point2(middle).round())
            .filter(|point| point.is_finite())
            .unwrap_or_default();
        let mut group = NewEntity::new(name, position, []);
        group.entry.set(
            "parent",
            above
                .filter(|above| !above.id.is_root())
                .map(|above| (*above.id).into()),
        );
        let (next, id) = (view[first].id.clone(), self.fresh_id(name));
        let mut pose = above.map(|above| above.pose).unwrap_or_default();
        pose.flat *= Affine2::from_translation(position);
        self.current_mut()?
            .insert(id.clone(), &group.entry, Some(&next))?;
        self.adopt(&tops, Some(&id), pose)?;
        self.select([id]);
        Ok(())
    }
}
