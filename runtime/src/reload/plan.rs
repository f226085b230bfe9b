//! Compares a loaded scene's template with a newer one. It needs no world.

use bevy_ecs::entity::Entity;

use super::amendment::Amendment;
use crate::load::{Held, Ready, Template};
use crate::persist::{Authored, Birthplace};
use crate::types::Types;

pub(super) struct Plan {
    pub scene: Entity,
    pub old: Held<Template>,
    /// For each new entity, the index of the old one with its id.
    pub twins: Vec<Option<u32>>,
    /// The old entities that have none.
    pub deleted: Vec<usize>,
    /// By the new index.
    pub amendments: Vec<(usize, Amendment)>,
    pub state: Amendment,
    /// Whether any text does. Saving what had been reloaded unsaved is no news.
    pub differs: bool,
}

impl Plan {
    pub fn new(scene: Entity, old: Held<Template>) -> Self {
        Self {
            scene,
            old,
            twins: Vec::new(),
            deleted: Vec::new(),
            amendments: Vec::new(),
            state: Amendment::default(),
            differs: false,
        }
    }

    pub fn compare(&mut self, ready: &Ready, types: &Types) {
        let (old, new) = (&*self.old, &*ready.template);
        let (before, after) = (old.resolved.nodes(), new.resolved.nodes());
        let twin = |(index, id)| match before.get_index(index) {
            Some((same, _)) if same == id => Some(index as u32),
            _ => before.get_index_of(id).map(|twin| twin as u32),
        };
        self.twins = after.keys().enumerate().map(twin).collect();
        let mut stays = vec![false; before.len()];
        let birthplace = Birthplace::Scene(ready.name.clone());
        for (index, twin) in self
            .twins
            .iter()
            .enumerate()
            .filter_map(|(index, twin)| Some((index, (*twin)? as usize)))
        {
            stays[twin] = true;
            let is_same = after[index]
                .parent
                .map(|parent| self.twins[parent as usize])
                == before[twin].parent.map(Some)
                && after[index].persist == before[twin].persist
                && new.resolved.label(index) == old.resolved.label(twin)
                && new.has_same_components(index, old, twin);
            if !is_same {
                let [old, new] = [(old, twin), (new, index)]
                    .map(|(template, index)| Authored::of(template, index, &birthplace, types));
                let amendment = Amendment::between(&old, &new, types);
                self.amendments
                    .extend((!amendment.is_empty()).then_some((index, amendment)));
            }
        }
        let [before_texts, after_texts] =
            [old, new].map(|template| template.resolved.outlines().map(|outline| &outline.file));
        self.differs = before_texts.ne(after_texts);
        self.deleted = (0..before.len()).filter(|&index| !stays[index]).collect();
        self.state = Amendment::of_components(old.state(), new.state(), types);
    }

    /// Whether some entity has another place in the file, or among its siblings.
    pub fn reorders(&self) -> bool {
        let has_shifted = (0..)
            .zip(&self.twins)
            .any(|(index, &twin)| twin != Some(index));
        has_shifted
            || self
                .amendments
                .iter()
                .any(|(_, amendment)| amendment.parent.is_some())
    }
}
