//! Where files come from. The runtime opens none itself.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use segue_format::{FileName, Problem, Project, TextFile};

/// A read that has been asked for.
pub type Reading<'a> = Pin<Box<dyn Future<Output = io::Result<Bytes>> + Send + 'a>>;

/// An asset that an engine has been asked for. It stays loaded while what this gives is kept.
pub type Loading<'a> = Pin<Box<dyn Future<Output = io::Result<Hold>> + Send + 'a>>;

/// An engine's handle to an asset.
pub type Hold = Arc<dyn Any + Send + Sync>;

/// Supplies a project's files: a folder, memory, an editor's unsaved documents.
///
/// The name has been [validated](FileName::validate), so it stays inside the project. A file that
/// does not exist gives [`io::ErrorKind::NotFound`].
pub trait Source: Send + Sync + 'static {
    /// Asks for a file. The runtime polls the answer, by default on a thread of its own.
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a>;

    /// For an engine that has images, sounds or fonts of its own: has it load one when the answer is
    /// polled, and hold on to it. By default the runtime decodes and keeps what it has read.
    fn load_asset<'a>(&'a self, _file: &'a FileName) -> Option<Loading<'a>> {
        None
    }

    /// For such an engine: has it read an asset again, whose file has changed and is fit to be used.
    fn reload_asset(&self, _file: &FileName) {}

    /// The files that have changed since the last call, which are then reloaded. It is asked in each frame.
    fn changes(&self) -> Vec<FileName> {
        Vec::new()
    }
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        (**self).read(file)
    }

    fn load_asset<'a>(&'a self, file: &'a FileName) -> Option<Loading<'a>> {
        (**self).load_asset(file)
    }

    fn reload_asset(&self, file: &FileName) {
        (**self).reload_asset(file);
    }

    fn changes(&self) -> Vec<FileName> {
        (**self).changes()
    }
}

/// A project on disk.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    assets: PathBuf,
}

impl Folder {
    /// The files of `project`, whose `project.ron` is in `root`.
    pub fn new(root: &Path, project: &Project) -> Self {
        Self {
            root: root.to_owned(),
            assets: root.join(&project.assets),
        }
    }

    /// Reads the `project.ron` in `root`, and returns it with its files.
    pub fn open(root: &Path) -> Result<(Project, Self), Problem> {
        let file = Self::new(root, &Project::default()).text(&FileName::Project)?;
        let project = Project::read(&file)?;
        let folder = Self::new(root, &project);
        Ok((project, folder))
    }

    /// The folder that holds `project.ron`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder where asset paths start.
    pub fn assets(&self) -> &Path {
        &self.assets
    }

    /// Where a file is.
    pub fn path(&self, file: &FileName) -> PathBuf {
        let folder = if file.is_asset() {
            &self.assets
        } else {
            &self.root
        };
        folder.join(file.path())
    }

    /// Reads the project file, a scene or a prefab.
    pub fn text(&self, file: &FileName) -> Result<TextFile, Problem> {
        TextFile::from_read(
            &file.path(),
            std::fs::read(self.path(file)).map(Bytes::from),
        )
    }
}

impl Source for Folder {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        Box::pin(async { std::fs::read(self.path(file)).map(Bytes::from) })
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct Memory(HashMap<String, Bytes>);

impl Memory {
    /// Adds a file by its path: `"project.ron"`, `"town.scene.ron"`, `"art/hero.png"`.
    pub fn with(mut self, path: &str, contents: impl Into<Bytes>) -> Self {
        self.0.insert(path.to_owned(), contents.into());
        self
    }
}

impl Source for Memory {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        Box::pin(async {
            self.0
                .get(&file.path())
                .cloned()
                .ok_or_else(|| io::ErrorKind::NotFound.into())
        })
    }
}
