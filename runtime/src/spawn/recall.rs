//! Matches what is remembered of a scene with the entities that its file has now.

use std::sync::Arc;

use foldhash::HashMap;
use segue_format::SceneName;

use crate::load::Template;
use crate::persist::{Memory, Misfit, SceneMemory};

#[derive(Default)]
pub(crate) struct Recall {
    pub memory: Arc<SceneMemory>,
    /// From the index of an entity that has changed to that of its memory.
    changed: HashMap<usize, usize>,
    /// The entities that are not to be spawned.
    pub gone: Vec<usize>,
}

impl Recall {
    pub fn new(
        memory: Arc<SceneMemory>,
        scene: &SceneName,
        template: &Template,
        misfits: &mut Vec<Misfit>,
    ) -> Self {
        let nodes = template.resolved.nodes();
        let mut gone: Vec<_> = memory
            .absent
            .iter()
            .filter_map(|absent| nodes.get_index_of(&absent.id))
            .collect();
        let mut changed = HashMap::default();
        let mut unflagged = Vec::new();
        let is_flagged = |index| {
            template
                .resolved
                .lineage(index)
                .any(|above| nodes[above].persist.is_some())
        };
        for (place, entity) in memory.entities.iter().enumerate() {
            match nodes.get_index_of(&entity.id) {
                None => misfits.push(Misfit::new(
                    scene,
                    &entity.id,
                    "its scene does not have it any more",
                )),
                Some(index) if !is_flagged(index) && entity.new_parent().is_none() => {
                    unflagged.push((index, place))
                }
                Some(index) if entity.destroyed => gone.push(index),
                Some(index) => _ = changed.insert(index, place),
            }
        }
        // One that the game put under a remembered entity has taken its children along.
        for (index, place) in unflagged {
            if template
                .resolved
                .lineage(index)
                .any(|above| changed.contains_key(&above))
            {
                changed.insert(index, place);
            } else {
                misfits.push(Misfit::new(
                    scene,
                    &memory.entities[place].id,
                    "it is not flagged `Remember` any more",
                ));
            }
        }
        Self {
            memory,
            changed,
            gone,
        }
    }

    #[inline]
    pub fn of(&self, index: usize) -> Option<&Memory> {
        Some(&self.memory.entities[*self.changed.get(&index)?])
    }

    /// Each entity that has changed, by its index, in file order.
    pub fn all(&self) -> Vec<(usize, &Memory)> {
        let mut all: Vec<_> = self
            .changed
            .iter()
            .map(|(&index, &place)| (index, &self.memory.entities[place]))
            .collect();
        all.sort_by_key(|&(index, _)| index);
        all
    }
}
