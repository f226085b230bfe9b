//! The real window, driven by its labels.

use std::path::Path;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use segue_editor::launch::Trust;
use segue_editor::ui::App;

pub struct Window(pub Harness<'static, App>);

impl Window {
    pub fn open(path: &Path) -> Self {
        Self::trusting(path, Trust::default())
    }

    pub fn trusting(path: &Path, trust: Trust) -> Self {
        let builder = Harness::builder()
            .with_size(vec2(1280.0, 720.0))
            .with_step_dt(1.0 / 30.0)
            .wgpu();
        let mut window = Self(
            builder.build_eframe(|creation| App::new(creation, path).unwrap().trusting(trust)),
        );
        window
            .0
            .ctx
            .global_style_mut(|style| style.scroll_animation = ScrollAnimation::none());
        window.0.run_steps(3);
        window
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        assert!(self.shows(label), "nothing is labelled {label}");
        self.0.get_by_label(label).scroll_to_me();
        self.0.run_steps(3);
        self.0.get_by_label(label).click();
        self.0.run_steps(4);
    }

    #[track_caller]
    pub fn middle_of(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(2);
    }

    /// Presses at `from` and moves to `to`, without letting go.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.button(from, true);
        for part in [0.5, 0.9, 1.0] {
            self.0.hover_at(from.lerp(to, part));
            self.0.step();
        }
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, false);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    /// Replaces what the focused field holds, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        text.chars()
            .for_each(|character| self.0.event(Event::Text(character.into())));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Runs frames until something has happened, which may take another thread a while.
    #[track_caller]
    pub fn until(&mut self, what: &str, happened: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            if happened(self) {
                return;
            }
            self.0.step();
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        panic!("it never happened that {what}");
    }

    pub fn shows(&self, label: &str) -> bool {
        self.0.query_all_by_label_contains(label).next().is_some()
    }

    pub fn text(&self) -> String {
        self.0.state().editor().unwrap().document().unwrap().text()
    }

    pub fn stack(&self) -> String {
        let levels = self.0.state().preview().unwrap().stage().levels();
        format!(
            "{:?}",
            levels.iter().map(|level| &level.scenes).collect::<Vec<_>>()
        )
    }

    pub fn cover(&self) -> f32 {
        self.0.state().preview().unwrap().stage().cover()
    }

    /// The colour of the game's picture at a place that is grass in the town and floor in the cave.
    pub fn ground(&mut self) -> [u8; 4] {
        let place = self
            .0
            .get_by_label("Game picture")
            .rect()
            .lerp_inside([0.505, 0.9]);
        self.0.render().unwrap()[(place.x as u32, place.y as u32)].0
    }
}
