//! Lantern, the sample project, as a Bevy game.

use bevy::prelude::*;
use segue_bevy::prelude::*;

/// How much more the hero can take.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
struct Health {
    /// The hearts that are left.
    #[reflect(@0..=3)]
    current: u32,
    /// The hearts that the hero starts with.
    #[reflect(@1..=3)]
    max: u32,
}

impl Default for Health {
    fn default() -> Self {
        Self { current: 3, max: 3 }
    }
}

/// Shown while the hero has at least this much health.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Heart(u32);

fn show_hearts(health: Single<&Health>, mut hearts: Query<(&Heart, &mut Visibility)>) {
    for (heart, mut visibility) in &mut hearts {
        visibility.set_if_neq(match heart.0 <= health.current {
            true => Visibility::Inherited,
            false => Visibility::Hidden,
        });
    }
}

fn main() -> AppExit {
    // The sample keeps `scenes` and `assets` side by side, at the top of the repository.
    let assets = AssetPlugin {
        file_path: "../..".into(),
        ..default()
    };
    App::new()
        .add_plugins((
            DefaultPlugins.set(assets),
            SeguePlugin::in_folder("scenes").export_schema(),
        ))
        .add_systems(Update, show_hearts.run_if(in_scene("hud")))
        .add_observer(|event: On<SceneEvent>| info!("{}", *event))
        .run()
}
