//! Making prefabs, unpacking them, and settling overrides.

use segue_editor::editing::{Command, Edit, Overrides};
use segue_format::FileName;

use crate::project::{Project, Session};

/// A project with a prefab in a prefab, a variant, overrides, and references into an instance.
pub fn armoury() -> (Project, Session) {
    let project = Project::with(
        r##"(entities: {
    "eye": (components: [Camera(follow: "captain/shield")]),
    "captain": (prefab: "elite", remove: ["Solid"], components: [Transform(position: (9, 9)), Walker(speed: 7)], overrides: {
        "sword/gem": (components: [Shape(fill: "#ff0000")]),
        "cape": (removed: true),
    }),
    "plume": (parent: "captain/sword", components: [Shape(size: (1, 5))]),
    "private": (prefab: "guard"),
})"##,
    );
    project.write(
        "b.scene.ron",
        r#"(entities: {"spy": (components: [Camera(follow: "a:captain/sword/gem")])})"#,
    );
    project.write("sword.prefab.ron", r#"(root: (components: [Shape(size: (2, 9))]), entities: {"gem": (components: [Shape(size: (2, 2))])})"#);
    project.write("guard.prefab.ron", r#"(root: (components: [Walker(speed: 5), Solid()]), entities: {
    "sword": (prefab: "sword", components: [Transform(position: (6, 0))]),
    "shield": (components: [Shape(size: (4, 4)), Trigger(on_use: [Destroy("."), Destroy("sword")])]),
})"#);
    project.write(
        "elite.prefab.ron",
        r#"(root: (prefab: "guard", components: [Traveler]), entities: {
    "cape": (components: [Shape(size: (7, 7))]),
    "badge": (parent: "shield", components: [Shape(size: (1, 1))]),
    "pin": (parent: "cape"),
})"#,
    );
    let session = project.edit("a");
    (project, session)
}

fn assert_sound(project: &Project, session: &mut Session) {
    session.run(Command::Save);
    let (_, report) = project.segue(&["check"]);
    assert!(report.contains("0 errors, 0 warnings"), "{report}");
}

fn id_of(session: &Session, label: &str) -> String {
    let view = session.0.view();
    view.all()
        .map(|key| &view[key])
        .find(|node| node.label() == label)
        .unwrap()
        .id
        .to_string()
}

#[test]
fn unpacking_goes_one_level_at_a_time_and_every_reference_follows() {
    let (project, mut session) = armoury();
    session.select(&["captain"]);
    session.run(Edit::Unpack);
    assert_eq!(
        session.entry("captain"),
        r##"(prefab: "guard", components: [Traveler, Transform(position: (9, 9)), Walker(speed: 7)], remove: ["Solid"], overrides: {"sword/gem": (components: [Shape(fill: "#ff0000")])})"##
    );
    assert!(
        session
            .entry(&id_of(&session, "badge"))
            .contains(r#"parent: "captain/shield""#)
            && !session.text().contains("pin")
    );
    session.run(Edit::Unpack);
    let [sword, shield] = ["sword", "shield"].map(|label| id_of(&session, label));
    assert_eq!(
        session.entry("captain"),
        "(components: [Walker(speed: 7), Traveler, Transform(position: (9, 9))])"
    );
    assert!(
        session
            .entry(&shield)
            .contains(&format!(r#"[Destroy("captain"), Destroy("{sword}")]"#))
    );
    assert!(session.entry("eye").contains(&shield) && session.entry("plume").contains(&sword));
    assert_sound(&project, &mut session);
    assert!(
        project
            .read("b.scene.ron")
            .contains(&format!("a:{sword}/gem"))
    );
}

#[test]
fn a_new_prefab_has_local_references_and_those_from_outside_lead_into_its_instance() {
    let project = Project::with(
        r#"(entities: {
    "lever": (name: "Lever", components: [Transform(position: (5, 0), z: 2), Trigger(on_use: [Destroy("gate"), Destroy("eye")])]),
    "gate": (parent: "lever", components: [Trigger(on_use: [Destroy("."), Destroy("lever")])]), // rusty
    "eye": (components: [Camera(follow: "gate")]),
})"#,
    );
    let mut session = project.edit("a");
    session.select(&["lever"]);
    session.run(Edit::MakePrefab("trap".into()));
    assert_eq!(
        session.entry("lever"),
        r#"(name: "Lever", prefab: "trap", components: [Transform(position: (5, 0))])"#
    );
    assert!(session.entry("eye").contains("lever/gate"));
    assert_sound(&project, &mut session);
    let expected = r#"(
    version: 1,
    root: (components: [
        Transform(z: 2),
        Trigger(on_use: [Destroy("gate"), Destroy("eye")]),
    ]),
    entities: {
        "gate": (components: [Trigger(on_use: [Destroy("gate"), Destroy(".")])]), // rusty
    },
)
"#;
    assert_eq!(project.read("trap.prefab.ron"), expected);
}

