//! Assets are shared, held by what uses them, and dropped past the budget.

use segue::Loader;
use segue::components::Sprite;
use segue::prelude::*;
use segue::script::Run;

use crate::game::{entity, launch, news, perform};

/// The scenes "a" to "d" each need a data file, of 1, 2, 4 and 8 bytes. The sum tells which are cached.
fn four_rooms(budget: u64) -> Run {
    let mut run = launch(&[
        ("a", r#"(needs: ["a.txt"])"#),
        ("b", r#"(needs: ["b.txt"])"#),
        ("c", r#"(needs: ["c.txt"])"#),
        ("d", r#"(needs: ["d.txt"])"#),
        ("a.txt", "a"),
        ("b.txt", "bb"),
        ("c.txt", "cccc"),
        ("d.txt", "dddddddd"),
    ]);
    run.world.resource_mut::<Loader>().budget = budget;
    run
}

fn bytes_after(run: &mut Run, action: Action) -> u64 {
    assert_eq!(perform(run, action).failure(), None);
    run.world.resource::<Loader>().assets().bytes
}

#[test]
fn past_the_budget_the_least_recently_used_goes_first() {
    let mut run = four_rooms(13);
    let cached = ["b", "c", "a", "d", "b"].map(|scene| bytes_after(&mut run, Action::go(scene)));
    assert_eq!(cached, [1 + 2, 1 + 2 + 4, 1 + 2 + 4, 1 + 4 + 8, 1 + 2 + 8]);
}

#[test]
fn what_a_hidden_scene_or_a_held_request_uses_is_never_dropped() {
    let mut run = four_rooms(0);
    assert_eq!(bytes_after(&mut run, Action::push("b")), 1 + 2);
    assert_eq!(
        bytes_after(&mut run, Action::Go(Entry::new("c").held())),
        1 + 2 + 4
    );
    assert_eq!(bytes_after(&mut run, Action::Reset(Entry::new("d"))), 8);
    let loader = run.world.resource::<Loader>();
    assert_eq!((loader.assets().held, loader.scenes().cached), (1, 1));
}

#[test]
fn a_kept_entity_holds_its_own_assets_and_not_its_scenes() {
    let scene = r#""hero": (persist: Keep, components: [Sound(file: "beep.wav")]), "rock": (components: [Sprite(image: "dot.png")])"#;
    let mut run = launch(&[("a", scene), ("b", "()")]);
    let held = |run: &Run| run.world.resource::<Loader>().assets().held;
    assert_eq!(
        (held(&run), run.world.resource::<Loader>().budget),
        (2, 100_000_000)
    );
    perform(&mut run, Action::go("b"));
    assert_eq!(held(&run), 1);
    perform(&mut run, Action::Destroy("hero".into()));
    assert_eq!(held(&run), 0);
}

#[test]
fn an_image_that_only_code_has_named_is_in_use_too() {
    let mut run = launch(&[("a", r#""x": (components: [Sprite()])"#), ("b", "()")]);
    run.world.resource_mut::<Loader>().budget = 0;
    run.world
        .get_mut::<Sprite>(entity(&run, "x"))
        .unwrap()
        .image = "dot.png".into();
    segue::draw::picture(&mut run.world);
    perform(&mut run, Action::push("b"));
    assert_eq!(
        bytes_after(&mut run, Action::Reload { transition: None }),
        4 * 4 * 4
    );
    assert_eq!(bytes_after(&mut run, Action::Reset(Entry::new("b"))), 0);
}

#[test]
fn one_that_is_no_longer_drawn_is_let_go() {
    let mut run = launch(&[("a", r#""x": (components: [Sprite()])"#)]);
    run.world.resource_mut::<Loader>().budget = 0;
    let cached = ["dot.png", ""].map(|image| {
        run.world
            .get_mut::<Sprite>(entity(&run, "x"))
            .unwrap()
            .image = image.into();
        for _ in 0..2 {
            segue::draw::picture(&mut run.world);
            run.frames(1);
        }
        run.world.resource::<Loader>().assets().cached
    });
    assert_eq!(cached, [1, 0]);
}

#[test]
fn the_game_reads_data_by_its_path_and_hears_once_of_a_missing_file() {
    let mut run = four_rooms(100);
    news(&mut run);
    for _ in 0..3 {
        let mut loader = run.world.resource_mut::<Loader>();
        assert_eq!(loader.asset("a.txt").unwrap().bytes().unwrap(), "a");
        assert!(loader.asset("gone.txt").is_none());
        run.frames(1);
    }
    assert_eq!(
        run.events[0].failure.as_ref().unwrap().to_string(),
        r#"no file is named "gone.txt""#
    );
    assert_eq!(news(&mut run), "Failed(a)");
}

#[test]
fn a_scenes_preload_is_made_ready_once_it_runs() {
    let steps = r#"
        Delay("c", 30), Do(Go(scene: "b")), Frames(2), Expect(Stack([["b"]])), Expect(Status("c", Loading)),
        Settle, Expect(Status("c", Ready)), Expect(Times(Failed("gone"), 1)),
        Do(Go(scene: "c")), Frames(1), Expect(Stack([["c"]]))"#;
    crate::game::play(
        &[
            ("a", "()"),
            ("b", r#"(preload: ["c", "gone"])"#),
            ("c", "()"),
        ],
        steps,
    );
}

#[test]
fn one_slow_asset_among_many_still_arrives() {
    let names: Vec<_> = (0..100).map(|number| format!("{number}.txt")).collect();
    let scene = format!("(needs: {names:?})");
    let mut files: Vec<_> = names.iter().map(|name| (&**name, "")).collect();
    files.extend([("a", "()"), ("b", &*scene)]);
    let steps = r#"Delay("7.txt", 5), Do(Go(scene: "b")), Frames(5), Expect(Stack([["a"]])), Frames(1), Expect(Stack([["b"]]))"#;
    crate::game::play(&files, steps);
}
