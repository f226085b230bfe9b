//! Whole frames of the real window, at 1280×720, up to the commands for the GPU.

use std::path::Path;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Harness;
use segue::format::Color;
use segue_bench::Result;
use segue_editor::editing::View;
use segue_editor::render::{Gpu, Laid, Renderer};
use segue_editor::ui::App;

use super::{Rows, medians};
use crate::stage::time;

const SAMPLES: u8 = 21;
const IN_HIERARCHY: Pos2 = pos2(100.0, 200.0);
const IN_SCENE: Pos2 = pos2(600.0, 300.0);

struct Window(Harness<'static, App>);

impl Window {
    fn open(root: &Path) -> Self {
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).wgpu();
        let mut window = Self(
            builder
                .build_eframe(|creation| App::new(creation, root, None).expect("wgpu is running")),
        );
        window.0.run_steps(5);
        window
    }

    /// The frame that takes these events, and the next, which shows what came of them.
    fn frames(&mut self, events: impl IntoIterator<Item = Event>) -> Result<f64> {
        // Waits for the GPU, which with a software driver would take the cores.
        self.0.render()?;
        self.0.input_mut().events.extend(events);
        Ok(time(|| self.0.run_steps(2)) / 2.0)
    }

    fn editor(&self) -> Result<&segue_editor::editing::Editor> {
        Ok(self.0.state().editor().ok_or("the project did not open")?)
    }
}

fn key(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

pub fn rows(root: &Path) -> Result<Rows> {
    let mut window = Window::open(root);
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        let place = window
            .0
            .state()
            .on_screen([16.5 * f32::from(sample % 4 * 5 + 1), -80.0].into())
            .ok_or("there is no scene view")?;
        window.frames([Event::PointerMoved(place)])?;
        let pick = window
            .frames([true, false].map(|pressed| button(place, PointerButton::Primary, pressed)))?;
        let edit = window.frames(key(Modifiers::NONE, Key::ArrowUp))?;
        (window.editor()?.history().done() == 1).ok_or("nothing was moved")?;
        let undo = window.frames(key(Modifiers::COMMAND, Key::Z))?;
        let wheel = Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, -300.0),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        };
        samples.push([
            pick,
            edit,
            undo,
            window.frames([Event::PointerMoved(IN_HIERARCHY), wheel])?,
        ]);
        window.0.run_steps(10);
    }
    Ok(medians(
        [
            "A frame of a pick",
            "A frame of an edit",
            "A frame of an undo",
            "A frame of scrolling the hierarchy",
        ],
        &samples,
    ))
}

pub fn panning(root: &Path) -> Result<f64> {
    let mut window = Window::open(root);
    window.frames(key(Modifiers::NONE, Key::Home))?;
    window.frames([
        Event::PointerMoved(IN_SCENE),
        button(IN_SCENE, PointerButton::Middle, true),
    ])?;
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        let before = window.0.state().on_screen(Default::default());
        window.0.render()?;
        window.0.input_mut().events.push(Event::PointerMoved(
            IN_SCENE + vec2(10.0 + f32::from(sample), 0.0),
        ));
        samples.push([time(|| window.0.step())]);
        (window.0.state().on_screen(Default::default()) != before).ok_or("the view did not pan")?;
    }
    Ok(medians([""], &samples)[0].1)
}

/// The part of such a frame that draws the scene, up to handing it to the GPU.
pub fn sprites(view: &View) -> Result<f64> {
    let mut renderer = Renderer::new(Gpu::headless()?);
    let target = renderer.gpu.target([720, 390].into());
    let all = view.extent().ok_or("the scene is empty")?;
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        let pile = Laid {
            sheets: view.sheets(),
            offset: [f32::from(sample), 0.0].into(),
            opacity: 1.0,
        };
        samples.push([time(|| {
            renderer.sheets(&target, Color::BLACK, &[pile], all)
        })]);
        renderer.gpu.read(&target)?;
    }
    Ok(medians([""], &samples)[0].1)
}

/// What a view that is drawn by egui would do in each such frame.
pub fn mesh(view: &View) -> f64 {
    time(|| {
        let mut mesh = egui::Mesh::default();
        for item in view.sheets().iter().flat_map(|sheet| sheet.items()) {
            if let segue::draw::Paint::Quad(quad) = &item.paint {
                let place =
                    |point| Pos2::from((item.transform.transform_point2(point) * 0.1).to_array());
                let uv = egui::Rect::from_min_max(
                    quad.uv[0].to_array().into(),
                    quad.uv[1].to_array().into(),
                );
                mesh.add_rect_with_uv(
                    egui::Rect::from_min_max(place(quad.rect.min), place(quad.rect.max)),
                    uv,
                    egui::Color32::WHITE,
                );
            }
        }
        mesh
    })
}
