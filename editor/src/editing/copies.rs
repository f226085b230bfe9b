//! Copies entities: to the clipboard, back from it, and in place.
//!
//! A copy has new ids. References among the copied entities lead to the copies, and others stay.

use std::sync::Arc;

use bevy_math::Vec2;
use segue::components::{Placement, Screen};
use segue_format::{Authored, Document, EntityId, FileName, Outline, Persist, TextFile, Value};

use super::motion::{differences, placed_like};
use super::references::first_part;
use super::remap::Remap;
use super::{Content, Editor, Key, Motion, Refusal};

/// Some entities, with a document in which each is a record of its own.
pub(super) struct Lifted {
    pub document: Document,
    /// In file order.
    pub ids: Vec<EntityId>,
    /// Those whose parent is not among them.
    pub tops: Vec<EntityId>,
}

impl Editor {
    /// The selection as the text of a scene, with each entity where it is in the world.
    pub fn copy(&self) -> Result<String, Refusal> {
        let tops = self
            .view()
            .highest(self.selection.iter().filter(|id| !id.is_root()));
        let mut lifted = self.lift(&tops)?;
        for (id, &key) in lifted.tops.iter().zip(&tops) {
            self.unparent(&mut lifted.document, id, key)?;
        }
        let mut copy = blank(&FileName::Scene("copy".into()));
        lifted
            .ids
            .iter()
            .try_for_each(|id| copy.insert_copy(id.clone(), (&lifted.document, id), None))?;
        Ok(copy.text())
    }

    pub(super) fn cut(&mut self) -> Result<(), Refusal> {
        self.refresh_view();
        self.cut = Some(self.copy()?);
        self.delete()
    }

    /// These entities and all under them. The instances that they are part of are unpacked for it.
    pub(super) fn lift(&self, tops: &[Key]) -> Result<Lifted, Refusal> {
        let mut document = self.document().ok_or(Refusal::NothingOpen)?.clone();
        let (mut ids, mut tops) = (
            self.subtrees(tops),
            Vec::from_iter(tops.iter().map(|&key| self.view()[key].id.clone())),
        );
        let mut back = Remap::default();
        while let Some(inner) = tops.iter().find(|id| !document.contains(id)) {
            let instance = Some(first_part(inner))
                .filter(|id| document.contains(id))
                .map_or(EntityId::ROOT, EntityId::from);
            let remap = self.unpacked_ids(&document, std::slice::from_ref(&instance))?;
            for (old, new) in &remap.0 {
                back.0
                    .insert(new.clone(), back.of(old).unwrap_or_else(|| old.clone()));
            }
            let own = Vec::from_iter(
                document
                    .entities()
                    .filter(|(_, text)| text.contains(&format!("{instance}/")))
                    .map(|(id, _)| id.clone()),
            );
            own.iter().try_for_each(|id| {
                document.edit(id, |entity| remap.apply(entity, "", &self.schema))
            })?;
            self.unpack(&mut document, &instance, &remap)?;
            ids.iter_mut()
                .chain(&mut tops)
                .for_each(|id| *id = remap.of(id).unwrap_or_else(|| id.clone()));
        }
        ids.retain(|id| document.contains(id));
        // The parts that were not asked for are still where they were.
        ids.iter().for_each(|id| _ = back.0.remove(id));
        for id in ids.iter().filter(|_| !back.0.is_empty()) {
            document.edit(id, |entity| back.apply(entity, "", &self.schema))?;
        }
        Ok(Lifted {
            document,
            ids,
            tops,
        })
    }

    /// Has the copy `id` of an entity stand, with no parent, where that entity is in the world.
    fn unparent(&self, document: &mut Document, id: &EntityId, key: Key) -> Result<(), Refusal> {
        let (node, old) = (&self.view()[key], self.view()[key].placement());
        let is_pinned = self
            .view()
            .lineage(key)
            .any(|key| self.view()[key].component::<Screen>().is_some());
        let new = if is_pinned {
            old
        } else {
            placed_like(old, node.transform(), node.z())
        };
        document.edit(id, |entity| entity.set("parent", None))?;
        place(document, id, old, new)
    }

    pub(super) fn duplicate(&mut self, by: Vec2) -> Result<(), Refusal> {
        let tops = self.tops();
        let mut lifted = self.lift(&tops)?;
        for (id, &key) in lifted.tops.iter().zip(&tops) {
            let parent = self.view()[key]
                .parent
                .map(|parent| &self.view()[parent].id)
                .filter(|id| !id.is_root());
            lifted.document.edit(id, |entity| {
                entity.set("parent", parent.map(|id| (**id).into()))
            })?;
            let mover = self.mover(key);
            place(
                &mut lifted.document,
                id,
                self.view()[key].placement(),
                mover.after(Motion::Move(by)),
            )?;
        }
        let last = self.subtrees(&tops).pop().unwrap_or_default();
        let next = self.current_mut()?.after(first_part(&last)).cloned();
        self.graft(&lifted, next.as_ref(), |_| false)
    }

