//! Loads a scene or a prefab together with all that it needs.

use foldhash::HashSet;
use futures_util::future::{FutureExt, try_join_all};
use indexmap::{IndexMap, IndexSet};
use segue_format::{FileName, SceneName};

use super::cache::{Cache, Weighed};
use super::{Asset, Held, Shelf, Tally, Template, job};
use crate::stage::Failure;

/// What was asked for, and then the scenes that come with it.
pub(crate) type Batch = Vec<Ready>;

/// A scene or a prefab that is ready to be spawned.
pub(crate) struct Ready {
    pub name: SceneName,
    pub template: Held<Template>,
    pub holds: Holds,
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

/// The prefabs that a scene's actions spawn come along, so that spawning one needs no wait. What is
/// wrong with them fails that `Spawn`, and not the scene.
pub(super) async fn load(shelf: &Shelf, main: FileName, tally: &Tally) -> Result<Batch, Failure> {
    let is_needed = |file: &FileName| *file == main || matches!(file, FileName::Scene(_));
    let templates = templates(shelf, &main, tally, is_needed).await?;
    let (needed, spawnable): (Vec<_>, Vec<_>) = templates
        .iter()
        .map(|(file, template)| (file, template))
        .partition(|(file, _)| is_needed(file));

    let mut users = IndexMap::new();
    for &(file, template) in needed.iter().chain(&spawnable) {
        for asset in template.assets() {
            users.entry(asset).or_insert((file, template));
        }
    }
    tally.plan(templates.len(), users.len());
    let loads = users.iter().map(async |(&file, &(user, template))| {
        match item(&shelf.assets, file, shelf.asset(file), tally).await {
            Err(cause) if is_needed(user) => Err(template.locate(file, cause)),
            loaded => Ok(loaded.ok()),
        }
    });
    let _held_meanwhile = try_join_all(loads.collect::<Vec<_>>()).await?;

    let ready = |&(file, template): &(&FileName, &Held<Template>)| Ready {
        name: file.name().into(),
        template: template.clone(),
        holds: Holds::of(template.files().cloned(), shelf),
    };
    Ok(needed.iter().map(ready).collect())
}

/// `main`, and every scene and prefab that it leads to.
async fn templates(
    shelf: &Shelf,
    main: &FileName,
    tally: &Tally,
    is_needed: impl Fn(&FileName) -> bool,
) -> Result<Vec<(FileName, Held<Template>)>, Failure> {
    let mut seen = HashSet::from_iter([main.clone()]);
    let (mut found, mut next) = (Vec::new(), vec![main.clone()]);
    while !next.is_empty() {
        let loads = next.drain(..).map(async |file| {
            match item(&shelf.templates, &file, shelf.template(&file), tally).await {
                Err(failure) if is_needed(&file) => Err(failure),
                loaded => Ok(loaded.ok().map(|template| (file, template))),
            }
        });
        for (file, template) in try_join_all(loads.collect::<Vec<_>>())
            .await?
            .into_iter()
            .flatten()
        {
            next.extend(
                template
                    .companions()
                    .filter(|file| seen.insert(file.clone())),
            );
            found.push((file, template));
        }
    }
    Ok(found)
}

/// One file, from its cache if it is there.
pub(super) async fn item<T: Weighed, E>(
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
