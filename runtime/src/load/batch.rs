//! Loads a scene or a prefab together with all that it needs.

use std::sync::Arc;

use bevy_math::Vec2;
use foldhash::HashSet;
use futures_util::future::{FutureExt, try_join_all};
use indexmap::{IndexMap, IndexSet};
use segue_format::{FileName, SceneName};

use super::cache::{Cache, Weighed};
use super::{Asset, Held, Shelf, Tally, Template, job};
use crate::persist::SceneMemory;
use crate::stage::Failure;
use crate::stream::Outlook;

/// What was asked for, and then the scenes that come with it.
pub(crate) type Batch = Vec<Ready>;

/// A scene or a prefab that is ready to be spawned.
#[derive(Clone)]
pub(crate) struct Ready {
    pub name: SceneName,
    pub template: Held<Template>,
    pub holds: Holds,
    /// On what has to stay cached only until it is spawned.
    extras: Holds,
    /// Where it is streamed in, if it is the room in which the travelers arrive.
    pub room: Option<Vec2>,
}

impl Ready {
    pub fn new(name: SceneName, template: Held<Template>) -> Self {
        Self {
            name,
            template,
            holds: Holds::default(),
            extras: Holds::default(),
            room: None,
        }
    }
}

/// Keeps files in the caches for as long as its scene or entity lives.
#[derive(bevy_ecs::component::Component, Clone, Default)]
pub(crate) struct Holds {
    assets: Vec<Held<Asset>>,
    prefabs: Vec<Held<Template>>,
}

impl Holds {
    /// On those of the assets and prefabs that are in the caches, and on those prefabs' assets.
    pub fn of(files: impl Iterator<Item = FileName>, shelf: &Shelf) -> Self {
        let (mut holds, mut open) = (Self::default(), IndexSet::<_>::from_iter(files));
        let mut next = 0;
        while let Some(file) = open.get_index(next) {
            holds.assets.extend(shelf.assets.get(file));
            if let Some(prefab) = shelf.templates.get(file) {
                open.extend(prefab.files().cloned());
                holds.prefabs.push(prefab);
            }
            next += 1;
        }
        holds
    }
}

/// What to load.
#[derive(Default)]
pub(crate) struct Order {
    pub files: Vec<FileName>,
    /// Whether to leave out the scenes that come `with` them.
    pub is_alone: bool,
    /// What will be put back into them, and may name other files.
    pub memories: Vec<Arc<SceneMemory>>,
    /// For scenes that are about to be entered.
    pub outlook: Option<Outlook>,
}

impl Order {
    pub fn of(file: FileName) -> Self {
        Self {
            files: vec![file],
            ..Self::default()
        }
    }

    /// What may soon be wanted comes along, so that it needs no wait then: the prefabs that actions
    /// spawn, and the rooms in range. What is wrong with those does not fail this load.
    pub async fn load(self, shelf: &Shelf, tally: &Tally) -> Result<Batch, Failure> {
        let types = &shelf.types;
        let mut found = Found {
            shelf,
            tally,
            is_alone: self.is_alone,
            seen: HashSet::default(),
            needed: Vec::new(),
            optional: Vec::new(),
        };
        found.follow(self.files, true).await?;
        let mut extras: IndexSet<_> = self
            .memories
            .iter()
            .flat_map(|memory| memory.files(types))
            .collect();
        if let Some(outlook) = &self.outlook {
            if let Some((room, corner)) = outlook.room_of_arrival(&found.needed, types) {
                let first = found.needed.len();
                found.follow([FileName::Scene(room)], true).await?;
                found.needed[first..]
                    .iter_mut()
                    .for_each(|ready| ready.room = Some(corner));
            }
            extras.extend(
                outlook
                    .rooms_in_range(&found.needed, types)
                    .map(FileName::Scene),
            );
        }
        let (assets, texts): (Vec<_>, Vec<_>) =
            extras.iter().cloned().partition(FileName::is_asset);
        found.follow(texts, false).await?;
        let _held_meanwhile = found.assets(&assets).await?;
        let mut batch = found.needed;
        for ready in &mut batch {
            ready.holds = Holds::of(ready.template.files().cloned(), shelf);
        }
        batch[0].extras = Holds::of(extras.into_iter(), shelf);
        Ok(batch)
    }
}

/// The scenes and prefabs of a load so far.
struct Found<'a> {
    shelf: &'a Shelf,
    tally: &'a Tally,
    is_alone: bool,
    seen: HashSet<FileName>,
    needed: Batch,
    optional: Vec<Held<Template>>,
}

impl Found<'_> {
    /// Loads these, and every scene and prefab that they lead to.
    async fn follow(
        &mut self,
        files: impl IntoIterator<Item = FileName>,
        are_needed: bool,
    ) -> Result<(), Failure> {
        let (shelf, tally) = (self.shelf, self.tally);
        let mut next: Vec<_> = files.into_iter().map(|file| (file, are_needed)).collect();
        while !next.is_empty() {
            let new = next
                .drain(..)
                .filter(|(file, _)| self.seen.insert(file.clone()));
            let loads = new.map(async |(file, is_needed)| {
                match item(&shelf.templates, &file, shelf.template(&file), tally).await {
                    Err(failure) if is_needed => Err(failure),
                    loaded => Ok(loaded.ok().map(|template| (file, is_needed, template))),
                }
            });
            let loads: Vec<_> = loads.collect();
            for (file, is_needed, template) in try_join_all(loads).await?.into_iter().flatten() {
                for companion in template.companions() {
                    match companion {
                        FileName::Scene(_) if is_needed && self.is_alone => {}
                        FileName::Scene(_) => next.push((companion, is_needed)),
                        _ => next.push((companion, false)),
                    }
                }
                match is_needed {
                    true => self.needed.push(Ready::new(file.name().into(), template)),
                    false => self.optional.push(template),
                }
            }
        }
        Ok(())
    }

    /// Loads the assets that they name, and `extras`.
    async fn assets(&self, extras: &[FileName]) -> Result<Vec<Option<Held<Asset>>>, Failure> {
        let mut users = IndexMap::new();
        for template in self.needed.iter().map(|ready| &ready.template) {
            template
                .assets()
                .for_each(|asset| _ = users.entry(asset).or_insert(Some(template)));
        }
        for asset in self
            .optional
            .iter()
            .flat_map(|template| template.assets())
            .chain(extras)
        {
            users.entry(asset).or_insert(None);
        }
        self.tally
            .plan(self.needed.len() + self.optional.len(), users.len());
        let loads = users.iter().map(async |(&file, user)| {
            match (
                item(&self.shelf.assets, file, self.shelf.asset(file), self.tally).await,
                user,
            ) {
                (Err(cause), Some(user)) => Err(user.locate(file, cause).into()),
                (loaded, _) => Ok(loaded.ok()),
            }
        });
        try_join_all(loads.collect::<Vec<_>>()).await
    }
}

/// One file, from its cache if it is there.
pub(crate) async fn item<T: Weighed, E>(
    cache: &Cache<T>,
    file: &FileName,
    load: impl Future<Output = Result<T, E>>,
    tally: &Tally,
) -> Result<Held<T>, E> {
    let loaded = match cache.get(file) {
        Some(cached) => Ok(cached),
        None => {
            // Its turn comes before it claims the file, so that no other load waits for it meanwhile.
            if !cache.is_loading(file) {
                job::turn().await;
            }
            tally.begin(file);
            cache.get_or_load(file, job::turn().then(|()| load)).await
        }
    };
    tally.end(file);
    loaded
}
