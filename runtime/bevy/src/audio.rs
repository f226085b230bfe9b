//! Plays the built-in `Sound`, and pauses the game's own sounds with their scene.

use bevy::audio::{
    AudioLoader, AudioPlayer, AudioPlugin, AudioSink, AudioSinkPlayback, AudioSource, GlobalVolume,
    PlaybackMode, PlaybackSettings, SpatialAudioSink, Volume,
};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use segue::components::Sound;
use segue::format::FileName;
use segue::{Clocks, Frame, Loader, Owner, Phase};

use crate::files::Files;

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<AudioPlugin>() {
        app.init_asset::<AudioSource>()
            .init_asset_loader::<AudioLoader>();
    }
    app.add_systems(Frame, (stop, start, tune).chain().in_set(Phase::Draw))
        .add_systems(Last, (follow::<AudioSink>, follow::<SpatialAudioSink>));
}

/// The `Sound` that an entity's player was made for.
#[derive(Component)]
struct Playing(Sound);

fn stop(
    players: Query<(Entity, &Playing, Option<&Sound>), Allow<Disabled>>,
    mut commands: Commands,
) {
    for (entity, playing, sound) in &players {
        if !sound.is_some_and(|sound| sound.continues(&playing.0)) {
            commands
                .entity(entity)
                .remove::<(Playing, AudioPlayer, PlaybackSettings, AudioSink)>();
        }
    }
}

/// By way of the loader, which refuses a file that Bevy would panic on.
fn start(
    sounds: Query<(Entity, &Sound), Without<Playing>>,
    (mut loader, files): (ResMut<Loader>, If<Res<Files>>),
    mut commands: Commands,
) {
    for (entity, sound) in sounds.iter().filter(|(_, sound)| !sound.file.is_empty()) {
        if loader.file(FileName::Sound(sound.file.clone())).is_some() {
            let player = AudioPlayer::new(files.load(&sound.file));
            commands
                .entity(entity)
                .insert((Playing(sound.clone()), player));
        }
    }
}

/// Bevy reads the settings once, as it makes the sink.
fn tune(
    mut players: Query<
        (
            &Sound,
            &mut PlaybackSettings,
            Option<&mut AudioSink>,
            Option<&Owner>,
            Has<Disabled>,
        ),
        (With<Playing>, Allow<Disabled>),
    >,
    (clocks, global): (Clocks, Option<Res<GlobalVolume>>),
) {
    for (sound, mut settings, sink, owner, is_disabled) in &mut players {
        settings.mode = if sound.looping {
            PlaybackMode::Loop
        } else {
            PlaybackMode::Once
        };
        settings.volume = Volume::Linear(sound.safe_volume());
        settings.paused = !sound.plays(owner, is_disabled, &clocks);
        if let Some(mut sink) = sink {
            sink.set_volume(
                settings.volume * global.as_ref().map_or(default(), |global| global.volume),
            );

            if settings.paused {
                sink.pause()
            } else {
                sink.play()
            }
        }
    }
}

#[derive(Component)]
struct PausedByStage;

/// One that the game paused itself stays so.
fn follow<Sink: Component + AudioSinkPlayback>(
    sinks: Query<(Entity, &Sink, &Owner, Has<PausedByStage>), (Without<Playing>, Allow<Disabled>)>,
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
