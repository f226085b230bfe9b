//! `segue mv`, which is the editor's rename.

use segue_editor::editing::{Command, Edit, Subject};
use segue_format::FileName;

use crate::prefabs::armoury;
use crate::project::{Project, repository};

#[track_caller]
fn mv(project: &Project, old: &str, new: &str) -> String {
    let (status, printed) = project.segue(&["mv", old, new]);
    assert_eq!(status, 0, "{printed}");
    printed
}

#[test]
fn the_sample_still_plays_after_one_of_everything_is_renamed() {
    let project = Project::sample();
    let (town, settings) = (project.read("town.scene.ron"), project.read("project.ron"));
    let renames = [
        ("cave", "levels/grotto"),
        ("menu.scene.ron", "title.scene.ron"),
        ("hud", "levels"),
        ("prefabs/", "things"),
        ("door.png", "art/gate"),
        ("levels/grotto:entrance", "levels/grotto:mouth"),
        ("town:hero", "ada"),
        ("town:garden", "park"),
        ("title:play", "begin"),
        ("Health.current", "Health.hp"),
        ("Health", "Life"),
    ];
    renames
        .into_iter()
        .for_each(|(old, new)| _ = mv(&project, old, new));
    assert!(
        project.segue(&["check"]).1.contains("0 errors, 0 warnings")
            && project.segue(&["test"]).0 == 0
    );
    let followed = [
        ("\"cave\"", "\"levels/grotto\""),
        ("\"hud\"", "\"levels/hud\""),
        ("prefabs/", "things/"),
        ("door.png", "art/gate.png"),
        ("entrance", "mouth"),
        ("\"hero\"", "\"ada\""),
        ("garden", "park"),
    ];
    assert_eq!(
        project.read("town.scene.ron"),
        followed
            .into_iter()
            .fold(town, |text, (old, new)| text.replace(old, new))
    );
    assert!(
        project
            .read("levels/grotto.scene.ron")
            .contains("\"ada\": (")
            && !project.root.join("prefabs").exists()
    );
    assert!(
        project
            .read("things/hero.prefab.ron")
            .contains("Life(hp: 3, max: 3)")
            && project.read("schema.ron").contains("\"Life\"")
    );
    assert!(
        project.read("project.ron").starts_with(
            settings
                .replace("\"menu\"", "\"title\"")
                .trim_end_matches(")\n")
        )
    );
    assert!(
        project
            .read("project.ron")
            .contains("\n        Scene(from: \"cave\", to: \"levels/grotto\"),\n")
    );
}

#[test]
fn every_script_of_the_rules_follows_when_every_scene_is_renamed() {
    let project = Project::copy_of(&repository().join("runtime/tests"), &["conformance"]);
    let scenes = project.on_disk().into_keys().filter_map(|path| {
        Some(
            path.strip_prefix(&project.root)
                .ok()?
                .to_str()?
                .strip_suffix(".scene.ron")?
                .replace('\\', "/"),
        )
    });
    let warnings = String::from_iter(Vec::from_iter(scenes).iter().map(|scene| {
        mv(
            &project,
            &format!("{scene}.scene.ron"),
            &format!("new/{scene}_2"),
        )
    }));
    let (_, report) = project.segue(&["test"]);
    let failed = report.lines().filter_map(|line| line.strip_prefix("FAIL "));
    assert!(
        failed.clone().all(|script| warnings.contains(script)) && failed.count() <= 1,
        "{report}"
    );
}