#[test]
fn several_entities_get_a_root_and_one_undo_takes_the_prefab_away() {
    let (project, mut session) = armoury();
    let before = project.on_disk();
    session.select(&["captain", "private"]);
    session.run(Edit::MakePrefab("squad".into()));
    assert_sound(&project, &mut session);
    assert!(
        project.read("squad.prefab.ron").contains("plume")
            && project.read("b.scene.ron").contains("a:squad-")
    );
    session.run(Command::Undo);
    session.run(Command::Save);
    assert!(project.on_disk() == before);
}

#[test]
fn applying_moves_overrides_into_the_instances_own_prefab_and_leaves_its_place() {
    let (project, mut session) = armoury();
    session.run(Edit::Apply(
        "captain/sword/gem".into(),
        Overrides::Field("Shape".into(), "fill".into()),
    ));
    session.run(Edit::Apply("captain".into(), Overrides::All));
    assert_eq!(
        session.entry("captain"),
        r#"(prefab: "elite", components: [Transform(position: (9, 9))])"#
    );
    assert_sound(&project, &mut session);
    session.run(Command::Open(FileName::Prefab("elite".into())));
    assert_eq!(
        session.entry("."),
        r##"(prefab: "guard", components: [Traveler, Walker(speed: 7)], remove: ["Solid"], overrides: {"sword/gem": (components: [Shape(fill: "#ff0000")])})"##
    );
    assert!(!session.text().contains("cape"));
}

#[test]
fn reverting_all_leaves_the_place_and_what_is_part_of_a_prefab_cannot_be_rearranged() {
    let (_project, mut session) = armoury();
    session.run(Edit::Revert("captain".into(), Overrides::All));
    assert_eq!(
        session.entry("captain"),
        r#"(prefab: "elite", components: [Transform(position: (9, 9))])"#
    );
    session.select(&["captain/sword"]);
    let refusal = session.refusal(Edit::Reparent {
        parent: None,
        before: None,
    });
    assert!(
        refusal
            .unwrap()
            .starts_with("\"captain/sword\" is part of a prefab")
    );
}

#[test]
fn a_copy_of_a_part_still_refers_to_the_parts_beside_it() {
    let (project, mut session) = armoury();
    session.select(&["captain/shield"]);
    session.run(Edit::Duplicate(bevy_math::Vec2::X));
    let copy = session.entry(&session.0.selection()[0]);
    assert!(
        copy.contains(r#"[Destroy("captain"), Destroy("captain/sword")]"#),
        "{copy}"
    );
    assert_sound(&project, &mut session);
}

#[test]
fn a_door_that_moves_into_a_prefab_still_leads_to_its_place_in_the_scene() {
    let project = Project::with(
        r#"(entities: {
    "box": (components: [Trigger(on_use: [Go(scene: "a", at: "lid"), Go(scene: "a", at: "box")])]),
    "lid": (parent: "box"),
})"#,
    );
    let mut session = project.edit("a");
    session.select(&["box"]);
    session.run(Edit::MakePrefab("box".into()));
    assert_sound(&project, &mut session);
    assert!(
        project
            .read("box.prefab.ron")
            .contains(r#"[Go(scene: "a", at: "box/lid"), Go(scene: "a", at: "box")]"#)
    );
}

#[test]
fn a_child_with_the_id_of_one_of_the_bases_parts_gets_another() {
    let (project, _) = armoury();
    project.write("c.scene.ron", r#"(entities: {"g": (prefab: "guard"), "shield": (parent: "g"), "eye": (components: [Camera(follow: "shield")])})"#);
    let mut session = project.edit("c");
    session.select(&["g"]);
    session.run(Edit::MakePrefab("warden".into()));
    assert!(session.entry("eye").contains("g/shield-"));
    assert_sound(&project, &mut session);
}

#[test]
fn applying_and_unpacking_are_refused_where_they_would_change_a_meaning_or_lose_an_override() {
    let (project, _) = armoury();
    let orphan = r#"overrides: {"gone": (components: [Camera(follow: "h")])}"#;
    project.write("c.scene.ron", &format!(r#"(entities: {{"shield": (), "g": (prefab: "guard", components: [Camera(follow: "shield")]), "h": (prefab: "guard", {orphan})}})"#));
    let mut session = project.edit("c");
    assert!(
        session
            .refusal(Edit::Apply("g".into(), Overrides::All))
            .unwrap()
            .contains("would come to mean")
    );
    session.run(Edit::Apply("h".into(), Overrides::All));
    assert!(session.entry("h").contains(orphan));
    session.select(&["h"]);
    assert!(
        session
            .refusal(Edit::Unpack)
            .unwrap()
            .contains("overrides \"gone\"")
    );
}

#[test]
fn a_prefab_with_a_missing_parent_is_not_unpacked() {
    let project = Project::with(r#"(entities: {"it": (prefab: "odd"), "hook": ()})"#);
    project.write(
        "odd.prefab.ron",
        r#"(entities: {"coat": (parent: "hook")})"#,
    );
    let mut session = project.edit("a");
    session.select(&["it"]);
    let refusal = session.refusal(Edit::Unpack).unwrap();
    assert!(
        refusal.contains(r#""coat" is under "hook", which is missing"#),
        "{refusal}"
    );
}
