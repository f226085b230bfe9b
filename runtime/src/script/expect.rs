//! Checks a script's expectations, and says what was found instead.

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use segue_format::{Address, Reader, SceneName, Value};

use super::{Expectation, Run};
use crate::components::{Camera, world_position};
use crate::directory::Addresses;
use crate::live;
use crate::scene::{Activity, Id};
use crate::stage::{EventKind, SceneEvent};
use crate::types::Types;

/// Passes if it `holds`, and otherwise says what was expected and what was found.
macro_rules! verdict {
    ($holds:expr, $expected:literal, $($found:tt)+) => {
        match $holds {
            true => Ok(()),
            false => Err(format!("expected {}, found {}", format_args!($expected), format_args!($($found)+))),
        }
    };
}

impl Run {
    pub(super) fn expect(&mut self, expectation: &Expectation) -> Result<(), String> {
        self.judge(expectation).map_err(|verdict| {
            let failed = self
                .events
                .iter()
                .rev()
                .find_map(|event| event.failure.as_ref());
            match failed.filter(|_| !matches!(expectation, Expectation::Status(..))) {
                Some(failure) => format!("{verdict} (a request failed: {failure})"),
                None => verdict,
            }
        })
    }

    fn judge(&mut self, expectation: &Expectation) -> Result<(), String> {
        use Activity::{Hidden, Paused, Running};
        let found = |address: &Address| crate::find(&self.world, address.clone()).is_some();
        match expectation {
            Expectation::Stack(levels) => self.stack(levels),
            Expectation::Exists(address) => verdict!(
                found(address),
                "\"{address}\"",
                "no such entity in {}",
                self.stack_text()
            ),
            Expectation::Absent(address) => {
                verdict!(!found(address), "no \"{address}\"", "that it exists")
            }
            Expectation::Count(name, expected) => {
                let count = live::count(&self.world, name);
                verdict!(count == *expected, "{expected} with {name}", "{count}")
            }
            Expectation::Has(address, component) => self.has(address, component),
            Expectation::Lacks(address, name) => {
                let component = live::component(&self.world, self.entity(address)?, name);
                verdict!(
                    component.is_none(),
                    "no {name} on \"{address}\"",
                    "{}",
                    component.unwrap_or_default()
                )
            }
            Expectation::At(address, expected) => {
                let position = world_position(&self.world, self.entity(address)?);
                let (wanted, got) = (
                    Value::from(expected.to_array()),
                    Value::from(position.to_array()),
                );
                verdict!(
                    position.abs_diff_eq(*expected, 0.01),
                    "\"{address}\" at {wanted}",
                    "it at {got}"
                )
            }
            Expectation::Follows(camera, target) => self.follows(camera, Some(target)),
            Expectation::Unbound(camera) => self.follows(camera, None),
            Expectation::Status(scene, expected) => {
                let request = self.newest(scene)?;
                let why = request
                    .failure()
                    .map(|failure| format!(": {failure}"))
                    .unwrap_or_default();
                verdict!(
                    request.status() == *expected,
                    "\"{scene}\" to be {expected:?}",
                    "it {:?}{why}",
                    request.status()
                )
            }
            Expectation::Progress(scene, expected) => {
                let done = self.newest(scene)?.progress().fraction();
                verdict!(
                    (done - expected).abs() <= 0.01,
                    "a progress of {expected}",
                    "{done:.2}"
                )
            }
            Expectation::Paused(scene) => self.activity(scene, "paused", &[Paused, Hidden]),
            Expectation::Running(scene) => self.activity(scene, "running", &[Running]),
            Expectation::Shown(scene) => self.activity(scene, "shown", &[Running, Paused]),
            Expectation::Hidden(scene) => self.activity(scene, "hidden", &[Hidden]),
            Expectation::Cover(expected) => {
                let cover = self.stage().cover();
                verdict!(
                    (cover - expected).abs() <= 0.04,
                    "a cover of {expected}",
                    "{cover:.2}"
                )
            }
            Expectation::Events(events) => self.events_in_order(events),
            Expectation::Times(event, expected) => {
                let pattern = pattern(event)?;
                let count = self.events.iter().filter(|event| pattern(event)).count();
                verdict!(
                    count == *expected,
                    "{event} {expected} times",
                    "it {count} times"
                )
            }
        }
    }

    pub(super) fn stack_text(&self) -> String {
        format!(
            "{:?}",
            self.stage()
                .levels()
                .iter()
                .map(|level| &level.scenes)
                .collect::<Vec<_>>()
        )
    }

