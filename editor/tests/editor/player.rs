//! The window of `segue play`, and with it what the renderer makes of effects, fonts and loading screens.

use std::path::Path;

use eframe::egui::{Key, ViewportCommand, vec2};
use egui_kittest::Harness;
use image::RgbaImage;
use segue::{Action, Entry, Segue, Threads};
use segue_editor::preview::Preview;
use segue_editor::ui::Player;

use crate::effects;
use crate::project::Project;

/// A window twice as large as the project's screen. Its game moves only when it is told to.
struct Window(Harness<'static, Player>);

impl Window {
    fn open(project: &Project) -> Self {
        let mut segue = Segue::open(&project.root)
            .unwrap()
            .effect("blinds", effects::blinds());
        segue.threads = Threads::InFrame;
        let game = Preview::start(&segue, "a".into());
        let builder = Harness::builder().with_size(vec2(128.0, 64.0)).wgpu();
        let mut window =
            Self(builder.build_eframe(|creation| Player::new(creation, game).unwrap()));
        window.after(0.0);
        window
    }

    fn request(&mut self, action: Action) {
        self.0.state_mut().game.request(action);
    }

    /// The game's picture after a frame of this length.
    fn after(&mut self, seconds: f32) -> RgbaImage {
        let game = &mut self.0.state_mut().game;
        game.paused = false;
        game.advance(seconds);
        game.paused = true;
        self.0.step();
        self.0.render().unwrap()
    }
}

fn at(picture: &RgbaImage, x: i32, y: i32) -> [u8; 3] {
    let [red, green, blue, _] = picture[((64 + 2 * x) as u32, (32 - 2 * y) as u32)].0;
    [red, green, blue]
}

fn two_scenes() -> Project {
    let project = Project::with(effects::OLD);
    project.write("b.scene.ron", effects::NEW);
    project.write("project.ron", &effects::project());
    project
}

/// The pictures are left side by side in `target/tmp/effects.png`, to be looked at.
#[test]
fn each_effect_looks_as_pictured() {
    let project = two_scenes();
    let (mut window, mut frames) = (Window::open(&project), Vec::new());
    effects::assert_as_pictured(|transition| {
        window.request(Action::go("a"));
        window.after(0.0);
        window.request(Action::Go(Entry::new("b").transition(transition)));
        let film = [0.0, 0.125, 0.125, 0.125, 0.125].map(|seconds| window.after(seconds));
        frames.extend(film.clone());
        film.map(|picture| effects::sketch(|x, y| at(&picture, x, y)))
    });
    let mut sheet = RgbaImage::new(5 * 132, frames.len() as u32 / 5 * 68);
    for (index, frame) in (0..).zip(&frames) {
        image::imageops::replace(&mut sheet, frame, index % 5 * 132, index / 5 * 68);
    }
    sheet
        .save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("effects.png"))
        .unwrap();
}

#[test]
fn a_loading_screen_is_painted_over_the_cover() {
    let project = two_scenes();
    let screen = r#"(overlay: true, entities: {"bar": (components: [LoadBar(size: (20, 4))])})"#;
    project.write("wait.scene.ron", screen);
    let mut window = Window::open(&project);
    let entry = Entry::new("b").transition(r##"effect: Fade(color: "#00ff00")"##);
    window.request(Action::Go(entry.loading("wait").held()));
    let picture = window.after(1.0);
    assert_eq!(
        [at(&picture, 0, 0), at(&picture, 20, 0)],
        [[255; 3], [0, 255, 0]]
    );
}

#[test]
fn text_is_set_in_its_own_font() {
    let widths = ["", "font.ttf"].map(|font| {
        let project = Project::with(&format!(
            r#"(entities: {{"x": (components: [Text(text: "iiiii", font: "{font}")])}})"#
        ));
        std::fs::write(
            project.root.join("font.ttf"),
            epaint_default_fonts::UBUNTU_LIGHT,
        )
        .unwrap();
        let picture = Window::open(&project).after(0.0);
        let inked = || {
            picture
                .enumerate_pixels()
                .filter(|(.., pixel)| pixel[0] > 127)
                .map(|(x, ..)| x)
        };
        (inked().max().unwrap() - inked().min().unwrap()) / 2
    });
    assert_eq!(widths, [44, 16]);
}

#[test]
fn it_has_the_keys_from_the_start_and_closes_on_quit() {
    let project = Project::with(
        r#"(entities: {"x": (components: [OnKey(key: "Escape", actions: [Quit])])})"#,
    );
    let mut window = Window::open(&project);
    let closes = |window: &Window| {
        let mut viewports = window.0.output().viewport_output.values();
        viewports.any(|viewport| viewport.commands.contains(&ViewportCommand::Close))
    };
    window.0.key_down(Key::Escape);
    window.0.step();
    window.after(0.0);
    assert!(!closes(&window));
    window.after(0.0);
    assert!(closes(&window));
}
