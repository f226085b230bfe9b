//! Reads a save, and loads all that resuming it needs. Nothing on stage is touched.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use foldhash::HashMap;
use futures_util::future::try_join_all;
use segue_format::{Cause, FileName, Rename, SceneName};

use super::Saves;
use super::file::{Save, Staged};
use crate::components::{Placement, StreamAnchor};
use crate::load::{Batch, Held, Job, Loader, Order, Part, Shelf, Tally, Template, item, turn};
use crate::persist::{self, Library, Misfit, SceneMemory, Stray};
use crate::setup::Settings;
use crate::stage::Failure;
use crate::stream::Outlook;
use crate::types::Types;

/// A save that fits the project as it is now, as far as that goes.
pub(crate) struct Opened {
    pub(super) save: Save,
    pub(super) misfits: Vec<Misfit>,
    /// The kept entities that wait for a parent's scene, by their places in the save.
    pub(super) orphans: Vec<(Entity, usize)>,
}

pub(crate) fn open(
    world: &World,
    slot: &str,
    tally: Arc<Tally>,
) -> Job<Result<(Batch, Option<Box<Opened>>), Failure>> {
    let (loader, slot) = (world.resource::<Loader>(), slot.to_owned());
    let (shelf, desk) = (loader.shelf.clone(), world.resource::<Saves>().desk.clone());
    let renames = world.resource::<Settings>().0.renames.clone();
    Job::new(loader.threads, async move {
        turn().await;
        let mut opened =
            Opened::fit(Save::read(&desk.read(&slot)?)?, &renames, &shelf, &tally).await?;
        let batch = opened.load(&shelf, &tally).await?;
        Ok((batch, Some(Box::new(opened))))
    })
}

/// None for a file that is not there. A broken one is an error, since mending it brings all back.
pub(super) async fn templates(
    files: BTreeSet<FileName>,
    shelf: &Shelf,
    tally: &Tally,
) -> Result<HashMap<FileName, Option<Held<Template>>>, Failure> {
    let loads = files.into_iter().map(async |file| {
        match item(&shelf.templates, &file, shelf.template(&file), tally).await {
            Err(Failure::Named(Cause::Unknown { .. })) => Ok((file, None)),
            loaded => loaded.map(|template| (file, Some(template))),
        }
    });
    Ok(try_join_all(Vec::from_iter(loads))
        .await?
        .into_iter()
        .collect())
}

impl Opened {
    pub(super) async fn fit(
        mut save: Save,
        renames: &[Rename],
        shelf: &Shelf,
        tally: &Tally,
    ) -> Result<Self, Failure> {
        save.follow(renames, || shelf.types.saved_schema())?;
        let mut files: BTreeSet<_> = save
            .stack
            .iter()
            .map(|staged| FileName::Scene(staged.scene.clone()))
            .collect();
        for (_, strays) in save.strays_mut() {
            files.extend(
                strays
                    .iter()
                    .filter_map(|stray| Some(stray.from.as_ref()?.file())),
            );
        }
        let templates = templates(files, shelf, tally).await?;
        let mut misfits = Vec::new();
        save.stack = existing(std::mem::take(&mut save.stack), &templates, &mut misfits)?;
        let mut library = Library::new(&shelf.types, templates);
        for (scene, strays) in save.strays_mut() {
            persist::refit(strays, &scene, &mut library, &mut misfits);
        }
        Ok(Self {
            save,
            misfits,
            orphans: Vec::new(),
        })
    }

