//! Commands, each up to a view that shows it. Every sample is on another entity, from all over the scene.

use bevy_math::Vec2;
use segue::components::world_position;
use segue::format::EntityId;
use segue_bench::Result;
use segue_editor::editing::{Command, Edit, Editor, Gesture};
use segue_editor::preview::Preview;

use super::{Rows, medians};
use crate::stage::time;

const SAMPLES: usize = 201;

/// One that has no children in any of the layouts.
fn leaf(editor: &Editor, sample: usize) -> EntityId {
    format!(
        "monster-{}",
        sample * 7919 % (editor.view().count() / 5) * 5 + 1
    )
    .as_str()
    .into()
}

pub fn nudge(editor: &Editor, sample: usize) -> Edit {
    Edit::field(
        &leaf(editor, sample),
        "Transform",
        "position",
        [editor.revision() as f32, 5.0],
    )
}

/// With `is_brief`, only the edit.
pub fn rows(mut editor: Editor, is_brief: bool) -> Result<Rows> {
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        let (id, edit) = (leaf(&editor, sample), nudge(&editor, sample));
        let place = editor
            .view()
            .get(&id)
            .ok_or("an entity is missing")?
            .transform()
            .translation;
        let mut hit = None;
        let pick = time(|| hit = editor.view().pick(place, 1.0));
        hit.ok_or("nothing was picked")?;
        editor.apply(Command::Select(vec![id]))?;
        let [edit, undo, delete, _, duplicate, _] = [
            edit.into(),
            Command::Undo,
            Edit::Delete.into(),
            Command::Undo,
            Edit::Duplicate(Vec2::ZERO).into(),
            Command::Undo,
        ]
        .map(|command| run(&mut editor, command));
        samples.push([edit?, undo?, pick, delete?, duplicate?]);
    }
    let mut rows = medians(["Edit", "Undo", "Pick", "Delete", "Duplicate"], &samples);
    match is_brief {
        true => rows.truncate(1),
        false => rows.extend(previewed(editor)?),
    }
    Ok(rows)
}

fn run(editor: &mut Editor, command: Command) -> Result<f64> {
    let mut outcome = Ok(());
    let took = time(|| {
        outcome = editor.apply(command);
        editor.refresh();
    });
    Ok(outcome.map(|()| took)?)
}

fn previewed(mut editor: Editor) -> Result<Rows> {
    let mut preview = Preview::start(editor.segue(), "big".into());
    while segue::find(preview.world(), "monster-1").is_none() {
        preview.advance(0.0);
    }
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        let (id, to) = (leaf(&editor, sample), Vec2::new(sample as f32, -7.0));
        let edit = Command::Gesture(
            Gesture::on(sample),
            Edit::field(&id, "Transform", "position", to.to_array()),
        );
        let mut outcome = Ok(());
        let reach = time(|| {
            outcome = editor.apply(edit);
            let changes = editor.refresh();
            preview.follow(&editor, &changes);
        });
        outcome?;
        if segue::find(preview.world(), &*id).map(|entity| world_position(preview.world(), entity))
            != Some(to)
        {
            return Err("the edit did not reach the preview".into());
        }
        samples.push([reach, time(|| preview.advance(1.0 / 60.0))]);
    }
    Ok(medians(
        [
            "Edit, up to the running game's entity",
            "That game's own frame",
        ],
        &samples,
    ))
}
