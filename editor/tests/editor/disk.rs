//! Saving, and what other programs do to the files.

use segue_editor::editing::{Command, Standing};
use segue_format::FileName;

use crate::project::{Project, Session};

const OLD: &str = r#"(entities: {"door": (components: [Lock(1)])})"#;
const MINE: &str = r#"(entities: {"door": (components: [Lock(2)])})"#;
const THEIRS: &str = r#"(entities: {"door": (components: [Lock(3)])})"#;

fn edited() -> (Project, Session) {
    let project = Project::with(OLD);
    let mut session = project.edit("a");
    session.merge("door", "Lock(2)");
    (project, session)
}

fn standing(session: &Session) -> Standing {
    session.0.standing(session.0.current().unwrap())
}

/// Another program writes the file, and the editor takes it up with nothing left unsaved.
#[track_caller]
fn assert_takes_theirs(project: &Project, session: &mut Session) {
    project.write("a.scene.ron", THEIRS);
    session.run(Command::Rescan);
    assert_eq!(
        (&*session.text(), standing(session)),
        (THEIRS, Standing::Saved)
    );
}

#[test]
fn saving_writes_only_what_changed_and_causes_no_reload() {
    let (project, mut session) = edited();
    project.write("b.scene.ron", "()");
    session.run(Command::Open(FileName::Scene("b".into())));
    let modified = || {
        project
            .root
            .join("b.scene.ron")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    session.run(Command::Save);
    session.run(Command::Rescan);
    assert_eq!((&*project.read("a.scene.ron"), modified()), (MINE, before));
    assert_eq!(
        (session.is_saved(), session.0.history().next_undo()),
        (true, Some("set Lock"))
    );
    assert_eq!(
        project.root.read_dir().unwrap().count(),
        3,
        "no temporary file is left"
    );
}

#[test]
fn a_clean_document_follows_the_disk_through_a_broken_state() {
    let project = Project::with(OLD);
    let mut session = project.edit("a");
    project.write("a.scene.ron", "(entities: {\n<<<<<<< HEAD");
    session.run(Command::Rescan);
    assert!(
        matches!(session.0.failure(), Some(segue::Failure::File(problem)) if problem.line == 2)
    );
    assert!(session.0.document().is_none() && session.is_saved());
    assert_takes_theirs(&project, &mut session);
}

#[test]
fn a_save_never_overwrites_what_it_has_not_read() {
    let (project, mut session) = edited();
    project.write("a.scene.ron", THEIRS);
    assert!(
        session
            .refusal(Command::Save)
            .unwrap()
            .starts_with("a.scene.ron has changed on disk")
    );
    assert_eq!(
        (
            &*project.read("a.scene.ron"),
            &*session.text(),
            standing(&session)
        ),
        (THEIRS, MINE, Standing::Clash)
    );
    session.run(Command::KeepMine(session.0.clash().unwrap().clone()));
    session.run(Command::Save);
    assert_eq!(project.read("a.scene.ron"), MINE);
}

#[test]
fn taking_theirs_can_be_undone() {
    let (project, mut session) = edited();
    project.write("a.scene.ron", THEIRS);
    session.run(Command::Rescan);
    session.run(Command::TakeTheirs(session.0.clash().unwrap().clone()));
    assert_eq!((&*session.text(), session.is_saved()), (THEIRS, true));
    session.run(Command::Undo);
    assert_eq!((&*session.text(), session.is_saved()), (MINE, false));
}

#[test]
fn a_file_deleted_while_open_can_be_saved_again() {
    let project = Project::with(OLD);
    let mut session = project.edit("a");
    std::fs::remove_file(project.root.join("a.scene.ron")).unwrap();
    session.run(Command::Rescan);
    assert!(!session.is_saved());
    session.run(Command::Save);
    assert_eq!(project.read("a.scene.ron"), OLD);
}

#[test]
fn a_file_that_is_deleted_and_made_again_is_simply_reloaded() {
    let project = Project::with(OLD);
    let mut session = project.edit("a");
    std::fs::remove_file(project.root.join("a.scene.ron")).unwrap();
    session.run(Command::Rescan);
    assert_takes_theirs(&project, &mut session);
}

#[test]
fn a_failed_save_names_the_file_and_keeps_both_versions() {
    let (project, mut session) = edited();
    let path = project.root.join("a.scene.ron");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    assert_eq!(
        session.refusal(Command::Save).unwrap(),
        "a.scene.ron was not saved: it is read-only"
    );
    assert_eq!(
        (
            &*project.read("a.scene.ron"),
            &*session.text(),
            session.is_saved()
        ),
        (OLD, MINE, false)
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (project, mut session) = edited();
    let (link, real) = (project.root.join("a.scene.ron"), project.root.join("real"));
    std::fs::rename(&link, &real).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    session.run(Command::Save);
    assert_eq!(
        (
            link.is_symlink(),
            &*project.read("real"),
            real.metadata().unwrap().permissions().mode() & 0o777
        ),
        (true, MINE, 0o640)
    );
}

#[test]
fn save_as_takes_the_edits_to_the_new_name_inside_the_project() {
    let (project, mut session) = edited();
    assert!(
        session
            .refusal(Command::SaveAs(FileName::Scene("../out".into())))
            .unwrap()
            .contains("leads outside the project")
    );
    session.run(Command::SaveAs(FileName::Scene("levels/café 2".into())));
    assert_eq!(
        [
            project.read("a.scene.ron"),
            project.read("levels/café 2.scene.ron")
        ],
        [OLD, MINE]
    );
    assert_eq!(
        (session.0.current().unwrap().name(), session.is_saved()),
        ("levels/café 2", true)
    );
    session.run(Command::Undo);
    assert_eq!(
        (session.0.current().unwrap().name(), &*session.text()),
        ("levels/café 2", OLD)
    );
}

#[test]
fn a_prefab_that_is_used_but_not_open_is_followed_too() {
    let project = Project::with(r#"(entities: {"it": (prefab: "p")})"#);
    let mut session = project.edit("a");
    for children in ["", r#""x": (), "y": ()"#] {
        project.write("p.prefab.ron", &format!("(entities: {{{children}}})"));
        session.run(Command::Rescan);
    }
    assert_eq!(session.0.view().count(), 3);
}
