//! Reads files through the source, and has the caches for what is made of them.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use foldhash::HashMap;
use futures_util::future::join_all;
use indexmap::IndexSet;
use segue_format::{
    Cause, FileName, Outline, PrefabName, Problem, Project, Resolved, SceneName, TextFile,
};

use super::asset::unreadable;
use super::cache::{Cache, Weighed};
use super::{Asset, Edits, Faults, Template};
use crate::blueprint::Blueprint;
use crate::source::Source;
use crate::stage::Failure;
use crate::types::Types;

/// What loads share, on whichever thread they run.
pub(crate) struct Shelf {
    source: Arc<dyn Source>,
    /// Present while a script plays.
    faults: Option<Arc<Faults>>,
    blueprints: Mutex<HashMap<FileName, Arc<Blueprint>>>,
    pub types: Arc<Types>,
    pub templates: Cache<Template>,
    pub(super) prefabs: Cache<Arc<Outline>>,
    pub assets: Cache<Asset>,
    pub edits: Edits,
}

impl Weighed for Arc<Outline> {
    fn weight(&self) -> u64 {
        2 * self.file.text.len() as u64
    }
}

impl Shelf {
    pub fn new(source: Arc<dyn Source>, types: Arc<Types>, faults: Option<Arc<Faults>>) -> Self {
        Self {
            source,
            faults,
            types,
            blueprints: Mutex::default(),
            templates: Cache::default(),
            prefabs: Cache::default(),
            assets: Cache::default(),
            edits: Edits::default(),
        }
    }

    pub fn define(&self, name: SceneName, blueprint: Arc<Blueprint>) {
        let file = FileName::Scene(name);
        self.blueprints().insert(file.clone(), blueprint);
        self.forget(&file);
    }

    /// Drops all that was made from `file`.
    pub(super) fn forget(&self, file: &FileName) {
        let is_project = *file == FileName::Project;
        let is_prefab = matches!(file, FileName::Prefab(_));
        self.templates
            .forget(|other, _| is_project || is_prefab || other == file);
        self.prefabs.forget(|other, _| is_project || other == file);
        self.assets.forget(|other, _| is_project || other == file);
    }

    /// Notes that a file now reads differently. An asset stays until its successor has loaded.
    pub fn reload(&self, file: FileName) {
        self.edits.note(&file, || {
            if matches!(file, FileName::Scene(_) | FileName::Prefab(_)) {
                self.forget(&file);
            }
        });
    }

    /// Takes note of the changes that the source has seen.
    pub fn follow_source(&self) {
        // A script's run is the same whatever happens on disk.
        if self.faults.is_none() {
            self.source
                .changes()
                .into_iter()
                .for_each(|file| self.reload(file));
        }
    }

    /// Puts an asset as it is now in the place of the one that was loaded.
    pub async fn refresh_asset(&self, file: FileName) -> Result<(), Cause> {
        let asset = self.asset(&file).await?;
        self.source.reload_asset(&file);
        self.assets.replace(file, asset);
        Ok(())
    }

    pub async fn project(&self) -> Result<Project, Problem> {
        let file = FileName::Project;
        Project::read(&TextFile::from_read(
            &file.path(),
            self.read(&file, None).await,
        )?)
    }

    /// What the source has, or else `built` in its place.
    async fn read(&self, file: &FileName, built: Option<String>) -> io::Result<Bytes> {
        if let Some(faults) = &self.faults {
            faults.pass(file).await?;
        }
        match built.or_else(|| self.faults.as_ref()?.edited(file)) {
            Some(text) => Ok(text.into()),
            // Waited for, so that a script's run is the same however slow the source is.
            None if self.faults.is_some() => self.read_now(file),
            None => self.source.read(file).await,
        }
    }

    /// Whether there is such a file. It waits for the source.
    pub fn has(&self, file: &FileName) -> bool {
        let is_read = || file.validate().is_ok() && self.read_now(file).is_ok();
        self.blueprints().contains_key(file) || is_read()
    }

    /// A file as the source has it. It waits for that.
    pub fn read_now(&self, file: &FileName) -> io::Result<Bytes> {
        pollster::block_on(self.source.read(file))
    }

    fn blueprints(&self) -> MutexGuard<'_, HashMap<FileName, Arc<Blueprint>>> {
        self.blueprints
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The text of a scene that is built in Rust.
    fn built(&self, file: &FileName) -> Result<Option<String>, Cause> {
        let blueprint = self.blueprints().get(file).cloned();
        let text = blueprint
            .map(|blueprint| blueprint.write(&self.types))
            .transpose();
        text.map_err(|reason| {
            Cause::Invalid(format!("in the blueprint of \"{}\", {reason}", file.name()))
        })
    }

    /// A scene or a prefab that is fit to be played.
    pub async fn template(&self, file: &FileName) -> Result<Template, Failure> {
        self.draft(file).await?.checked()
    }

    /// A scene or a prefab, made as far as it can be. What went wrong is in its `errors`.
    pub async fn draft(&self, file: &FileName) -> Result<Template, Failure> {
        let edition = self.edits.count();
        let outline = match file {
            FileName::Prefab(name) => self.prefab(name).await?,
            _ => self.outline(file).await?,
        };
        Ok(self.expand(outline, edition).await)
    }

    /// Reads the prefabs that an outline uses, and decodes the whole.
    pub async fn expand(&self, outline: Arc<Outline>, edition: u64) -> Template {
        let mut prefabs = HashMap::default();
        let mut errors = Vec::new();
        let mut users = vec![outline.clone()];
        while !users.is_empty() {
            let used = users.iter().flat_map(|outline| outline.prefabs());
            let names: IndexSet<_> = used
                .map(|name| &name.value)
                .filter(|name| !prefabs.contains_key(*name))
                .cloned()
                .collect();
            let loads = join_all(names.iter().map(|name| self.prefab(name))).await;
            users.clear();
            for (name, loaded) in names.into_iter().zip(loads) {
                // Resolving reports a missing prefab, at the place that names it.
                if let Err(Failure::File(problem)) = &loaded {
                    errors.push(problem.clone());
                }
                users.extend(loaded.iter().cloned());
                prefabs.insert(name, loaded.ok());
            }
        }
        let resolved = Resolved::new(outline, |name| prefabs.get(name)?.clone());
        Template::new(resolved, errors, &self.types, edition)
    }

    async fn prefab(&self, name: &PrefabName) -> Result<Arc<Outline>, Failure> {
        let file = FileName::Prefab(name.clone());
        let held = self.prefabs.get_or_load(&file, self.outline(&file)).await?;
        Ok(Arc::clone(&held))
    }

    async fn outline(&self, file: &FileName) -> Result<Arc<Outline>, Failure> {
        file.validate().map_err(Failure::Named)?;
        let text = match self
            .read(file, self.built(file).map_err(Failure::Named)?)
            .await
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Failure::Named(Cause::unknown_file(file, [])));
            }
            read => TextFile::from_read(&file.path(), read)?,
        };
        Ok(Arc::new(Outline::read(text)?))
    }

    pub async fn asset(&self, file: &FileName) -> Result<Asset, Cause> {
        file.validate()?;
        let bytes = self
            .read(file, None)
            .await
            .map_err(|error| unreadable(file, &error))?;
        match self
            .source
            .load_asset(file)
            .filter(|_| self.faults.is_none())
        {
            Some(loading) => Asset::of_engine(file, bytes, loading).await,
            None => Asset::decode(file, bytes),
        }
    }
}
