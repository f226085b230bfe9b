//! A copy has new ids. References among the copies follow them, and others stay.

use bevy_math::Vec2;
use segue_editor::editing::{Command, Edit};
use segue_format::FileName;

use crate::prefabs::armoury;
use crate::project::{Project, Session};

const PAIR: &str = r#"(entities: {
    "hero": (persist: Keep),
    "base": (components: [Transform(position: (100, 0))]),
    "lever": (parent: "base", components: [Transform(position: (5, 0)), /* pull */ Trigger(on_use: [Destroy("gate"), Destroy("hero"), Destroy(".")])]),
    "gate": (parent: "lever"),
})"#;

fn selected(session: &Session) -> Vec<String> {
    session
        .0
        .selection()
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn child_of(session: &Session, id: &str) -> String {
    let view = session.0.view();
    view[view.children(view.key(id)).next().unwrap()]
        .id
        .to_string()
}

#[test]
fn a_duplicate_stays_beside_its_original_with_its_comments() {
    let project = Project::with(PAIR);
    let mut session = project.edit("a");
    session.select(&["lever"]);
    session.run(Edit::Duplicate(Vec2::ZERO));
    let lever = selected(&session).remove(0);
    let gate = child_of(&session, &lever);
    assert!(lever.starts_with("lever-") && gate.starts_with("gate-"));
    assert_eq!(
        session.entry(&lever).replace("name: \"lever\", ", ""),
        session
            .entry("lever")
            .replace("\"gate\"", &format!("\"{gate}\""))
    );
    assert_eq!(session.text().matches("/* pull */").count(), 2);
    session.run(Edit::Duplicate(Vec2::ZERO));
    assert_eq!(
        selected(&session)[0].len(),
        lever.len(),
        "suffixes do not pile up"
    );
}

#[test]
fn a_paste_keeps_the_place_in_the_world_and_the_id_of_a_kept_entity() {
    let project = Project::with(PAIR);
    project.write("b.scene.ron", "(\r\n\tentities: {},\r\n)");
    let mut session = project.edit("a");
    session.select(&["hero", "lever"]);
    let copied = session.0.copy().unwrap();
    session.run(Command::Open(FileName::Scene("b".into())));
    session.run(Edit::Paste(
        format!("\u{feff}{}", copied.replace('\n', "\r\n")),
        None,
    ));
    let [hero, lever] = &selected(&session)[..] else {
        panic!("two were pasted")
    };
    assert!(
        hero == "hero"
            && session
                .entry(lever)
                .starts_with(r#"(name: "lever", components: [Transform(position: (105, 0))"#)
    );
    assert_eq!(
        session.text().matches('\n').count(),
        session.text().matches("\r\n").count()
    );
}

#[test]
fn what_was_cut_gets_its_ids_back_once() {
    let project = Project::with(PAIR);
    let mut session = project.edit("a");
    session.select(&["gate"]);
    let copied = session.0.copy().unwrap();
    session.run(Edit::Cut);
    let pasted = [(); 2].map(|()| {
        session.run(Edit::Paste(copied.clone(), None));
        selected(&session).remove(0)
    });
    assert!(pasted[0] == "gate" && pasted[1].starts_with("gate-"));
}

#[test]
fn lines_from_a_text_editor_and_components_can_be_pasted_and_other_text_is_refused() {
    let project = Project::with(PAIR);
    let mut session = project.edit("a");
    session.run(Edit::Paste(
        "// Mine.\n\"well\": (parent: \"nowhere\"), // deep".into(),
        None,
    ));
    session.run(Edit::Paste("Walker(speed: 3), Traveler".into(), None));
    assert_eq!(
        session.entry(&selected(&session)[0]),
        r#"(name: "well", components: [Walker(speed: 3), Traveler])"#
    );
    for (text, reason) in [
        ("hello", "the clipboard holds no entities or components"),
        ("\"a\": (,", "the clipboard:1:"),
    ] {
        assert!(
            session
                .refusal(Edit::Paste(text.into(), None))
                .unwrap()
                .starts_with(reason)
        );
    }
}

#[test]
fn a_part_of_an_instance_is_copied_as_it_is_seen() {
    let (_project, mut session) = armoury();
    session.select(&["captain/sword/gem"]);
    session.run(Edit::Duplicate(Vec2::ZERO));
    let entry = session.entry(&selected(&session)[0]);
    assert_eq!(
        entry,
        r##"(name: "gem", parent: "captain/sword", components: [Shape(size: (2, 2), fill: "#ff0000")])"##
    );
}
