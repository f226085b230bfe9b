//! Menu → overworld → battle → pause → back → cutscene, all from Rust and with no window.
//!
//! `cargo run -p segue --example journey`

use bevy_ecs::prelude::*;
use segue::components::{OnKey, Timer};
use segue::format::{Project, TextFile};
use segue::prelude::*;
use segue::source::Memory;

const PROJECT: &str = r#"(start: "menu", transitions: {
    "fade": (effect: Fade(), seconds: 0.4),
    "iris": (effect: Iris(), seconds: 0.6),
})"#;

/// What the player presses, and in which frame.
const KEYS: [(u32, &str); 5] = [
    (10, "Enter"),
    (60, "B"),
    (120, "Escape"),
    (600, "Escape"),
    (720, "C"),
];

#[derive(Component)]
struct Slime {
    health: f32,
}

fn on_key(key: &str, action: Action) -> Piece {
    Piece::new(key).with(OnKey {
        key: key.into(),
        actions: vec![action],
    })
}

fn game(project: Project) -> Segue {
    let menu = Blueprint::default()
        .preload("overworld")
        .entity(on_key("Enter", Action::go("overworld")));
    let overworld = Blueprint::default()
        .transition("fade")
        .entity(on_key(
            "B",
            Action::Push(Entry::new("battle").transition("iris")),
        ))
        .entity(on_key("C", Action::go("cutscene")));
    let battle = Blueprint::default().entity(on_key("Escape", Action::push("pause")));
    let pause = Blueprint::default()
        .overlay()
        .entity(on_key("Escape", Action::pop()));
    let ending = Piece::new("ending").with(Timer {
        seconds: 2.0,
        actions: vec![Action::Quit],
    });
    Segue::new(project, Memory::default())
        .scene("menu", menu)
        .scene("overworld", overworld)
        .scene("battle", battle)
        .scene("pause", pause)
        .scene(
            "cutscene",
            Blueprint::default().transition("fade").entity(ending),
        )
}

/// The slime belongs to the battle, and goes with it.
fn summon(mut commands: Commands) {
    commands.spawn(Slime { health: 2.0 });
}

/// Runs on the battle's clock, and so not under the pause menu.
fn fight(here: Here, mut slimes: Own<&mut Slime>, mut stage: ResMut<Stage>) {
    slimes
        .iter_mut()
        .for_each(|mut slime| slime.health -= here.delta());
    if slimes.iter().all(|slime| slime.health <= 0.0) {
        stage.request(Action::pop());
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut segue = game(Project::read(&TextFile::new("project.ron", PROJECT))?);
    // So that the keys come at the same moments in every run.
    segue.threads = segue::Threads::InFrame;
    let mut world = World::new();
    segue.install(&mut world);
    world
        .resource_mut::<Schedules>()
        .add_systems(Hook::Load.of("battle"), summon)
        .add_systems(FixedStep.of("battle"), fight);
    world.add_observer(|event: On<SceneEvent>| {
        if matches!(
            event.kind,
            EventKind::Loaded | EventKind::Resumed | EventKind::Failed
        ) {
            println!("{}", *event);
        }
    });

    for frame in 0..3600 {
        let mut input = world.resource_mut::<segue::Input>();
        input.release_all();
        KEYS.iter()
            .filter(|key| key.0 == frame)
            .for_each(|key| input.press(key.1));
        segue::frame(&mut world, 1.0 / 60.0);
        if world.resource::<Stage>().wants_to_quit() {
            return Ok(());
        }
    }
    Err("the journey never ended".into())
}
