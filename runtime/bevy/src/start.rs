//! The first scene: the project's `start`, or the one that the editor asks for.

use bevy::prelude::*;
use segue::format::Project;
use segue::{Handle, Segue, Stage, Status};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, follow.run_if(resource_exists::<Start>));
}

#[derive(Resource)]
struct Start {
    request: Handle,
    /// Whether it is to be asked for again if the game goes elsewhere first.
    insists: bool,
}

pub(crate) fn install(mut segue: Segue, world: &mut World) {
    let asked = std::env::var(Project::START_VARIABLE)
        .ok()
        .filter(|scene| !scene.is_empty());
    segue.project.start = asked.as_deref().map(Into::into).or(segue.project.start);
    if let Some(request) = segue.install(world) {
        world.insert_resource(Start {
            request,
            insists: asked.is_some(),
        });
    }
}

fn follow(
    mut start: ResMut<Start>,
    mut stage: ResMut<Stage>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    match start.request.status() {
        Status::Cancelled if std::mem::take(&mut start.insists) => {
            start.request = stage.request(start.request.action().clone());
        }
        // With no scene to fall back on, all that is left is a black window.
        Status::Failed if stage.levels().is_empty() && stage.is_settled() => {
            exit.write(AppExit::error());
        }
        _ if start.request.is_finished() => commands.remove_resource::<Start>(),
        _ => {}
    }
}
