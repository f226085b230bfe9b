//! Spawns a template's entities, each in one insertion, all at once or a few in each frame.

use std::sync::Arc;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{EntityId, Persist, SceneName};

use super::bundle::Parcel;
use super::recall::Recall;
use crate::deadline::Deadline;
use crate::directory::Directory;
use crate::load::{Held, Holds, Loader, Shelf, Template};
use crate::persist::{Authored, Birthplace, Keep, Origin, Outcome};
use crate::scene::{DrawOrder, Id, Kept, Members, Owner};

/// What became of one of a template's entities.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// It has not been spawned: not yet, or because a kept entity stands for its parent and has
    /// brought its own children.
    Skipped,
    /// It was destroyed, or is elsewhere.
    Gone,
    /// A kept entity of its id is alive already.
    StoodFor(Entity),
    /// This one has been carried in, and takes its place.
    Guest(Entity),
    /// The same, and it is the very entity, with those of its children that are left.
    Home(Entity),
    Own(Entity),
    Kept(Entity),
}

/// Where a template's entities go.
pub(crate) struct Site {
    pub scene: Entity,
    pub name: SceneName,
    /// How far the roots are moved.
    pub offset: Vec2,
    pub first_order: u64,
}

pub(crate) struct Spawner {
    pub template: Held<Template>,
    pub site: Site,
    birthplace: Birthplace,
    keeper: Entity,
    pub fates: Vec<Fate>,
    pub recall: Recall,
    /// How many have had their turn, parents first.
    done: usize,
}

impl Fate {
    /// For an entity that is in `scene` already, with the id of one in its file.
    pub fn of_guest(world: &World, guest: Entity, scene: &SceneName) -> Self {
        match Origin::of(world, guest)
            .as_ref()
            .map(|origin| &origin.authored.birthplace)
        {
            Some(Birthplace::Scene(home)) if home == scene => Self::Home(guest),
            _ => Self::Guest(guest),
        }
    }
}

impl Spawner {
    /// No scene spawns another entity with the id of one that is flagged to be kept.
    pub fn new(
        world: &World,
        template: Held<Template>,
        birthplace: Birthplace,
        site: Site,
    ) -> Self {
        let (directory, nodes) = (world.resource::<Directory>(), template.resolved.nodes());
        let mut fates = vec![Fate::Skipped; nodes.len()];
        let mut stand_aside = |index: Option<usize>, kept: Option<&Entity>| {
            if let Some((index, &kept)) = index
                .zip(kept)
                .filter(|&(_, &kept)| world.get::<Keep>(kept).is_some())
            {
                fates[index] = Fate::StoodFor(kept);
            }
        };
        // From whichever side has fewer.
        match nodes.len() < directory.kept.len() {
            true => nodes
                .keys()
                .enumerate()
                .for_each(|(index, id)| stand_aside(Some(index), directory.kept.get(id))),
            false => directory
                .kept
                .iter()
                .for_each(|(id, kept)| stand_aside(nodes.get_index_of(id), Some(kept))),
        }
        Self {
            template,
            site,
            birthplace,
            keeper: directory.keeper,
            fates,
            recall: Recall::default(),
            done: 0,
        }
    }

    /// Goes on until the deadline, and says whether all are done.
    pub fn advance(&mut self, world: &mut World, deadline: Deadline) -> bool {
        let (shelf, template) = (
            world.resource::<Loader>().shelf.clone(),
            self.template.clone(),
        );
        let mut scratch = BundleScratch::default();
        let (order, is_scene) = (
            template.resolved.parents_first(),
            matches!(self.birthplace, Birthplace::Scene(_)),
        );
        Members::set_spawning(world, self.site.scene, is_scene);
        for &index in deadline.ration(&order[self.done..]) {
            self.done += 1;
            if self.fates[index as usize] == Fate::Skipped {
                self.fates[index as usize] =
                    self.consider(world, &shelf, &mut scratch, index as usize);
            }
        }
        Members::set_spawning(world, self.site.scene, false);
        self.done == order.len()
    }

