//! What a save holds, and how it meets a project that has changed since.

use segue::format::TextFile;
use segue::prelude::*;
use segue::save::Store;
use segue::script::Run;

use crate::game::{
    assert_same, census, complaints, launch_typed, news, perform, play, play_both, project, shown,
};
use crate::typed::{Purse, typed};

const HERO: (&str, &str) = (
    "hero.prefab.ron",
    r#"(root: (components: [Traveler, Health(current: 9, max: 9)]), entities: {"lamp": (components: [Lamp(oil: 5)])})"#,
);

const FILES: [(&str, &str); 7] = [
    (
        "a",
        r#"(with: ["hud"], state: [Score(points: 0)], entities: {
        "crowd": (components: [Transform(position: (10, 0))]),
        "hero": (parent: "crowd", prefab: "hero", persist: Keep),
        "key": (persist: Keep, components: [Coin]),
        "chest": (persist: Remember, components: [Chest(open: false, gold: 5), Barrel(hp: 1)]),
    })"#,
    ),
    (
        "b",
        r#""door": (components: [Transform(position: (70, 0))]), "rock": (persist: Remember, components: [Ore(left: 3)])"#,
    ),
    ("hud", "()"),
    (
        "pause",
        r#"(overlay: true, entities: {"knob": (persist: Remember, components: [Ore(left: 0)])})"#,
    ),
    ("wait", "()"),
    ("inn", "(checkpoint: true)"),
    HERO,
];

const AGAIN: &str = r#"Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle"#;

#[test]
fn the_stack_comes_back_with_offsets_and_request_state_and_without_overlays() {
    play_both(
        &FILES,
        &format!(
            r#"
        Do(Go(scene: "a", state: [Foe(level: 2)])), Do(Add(scene: "b", offset: (0, 100))), Settle, Do(Remove("hud")),
        Set("a:", Score(points: 7)), Set("b:rock", Ore(left: 1)), Do(Push(scene: "pause")), Settle, Set("knob", Ore(left: 4)), {AGAIN},
        Expect(Stack([["a", "b"]])), Expect(Running("a")), Expect(At("b:rock", (0, 100))), Expect(Has("b:rock", Ore(left: 1))),
        Expect(Has("a:", Foe(level: 2))), Expect(Has("a:", Score(points: 0))),
        Do(Push(scene: "pause")), Settle, Expect(Has("knob", Ore(left: 4)))"#
        ),
    );
}

#[test]
fn a_kept_entity_keeps_its_parent_and_a_destroyed_one_stays_away_until_the_next_entry() {
    play_both(
        &FILES,
        &format!(
            r#"
        Do(Destroy("key")), {AGAIN}, Expect(Absent("key")),
        Set("crowd", Transform(position: (20, 0))), Expect(At("hero/lamp", (20, 0))),
        Do(Reload()), Settle, Expect(Exists("key"))"#
        ),
    );
}

#[test]
fn nothing_of_the_present_run_leaks_into_a_load() {
    let mut run = launch_typed(&FILES);
    run.world.resource_mut::<Purse>().coins = 3;
    perform(&mut run, Action::save("one"));
    let saved = census(&run.world);
    run.world.insert_resource(Purse {
        coins: 8,
        owner: "thief".into(),
    });
    run.world.spawn(Keep);
    for action in [
        Action::Destroy("chest".into()),
        Action::go("b"),
        Action::Destroy("rock".into()),
        Action::push("inn"),
        Action::Destroy("hero/lamp".into()),
    ] {
        perform(&mut run, action);
    }
    perform(&mut run, Action::load("one"));
    assert_eq!(census(&run.world), saved);
    assert_eq!(
        run.world.resource::<Purse>(),
        &Purse {
            coins: 3,
            owner: String::new()
        }
    );
    perform(&mut run, Action::go("b"));
    assert_eq!(shown(&run, "rock", "Ore"), "Ore(left: 3)");
    perform(&mut run, Action::Reset(Entry::new("a")));
    assert_eq!(run.world.resource::<Purse>(), &Purse::default());
}

