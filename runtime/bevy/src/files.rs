//! A project's files and assets, by way of Bevy's asset server.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::io::file::FileAssetReader;
use bevy::asset::io::{AssetReaderError, AssetSourceId};
use bevy::asset::{AssetLoadError, AssetPath, LoadBuilder, WaitForAssetError};
use bevy::image::{ImageLoaderSettings, ImageSampler};
use bevy::prelude::*;
use bevy::tasks::block_on;
use segue::format::{Cause, FileName, Problem, Project, TextFile};
use segue::source::{Hold, Loading, Reading, Source};

#[derive(Resource, Clone)]
pub(crate) struct Files {
    server: AssetServer,
    root: AssetPath<'static>,
    assets: AssetPath<'static>,
}

impl Files {
    /// Reads the `project.ron` in `root`, and returns it with its files.
    pub fn open(
        server: &AssetServer,
        root: &AssetPath<'static>,
    ) -> Result<(Project, Self), Problem> {
        let mut files = Self {
            server: server.clone(),
            root: root.clone(),
            assets: root.clone(),
        };
        let name = FileName::Project.path();
        let project = Project::read(&TextFile::from_read(
            &name,
            block_on(files.read(&FileName::Project)),
        )?)?;
        files.assets = inside(root, &project.assets);
        if files.assets.is_unapproved() || Path::new(&project.assets).has_root() {
            let message = format!(
                "`assets` is \"{}\", which Bevy cannot reach; set `AssetPlugin::file_path` to a \
                 folder that holds both it and the project, and name the project's with \
                 `SeguePlugin::in_folder`",
                project.assets
            );
            return Err(Problem::of_file(&name, Cause::Invalid(message)));
        }
        Ok((project, files))
    }

    /// Starts loading an asset, unless the path is empty or leads outside the project.
    pub fn load<A: Asset>(&self, path: &str) -> Handle<A> {
        self.start(path, self.server.load_builder())
    }

    /// The same for an image.
    pub fn image(&self, path: &str) -> Handle<Image> {
        let crisp = |settings: &mut ImageLoaderSettings| {
            // As the editor shows it, unless a meta file says otherwise.
            if matches!(settings.sampler, ImageSampler::Default) {
                settings.sampler = ImageSampler::nearest();
            }
        };
        self.start(path, self.server.load_builder().with_settings(crisp))
    }

    fn start<A: Asset>(&self, path: &str, load: LoadBuilder) -> Handle<A> {
        match FileName::asset(path).validate() {
            Ok(()) => load.load(inside(&self.assets, path)),
            Err(_) => default(),
        }
    }

    /// Waits for what `start` has Bevy load.
    fn hold<'a, A: Asset>(&'a self, start: impl FnOnce() -> Handle<A> + Send + 'a) -> Loading<'a> {
        Box::pin(async {
            let handle = start();
            match self.server.wait_for_asset(&handle).await {
                Ok(()) => Ok(Arc::new(handle) as Hold),
                Err(WaitForAssetError::Failed(error)) => Err(match &*error {
                    AssetLoadError::AssetReaderError(error) => to_io(error),
                    other => io::Error::other(other.to_string()),
                }),
                Err(other) => Err(io::Error::other(other)),
            }
        })
    }

    /// What a file calls this asset, if it is one of the project's or the default.
    pub fn path_of<A: Asset, P: for<'a> From<&'a str>>(&self, asset: &Handle<A>) -> Option<P> {
        if *asset == Handle::default() {
            return Some("".into());
        }
        let path = asset
            .path()
            .filter(|path| path.source() == self.assets.source() && path.label().is_none())?;
        let parts = path.path().strip_prefix(self.assets.path()).ok()?.iter();
        let parts: Option<Vec<_>> = parts.map(|part| part.to_str()).collect();
        Some(parts?.join("/").as_str().into())
    }
}

/// Where the project in `folder` is on disk. Only the default asset source says.
pub(crate) fn on_disk(assets: &AssetPlugin, folder: &AssetPath) -> Option<PathBuf> {
    let root = FileAssetReader::get_base_path().join(&assets.file_path);
    (*folder.source() == AssetSourceId::Default).then(|| root.join(folder.path()))
}

/// Not parsed as an asset path, in which `#` would start a label.
fn inside(folder: &AssetPath, path: &str) -> AssetPath<'static> {
    folder.resolve(&AssetPath::from_path(Path::new(path)))
}

impl Source for Files {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        let is_asset = file.is_asset();
        let path = inside(
            if is_asset { &self.assets } else { &self.root },
            &file.path(),
        );
        Box::pin(async move {
            let source = self
                .server
                .get_source(path.source())
                .map_err(io::Error::other)?;
            let reader = source.reader().read(path.path()).await;
            let mut bytes = Vec::new();
            reader
                .map_err(|error| to_io(&error))?
                .read_to_end(&mut bytes)
                .await?;
            Ok(bytes.into())
        })
    }

    fn reload_asset(&self, file: &FileName) {
        if !matches!(file, FileName::Data(_)) {
            self.server.reload(inside(&self.assets, file.name()));
        }
    }

    fn load_asset<'a>(&'a self, file: &'a FileName) -> Option<Loading<'a>> {
        match file {
            FileName::Image(path) => Some(self.hold(|| self.image(path))),
            FileName::Font(path) => Some(self.hold(|| self.load::<Font>(path))),
            #[cfg(feature = "audio")]
            FileName::Sound(path) => {
                Some(self.hold(|| self.load::<bevy::audio::AudioSource>(path)))
            }
            _ => None,
        }
    }
}

fn to_io(error: &AssetReaderError) -> io::Error {
    let kind = match error {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound,
        _ => io::ErrorKind::Other,
    };
    io::Error::new(kind, error.to_string())
}
