//! Shows an edit in the running game before its file has been read again.

use bevy_ecs::prelude::*;
use segue_format::SceneName;

use super::amendment::Amendment;
use crate::directory::Directory;
use crate::load::{Loader, Template};

/// Amends the components of the entities that both templates have, in each loaded copy of `scene`.
pub(crate) fn ahead(world: &mut World, scene: &SceneName, old: &Template, new: &Template) {
    let types = world.resource::<Loader>().shelf.types.clone();
    for (id, index) in new.resolved.nodes().keys().zip(0..) {
        let Some(twin) = old.resolved.nodes().get_index_of(id) else {
            continue;
        };
        let amendment = Amendment::of_components(old.parts(twin as u32), new.parts(index), &types);
        let copies = world
            .resource::<Directory>()
            .scenes
            .iter()
            .filter(|copy| copy.name == *scene);
        let live =
            copies.filter_map(|copy| Some((copy.own(world, copy.index_of(id)?)?, copy.offset)));
        for (entity, offset) in Vec::from_iter(live) {
            let is_root = amendment.detach(world, entity);
            amendment.apply(world, entity, None, is_root, offset);
        }
    }
    crate::components::propagate(world);
}
