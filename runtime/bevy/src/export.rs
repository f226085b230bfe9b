//! Writes the game's components into its project, for the editor.

use std::path::Path;
use std::{fs, io};

use bevy::prelude::*;
use segue::Types;
use segue::format::Schema;

/// The game plays on if this fails.
pub(crate) fn write(path: &Path, types: &Types) {
    if let Err(error) = replace(path, &types.game_schema().to_file()) {
        error!("{} was not exported: {error}", path.display());
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    match fs::read_to_string(path) {
        Ok(old) if old.lines().eq(text.lines()) => Ok(()),
        Ok(old) if !Schema::is_exported(&old) && !old.trim().is_empty() => Err(io::Error::other(
            "it was written by hand; move it away to have it replaced",
        )),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => {
            info!("exporting the game's components to {}", path.display());
            let draft = path.with_extension("ron.new");
            fs::write(&draft, text).and_then(|()| fs::rename(draft, path))
        }
    }
}
