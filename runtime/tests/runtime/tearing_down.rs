//! Emptying the stage outside a frame.

use bevy_ecs::prelude::*;
use segue::Loader;
use segue::prelude::*;

use crate::game::{Notes, add_systems, launch, news, note, perform};

#[test]
fn everything_goes_at_once_and_a_second_time_is_harmless() {
    let scene = r#""hero": (persist: Keep, components: [Sprite(image: "dot.png")]), "gem": (persist: Remember)"#;
    let mut run = launch(&[("a", scene), ("b", r#"(with: ["c"])"#), ("c", "()")]);
    perform(&mut run, Action::Destroy("gem".into()));
    perform(&mut run, Action::push("b"));
    let retry = |mut stage: ResMut<Stage>| _ = stage.request(Action::go("b"));
    add_systems(&mut run, Hook::Unload.of("a"), (note("unload"), retry));
    let held = perform(
        &mut run,
        Action::Go(Entry::new("a").transition("fade").loading("c").held()),
    );
    let unseen = run.request(Action::additive("c"));
    news(&mut run);

    segue::tear_down(&mut run.world);
    segue::tear_down(&mut run.world);
    assert_eq!([held.status(), unseen.status()], [Status::Cancelled; 2]);
    assert!(
        run.world
            .iter_entities()
            .all(|entity| !entity.contains::<Owner>())
    );
    assert_eq!((run.stage().levels().len(), run.stage().cover()), (0, 0.0));
    assert_eq!(
        (
            run.world.resource::<Loader>().assets().held,
            Notes::take(&mut run)
        ),
        (0, "unload".into())
    );
    run.frames(1);
    assert_eq!(
        news(&mut run),
        "Unloading(c) Unloaded(c) Resumed(b) Resumed(c) Cancelled(a) Cancelled(c) TransitionEnded(a) \
         Unloading(c) Unloaded(c) Unloading(b) Unloaded(b) Unloading(a) Unloaded(a)"
    );

    perform(&mut run, Action::go("a"));
    assert!(segue::find(&run.world, "gem").is_some());
}

#[test]
fn a_world_without_the_runtime_is_left_alone() {
    let mut world = World::new();
    let entity = world.spawn_empty().id();
    segue::tear_down(&mut world);
    assert!(world.get_entity(entity).is_ok());
}
