//! What surrounds the scene: tabs, the project panel, the clipboard, the history and what is remembered.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Event, Key, Modifiers};

use crate::driver::Window;
use crate::project::{Project, repository};

fn town() -> (Project, Window) {
    let project = Project::sample();
    let window = Window::open(&project.root.join("town.scene.ron"));
    (project, window)
}

fn tabs(window: &Window) -> Vec<&str> {
    window
        .editor()
        .tabs()
        .iter()
        .map(|tab| tab.name())
        .collect()
}

#[test]
fn closing_a_tab_asks_about_its_work_and_discarding_that_can_be_undone() {
    let (project, mut window) = town();
    window.click("Entity house");
    window.click("Delete");
    window.click("Scene cave");
    window.click("Close town");
    window.click("Discard changes");
    assert_eq!(
        (tabs(&window), window.editor().unsaved_files().count()),
        (vec!["cave"], 0)
    );
    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Tab town");
    window.press(Modifiers::COMMAND, Key::W);
    window.click("Save changes");
    assert!(!project.read("town.scene.ron").contains("house.png") && tabs(&window) == ["cave"]);
}

#[test]
fn the_clipboard_holds_ron_and_a_paste_lands_at_the_pointer_in_another_scene() {
    let (_project, mut window) = town();
    window.click("Entity house");
    let copied = window.clipboard_after(Event::Copy);
    assert!(copied.contains("\"house\": (components: [\n"));
    window.command("open cave");
    window.0.hover_at(window.at(30.0, 10.0));
    window.0.run_steps(2);
    window.send(Event::Paste(copied));
    let pasted = window.selection()[0].to_owned();
    assert!(pasted.starts_with("house-") && window.entry(&pasted).contains("position: (30, 10)"));
    window.press(Modifiers::COMMAND, Key::D);
    window.clipboard_after(Event::Cut);
    assert_eq!(window.text().matches("house.png").count(), 1);
    window.click("RON");
    window.click("Entity bat");
    assert!(window.shows("Sprite(image: \"bat.png\")"));
}

#[test]
fn a_click_in_the_history_goes_back_and_forward() {
    let (_project, mut window) = town();
    let before = window.text();
    window.command("place rock");
    window.command("add camera");
    let after = window.text();
    window.click("History");
    window.click("Step 0: as it was opened");
    assert_eq!(window.text(), before);
    window.click("Step 2: add camera, in town.scene.ron");
    assert_eq!(window.text(), after);
}

#[test]
fn a_file_is_renamed_moved_and_duplicated_in_the_project_panel() {
    let (project, mut window) = town();
    window.click("Scene cave");
    window.press(Modifiers::NONE, Key::F2);
    window.enter("grotto");
    window.drag(
        window.middle_of("Scene grotto"),
        window.middle_of("Folder prefabs"),
    );
    window.click("Scene hud");
    window.press(Modifiers::COMMAND, Key::D);
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Save");
    assert!(
        project
            .read("town.scene.ron")
            .contains(r#"Go(scene: "prefabs/grotto""#)
            && !project.root.join("cave.scene.ron").exists()
    );
    assert_eq!(
        project.read("hud-2.scene.ron"),
        project.read("hud.scene.ron")
    );
    assert_eq!(tabs(&window), ["town", "prefabs/grotto", "hud", "hud-2"]);
    assert_eq!(project.segue(&["test"]).0, 0);
}

#[test]
fn deleting_lists_what_uses_a_file_and_undo_brings_it_back_even_after_a_save() {
    let (project, mut window) = town();
    let before = project.on_disk();
    window.click("Search files");
    window.enter("rock");
    window.click("Image rock.png");
    window.press(Modifiers::SHIFT, Key::F12);
    window.click("Usage cave.scene.ron: rock-2");
    assert_eq!(window.selection(), ["rock-2"]);
    window.click("Image rock.png");
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("It is used in 4 places"));
    window.click("Delete it anyway");
    window.click("Save");
    assert!(!project.root.join("../assets/rock.png").exists());
    window.click("Undo");
    window.click("Save");
    assert!(project.on_disk() == before);
}

#[derive(Debug)]
struct FromDesktop(PathBuf);

