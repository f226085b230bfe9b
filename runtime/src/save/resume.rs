//! Puts a save onto a stage that has been emptied, level by level.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use segue_format::{Address, SceneName, Value};

use super::{Opened, Saves, reset_resources};
use crate::components::attach;
use crate::directory::Directory;
use crate::persist::carry::{self, Loan, Loans, Move, Owed, OwedLoan};
use crate::persist::{Memories, Misfit, Outcome, Stray};

use crate::spawn::{self, Spot};

impl Opened {
    /// All that comes before the scenes.
    pub fn begin(&mut self, world: &mut World) {
        let save = &mut self.save;
        crate::reload::review_all(world);
        world
            .resource_mut::<Outcome>()
            .misfits
            .append(&mut self.misfits);
        world.resource_mut::<Saves>().played = save.header.played().as_secs_f64();
        let remembered = std::mem::take(&mut save.remembered).into_iter();
        world.insert_resource(Memories(
            remembered
                .map(|(scene, memory)| (scene, Arc::new(memory)))
                .collect(),
        ));
        reset_resources(world, &save.resources);
        let mut directory = world.resource_mut::<Directory>();
        directory.serial = directory.serial.max(save.serial);
        let (keeper, mut place) = (directory.keeper, 0);
        for tree in Stray::trees(&save.kept) {
            let spawned = spawn::strays(world, tree, keeper, None);
            self.orphans
                .extend((!tree[0].parent.is_empty()).then_some((spawned[0], place)));
            world.resource_mut::<Outcome>().restored.extend(spawned);
            place += tree.len();
        }
    }

    /// Has what the save holds of a scene ready to be recalled. Returns where it goes, and its `state`.
    pub fn prepare(
        &mut self,
        world: &mut World,
        scene: &SceneName,
        spot: Spot,
    ) -> (Spot, Vec<Value>) {
        let Some(staged) = self
            .save
            .stack
            .iter_mut()
            .find(|staged| (staged.level, &staged.scene) == (spot.level, scene))
        else {
            return (spot, Vec::new());
        };
        world
            .resource_mut::<Memories>()
            .0
            .insert(scene.clone(), Arc::new(std::mem::take(&mut staged.memory)));
        (
            Spot {
                offset: staged.offset,
                is_streamed: staged.streamed,
                ..spot
            },
            std::mem::take(&mut staged.state),
        )
    }

    /// Once a level has been spawned. For the last, returns where the travelers are to be put, if anywhere.
    pub fn link(&mut self, world: &mut World, level: usize) -> Option<Address> {
        let kept = &self.save.kept;
        self.orphans.retain(|&(entity, place)| {
            !crate::find(world, kept[place].parent.clone())
                .is_some_and(|parent| attach(world, entity, Some(parent)))
        });
        if level + 1 < self.levels_count() {
            return None;
        }
        let orphans = self.orphans.iter().map(|&(_, place)| &kept[place]);
        let misfit = |stray: &Stray| {
            Misfit::new(
                &"".into(),
                &stray.id,
                format!("it cannot go under \"{}\" any more", stray.parent),
            )
        };
        world
            .resource_mut::<Outcome>()
            .misfits
            .extend(orphans.map(misfit));
        restore_loans(world);
        // What was lent to an overlay is due at once.
        carry::give_back(world, level);
        carry::move_back(world, level);

        let at = Some(self.save.at.clone()).filter(|at| !at.is_empty())?;
        if crate::find(world, at.clone()).is_none() {
            let misfit = Misfit::new(
                at.scene.as_ref().unwrap_or(&self.save.header.scene),
                &at.id,
                "there is no such place to resume at",
            );
            world.resource_mut::<Outcome>().misfits.push(misfit);
        }
        Some(at)
    }
}

/// Takes over what the save's entities are [`Owed`].
fn restore_loans(world: &mut World) {
    let mut owed = world.query_filtered::<Entity, (With<Owed>, Allow<Disabled>)>();
    for entity in Vec::from_iter(owed.iter(world)) {
        let Owed { loans, moves } = world.entity_mut(entity).take().unwrap_or_default();
        let directory = world.resource::<Directory>();
        let lent = loans.into_iter().filter_map(
            |OwedLoan {
                 level,
                 home,
                 parent,
                 was_carried,
             }| {
                let homes = directory
                    .scenes
                    .iter()
                    .filter(|scene| scene.name == home && scene.level < level);
                let home = homes
                    .max_by_key(|scene| scene.level)
                    .or_else(|| directory.level(level.checked_sub(1)?).next())?;
                let parent = directory.inside(world.entities(), home, &parent);
                Some(Loan {
                    level,
                    entity,
                    home: home.entity,
                    parent,
                    was_carried,
                })
            },
        );
        let lent = Vec::from_iter(lent);
        let mut loans = world.resource_mut::<Loans>();
        loans.lent.extend(lent);
        loans
            .moved
            .extend(moves.into_iter().map(|(level, position)| Move {
                level,
                traveler: entity,
                position,
            }));
    }
}
