//! A project's files on disk: finding them, listing them and writing them safely.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use segue::source::Folder;
use segue::watch::{Stamp, stamp};
use segue::{Asset, Types};
use segue_format::{Contents, FileName, Problem, Project, Schema, TextFile};
use walkdir::{DirEntry, WalkDir};

/// How the name of a play script ends.
pub const SCRIPT: &str = ".play.ron";

/// Each file of a project, with its stamp.
pub type Listing = BTreeMap<FileName, Stamp>;

/// The folder of the project that `path` means: that folder, one that holds it as `scenes` or
/// `assets`, or anything inside it.
pub fn find_project(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path)
        .ok()
        .filter(|path| path.exists())?;
    let is_project = |folder: &PathBuf| folder.join(FileName::Project.path()).is_file();
    let near = [path.clone(), path.join("scenes"), path.join("assets")];
    near.into_iter()
        .chain(path.canonicalize().ok()?.ancestors().map(Path::to_owned))
        .find(is_project)?
        .canonicalize()
        .ok()
}

/// The project in `root`. If its project file is broken the settings are the defaults, and the
/// checks say why.
pub fn open_project(root: &Path) -> (Project, Folder) {
    Folder::open(root)
        .unwrap_or_else(|_| (Project::default(), Folder::new(root, &Project::default())))
}

/// The files under `root`, each with its path from there. Hidden folders, build folders and other
/// projects are passed over.
pub fn walk(root: &Path) -> impl Iterator<Item = (String, DirEntry)> {
    let ours = |entry: &DirEntry| {
        let apart = |marker| entry.file_type().is_dir() && entry.path().join(marker).exists();
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(hidden || apart("CACHEDIR.TAG") || apart("project.ron"))
    };
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(ours);
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.filter_map(move |entry| Some((relative(root, entry.path())?, entry)))
}

/// `path` from `root`, with `/` between its parts on every system.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path
        .strip_prefix(root)
        .ok()?
        .iter()
        .map(|part| part.to_str())
        .collect();
    Some(parts?.join("/"))
}

/// The project file, the scenes, the prefabs and the assets.
pub fn list(folder: &Folder) -> Listing {
    let texts =
        walk(folder.root()).filter_map(|(path, entry)| Some((FileName::from_path(&path)?, entry)));
    // The project's own files may lie among its assets.
    let is_asset = |path: &str| {
        FileName::from_path(path).is_none() && path != Schema::FILE && !path.ends_with(SCRIPT)
    };
    let assets = walk(folder.assets()).filter(|(path, _)| is_asset(path));
    let assets = assets.map(|(path, entry)| (FileName::asset(&path), entry));
    texts
        .chain(assets)
        .map(|(name, entry)| (name, stamp(entry.path())))
        .collect()
}

/// The built-in components, and those that the project's schema file describes, if it has one.
pub fn schema(folder: &Folder) -> Result<Schema, Problem> {
    let built_in = Types::default().schema();
    match std::fs::read(folder.root().join(Schema::FILE)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(built_in),
        read => built_in.with_file(&TextFile::from_read(Schema::FILE, read.map(Into::into))?),
    }
}

/// What is wrong with a project's contents, and with its schema file.
pub fn check(folder: &Folder, contents: &Contents) -> Vec<Problem> {
    let open = |file: &FileName| File::open(folder.path(file)).map(BufReader::new);
    let (schema, broken) = match schema(folder) {
        Ok(schema) => (schema, None),
        Err(problem) => (Types::default().schema(), Some(problem)),
    };
    let problems = segue_format::check(contents, &schema, &|file| Asset::probe(file, open(file)));
    broken.into_iter().chain(problems).collect()
}

/// Everything in a project, with the `unsaved` texts in place of what is on disk.
pub fn contents(folder: &Folder, unsaved: BTreeMap<FileName, TextFile>) -> Contents {
    let texts = unsaved
        .into_iter()
        .map(|(name, text)| (name, Ok(text)))
        .collect();
    let mut contents = Contents {
        texts,
        ..Contents::default()
    };
    for name in list(folder).into_keys() {
        match name {
            _ if name.is_asset() => _ = contents.assets.insert(name),
            _ => {
                _ = contents
                    .texts
                    .entry(name)
                    .or_insert_with_key(|name| folder.text(name))
            }
        }
    }
    contents
}

/// Replaces a file whole or not at all. A link stays a link, and permissions stay as they are.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path
        .metadata()
        .is_ok_and(|data| data.permissions().readonly())
    {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