impl egui::DroppedFile for FromDesktop {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_file_from_the_desktop_is_copied_in_and_placed_and_replaces_nothing() {
    let (project, mut window) = town();
    let (theirs, ours) = (
        repository().join("editor/template/art/tree.png"),
        project.root.join("../assets/tree.png"),
    );
    std::fs::copy(project.root.join("../assets/bat.png"), &ours).unwrap();
    window.0.hover_at(window.at(20.0, 30.0));
    window.0.run_steps(2);
    window
        .0
        .input_mut()
        .dropped_files
        .push(Arc::new(FromDesktop(theirs.clone())));
    window.0.run_steps(2);
    assert!(
        window
            .entry(window.selection()[0])
            .contains(r#"(20, 30)), Sprite(image: "tree-2.png")"#)
    );
    window.click("Save");
    let read = |path: &Path| std::fs::read(path).unwrap();
    assert!(
        read(&project.root.join("../assets/tree-2.png")) == read(&theirs)
            && read(&ours) != read(&theirs)
    );
}

#[test]
fn a_prefab_is_made_overridden_applied_varied_and_unpacked() {
    let (project, mut window) = town();
    window.click("Entity house");
    window.command("make prefab");
    window.press(Modifiers::NONE, Key::Enter);
    for label in ["Sprite flip_x", "Apply Sprite flip_x to the prefab", "Save"] {
        window.click(label);
    }
    assert_eq!(
        window.entry("house"),
        r#"(prefab: "prefabs/house", components: [Transform(position: (-80, 22))])"#
    );
    assert!(
        project
            .read("prefabs/house.prefab.ron")
            .contains(r#"Sprite(image: "house.png", flip_x: true)"#)
    );
    assert!(!window.shows("Apply Transform position to the prefab"));
    window.click("Sprite flip_y");
    window.command("make variant");
    window.enter("prefabs/inn");
    window.command("open prefabs/inn");
    assert_eq!(
        window.entry("."),
        r#"(prefab: "prefabs/house", components: [Sprite(flip_y: true)])"#
    );
    window.command("make variant");
    window.enter("prefabs/hotel");
    assert_eq!(window.entry("."), r#"(prefab: "prefabs/inn")"#);
    window.click("Tab town");
    window.click("Entity house");
    window.click("Unpack");
    assert!(
        window.entry("house").contains("prefabs/house") && window.entry("house").contains("flip_y")
    );
    window.click("Unpack");
    assert!(
        window.entry("house").contains("flip_x: true") && !window.entry("house").contains("prefab")
    );
}

#[test]
fn the_layout_the_theme_the_tabs_and_the_recent_projects_are_remembered() {
    let (project, config) = (Project::sample(), tempfile::tempdir().unwrap());
    let mut window = Window::configured(&project.root, Some(config.path()));
    window.command("light theme");
    window.command("open cave");
    window.click("Entity ground");
    window.press(Modifiers::NONE, Key::L);
    window.drag(
        window.middle_of("History"),
        window.middle_of("Scene canvas") + egui::vec2(300.0, 0.0),
    );
    let moved = window.middle_of("History");
    assert!(moved.y < 100.0);

    let mut window = Window::configured(config.path(), Some(config.path()));
    window.click("Recent Lantern");
    assert_eq!(
        (
            window.0.ctx.theme(),
            tabs(&window),
            window.middle_of("History")
        ),
        (egui::Theme::Light, vec!["menu", "cave"], moved)
    );
    assert!(window.editor().view().get("ground").unwrap().is_locked());
}

#[test]
fn what_is_typed_before_the_palette_has_opened_still_reaches_it() {
    let project = Project::sample();
    let mut window = Window::open(&project.root);
    let key = |modifiers, key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    window.0.input_mut().events.extend([
        key(Modifiers::COMMAND, Key::P),
        egui::Event::Text("woods".into()),
        key(Modifiers::NONE, Key::Enter),
    ]);
    window.0.run_steps(8);
    assert_eq!(tabs(&window), ["menu", "woods"]);
    window.click("Entity ground");
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.editor().history().next_undo(), Some("delete ground"));
}
