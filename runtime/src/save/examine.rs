//! Says what of a save no longer fits its project, without loading it.

use std::sync::Arc;

use segue_format::syntax::Span;
use segue_format::{
    EntityId, FileName, Problem, SceneName, Schema, TextFile, Value, check_component,
};

use super::file::{Save, memories_mut};
use super::open::{Opened, templates};
use crate::load::{Part, Shelf, Tally};
use crate::persist::{Changes, Misfit};
use crate::setup::Segue;
use crate::spawn::Recall;
use crate::stage::Failure;
use crate::types::Types;

/// What a `Load` of this save would skip, in all of its scenes, or else why it would fail. `schema`
/// describes the components that `segue` has no types for.
pub fn examine(segue: &Segue, file: &TextFile, schema: &Schema) -> Vec<Problem> {
    match pollster::block_on(misfits(&segue.shelf(), segue, file, schema)) {
        Ok(misfits) => file.locate_all(
            misfits
                .iter()
                .map(|misfit| misfit.cause().at(place(&file.text, misfit)))
                .collect(),
        ),
        Err(Failure::File(problem)) => vec![problem],
        Err(failure) => vec![Problem::of_file(
            &file.path,
            segue_format::Cause::Invalid(failure.to_string()),
        )],
    }
}

async fn misfits(
    shelf: &Shelf,
    segue: &Segue,
    file: &TextFile,
    schema: &Schema,
) -> Result<Vec<Misfit>, Failure> {
    let (mut save, tally) = (Save::read(file)?, Tally::default());
    save.follow(&segue.project.renames, || schema.clone())?;
    save.renames = 0;
    let Opened {
        mut save, misfits, ..
    } = Opened::fit(save, &[], shelf, &tally).await?;
    let mut judge = Judge {
        types: &shelf.types,
        schema,
        misfits,
    };
    for (scene, strays) in save.strays_mut() {
        for stray in strays {
            judge.changes(
                &scene,
                &stray.id,
                &stray.changes,
                stray.authored.iter().flat_map(|authored| &authored.parts),
            );
        }
    }
    for (scene, memory) in memories_mut(&mut save.stack, &mut save.remembered) {
        let file = FileName::Scene(scene.clone());
        let Some(template) = templates([file.clone()].into(), shelf, &tally)
            .await?
            .remove(&file)
            .flatten()
        else {
            judge.misfits.push(Misfit::new(
                scene,
                &"".into(),
                "the project has no such scene any more",
            ));
            continue;
        };
        let recall = Recall::new(
            Arc::new(std::mem::take(memory)),
            scene,
            &template,
            &mut judge.misfits,
        );
        for (index, entity) in recall.all() {
            judge.changes(
                scene,
                &entity.id,
                &entity.changes,
                template.parts(index as u32),
            );
        }
    }
    Ok(judge.misfits)
}

struct Judge<'a> {
    types: &'a Types,
    schema: &'a Schema,
    misfits: Vec<Misfit>,
}

impl Judge<'_> {
    fn changes<'a>(
        &mut self,
        scene: &SceneName,
        id: &EntityId,
        changes: &Changes,
        parts: impl Iterator<Item = &'a Part>,
    ) {
        let mut skip = |reason| self.misfits.push(Misfit::new(scene, id, reason));
        changes.apply(self.types, parts, &mut skip);
        let describes_the_game = self
            .schema
            .components
            .keys()
            .any(|name| self.types.index_of(name).is_none());
        let is_unknown = |name: &&str| {
            self.types.index_of(name).is_none() && !self.schema.components.contains_key(*name)
        };
        for name in changes
            .added
            .iter()
            .filter_map(Value::name)
            .filter(is_unknown)
            .filter(|_| describes_the_game)
        {
            skip(format!("the schema has no `{name}`"));
        }
        let described =
            |name| self.types.index_of(name).is_none() && self.schema.components.contains_key(name);
        for value in changes
            .values()
            .filter(|value| value.name().is_some_and(described))
        {
            check_component(&value.to_string(), self.schema)
                .iter()
                .for_each(|error| skip(error.to_string()));
        }
    }
}

/// Where the save names the entity, after its scene. What has been renamed is not found.
fn place(text: &str, misfit: &Misfit) -> Span {
    let find = |name: &str, from: usize| {
        let quoted = Value::from(name).to_string();
        text[from..]
            .find(&quoted)
            .map(|start| Span::new(from + start, from + start + quoted.len()))
    };
    let body = text.find("stack:").unwrap_or(0);
    let scene = find(&misfit.scene, body);
    find(&misfit.id, scene.map_or(body, |scene| scene.end()))
        .or(scene)
        .unwrap_or_default()
}
