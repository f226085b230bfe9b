//! Pauses a scene's sounds with it. One that the game paused itself stays so.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy_audio::{AudioSink, AudioSinkPlayback, SpatialAudioSink};
use segue::{Clocks, Owner};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, (follow::<AudioSink>, follow::<SpatialAudioSink>));
}

#[derive(Component)]
struct PausedByStage;

fn follow<Sink: Component + AudioSinkPlayback>(
    sinks: Query<(Entity, &Sink, &Owner, Has<PausedByStage>), Allow<Disabled>>,
    clocks: Clocks,
    mut commands: Commands,
) {
    for (entity, sink, &owner, is_ours) in &sinks {
        match clocks.is_running(owner) {
            false if !sink.is_paused() => {
                sink.pause();
                commands.entity(entity).try_insert(PausedByStage);
            }
            true if is_ours => {
                sink.play();
                commands.entity(entity).try_remove::<PausedByStage>();
            }
            _ => {}
        }
    }
}
