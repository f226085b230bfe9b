//! A project's files on disk: finding them, listing them and writing them safely.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use segue::source::Folder;
use segue::watch::{Stamp, stamp};
use segue_format::{FileName, Project};
use walkdir::{DirEntry, WalkDir};

use crate::editing::ProjectFile;

/// How the name of a play script ends.
pub const SCRIPT: &str = ".play.ron";

/// Each file of a project, with its stamp.
pub type Listing = BTreeMap<ProjectFile, Stamp>;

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

/// Whether a path from the assets folder is an asset's. The project's own files may lie among them.
pub fn is_asset(path: &str) -> bool {
    own_file(path).is_none()
}

/// The file at this path from the project's folder, if it is one of Segue's.
fn own_file(path: &str) -> Option<ProjectFile> {
    let other = Some(ProjectFile::Other(path.into()))
        .filter(|file| file.is_schema() || path.ends_with(SCRIPT));
    FileName::from_path(path).map(ProjectFile::Named).or(other)
}

/// Every file of a project.
pub fn list(folder: &Folder) -> Listing {
    let own = walk(folder.root()).filter_map(|(path, entry)| Some((own_file(&path)?, entry)));
    let assets = walk(folder.assets()).filter(|(path, _)| is_asset(path));
    let assets = assets.map(|(path, entry)| (FileName::asset(&path).into(), entry));
    own.chain(assets)
        .map(|(file, entry)| (file, stamp(entry.path())))
        .collect()
}

/// Whether a file or a folder can have this name on every system, and is not hidden on any.
pub fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] if digit.is_ascii_digit());
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem);
    let is_unfit = |c: char| c.is_control() || "<>\"|?*".contains(c);
    !is_device && !name.contains(is_unfit) && name.trim_matches(['.', ' ']) == name
}

/// The folders between a file and `top`, the innermost first.
pub fn folders_of<'a>(path: &'a Path, top: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors()
        .skip(1)
        .take_while(move |folder| *folder != top)
}

/// Deletes a file, and the folders up to `top` that this leaves empty.
pub fn remove(path: &Path, top: &Path) -> io::Result<()> {
    writable(path)?;
    std::fs::remove_file(path)?;
    folders_of(path, top)
        .map_while(|folder| std::fs::remove_dir(folder).ok())
        .for_each(drop);
    Ok(())
}

fn writable(path: &Path) -> io::Result<()> {
    match path
        .metadata()
        .is_ok_and(|data| data.permissions().readonly())
    {
        true => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        )),
        false => Ok(()),
    }
}

/// Replaces a file whole or not at all. A link stays a link, and permissions stay as they are.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    writable(&path)?;
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// A new name for a file, with the old name's extension if it has none.
pub fn with_extension_of(old: &str, new: &str) -> String {
    match (Path::new(old).extension(), Path::new(new).extension()) {
        (Some(extension), None) => format!("{new}.{}", extension.display()),
        _ => new.to_owned(),
    }
}