    fn stack(&self, expected: &[Vec<SceneName>]) -> Result<(), String> {
        let sorted = |scenes: &Vec<SceneName>| {
            let mut scenes = scenes.clone();
            scenes.get_mut(1..).unwrap_or_default().sort();
            scenes
        };
        let holds = self
            .stage()
            .levels()
            .iter()
            .map(|level| sorted(&level.scenes))
            .eq(expected.iter().map(sorted));
        verdict!(holds, "the stack {expected:?}", "{}", self.stack_text())
    }

    fn has(&self, address: &Address, written: &Value) -> Result<(), String> {
        let entity = self.entity(address)?;
        let merged =
            live::merged(&self.world, entity, written).map_err(|error| error.cause().message())?;
        let actual = live::component(&self.world, entity, written.name().unwrap_or_default());
        let found = actual
            .as_ref()
            .map_or("no such component".to_owned(), Value::to_string);
        verdict!(
            actual.is_some_and(|actual| is_close(&actual, &merged)),
            "{written} on \"{address}\"",
            "{found}"
        )
    }

    fn follows(&mut self, camera: &Address, target: Option<&Address>) -> Result<(), String> {
        let entity = self.entity(camera)?;
        let follow = self
            .world
            .get::<Camera>(entity)
            .ok_or(format!("\"{camera}\" has no Camera"))?
            .follow
            .clone();
        let bound = self
            .world
            .run_system_once(move |addresses: Addresses| addresses.find(&follow, entity))
            .ok()
            .flatten();
        let quoted =
            |name: Option<String>| name.map_or("nothing".to_owned(), |name| format!("\"{name}\""));
        let wanted = quoted(target.map(Address::to_string));
        let found =
            quoted(bound.and_then(|entity| Some(self.world.get::<Id>(entity)?.0.to_string())));
        let holds = bound == target.map(|target| self.entity(target)).transpose()?;
        verdict!(
            holds,
            "\"{camera}\" to follow {wanted}",
            "that it follows {found}"
        )
    }

    fn activity(
        &self,
        scene: &SceneName,
        expected: &str,
        allowed: &[Activity],
    ) -> Result<(), String> {
        let level = self
            .stage()
            .levels()
            .iter()
            .rfind(|level| level.scenes.contains(scene));
        let found = level.map_or("not loaded".to_owned(), |level| {
            format!("{:?}", level.activity).to_lowercase()
        });
        verdict!(
            level.is_some_and(|level| allowed.contains(&level.activity)),
            "\"{scene}\" {expected}",
            "it {found}"
        )
    }

    fn events_in_order(&self, expected: &[Value]) -> Result<(), String> {
        let mut rest = self.events.iter();
        expected.iter().try_for_each(|event| {
            let all = || {
                self.events
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            verdict!(
                rest.any(pattern(event)?),
                "{event} in that order",
                "[{}]",
                all()
            )
        })
    }
}

/// A test for the event that is written as `Loaded("cave")`.
fn pattern(written: &Value) -> Result<impl Fn(&SceneEvent) -> bool, String> {
    let (Some(name), [Value::Text(scene)]) = (written.name(), written.items()) else {
        return Err(format!(
            "`{written}` is not an event; they are written like `Loaded(\"cave\")`"
        ));
    };
    let kind = Types::reader_of::<EventKind>()(&mut Reader::new(name, 0))
        .map_err(|error| error.cause().message())?;
    Ok(move |event: &SceneEvent| event.kind == kind && *event.scene == **scene)
}

/// Equal, with numbers within 0.001, and fields and map entries in any order.
fn is_close(a: &Value, b: &Value) -> bool {
    let (a, b) = (a.without_some(), b.without_some());
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::List(_), Value::List(_)) | (Value::Tuple(..), Value::Tuple(..)) => {
            let (left, right) = (a.items(), b.items());
            a.name() == b.name()
                && left.len() == right.len()
                && left.iter().zip(right).all(|(a, b)| is_close(a, b))
        }
        (Value::Struct(..) | Value::Name(_), Value::Struct(..) | Value::Name(_)) => {
            let matched = |(name, value): &(_, Value)| {
                b.field(AsRef::as_ref(name))
                    .is_some_and(|other| is_close(value, other))
            };
            a.name() == b.name()
                && a.fields().len() == b.fields().len()
                && a.fields().iter().all(matched)
        }
        (Value::Map(left), Value::Map(right)) => {
            let matched = |(key, value): &(Value, Value)| {
                right
                    .iter()
                    .any(|other| other.0 == *key && is_close(value, &other.1))
            };
            left.len() == right.len() && left.iter().all(matched)
        }
        _ => a
            .as_f64()
            .zip(b.as_f64())
            .map_or(a == b, |(a, b)| (a - b).abs() <= 0.001),
    }
}
