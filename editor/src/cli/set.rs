//! `segue set`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use segue_format::{Address, EntityId, FileName, SceneName, Value, check_component};

use crate::editing::{Command, Edit, Editor};

#[derive(clap::Args)]
pub(super) struct Set {
    /// The project
    project: PathBuf,
    /// The entity: town:door, town:guard/sword, town: for the scene's state, or prefabs/guard:. for
    /// a prefab's root
    #[arg(value_parser = in_a_file)]
    address: (SceneName, EntityId),
    /// The component, with the fields to change: 'Transform(z: 2)'
    #[arg(value_parser = str::parse::<Value>)]
    component: Value,
}

fn in_a_file(text: &str) -> Result<(SceneName, EntityId), String> {
    let Address { scene, id } = text.into();
    Ok((
        scene.ok_or(format!("it needs a scene before it, as in town:{text}"))?,
        id,
    ))
}

impl Set {
    pub fn run(self) -> Result<ExitCode> {
        let mut editor = Editor::open(&super::project_root(&self.project));
        let (name, id) = self.address;
        let file = super::scene_or_prefab(&editor, &name, &id);
        let id = if matches!(file, FileName::Prefab(_)) && id.is_empty() {
            EntityId::ROOT
        } else {
            id
        };
        editor.apply(Command::Open(file))?;
        let warnings = check_component(&self.component.to_string(), editor.schema());
        editor.apply(Command::Edit(Edit::Merge(id, self.component)))?;
        editor.apply(Command::Save)?;
        for warning in warnings {
            eprintln!("warning: {}", warning.cause().message());
        }
        Ok(ExitCode::SUCCESS)
    }
}
