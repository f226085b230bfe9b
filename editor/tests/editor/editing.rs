//! Commands, gestures and the history.

use bevy_math::Vec2;
use segue_editor::editing::{Command, Edit, Gesture, Motion, NewEntity};
use segue_format::{FileName, Value};

use crate::project::{Project, Session};

const DOOR: &str = r#"(entities: {"door": ()})"#;
const GUARD: &str = r#"(root: (components: [Walker(speed: 5), Solid()]), entities: {"sword": (), "gem": (parent: "sword")})"#;

/// Moves the selection through these offsets, and does not let go.
fn drag(session: &mut Session, through: &[(f32, f32)]) {
    let movers = session.0.movers();
    for &offset in through {
        session.run(Command::Gesture(
            Gesture::on("drag"),
            Edit::Transform(movers.clone(), Motion::Move(offset.into())),
        ));
    }
}

fn set_field(
    session: &mut Session,
    id: &str,
    (component, field): (&str, &str),
    value: Option<&str>,
) {
    let value = value.map(|text| text.parse().unwrap());
    session.run(Command::Edit(Edit::Field {
        id: id.into(),
        component: component.into(),
        field: field.into(),
        value,
    }));
}

#[test]
fn a_whole_drag_is_one_step() {
    let project = Project::with(DOOR);
    let mut session = project.edit("a");
    session.select(&["door"]);
    drag(&mut session, &[(1.0, 0.0), (20.0, 0.0), (32.0, 8.0)]);
    session.run(Command::EndGesture);
    assert!(session.text().contains("Transform(position: (32, 8))"));
    session.run(Command::Undo);
    assert_eq!(
        (
            &*session.text(),
            session.0.history().next_undo(),
            session.is_saved()
        ),
        (DOOR, None, true)
    );
}

#[test]
fn a_drag_that_is_cancelled_or_comes_back_leaves_no_trace() {
    let project = Project::with(DOOR);
    let mut session = project.edit("a");
    session.merge("door", "Player");
    session.run(Command::Undo);
    session.select(&["door"]);
    for (last, end) in [
        ((32.0, 0.0), Command::CancelGesture),
        ((0.0, 0.0), Command::EndGesture),
    ] {
        drag(&mut session, &[(5.0, 5.0), last]);
        session.run(end);
        assert_eq!(
            (
                &*session.text(),
                session.0.history().next_undo(),
                session.0.history().next_redo()
            ),
            (DOOR, None, Some("set Player"))
        );
    }
}

#[test]
fn a_move_is_measured_in_the_world_and_a_selected_child_is_not_moved_twice() {
    let project = Project::with(
        r#"(entities: {"arm": (components: [Transform(rotation: 90, scale: (2, 2))]), "hand": (parent: "arm"), "ring": (parent: "hand")})"#,
    );
    let mut session = project.edit("a");
    session.select(&["ring", "hand"]);
    drag(&mut session, &[(0.0, 10.0)]);
    assert_eq!(session.text().matches("position").count(), 1);
    assert!(
        session.text().contains("Transform(position: (5, 0))"),
        "{}",
        session.text()
    );
}

#[test]
fn a_default_is_left_out_unless_it_overrides_a_prefab() {
    let project = Project::with(
        r#"(entities: {"own": (components: [Walker(speed: 5)]), "guard": (prefab: "guard")})"#,
    );
    project.write("guard.prefab.ron", GUARD);
    let mut session = project.edit("a");
    let before = session.text();
    for id in ["own", "guard"] {
        set_field(&mut session, id, ("Walker", "speed"), Some("80"));
    }
    assert!(session.text().contains("[Walker()]") && session.text().contains("Walker(speed: 80)"));
    set_field(&mut session, "guard", ("Walker", "speed"), None);
    assert_eq!(session.text(), before.replace("speed: 5", ""));
}

#[test]
fn deleting_takes_children_along_and_marks_what_a_prefab_supplies() {
    let project = Project::with(
        r#"(entities: {"a": (), "b": (parent: "a"), "guard": (prefab: "guard"), "plume": (parent: "guard/gem")})"#,
    );
    project.write("guard.prefab.ron", GUARD);
    let mut session = project.edit("a");
    session.select(&["a", "guard/sword"]);
    session.run(Command::Edit(Edit::Delete));
    session.run(Command::Edit(Edit::RemoveComponent(
        "guard".into(),
        "Solid".into(),
    )));
    let expected = r#"(entities: {"guard": (prefab: "guard", remove: ["Solid"], overrides: {"sword": (removed: true)})})"#;
    assert_eq!(
        session.text().parse::<Value>().unwrap().to_string(),
        expected
    );
}

#[test]
fn a_scene_with_things_missing_opens_and_loses_nothing() {
    let text = r#"(future: 1, entities: {
        "lost": (prefab: "gone", overrides: {"x": (components: [A(1)])}),
        "odd": (components: [Sprite(image: "gone.png", glow: 2), Walker(speed: "fast"), Mystery(r"raw")]),
        "door": (components: [Transform(z: 1)]),
    })"#;
    let project = Project::with(text);
    let mut session = project.edit("a");
    assert_eq!(
        session.0.view().sheets()[0].items().len(),
        1,
        "the missing image has a placeholder"
    );
    session.merge("door", "Transform(z: 2)");
    session.run(Command::Save);
    assert_eq!(project.read("a.scene.ron"), text.replace("z: 1", "z: 2"));
}

#[test]
fn an_unsaved_prefab_shows_in_its_instances_and_undo_goes_back_to_it() {
    let project = Project::with(r#"(entities: {"guard": (prefab: "guard")})"#);
    project.write("guard.prefab.ron", GUARD);
    let mut session = project.edit("a");
    session.run(Command::Open(FileName::Prefab("guard".into())));
    session.merge(".", "Shape()");
    session.run(Command::Open(FileName::Scene("a".into())));
    assert_eq!(
        session.0.view().pick(Vec2::splat(15.0), 0.0),
        session.0.view().key("guard")
    );
    session.run(Command::Undo);
    assert_eq!(session.text(), GUARD);
}

#[test]
fn a_prefab_cannot_be_put_into_itself() {
    let project = Project::with(DOOR);
    project.write("guard.prefab.ron", GUARD);
    project.write(
        "post.prefab.ron",
        r#"(entities: {"guard": (prefab: "guard")})"#,
    );
    let mut session = project.edit("a");
    session.run(Command::Open(FileName::Prefab("guard".into())));
    let post = NewEntity::of_file(&FileName::Prefab("post".into()), Vec2::ZERO);
    let refusal = session.refusal(Command::Edit(Edit::Add(post)));
    assert_eq!(
        refusal.unwrap(),
        "this prefab contains itself: guard > post > guard"
    );
    assert_eq!(
        (&*session.text(), session.0.history().next_undo()),
        (GUARD, None)
    );
}
