//! The real window, driven by its labels.

use std::path::Path;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use segue_editor::editing::Editor;
use segue_editor::ui::App;

pub struct Window(pub Harness<'static, App>);

impl Window {
    pub fn open(path: &Path) -> Self {
        Self::configured(path, None)
    }

    /// With a folder for its preferences, and for the commands that are allowed.
    pub fn configured(path: &Path, config: Option<&Path>) -> Self {
        let builder = Harness::builder()
            .with_size(vec2(1280.0, 720.0))
            .with_step_dt(1.0 / 30.0)
            .wgpu();
        let mut window =
            Self(builder.build_eframe(|creation| App::new(creation, path, config).unwrap()));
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
            modifiers: self.0.ctx.input(|input| input.modifiers),
        });
        self.0.run_steps(if pressed { 2 } else { 4 });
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

    /// Does something with keys held down.
    pub fn holding(&mut self, modifiers: Modifiers, work: impl FnOnce(&mut Self)) {
        self.0.event(Event::ModifiersChanged(modifiers));
        self.0.step();
        work(self);
        self.0.event(Event::ModifiersChanged(Modifiers::NONE));
        self.0.step();
    }

    /// Where the scene view shows a point of the world.
    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        self.0.state().on_screen([x, y].into()).unwrap()
    }

    /// Clicks once, long enough after any other click.
    pub fn tap(&mut self, place: Pos2) {
        self.0.run_steps(20);
        self.drag(place, place);
    }

    pub fn double_tap(&mut self, place: Pos2) {
        self.tap(place);
        [true, false]
            .into_iter()
            .for_each(|pressed| self.button(place, pressed));
    }

    /// Runs what the command palette finds first.
    pub fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.enter(words);
    }

    /// Presses the keys that copy or cut, and gives what that put on the clipboard.
    pub fn clipboard_after(&mut self, event: Event) -> String {
        self.0.event(event);
        self.0.step();
        match &self.0.output().platform_output.commands[..] {
            [OutputCommand::CopyText(text)] => text.clone(),
            other => panic!("no text was copied, but {other:?}"),
        }
    }

    pub fn send(&mut self, event: Event) {
        self.0.event(event);
        self.0.run_steps(3);
    }

    pub fn editor(&self) -> &Editor {
        self.0.state().editor().unwrap()
    }

    pub fn selection(&self) -> Vec<&str> {
        self.editor().selection().iter().map(|id| &**id).collect()
    }

    /// What the current file writes about an entity, on one line.
    pub fn entry(&self, id: &str) -> String {
        self.editor()
            .document()
            .unwrap()
            .authored(&id.into())
            .unwrap()
            .as_value()
            .to_string()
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