#[test]
fn a_load_is_announced_like_a_reset_and_some_pushes() {
    let mut run = launch_typed(&FILES);
    perform(&mut run, Action::push("b"));
    news(&mut run);
    perform(&mut run, Action::save("one"));
    assert_eq!(news(&mut run), "Saved(b)");
    perform(&mut run, Action::Reset(Entry::new("inn")));
    news(&mut run);
    perform(&mut run, Action::load("one"));
    assert_eq!(
        news(&mut run),
        "Loading(inn) Unloading(inn) Unloaded(inn) Loaded(a) Loaded(hud) Paused(a) Paused(hud) Loaded(b)"
    );
}

#[test]
fn a_load_supersedes_and_is_superseded_and_has_a_transition_and_a_loading_screen() {
    play(
        &FILES,
        r#"
        Do(Save("one")), Do(Go(scene: "b")), Settle,
        Do(Go(scene: "inn", transition: "fade")), Frames(5), Do(Load("one")), Do(Add(scene: "wait")), Settle,
        Expect(Status("inn", Cancelled)), Expect(Stack([["a", "hud", "wait"]])),
        Do(Load("one")), Do(Go(scene: "b")), Settle, Expect(Stack([["b"]])),
        Delay("hud", 50), Do(LoadWith(slot: "one", transition: "fade", loading: "wait")), Frames(40),
        Expect(Cover(1)), Expect(Stack([["b"], ["wait"]])), Settle, Expect(Stack([["a", "hud"]]))"#,
    );
}

#[test]
fn a_save_can_resume_elsewhere() {
    play_both(
        &FILES,
        r#"
        Set("chest", Chest(open: true)), Do(Push(scene: "inn")), Settle,
        Do(SaveWith(slot: "one", scene: "b", at: "door")), Settle, Do(SaveWith(slot: "one", scene: "bb")), Settle, Expect(Times(Failed("inn"), 1)),
        Relaunch, Do(Load("one")), Settle, Expect(Stack([["b"]])), Expect(At("hero", (70, 0))),
        Do(Go(scene: "a")), Settle, Expect(Has("chest", Chest(open: true)))"#,
    );
}

#[test]
fn only_a_go_that_leaves_for_another_scene_writes_a_checkpoint() {
    play(
        &FILES,
        r#"
        Do(Go(scene: "inn")), Settle, Do(Reload()), Settle, Do(Go(scene: "inn")), Settle, Do(Push(scene: "b")), Settle, Do(Pop()), Settle,
        Do(Go(scene: "nowhere")), Settle, Expect(Times(Saved("inn"), 0)),
        Do(Go(scene: "b", at: "door", transition: "fade", loading: "wait")), Settle, Expect(Times(Saved("inn"), 1)),
        Do(Load("checkpoint")), Settle, Expect(Stack([["inn"]])), Expect(At("hero", (10, 0)))"#,
    );
}