    /// Loads the stack, and adds to it the scenes that now come with its own.
    async fn load(&mut self, shelf: &Shelf, tally: &Tally) -> Result<Batch, Failure> {
        let (top, save) = (self.levels_count() - 1, &mut self.save);
        let kept = SceneMemory {
            strays: save.kept.clone(),
            ..SceneMemory::default()
        };
        let memories = save
            .stack
            .iter()
            .map(|staged| staged.memory.clone())
            .chain([kept]);
        let mut highest_first = Vec::from_iter(&save.stack);
        highest_first.sort_by_key(|staged| std::cmp::Reverse(staged.level));
        let order = Order {
            files: highest_first
                .iter()
                .map(|staged| FileName::Scene(staged.scene.clone()))
                .collect(),
            memories: memories.map(Arc::new).collect(),
            outlook: Some(Outlook {
                at: Some(save.at.clone()).filter(|at| !at.is_empty()),
                anchors: save
                    .kept
                    .iter()
                    .filter_map(|stray| anchor(stray, &shelf.types))
                    .collect(),
                memory: Arc::new(highest_first[0].memory.clone()),
                ..Outlook::default()
            }),
            ..Order::default()
        };
        let batch = order.load(shelf, tally).await?;
        if let Some((room, offset)) = batch
            .iter()
            .find_map(|ready| Some((ready.name.clone(), ready.room?)))
        {
            save.add(Staged {
                scene: room,
                level: top,
                offset,
                streamed: true,
                ..Staged::default()
            });
        }
        let mut next = 0;
        while let Some(Staged {
            scene,
            level,
            offset,
            streamed,
            removed,
            ..
        }) = save.stack.get(next)
        {
            let companions = batch
                .iter()
                .filter(|ready| ready.name == *scene)
                .flat_map(|ready| &ready.template.header().with);
            let companions = companions
                .map(|name| name.value.clone())
                .filter(|name| !removed.contains(name));
            let staged = |scene| Staged {
                scene,
                level: *level,
                offset: *offset,
                streamed: *streamed,
                ..Staged::default()
            };
            Vec::from_iter(companions.map(staged))
                .into_iter()
                .for_each(|companion| save.add(companion));
            next += 1;
        }
        Ok(batch)
    }

    pub(super) fn levels_count(&self) -> usize {
        self.save
            .stack
            .iter()
            .map(|staged| staged.level + 1)
            .max()
            .unwrap_or(0)
    }

    /// The scenes of each level, bottom first.
    pub fn levels(&self) -> Vec<Vec<SceneName>> {
        let scenes = |level| {
            self.save
                .stack
                .iter()
                .filter(|staged| staged.level == level)
                .map(|staged| staged.scene.clone())
                .collect()
        };
        (0..self.levels_count()).map(scenes).collect()
    }
}

impl Save {
    /// Unless its level has it.
    fn add(&mut self, mut new: Staged) {
        if self
            .stack
            .iter()
            .all(|staged| (staged.level, &staged.scene) != (new.level, &new.scene))
        {
            new.memory = self.remembered.remove(&new.scene).unwrap_or_default();
            self.stack.push(new);
        }
    }
}

/// The stack without the added scenes that have gone, with its levels numbered from zero.
fn existing(
    stack: Vec<Staged>,
    templates: &HashMap<FileName, Option<Held<Template>>>,
    misfits: &mut Vec<Misfit>,
) -> Result<Vec<Staged>, Failure> {
    let mut left = Vec::<Staged>::new();
    for (level, scenes) in stack.chunk_by(|a, b| a.level == b.level).enumerate() {
        for (index, staged) in scenes.iter().enumerate() {
            let file = FileName::Scene(staged.scene.clone());
            match templates[&file] {
                None if index == 0 => return Err(Cause::Invalid(format!("the save is in the scene \"{}\", which has gone; if it was renamed, add that to the project's `renames`", staged.scene)).into()),
                None => misfits.push(Misfit::new(
                    &staged.scene,
                    &"".into(),
                    "the project has no such scene any more",
                )),
                Some(_)
                    if scenes[..index]
                        .iter()
                        .any(|earlier| earlier.scene == staged.scene) => {}
                Some(_) => left.push(Staged {
                    level,
                    ..staged.clone()
                }),
            }
        }
    }
    Ok(left)
}

/// The position and the radius of a kept anchor.
fn anchor(stray: &Stray, types: &Types) -> Option<(bevy_math::Vec2, f32)> {
    let parts = stray.changes.apply(
        types,
        stray.authored.iter().flat_map(|authored| &authored.parts),
        drop,
    );
    let radius = parts
        .iter()
        .find_map(Part::downcast_ref::<StreamAnchor>)?
        .radius;
    let place = parts
        .iter()
        .find_map(Part::downcast_ref::<Placement>)
        .copied()
        .unwrap_or_default();
    Some((place.position + stray.offset, radius))
}
