//! The project that `segue new` makes.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use segue_format::Value;

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!("../template/", $path)))),*]
    };
}

const PROJECT: &str = include_str!("../template/project.ron");
const FILES: [(&str, &[u8]); 8] = files![
    "meadow.scene.ron",
    "cellar.scene.ron",
    "prefabs/hero.prefab.ron",
    "tests/door.play.ron",
    "art/hero.png",
    "art/door.png",
    "art/tree.png",
    "art/chest.png",
];

/// Makes a project in `folder`, named after it or, for a game's `assets` or `scenes`, after the
/// game. If any of its files exists, nothing is written.
pub fn create(folder: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder)?;
    let name = absolute
        .iter()
        .rfind(|name| *name != "assets" && *name != "scenes")
        .map_or("Untitled".into(), |name| name.to_string_lossy());
    let project = PROJECT.replace("\"Untitled\"", &Value::from(&*name).to_string());
    let files = || {
        [("project.ron", project.as_bytes())]
            .into_iter()
            .chain(FILES)
    };
    if let Some(taken) = files()
        .map(|(path, _)| folder.join(path))
        .find(|path| path.symlink_metadata().is_ok())
    {
        bail!("{} exists already, so nothing was written", taken.display());
    }
    files().try_for_each(|(path, contents)| {
        let path = folder.join(path);
        let parent = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = parent.and_then(|()| std::fs::File::create_new(&path)?.write_all(contents));
        written.with_context(|| format!("{} cannot be written", path.display()))
    })
}