#[test]
fn a_missing_damaged_or_newer_save_fails_and_changes_nothing() {
    let mut run = launch_typed(&FILES);
    perform(&mut run, Action::save("one"));
    let good = String::from_utf8(run.saves.read("one").unwrap().to_vec()).unwrap();
    perform(&mut run, Action::go("b"));
    let before = census(&run.world);
    let newer = good.replace("version: 1", "version: 2, hats: 3");
    let ahead = good.replace("version: 1", "version: 1, renames: 1");
    let gone = good.replace(r#"scene: "a""#, r#"scene: "z""#);
    for (text, message) in [
        ("()", "has no `stack`"),
        (&newer, "version 2"),
        (&gone, r#""z", which has gone"#),
        (&ahead, "newer version of the game"),
        ("\0\0", "bad.save.ron:1:1"),
    ] {
        run.saves.write("bad", text.as_bytes()).unwrap();
        let failure = perform(&mut run, Action::load("bad"))
            .failure()
            .unwrap()
            .to_string();
        assert!(failure.contains(message), "{failure}");
    }
    for length in 0..good.trim_end().len() {
        run.saves.write("bad", &good.as_bytes()[..length]).unwrap();
        assert_eq!(
            perform(&mut run, Action::load("bad")).status(),
            Status::Failed
        );
    }
    let failure = perform(&mut run, Action::load("onr")).failure().unwrap();
    assert_eq!(
        failure.to_string(),
        r#"no save is named "onr"; did you mean "one"?"#
    );
    assert_eq!(census(&run.world), before);

    run.saves
        .write(
            "typed",
            format!("\u{feff}// mine\r\n{}", good.replace('\n', "\r\n")).as_bytes(),
        )
        .unwrap();
    assert_eq!(perform(&mut run, Action::load("typed")).failure(), None);
}

#[test]
fn a_slot_stays_in_its_folder() {
    let mut run = launch_typed(&FILES);
    for slot in ["", "../one", "/tmp/one", "a\\b", "c:one", ".."] {
        for action in [Action::save(slot), Action::load(slot)] {
            let failure = perform(&mut run, action).failure().unwrap().to_string();
            assert!(failure.contains("save slot"), "{failure}");
        }
    }
    assert_eq!(run.saves.slots().unwrap(), [""; 0]);
}

#[test]
fn an_edit_reaches_a_kept_entity_whose_source_is_not_loaded() {
    play_both(
        &FILES,
        r#"
        Set("hero", Health(current: 2)), Do(Go(scene: "b")), Do(Save("one")), Settle,
        Edit("hero.prefab.ron", "max: 9", "max: 20"), Edit("hero.prefab.ron", "\"lamp\":", "\"hat\": (), \"lamp\":"),
        Edit("b.scene.ron", "\"door\":", "\"new\": (persist: Keep), \"door\":"),
        Relaunch, Do(Load("one")), Settle,
        Expect(Has("hero", Health(current: 2, max: 20))), Expect(Exists("hero/hat")), Expect(Exists("new"))"#,
    );
}

/// A save with something in each of the places that can go stale, and its text.
fn rich_save() -> Vec<u8> {
    let mut run = launch_typed(&FILES);
    for (address, component) in [
        ("chest", "Chest(open: true, gold: 6)"),
        ("chest", "Barrel(hp: 2)"),
        ("chest", r#"Leash(to: "b:rock")"#),
        ("hero/lamp", "Lamp(oil: 1)"),
    ] {
        let entity = crate::game::entity(&run, address);
        segue::live::merge(&mut run.world, entity, &component.parse().unwrap()).unwrap();
    }
    for action in [
        Action::additive("b"),
        Action::Destroy("b:rock".into()),
        Action::Remove("b".into()),
        Action::save("one"),
    ] {
        perform(&mut run, action);
    }
    run.saves.read("one").unwrap().to_vec()
}

fn load_into(segue: &Segue, save: &[u8]) -> Run {
    let mut run = Run::launch(segue).unwrap();
    run.saves.write("one", save).unwrap();
    assert_eq!(perform(&mut run, Action::load("one")).failure(), None);
    run
}

#[test]
fn what_no_longer_fits_is_reported_and_the_rest_is_put_back() {
    let a = r#""crowd": (), "hero": (parent: "crowd", prefab: "hero", persist: Keep), "chest": (persist: Remember, components: [Chest(gold: 5)])"#;
    let segue = typed(project(&[
        ("a", a),
        ("b", r#""stone": (persist: Remember)"#),
        ("hero.prefab.ron", "()"),
    ]));
    let save = String::from_utf8(rich_save())
        .unwrap()
        .replace("open: true, gold: 6", r#"ajar: true, gold: 6, open: "yes""#)
        .replace("Purse(", "Wallet(");
    let mut run = load_into(&segue, save.as_bytes());
    perform(&mut run, Action::additive("b"));
    let skipped: Vec<_> = complaints(&mut run, EventKind::Skipped)
        .iter()
        .map(|line| line[16..line.find(';').unwrap()].replace('"', ""))
        .collect();
    assert_eq!(
        skipped,
        [
            "hud is skipped: the project has no such scene any more",
            "hero/lamp is skipped: a.scene.ron does not have it any more",
            "key is skipped: a.scene.ron does not have it any more",
            "Wallet is skipped: this program saves no such resource",
            "a:chest is skipped: Chest has no field `ajar`",
            "a:chest is skipped: in `Chest.open`, expected `true` or `false`, found `yes`",
            "a:chest is skipped: it has no `Barrel` any more",
            "b:rock is skipped: its scene does not have it any more",
        ]
    );
    assert_eq!(
        shown(&run, "chest", "Chest"),
        "Chest(open: false, gold: 6, loot: [])"
    );
    assert_eq!(
        [
            shown(&run, "chest", "Barrel"),
            shown(&run, "b:stone", "Ore")
        ],
        ["none"; 2]
    );

    let examined = segue::save::examine(
        &segue,
        &TextFile::new("one.save.ron", save.clone()),
        &segue.types().schema(),
    );
    assert_eq!(examined.len(), skipped.len() - 1);
    assert!(
        examined
            .iter()
            .all(|problem| save[problem.span.range()].starts_with('"'))
    );
}

#[test]
fn a_save_is_read_through_the_renames_that_came_after_it() {
    let a = r#""crowd": (), "ada": (parent: "crowd", prefab: "cast/hero", persist: Keep), "key": (persist: Keep),
        "coffer": (persist: Remember, components: [Chest(gold: 5), Ore(left: 1)]), "chest": (persist: Remember, components: [Chest()])"#;
    let hero = r#"(entities: {"torch": (components: [Lamp(oil: 5)])})"#;
    let mut segue = typed(project(&[
        ("town", a),
        ("a", "()"),
        ("hud", "()"),
        ("pit/mine", r#""stone": (persist: Remember)"#),
        ("cast/hero.prefab.ron", hero),
    ]));
    segue.project.renames = segue::format::Project::read(&TextFile::new("project.ron", r#"(renames: [
        Entity(scene: "a", from: "chest", to: "box"), Scene(from: "a", to: "town"), Entity(scene: "town", from: "box", to: "coffer"),
        Component(from: "Barrel", to: "Ore"), Field(component: "Ore", from: "hp", to: "left"),
        PrefabEntity(prefab: "hero", from: "lamp", to: "torch"), PrefabEntity(prefab: "other", from: "torch", to: "wrong"), Prefab(from: "hero", to: "cast/hero"),
        Entity(scene: "town", from: "hero", to: "ada"),
        Scene(from: "b", to: "caves/mine"), Folder(from: "caves", to: "pit"), Entity(scene: "pit/mine", from: "rock", to: "stone"),
    ])"#)).unwrap().renames;
    let mut run = load_into(&segue, &rich_save());
    for _ in 0..2 {
        perform(&mut run, Action::additive("pit/mine"));
        assert_eq!(complaints(&mut run, EventKind::Skipped), [""; 0]);
        assert_eq!(
            shown(&run, "town:coffer", "Chest"),
            "Chest(open: true, gold: 6, loot: [])"
        );
        assert_eq!(
            shown(&run, "chest", "Chest"),
            "Chest(open: false, gold: 0, loot: [])"
        );
        assert_eq!(shown(&run, "coffer", "Ore"), "Ore(left: 2)");
        assert_eq!(
            shown(&run, "coffer", "Leash"),
            r#"Leash(to: "pit/mine:stone")"#
        );
        assert_eq!(shown(&run, "ada/torch", "Lamp"), "Lamp(oil: 1)");
        assert_eq!(segue::find(&run.world, "pit/mine:stone"), None);
        // A newer save is past them all.
        perform(&mut run, Action::save("two"));
        perform(&mut run, Action::load("two"));
    }
}

#[test]
fn a_save_of_version_1_opens_whole() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saves/1");
    let mut run = load_into(
        &typed(Segue::open(folder).unwrap()),
        include_bytes!("../saves/1/old.save.ron"),
    );
    let mut lines = Vec::new();
    for action in [
        Action::Emit(String::new()),
        Action::pop(),
        Action::go("cave"),
    ] {
        perform(&mut run, action);
        lines.extend(census(&run.world).into_iter().chain([String::new()]));
    }
    let expected = include_str!("../saves/1/census.txt")
        .lines()
        .map(str::to_owned);
    assert_same(
        &lines,
        &Vec::from_iter(expected),
        "the saved game had those on the right",
    );
    assert_eq!(
        run.world.resource::<Purse>(),
        &Purse {
            coins: 12,
            owner: "Zoë \"Z\"".into()
        }
    );
    assert_eq!(complaints(&mut run, EventKind::Skipped), [""; 0]);
}

#[test]
fn a_kept_entitys_children_follow_their_files_new_parents() {
    let a = r#""hero": (persist: Keep), "hat": (parent: "hero", components: [Coin]), "lamp": (parent: "hero", components: [Lamp(oil: 5)])"#;
    play_both(
        &[("a", a)],
        r#"
        Set("lamp", Lamp(oil: 1)), Do(Save("one")), Settle, Edit("a.scene.ron", "\"hat\": (parent: \"hero\",", "\"hat\": ("),
        Edit("a.scene.ron", "\"lamp\": (parent: \"hero\"", "\"arm\": (parent: \"hero\", components: [Transform(position: (10, 0))]), \"lamp\": (parent: \"arm\""),
        Relaunch, Do(Load("one")), Settle, Expect(Count("Coin", 1)), Expect(At("lamp", (10, 0))), Expect(Has("lamp", Lamp(oil: 1)))"#,
    );
}

#[test]
fn a_kept_entity_stays_where_it_was_if_its_parent_will_not() {
    play_both(
        &FILES,
        &format!(
            r#"Set("crowd", Transform(position: (500, 0))), {AGAIN}, Expect(At("crowd", (10, 0))), Expect(At("hero", (500, 0)))"#
        ),
    );
}

#[test]
fn an_edit_during_a_load_and_a_rename_during_a_game_both_count() {
    let files = [
        &FILES[..],
        &[("project.ron", r#"(start: "a", renames: [])"#)],
    ]
    .concat();
    play_both(
        &files,
        r#"
        Set("chest", Chest(open: true)), Do(Go(scene: "b")), Do(Save("one")), Settle,
        Delay("b", 10), Do(Load("one")), Frames(5), Edit("hero.prefab.ron", "max: 9", "max: 77"), Settle, Expect(Has("hero", Health(max: 77))),
        Edit("a.scene.ron", "\"chest\"", "\"box\""), Edit("project.ron", "[]", "[Entity(scene: \"a\", from: \"chest\", to: \"box\")]"), Settle,
        Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle, Do(Go(scene: "a")), Settle, Expect(Has("box", Chest(open: true)))"#,
    );
}

#[test]
fn a_picked_up_item_or_a_type_that_a_patch_took_away_is_reported() {
    let mut run = launch_typed(&FILES);
    let (hero, chest) = (
        crate::game::entity(&run, "hero"),
        crate::game::entity(&run, "chest"),
    );
    run.world
        .entity_mut(hero)
        .insert(crate::typed::Won)
        .add_child(chest);
    perform(&mut run, Action::save("one"));
    let save = String::from_utf8_lossy(&run.saves.read("one").unwrap())
        .replace("Won", "Lost")
        .replace("chest", "urn");
    let mut run = load_into(&typed(project(&FILES)), save.as_bytes());
    let skipped = complaints(&mut run, EventKind::Skipped).join("\n");
    assert!(
        skipped.contains(r#""urn" is skipped: a.scene.ron does not"#)
            && skipped.contains("the game has no `Lost`"),
        "{skipped}"
    );
}
