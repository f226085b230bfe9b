//! Which way effects go, and a game's own. The editor's tests have their pictures.

use bevy_math::{Rect, Vec2};
use segue::Color;
use segue::draw::{self, CustomEffect, Fill, panel};
use segue::prelude::*;
use segue::script::Run;

use crate::game::{launch, outcome, project};

const FILES: [(&str, &str); 2] = [("a", "()"), ("b", "()")];

fn wiping() -> Run {
    let mut run = launch(&FILES);
    run.request(Action::Go(Entry::new("b").transition("wipe")));
    run
}

/// Where the left edge of the wipe is after this long, in tenths of the screen.
fn edge_after(run: &mut Run, seconds: f32) -> f32 {
    run.frame(seconds);
    (draw::picture(&mut run.world).transition[2].corners[0].x * 10.0).round()
}

#[test]
fn a_wipe_leaves_by_the_far_side_and_turns_round_without_a_jump() {
    let mut run = wiping();
    assert_eq!(
        [0.25, 0.25, 0.25].map(|seconds| edge_after(&mut run, seconds)),
        [-5.0, 0.0, 5.0]
    );
    run.request(Action::go("a"));
    assert_eq!(
        [0.1, 0.2, 0.1].map(|seconds| edge_after(&mut run, seconds)),
        [3.0, 0.0, -2.0]
    );
}

#[test]
fn a_cancelled_wipe_goes_back_the_way_that_it_came() {
    let mut run = wiping();
    edge_after(&mut run, 0.25);
    run.stage().newest_load().unwrap().cancel();
    assert_eq!(edge_after(&mut run, 0.1), -7.0);
}

#[test]
fn a_custom_effect_covers_or_blends_as_it_was_registered() {
    let paint = |moment: draw::Moment| {
        panel(
            Fill::Flat,
            Rect::new(0.0, 0.0, moment.progress, 1.0),
            Color::BLACK,
        )
        .into()
    };
    for (effect, scene, reach) in [
        (CustomEffect::covering(paint), "a", 0.5),
        (CustomEffect::blending(paint), "b", 0.25),
    ] {
        let mut run = Run::launch(&project(&FILES).effect("mine", effect)).unwrap();
        run.request(Action::Go(Entry::new("b").transition("custom")));
        run.frame(0.25);
        let picture = draw::picture(&mut run.world);
        assert_eq!(picture.transition[3].corners[0], Vec2::new(reach, 1.0));
        assert_eq!(
            (
                &*run.stage().levels()[0].scenes[0],
                picture.frozen.is_some()
            ),
            (scene, scene == "b")
        );
    }
}

#[test]
fn a_tool_fades_in_place_of_an_effect_that_it_lacks() {
    let mut segue = project(&FILES);
    segue.effects.fades_for_unknown = true;
    let steps = r#"Do(Go(scene: "b", transition: "custom")), Frames(15), Expect(Cover(0.5))"#;
    assert_eq!(outcome(&segue, steps), Ok(()));
}

#[test]
fn a_cut_ends_a_blend_and_another_effect_waits_for_it() {
    for (transition, scene) in [("None", "a"), (r#""fade""#, "b")] {
        let steps = format!(
            r#"Do(Go(scene: "b", transition: "slide")), Frames(10), Do(Go(scene: "a", transition: {transition})),
            Frames(40), Expect(Cover(0)), Expect(Stack([["{scene}"]])), Settle, Expect(Stack([["a"]]))"#
        );
        assert_eq!(outcome(&project(&FILES), &steps), Ok(()));
    }
}
