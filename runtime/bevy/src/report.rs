//! What the stage has to tell the program: failures, components that it has no type for, and `Quit`.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use segue::{Data, EventKind, Failure, SceneEvent, Stage};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(log_failure)
        .add_systems(PostUpdate, (mention_data, quit));
}

fn log_failure(event: On<SceneEvent>) {
    match &event.failure {
        Some(Failure::File(problem)) => error!("{}", problem.report(false)),
        Some(failure) if event.kind == EventKind::Skipped => warn!("{failure}"),
        Some(failure) => error!("{failure}"),
        None => {}
    }
}

/// A component without `Reflect` leaves no trace that would let its file fail.
fn mention_data(data: Query<&Data, Added<Data>>, mut mentioned: Local<HashSet<String>>) {
    for name in data.iter().flat_map(Data::names) {
        if !mentioned.contains(name) {
            mentioned.insert(name.to_owned());
            info!(
                "`{name}` is kept as data; if the game has a type for it, give that \
                 `#[derive(Reflect, Default)]` and `#[reflect(Component, Default)]`"
            );
        }
    }
}

fn quit(stage: Res<Stage>, mut exit: MessageWriter<AppExit>) {
    if stage.wants_to_quit() {
        exit.write(AppExit::Success);
    }
}