    fn consider(
        &mut self,
        world: &mut World,
        shelf: &Shelf,
        scratch: &mut BundleScratch,
        index: usize,
    ) -> Fate {
        let (id, node) = self
            .template
            .resolved
            .nodes()
            .get_index(index)
            .expect("the index of a node");
        let flagged = node.persist == Some(Persist::Keep);
        let has_moved = self
            .recall
            .of(index)
            .is_some_and(|memory| memory.parent.is_some());
        let above = node
            .parent
            .filter(|_| !has_moved)
            .map(|parent| self.fates[parent as usize]);
        let (parent, kept) = match above {
            None => (None, flagged),
            Some(Fate::Skipped) => return Fate::Skipped,
            Some(Fate::Gone | Fate::Home(_)) => return Fate::Gone,

            Some(Fate::Guest(guest)) if brings_or_lost(world, guest, id) => return Fate::Skipped,
            Some(Fate::Own(parent) | Fate::Guest(parent)) => (Some(parent), flagged),
            Some(Fate::Kept(parent) | Fate::StoodFor(parent)) => (Some(parent), true),
        };
        if kept
            && let Some(living) = world
                .resource::<Directory>()
                .living_kept(world.entities(), id)
        {
            Fate::StoodFor(living)
        } else if matches!(above, Some(Fate::StoodFor(_))) && !flagged {
            Fate::Skipped
        } else if parent.is_some_and(|parent| !world.entities().contains_spawned(parent)) {
            Fate::Gone
        } else if kept {
            Fate::Kept(self.spawn(Parcel::new(world, scratch), shelf, index, parent, true))
        } else {
            Fate::Own(self.spawn(Parcel::new(world, scratch), shelf, index, parent, false))
        }
    }

    #[inline]
    fn spawn(
        &self,
        mut parcel: Parcel,
        shelf: &Shelf,
        index: usize,
        parent: Option<Entity>,
        is_kept: bool,
    ) -> Entity {
        let (template, site, types) = (&*self.template, &self.site, &*shelf.types);
        let (id, parts) = (
            &template.resolved.nodes().keys()[index],
            template.parts(index as u32),
        );
        let memory = self.recall.of(index);
        let mut transform = match memory {
            Some(memory) => parcel.push_changed(types, parts, &memory.changes, &site.name, id),
            None => parcel.push_parts(types, parts),
        };
        match parent {
            Some(parent) => parcel.push(ChildOf(parent)),
            None if memory.is_some_and(|memory| memory.new_parent().is_some()) => {}
            None => transform.translation += site.offset.extend(0.0),
        }
        // Given now, so that the first child does not move its parent to another table.
        if let count @ 1.. = template.family.children(index).len() {
            parcel.push(Children::with_capacity(count));
        }
        let name = memory.and_then(|memory| memory.changes.name.as_deref());
        parcel.push(Name::new(
            name.unwrap_or(template.resolved.label(index)).to_owned(),
        ));
        parcel.push(transform);
        parcel.push(Id(id.clone()));
        parcel.push(DrawOrder(site.first_order + index as u64));
        parcel.push(Owner(if is_kept { self.keeper } else { site.scene }));
        if is_kept {
            parcel.push(Kept {
                source: site.name.clone(),
            });
            parcel.push(Holds::of(template.files_of(index, types), shelf));
        }
        if is_kept || matches!(self.birthplace, Birthplace::Prefab(..)) {
            let authored = Arc::new(Authored::of(template, index, &self.birthplace, types));
            parcel.push_flags(authored.is_kept, authored.remember.clone());
            parcel.push(Origin {
                authored,
                offset: site.offset,
            });
        }
        let (entity, world) = parcel.deliver(None);
        if memory.is_some() {
            world.resource_mut::<Outcome>().restored.push(entity);
        }
        entity
    }
}

/// Whether a child that a scene gives to a guest is the guest's own affair.
fn brings_or_lost(world: &World, guest: Entity, child: &EntityId) -> bool {
    let is_inside = |Id(id): &Id| {
        child
            .strip_prefix(&**id)
            .is_some_and(|rest| rest.starts_with('/'))
    };
    world.get(guest).is_some_and(is_inside)
        || world
            .get::<Origin>(guest)
            .is_none_or(|origin| origin.authored.has_child(child))
}
