//! Finds what a play script refers to.

use super::references::{Reference, Visit, texts};
use super::{Meaning, Schema, Type};
use crate::value::Value;

impl Schema {
    /// The name among the [`types`](Self::types) of the built-in actions.
    pub const ACTION: &str = "segue::stage::action::Action";

    /// Visits what a play script refers to. An address is taken to be in the scene that the script
    /// last started in, asked for or expected on top; `start` is the project's.
    pub fn in_script(&self, script: &mut Value, start: &str, visit: Visit) {
        let written = script
            .field("start")
            .and_then(|start| start.without_some().as_str());
        let mut scene = written.unwrap_or(start).to_owned();
        for (field, value) in script.each_field() {
            match field {
                "start" => texts(value, |name| visit(Reference::Text(Meaning::Scene, name))),
                "steps" => {
                    for step in value.each_item() {
                        let next = scene_after(step).map(str::to_owned);
                        self.in_step(step, &mut |reference| match reference {
                            Reference::Address(text, None) => {
                                visit(Reference::Address(text, Some(&scene)))
                            }
                            other => visit(other),
                        });
                        scene = next.unwrap_or(scene);
                    }
                }
                _ => {}
            }
        }
    }

    fn in_step(&self, step: &mut Value, visit: Visit) {
        let name = step.name().unwrap_or_default().to_owned();
        for (position, value) in step.each_item().enumerate() {
            match (&*name, position) {
                ("Expect", 0) => self.in_step(value, visit),
                ("Do", 0) => self.in_value(&Type::Named(Self::ACTION.into()), None, value, visit),
                ("Set" | "Has", 1) => self.in_component(value, visit),
                ("Click" | "Set" | "Exists" | "Absent" | "Has" | "Lacks" | "At" | "Unbound", 0)
                | ("Follows", _) => {
                    texts(value, |address| visit(Reference::Address(address, None)))
                }
                ("Count", 0) | ("Lacks", 1) => {
                    texts(value, |name| visit(Reference::ComponentName(name)))
                }
                (
                    "Allow" | "Cancel" | "Stack" | "Status" | "Progress" | "Paused" | "Running"
                    | "Shown" | "Hidden",
                    0,
                ) => texts(value, |name| visit(Reference::Text(Meaning::Scene, name))),
                ("Delay" | "Fail" | "Events" | "Times", 0) => {
                    texts(value, |name| visit(Reference::Name(name)))
                }
                ("Edit", 0) => texts(value, |path| visit(Reference::Path(path))),
                ("Edit", _) => texts(value, |text| visit(Reference::Untyped(text))),
                _ => {}
            }
        }
    }
}

/// The scene that is on top after a step, if the step says.
fn scene_after(step: &Value) -> Option<&str> {
    let inner = step.items().first()?;
    match (step.name()?, inner.name()?) {
        ("Do", "Go" | "Push" | "Reset") => inner.field("scene")?.as_str(),
        ("Expect", "Stack") => inner
            .items()
            .first()?
            .items()
            .last()?
            .items()
            .first()?
            .as_str(),
        _ => None,
    }
}
