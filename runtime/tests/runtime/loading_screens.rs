//! A request's `loading` scene.

use bevy_ecs::prelude::*;
use segue::components::{Filled, Walker};
use segue::draw::{self, Fill};
use segue::prelude::*;
use segue::script::Run;

use crate::game::{Notes, add_systems, entity, launch, news, note, perform, play};

const FILES: [(&str, &str); 7] = [
    (
        "a",
        r#""hero": (persist: Keep, components: [Walker(), Shape()]), "door": ()"#,
    ),
    ("b", r#"(needs: ["dot.png"])"#),
    ("hud", "()"),
    (
        "veil",
        r#"(overlay: true, entities: {"bar": (components: [LoadBar])})"#,
    ),
    (
        "full",
        r#"(with: ["hud"], entities: {"key": (components: [OnKey(key: "Space", actions: [Destroy(".")])])})"#,
    ),
    ("empty", "()"),
    ("coin.prefab.ron", "()"),
];

fn slow() -> Run {
    let mut run = launch(&FILES);
    run.delay("dot.png", 10);
    news(&mut run);
    run
}

#[test]
fn it_comes_and_goes_and_resumes_only_a_scene_that_stays() {
    let shown = "Loading(b) Paused(a) Loaded(veil)";
    let gone = "Unloading(veil) Unloaded(veil)";
    for (cancels, end) in [
        (false, "Unloading(a) Unloaded(a) Loaded(b)"),
        (true, "Resumed(a) Cancelled(b)"),
    ] {
        let mut run = slow();
        let request = run.request(Action::Go(Entry::new("b").loading("veil")));
        run.frames(2);
        assert_eq!(news(&mut run), shown);
        if cancels {
            request.cancel();
        }
        run.settle().unwrap();
        assert_eq!(news(&mut run), format!("{gone} {end}"));
    }
}

#[test]
fn it_is_not_shown_for_a_load_that_is_over_at_once_unless_that_is_held() {
    let steps = r#"
        Do(Push(scene: "b", loading: "veil")), Settle, Expect(Times(Loaded("veil"), 0)),
        Do(Go(scene: "a", loading: "veil", hold: true)), Settle, Expect(Stack([["a"], ["b"], ["veil"]])),
        Allow("a"), Frames(1), Expect(Stack([["a"], ["a"]]))"#;
    play(&FILES, steps);
}

#[test]
fn requests_act_on_the_level_under_it() {
    let steps = r#"
        Do(Add(scene: "hud")), Settle, Delay("empty", 3), Do(Add(scene: "empty")),
        Do(Push(scene: "b", loading: "full", hold: true)), Settle,
        Expect(Stack([["a", "hud", "empty"], ["full", "hud"]])), Expect(Hidden("empty")),
        Do(Remove("hud")), Do(Destroy("door")), Do(Spawn(prefab: "coin", id: "coin")), Do(Pop()), Settle,
        Expect(Stack([["a", "empty"], ["full", "hud"]])), Expect(Absent("a:door")), Expect(Exists("a:coin")),
        Allow("b"), Settle, Expect(Stack([["a", "empty"]])), Expect(Running("empty"))"#;
    play(&FILES, steps);
}

#[test]
fn kept_entities_pause_under_it_and_hide_if_their_level_does() {
    for (screen, drawn) in [("veil", 3), ("full", 0)] {
        let mut run = slow();
        perform(&mut run, Action::Go(Entry::new("b").loading(screen).held()));
        run.world.resource_mut::<segue::Input>().press("Right");
        run.frames(5);
        assert_eq!(
            segue::components::world_position(&run.world, entity(&run, "hero")).x,
            0.0
        );
        let layers = draw::picture(&mut run.world).live.layers;
        assert_eq!(
            layers.iter().map(|layer| layer.items.len()).sum::<usize>(),
            drawn
        );
        assert!(run.stage().is_under_overlay());
    }
}

#[test]
fn it_is_above_the_cover_and_has_input_there() {
    let mut run = slow();
    perform(
        &mut run,
        Action::Go(Entry::new("b").loading("veil").transition("fade").held()),
    );
    let picture = draw::picture(&mut run.world);
    let cover = picture.transition.last().unwrap();
    assert_eq!(
        (cover.fill, cover.color.0[3], picture.live.layers.len()),
        (Fill::Flat, 255, 2)
    );
    assert_eq!(picture.above[0].items[0].entity, entity(&run, "veil:bar"));

    perform(&mut run, Action::Go(Entry::new("b").loading("full").held()));
    assert!(draw::picture(&mut run.world).transition.is_empty());
    run.world.resource_mut::<segue::Input>().press("Space");
    run.frames(2);
    assert_eq!(
        (run.stage().cover(), segue::find(&run.world, "full:key")),
        (1.0, None)
    );
}

#[test]
fn its_bar_follows_its_own_request() {
    let mut run = slow();
    run.request(Action::Go(Entry::new("b").loading("veil").held()));
    run.request(Action::Preload("hud".into()));
    let filled = |run: &mut Run, frames| {
        run.frames(frames);
        run.world.get::<Filled>(entity(run, "veil:bar")).unwrap().0
    };
    assert_eq!([filled(&mut run, 1), filled(&mut run, 12)], [0.5, 1.0]);
    let progress = run
        .events
        .iter()
        .filter(|event| event.to_string() == r#"Progress("b")"#);
    assert_eq!(progress.count(), 2);
}

#[test]
fn under_a_fade_one_that_hides_the_old_scene_stays_until_the_swap() {
    for (screen, stack) in [("veil", r#"["a"]"#), ("empty", r#"["a"], ["empty"]"#)] {
        let steps = format!(
            r#"Delay("b", 5), Do(Push(scene: "b", loading: "{screen}", transition: "fade")), Frames(20),
            Expect(Stack([{stack}])), Settle, Expect(Stack([["a"], ["b"]]))"#
        );
        play(&FILES, &steps);
    }
}

#[test]
fn the_old_scenes_last_hook_finds_the_kept_entities_that_it_hid() {
    let mut run = slow();
    add_systems(
        &mut run,
        Hook::Unload.of("a"),
        note("found").run_if(any_with_component::<Walker>),
    );
    perform(&mut run, Action::Go(Entry::new("b").loading("full")));
    assert_eq!(Notes::take(&mut run), "found");
}

#[test]
fn the_first_scene_can_have_one() {
    let mut run = slow();
    segue::tear_down(&mut run.world);
    run.request(Action::Go(Entry::new("b").loading("veil")));
    run.frames(1);
    assert_eq!(run.stage().levels()[0].scenes, ["veil".into()]);
    run.settle().unwrap();
    assert_eq!(
        (
            run.stage().levels().len(),
            &*run.stage().levels()[0].scenes[0]
        ),
        (1, "b")
    );
}