    pub(super) fn paste(&mut self, text: &str, at: Option<Vec2>) -> Result<(), Refusal> {
        self.refresh_view();
        let text = text.trim_start_matches('\u{feff}');
        if let Ok(Value::List(components)) = format!("[{text}\n]").parse()
            && components.iter().all(|value| value.name().is_some() && value.field("entities").is_none())
            && components.iter().any(|value| !matches!(value, Value::Name(name) if !self.schema.components.contains_key(name)))
        {
            let selection = Arc::clone(&self.selection);
            return selection.iter().try_for_each(|id| components.iter().try_for_each(|component| self.merge(id, component)));
        }
        let file = scene_in(text)?;
        let (mut document, draft) = (
            Document::read(&file)?,
            self.drafter()
                .text(file)
                .map_err(|failure| Refusal::because(failure.to_string()))?,
        );
        let (nodes, ids) = (
            draft.resolved().nodes(),
            Vec::from_iter(document.entities().map(|(id, _)| id.clone())),
        );
        let tops = Vec::from_iter(
            ids.iter()
                .filter(|id| nodes.get(*id).is_some_and(|node| node.parent.is_none()))
                .cloned(),
        );
        let placement = |id: &EntityId| {
            nodes
                .get_index_of(id)
                .and_then(|index| draft.component::<Placement>(index))
                .copied()
                .unwrap_or_default()
        };
        let spread = tops.iter().fold(bevy_math::Rect::EMPTY, |all, id| {
            all.union_point(placement(id).position)
        });
        // The one nearest to the middle lands on the point, so that what was on a grid stays on it.
        let nearest = tops.iter().map(|id| placement(id).position).min_by(|a, b| {
            a.distance(spread.center())
                .total_cmp(&b.distance(spread.center()))
        });
        let shift = at
            .zip(nearest)
            .map_or(Vec2::ZERO, |(at, nearest)| at - nearest);
        for id in &tops {
            document.edit(id, |entity| entity.set("parent", None))?;
            place(
                &mut document,
                id,
                placement(id),
                Placement {
                    position: placement(id).position + shift,
                    ..placement(id)
                },
            )?;
        }
        // A kept entity is one and the same in every scene, and what was cut is no copy.
        let was_cut = self
            .cut
            .take()
            .is_some_and(|cut| cut.lines().eq(text.lines()));
        let kept = draft
            .resolved()
            .at_or_under(|_, node| node.persist == Some(Persist::Keep));
        let keeps_id =
            |id: &EntityId| was_cut || nodes.get_index_of(id).is_some_and(|index| kept[index]);
        self.graft(
            &Lifted {
                document,
                ids,
                tops,
            },
            None,
            keeps_id,
        )
    }

    pub(super) fn is_named_by_prefab(&self, entity: &Authored) -> bool {
        let draft = entity
            .prefab()
            .and_then(|prefab| self.drafter().file(&FileName::Prefab(prefab)).ok());
        draft.is_some_and(|draft| draft.resolved().label(0) != "root")
    }

    /// Adds copies to the current file, and selects them. Those that may keep their id do, if it is free.
    fn graft(
        &mut self,
        lifted: &Lifted,
        next: Option<&EntityId>,
        keeps_id: impl Fn(&EntityId) -> bool,
    ) -> Result<(), Refusal> {
        let (mut remap, mut document) = (Remap::default(), self.current_mut()?.clone());
        for old in &lifted.ids {
            let is_taken = |id: &str| document.contains(id) || self.view().key(id).is_some();
            let new = match keeps_id(old) && !is_taken(old) {
                true => old.clone(),
                false => super::new_entity::fresh_id(old, |id| {
                    is_taken(id) || lifted.document.contains(id)
                }),
            };
            document.insert_copy(new.clone(), (&lifted.document, old), next)?;
            // Its new id would make a poor label.
            document.edit(&new, |copy| {
                if copy.get("name").is_none() && new != *old && !self.is_named_by_prefab(copy) {
                    copy.set("name", Some((**old).into()));
                }
            })?;
            remap.0.insert(old.clone(), new);
        }
        let home = self.current.as_ref().map_or("", FileName::name);
        remap.0.values().try_for_each(|id| {
            document.edit(id, |entity| remap.apply(entity, home, &self.schema))
        })?;
        *self.current_mut()? = document;
        self.select(lifted.tops.iter().filter_map(|id| remap.of(id)));
        Ok(())
    }
}

pub(super) fn blank(file: &FileName) -> Document {
    Content::blank(&file.clone().into())
        .document()
        .expect("a blank file reads")
        .clone()
}

/// Writes the fields of an entity's `Transform` that differ.
pub(super) fn place(
    document: &mut Document,
    id: &EntityId,
    old: Placement,
    new: Placement,
) -> Result<(), Refusal> {
    let fields = differences(old, new);
    if !fields.is_empty() {
        document.edit(id, |entity| {
            entity.merge_component(&Value::named("Transform", fields))
        })?;
    }
    Ok(())
}

/// Some text as a scene with entities. It may be only their lines, as they are copied from a text editor.
fn scene_in(text: &str) -> Result<TextFile, Refusal> {
    let is_bare = segue_format::Reader::new(text, 0).peek() == b'"';
    let file = TextFile::new(
        "the clipboard",
        if is_bare {
            format!("(entities: {{{text}\n}})")
        } else {
            text.to_owned()
        },
    );
    match Outline::read(file.clone()) {
        Ok(outline) if !outline.entries.is_empty() => Ok(file),
        Err(problem) if is_bare || text.contains("entities") => Err(problem.into()),
        _ => Err(Refusal::because(
            "the clipboard holds no entities or components",
        )),
    }
}
