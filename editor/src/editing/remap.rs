//! New ids for some entities, and what one entity's addresses become with them.

use foldhash::HashMap;
use segue_format::schema::{Reference, Within};
use segue_format::{Address, Authored, EntityId, Schema};

use super::Refusal;
use super::references::first_part;

/// New ids for some entities. What is inside one of them follows it.
#[derive(Default)]
pub(super) struct Remap(pub HashMap<EntityId, EntityId>);

impl Remap {
    pub fn single(old: EntityId, new: EntityId) -> Self {
        Self([(old, new)].into_iter().collect())
    }

    pub fn of(&self, id: &str) -> Option<EntityId> {
        let mut ends = id
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([id.len()])
            .rev();
        ends.find_map(|end| {
            let new = self.0.get(&id[..end])?;
            Some(
                id.get(end + 1..)
                    .map_or_else(|| new.clone(), |inner| new.join(&inner.into())),
            )
        })
    }

    /// Applies it to all that an entity says of the other entities of its file, which is called `home`.
    pub fn apply(&self, entity: &mut Authored, home: &str, schema: &Schema) {
        schema.in_entity(entity.as_value_mut(), &mut |reference| {
            if let Reference::Address(text, within) = reference
                && (within == Within::Own || within == Within::Scene(home))
                && let Some(id) = self.in_file(text, home)
            {
                *text = id.to_string();
            }
        });
    }

    /// The same for an entity that moves into a prefab, where a door's `at` still means an id in a scene.
    /// It is refused if it refers to something that stays behind, by an id that the prefab `has` too.
    pub fn localize(
        &self,
        entity: &mut Authored,
        home: &str,
        schema: &Schema,
        has: impl Fn(&str) -> bool,
    ) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        schema.in_entity(entity.as_value_mut(), &mut |reference| {
            let Reference::Address(text, Within::Own) = reference else {
                return;
            };
            match self.in_file(text, home) {
                Some(id) => *text = id.to_string(),
                None if text != "." && has(first_part(text)) => {
                    outcome = Err(Refusal::Captured(text.clone(), "the prefab".into()))
                }
                None => {}
            }
        });
        outcome
    }

    fn in_file(&self, address: &str, home: &str) -> Option<EntityId> {
        let Address { scene, id } = address.into();
        self.of(&id)
            .filter(|_| scene.is_none_or(|scene| *scene == *home))
    }
}