#[test]
fn an_id_in_a_prefab_follows_through_variants_overrides_and_other_scenes() {
    let (project, _) = armoury();
    let scene = project.read("a.scene.ron");
    mv(&project, "guard:sword", "blade");
    mv(&project, "sword:gem", "jewel");
    assert_eq!(
        project.read("a.scene.ron"),
        scene.replace("sword", "blade").replace("gem", "jewel")
    );
    assert!(
        project
            .read("b.scene.ron")
            .contains("a:captain/blade/jewel")
            && project
                .read("guard.prefab.ron")
                .contains(r#""blade": (prefab: "sword""#)
    );
    assert!(
        project
            .segue(&["mv", "guard:shield", "cape"])
            .1
            .contains("\"cape\" in elite exists already")
    );
}

#[test]
fn an_id_that_another_scene_has_too_is_left_there() {
    let project = Project::sample();
    let cave = project.read("cave.scene.ron");
    mv(&project, "town:door", "gate");
    mv(&project, "town:walls", "fence");
    assert_eq!(project.read("cave.scene.ron"), cave);
}

#[test]
fn a_refused_rename_changes_nothing() {
    let project = Project::sample();
    project.write("broken.scene.ron", "(with: [\"pause\"\n<<<<<<< HEAD");
    project.write("hud.prefab.ron", "()");
    let mut locked = project
        .root
        .join("town.scene.ron")
        .metadata()
        .unwrap()
        .permissions();
    locked.set_readonly(true);
    std::fs::set_permissions(project.root.join("town.scene.ron"), locked).unwrap();
    let before = project.on_disk();
    let cases = [
        (
            "cave",
            "levels/grotto",
            "town.scene.ron was not saved: it is read-only",
        ),
        ("cave", "Town", "town.scene.ron exists already"),
        ("cave", "../cave", "leads outside the project"),
        ("cave", "levels/con", "on every system"),
        ("cvae", "x", "did you mean \"cave\""),
        ("pause", "halt", "broken.scene.ron:2:1"),
        ("hud", "x", "could be hud.scene.ron or hud.prefab.ron"),
        ("bat.png", "bat.wav", "keep the extension"),
        ("cave:bat", "a/b", "a/b"),
        ("cave:bat", "town:bat", "not moved from cave to town"),
        ("Sprite", "Picture", "Sprite is built in"),
        ("Health.max", "current", "current exists already"),
    ];
    for (old, new, reason) in cases {
        let (status, printed) = project.segue(&["mv", old, new]);
        assert!(status == 1 && printed.contains(reason), "{old}: {printed}");
        assert!(project.on_disk() == before, "{old}");
    }
}

#[test]
fn an_image_that_was_renamed_by_other_means_is_relinked_and_untyped_text_is_left_with_a_warning() {
    let project = Project::with(
        "\u{feff}(entities: {\r\n\t\"a\": (components: [Sprite(image: \"old.png\"), Note(text: \"old.png\")]),\r\n})",
    );
    std::fs::copy(
        repository().join("assets/bat.png"),
        project.root.join("new.png"),
    )
    .unwrap();
    let before = project.read("a.scene.ron");
    assert!(mv(&project, "old.png", "new.png").contains("warning: a.scene.ron, in \"a\","));
    assert_eq!(
        project.read("a.scene.ron"),
        before.replacen("old.png", "new.png", 1)
    );
}

#[test]
fn an_older_save_still_fits() {
    let project = Project::sample();
    let saves = tempfile::tempdir().unwrap();
    let mut game = segue::Segue::open(&project.root).unwrap();
    (game.project.start, game.saves) = (
        Some("cave".into()),
        std::sync::Arc::new(segue::save::SaveFolder::new(saves.path())),
    );
    let mut world = bevy_ecs::world::World::new();
    game.threads = segue::Threads::InFrame;
    game.install(&mut world);
    for action in [
        segue::Action::Destroy("crystal".into()),
        segue::Action::Save("one".into()),
    ] {
        segue::frame(&mut world, 0.0);
        world.resource_mut::<segue::Stage>().request(action);
    }
    (0..3).for_each(|_| segue::frame(&mut world, 0.0));
    [
        ("cave:crystal", "gem"),
        ("cave", "grotto"),
        ("prefabs/hero", "ada"),
    ]
    .into_iter()
    .for_each(|(old, new)| _ = mv(&project, old, new));
    let save = saves
        .path()
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let (_, report) = project.segue(&["check", "--save", save.to_str().unwrap()]);
    assert!(report.contains("0 errors, 0 warnings"), "{report}");
}

/// Two scenes that each have a "lever", of which only "a" places the prefab that refers to it.
fn two_levers() -> Project {
    let project = Project::with(
        r#"(entities: {"lever": (), "gate": (prefab: "gate"), "hero": (persist: Keep)})"#,
    );
    project.write(
        "b.scene.ron",
        r#"(entities: {"lever": (), "eye": (components: [Camera(follow: "hero")])})"#,
    );
    project.write(
        "gate.prefab.ron",
        r#"(root: (components: [Trigger(on_use: [Destroy("lever")])]), entities: {"bar": ()})"#,
    );
    project
}

#[test]
fn a_prefabs_reference_follows_the_scenes_that_place_it() {
    let project = two_levers();
    mv(&project, "b:lever", "knob");
    assert!(project.read("gate.prefab.ron").contains("\"lever\""));
    mv(&project, "b:knob", "lever");
    assert!(!mv(&project, "a:lever", "handle").contains("warning"));
    assert!(project.read("gate.prefab.ron").contains("\"handle\""));
}

#[test]
fn a_rename_that_would_lead_a_reference_elsewhere_is_refused() {
    let project = two_levers();
    let before = project.on_disk();
    for (old, new) in [
        ("a:lever", "bar"),
        ("a:hero", "eye"),
        ("b:lever", "hero"),
        ("gate:bar", "lever"),
    ] {
        let (status, printed) = project.segue(&["mv", old, new]);
        assert!(
            status == 1 && printed.contains("would come to mean"),
            "{old}: {printed}"
        );
        assert!(project.on_disk() == before, "{old}");
    }
}

#[test]
fn what_could_mean_two_things_stays_with_a_warning() {
    let project = two_levers();
    project.write(
        "lost.play.ron",
        r#"(steps: [Expect(Exists("lever")), Press("Space"), Expect(Exists("lever"))])"#,
    );
    assert!(mv(&project, "a:lever", "handle").contains("warning: lost.play.ron"));
    assert_eq!(
        project.read("lost.play.ron"),
        r#"(steps: [Expect(Exists("handle")), Press("Space"), Expect(Exists("lever"))])"#
    );

    project.write("c.scene.ron", r#"(entities: {"note": (components: [Note(about: "b:eye")]), "spy": (components: [Camera(follow: "spawned/bar")])})"#);
    assert!(mv(&project, "gate:bar", "rod").contains("warning: c.scene.ron, in \"spy\""));
    assert!(mv(&project, "b", "d").contains("warning: c.scene.ron, in \"note\""));
}

#[test]
fn a_designers_defaults_follow_and_the_games_get_a_warning() {
    let project = two_levers();
    let schema = |name| {
        format!(
            r#"(version: 1, components: [(name: "{name}", fields: [(name: "to", type: Text(Scene), default: "b")])])"#
        )
    };
    project.write("designer.schema.ron", &schema("Portal"));
    project.write("schema.ron", &schema("Warp"));
    assert!(mv(&project, "b", "c").contains("warning: schema.ron"));
    assert_eq!(
        project.read("designer.schema.ron"),
        schema("Portal").replace("\"b\"", "\"c\"")
    );
    assert_eq!(project.read("schema.ron"), schema("Warp"));
}

#[test]
fn nothing_is_renamed_while_a_schema_or_an_encoding_hides_references() {
    let utf16 = Vec::from_iter(
        "\u{feff}(with: [\"b\"])"
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    for (file, bytes) in [
        ("schema.ron", b"(components: [".to_vec()),
        ("c.scene.ron", utf16),
    ] {
        let project = two_levers();
        std::fs::write(project.root.join(file), bytes).unwrap();
        let (status, printed) = project.segue(&["mv", "gate", "portcullis"]);
        assert!(status == 1 && printed.contains(file), "{printed}");
    }
}

#[test]
fn an_override_keeps_its_comments_when_its_target_and_its_contents_both_follow() {
    let project = two_levers();
    let scene = "(entities: {\"gate\": (prefab: \"gate\", overrides: {\n    \"bar\": ( /* iron */ components: [Camera(follow: \"gate/bar\")]),\n})})";
    project.write("a.scene.ron", scene);
    mv(&project, "gate:bar", "rod");
    assert_eq!(project.read("a.scene.ron"), scene.replace("bar", "rod"));
}

#[test]
fn an_unsaved_rename_cannot_be_left_half_done() {
    let project = two_levers();
    let (mut session, scene) = (project.edit("b"), |name: &str| FileName::Scene(name.into()));
    session.run(Edit::Rename(Subject::File(scene("b")), "c".into()));
    for command in [Command::Discard(scene("c")), Command::SaveAs(scene("d"))] {
        assert!(
            session
                .refusal(command)
                .unwrap()
                .contains("save or undo that first")
        );
    }
    session.run(Command::Save);
    assert!(project.read("c.scene.ron").contains("lever"));
    session.merge("lever", "Traveler");
    session.run(Command::Discard(scene("c")));
    assert!(session.is_saved());
}

#[cfg(unix)]
#[test]
fn the_files_of_a_linked_folder_are_not_moved() {
    let (project, elsewhere) = (two_levers(), Project::with("()"));
    std::fs::remove_file(elsewhere.root.join("project.ron")).unwrap();
    std::os::unix::fs::symlink(&elsewhere.root, project.root.join("shared")).unwrap();
    for old in ["shared/", "shared/a"] {
        assert!(
            project
                .segue(&["mv", old, "mine"])
                .1
                .contains("is a link to another folder")
        );
    }
    assert_eq!(elsewhere.read("a.scene.ron"), "()");
}
