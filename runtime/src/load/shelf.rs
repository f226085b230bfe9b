//! Reads files through the source, and keeps what was made of them. Failures are never kept.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};
use futures_util::future::{join_all, try_join, try_join_all};
use segue_format::{
    Cause, FileName, ImagePath, Outline, PrefabName, Resolved, SceneName, TextFile,
};

use super::image::unreadable;
use super::{Image, Template};
use crate::source::{Hold, Source};
use crate::stage::Failure;
use crate::types::Types;

/// A scene and those that come with it, the scene itself first.
pub(crate) type Batch = Vec<(SceneName, Arc<Template>)>;

/// What loads share, on whichever thread they run.
pub(crate) struct Shelf {
    source: Arc<dyn Source>,
    pub types: Arc<Types>,
    cache: Mutex<Cache>,
}

#[derive(Clone, Default)]
struct Cache {
    scenes: HashMap<SceneName, Arc<Template>>,
    prefabs: HashMap<PrefabName, Arc<Outline>>,
    /// Each is an [`Image`], or an engine's handle to its own.
    images: HashMap<ImagePath, Hold>,
}

impl Shelf {
    pub fn new(source: Arc<dyn Source>, types: Arc<Types>) -> Self {
        Self {
            source,
            types,
            cache: Mutex::default(),
        }
    }

    /// A copy of this shelf that holds nothing made from `file`.
    pub fn without(&self, file: &FileName) -> Self {
        let mut cache = self.cache().clone();
        match file {
            FileName::Scene(name) => _ = cache.scenes.remove(name),
            FileName::Image(path) => _ = cache.images.remove(path),
            FileName::Prefab(name) => {
                cache.prefabs.remove(name);
                cache.scenes.clear();
            }
            FileName::Project => cache = Cache::default(),
        }
        Self {
            source: self.source.clone(),
            types: self.types.clone(),
            cache: Mutex::new(cache),
        }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn batch(&self, main: SceneName) -> Result<Batch, Failure> {
        let mut batch = vec![(main.clone(), self.scene(&main).await?)];
        let mut seen = HashSet::from_iter([main]);
        let mut done = 0;
        while done < batch.len() {
            let templates = || batch[done..].iter().map(|(_, template)| template);
            let companions = templates().flat_map(|template| &template.header().with);
            let names: Vec<_> = companions
                .map(|name| name.value.clone())
                .filter(|name| seen.insert(name.clone()))
                .collect();
            let scenes = try_join_all(names.iter().map(|name| self.scene(name)));
            let images = try_join_all(templates().map(|template| self.images_of(template)));
            let (scenes, _) = try_join(scenes, images).await?;
            done = batch.len();
            batch.extend(names.into_iter().zip(scenes));
        }
        Ok(batch)
    }

    async fn scene(&self, name: &SceneName) -> Result<Arc<Template>, Failure> {
        if let Some(template) = self.cache().scenes.get(name) {
            return Ok(template.clone());
        }
        let mut template = self.template(&FileName::Scene(name.clone())).await?;
        if !template.errors.is_empty() {
            return Err(template.errors.swap_remove(0).into());
        }
        let template = Arc::new(template);
        self.cache().scenes.insert(name.clone(), template.clone());
        Ok(template)
    }

    /// A scene or prefab, made as far as it can be. What went wrong is in its `errors`.
    pub async fn template(&self, file: &FileName) -> Result<Template, Failure> {
        let outline = self.outline(file).await?;
        let mut prefabs = HashMap::default();
        let mut errors = Vec::new();
        let mut users = vec![outline.clone()];
        while !users.is_empty() {
            let used = users
                .iter()
                .flat_map(|outline| outline.prefabs())
                .map(|name| &name.value);
            let names: indexmap::IndexSet<_> = used
                .filter(|name| !prefabs.contains_key(*name))
                .cloned()
                .collect();
            prefabs.extend(names.iter().map(|name| (name.clone(), None)));
            users.clear();
            for (name, loaded) in names
                .iter()
                .zip(join_all(names.iter().map(|name| self.prefab(name))).await)
            {
                match loaded {
                    Ok(prefab) => {
                        users.push(prefab.clone());
                        prefabs.insert(name.clone(), Some(prefab));
                    }
                    Err(Failure::File(problem)) => errors.push(problem),
                    // Resolving reports a missing prefab, at the place that names it.
                    Err(_) => {}
                }
            }
        }
        let resolved = Resolved::new(outline, |name| prefabs.get(name)?.clone());
        Ok(Template::new(resolved, errors, &self.types))
    }

    async fn prefab(&self, name: &PrefabName) -> Result<Arc<Outline>, Failure> {
        if let Some(prefab) = self.cache().prefabs.get(name) {
            return Ok(prefab.clone());
        }
        let prefab = self.outline(&FileName::Prefab(name.clone())).await?;
        self.cache().prefabs.insert(name.clone(), prefab.clone());
        Ok(prefab)
    }

    async fn outline(&self, file: &FileName) -> Result<Arc<Outline>, Failure> {
        file.validate().map_err(Failure::Named)?;
        let read = self.source.read(file).await;
        if read
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        {
            return Err(Failure::Named(Cause::unknown_file(file, [])));
        }
        Ok(Arc::new(Outline::read(TextFile::from_read(
            &file.path(),
            read,
        )?)?))
    }

    async fn images_of(&self, template: &Template) -> Result<(), Failure> {
        let load = async |path| {
            self.image(path)
                .await
                .map_err(|cause| template.locate_image(path, cause))
        };
        try_join_all(template.images().map(load)).await?;
        Ok(())
    }

    pub async fn image(&self, path: &ImagePath) -> Result<(), Cause> {
        if self.cache().images.contains_key(path) {
            return Ok(());
        }
        let file = FileName::Image(path.clone());
        file.validate()?;
        let image = match self.source.load_image(path) {
            Some(loading) => loading.await.map_err(|error| unreadable(path, &error))?,
            None => Arc::new(Image::decode(path, self.source.read(&file).await)?),
        };
        self.cache().images.entry(path.clone()).or_insert(image);
        Ok(())
    }

    pub fn cached_image(&self, path: &ImagePath) -> Option<Arc<Image>> {
        self.cache().images.get(path)?.clone().downcast().ok()
    }
}
