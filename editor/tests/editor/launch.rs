//! Run game, with a shell standing in for the game.

use eframe::egui::{Key, Modifiers};

use crate::driver::Window;
use crate::project::Project;

const RUN: &str = "Save and run game";

fn running(script: &str) -> Project {
    let project = Project::with(r#"(entities: {"door": ()})"#);
    configure(&project, script);
    project
}

fn configure(project: &Project, script: &str) {
    project.write(
        "project.ron",
        &format!(r#"(start: "a", run: ["sh", "-c", {script:?}])"#),
    );
}

#[test]
fn a_command_is_shown_first_and_then_runs_the_saved_scene_that_is_open() {
    let project =
        running("touch ran; cat $SEGUE_SCENE.scene.ron; printf '\\033[31mred\\n' >&2; exit 3");
    project.write("b.scene.ron", r#"(entities: {"tree": (), "rock": ()})"#);
    let mut window = Window::open(&project.root.join("b.scene.ron"));
    window.click("Entity rock");
    window.press(Modifiers::NONE, Key::Delete);

    window.click(RUN);
    assert!(window.shows(r#"sh -c "touch ran; cat $SEGUE_SCENE.scene.ron;"#));
    window.click("Cancel");
    assert!(!project.root.join("ran").exists() && project.read("b.scene.ron").contains("rock"));

    window.press(Modifiers::COMMAND, Key::R);
    window.click("Allow and run");
    window.until("it ended", |window| window.shows("Failed (exit status: 3)"));
    window.until("it printed", |window| window.shows("})red"));
    assert!(!project.read("b.scene.ron").contains("rock"));
}

#[test]
fn an_answer_holds_for_that_command_in_that_folder_and_no_other() {
    let settings = tempfile::tempdir().unwrap();
    let asks = |project: &Project| {
        let mut window = Window::configured(&project.root, Some(settings.path()));
        window.click(RUN);
        let asked = window.shows("Allow and run");
        if asked {
            window.click("Allow and run");
        }
        window.until("it ended", |window| window.shows("Ended"));
        asked
    };
    let project = running("true");
    assert_eq!(
        [asks(&project), asks(&project), asks(&running("true"))],
        [true, false, true]
    );
    configure(&project, "true; true");
    assert!(asks(&project));
}

#[test]
fn stop_ends_the_game_and_what_it_started() {
    let project = running("sleep 600 & echo $! > child; echo started; wait");
    let mut window = Window::open(&project.root);
    window.click(RUN);
    window.click("Allow and run");
    window.until("it started", |_| {
        project
            .root
            .join("child")
            .metadata()
            .is_ok_and(|file| file.len() > 0)
    });
    let is_asleep = || {
        let state = std::process::Command::new("ps")
            .args(["-o", "stat=", "-p", project.read("child").trim()])
            .output();
        state
            .unwrap()
            .stdout
            .trim_ascii()
            .first()
            .is_some_and(|state| *state != b'Z')
    };
    assert!(is_asleep());
    window.click("Stop");
    window.until("its child ended", |window| {
        window.shows("Stopped") && !is_asleep()
    });
}

#[test]
fn a_command_that_is_missing_or_cannot_start_says_so() {
    let project = Project::with("()");
    let mut window = Window::open(&project.root);
    window.click(RUN);
    assert!(window.shows("give it a `run` command in its settings"));

    project.write("project.ron", r#"(run: ["./no-such-game"])"#);
    window.until("the project was read", |window| {
        !window.0.state().editor().unwrap().project().run.is_empty()
    });
    window.click(RUN);
    window.click("Allow and run");
    assert!(window.shows("./no-such-game could not be started"));
}
