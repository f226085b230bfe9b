//! Finds what a play script refers to.

use super::references::{Reference, Visit, Within, texts};
use super::{Meaning, Schema, Type};
use crate::value::Value;

impl Schema {
    /// The name among the [`types`](Self::types) of the built-in actions.
    pub const ACTION: &str = "segue::stage::action::Action";

    /// Visits what a play script refers to. An address is taken to be in the scene that the script
    /// last started in, asked for or expected on top, unless a step since could have left it. `start` is
    /// the project's.
    pub fn in_script(&self, script: &mut Value, start: &str, visit: Visit) {
        let written = script
            .field("start")
            .and_then(|start| start.without_some().as_str());
        let mut scene = Some(written.unwrap_or(start).to_owned());
        for (field, value) in script.each_field() {
            match field {
                "start" => texts(value, |name| visit(Reference::Text(Meaning::Scene, name))),
                "steps" => {
                    for step in value.each_item() {
                        let next = scene_after(step, scene.as_deref()).map(str::to_owned);
                        let within = scene.as_deref().map_or(Within::Untold, Within::Scene);
                        self.in_step(step, &mut |reference| match reference {
                            Reference::Address(text, Within::Own) => {
                                visit(Reference::Address(text, within))
                            }
                            other => visit(other),
                        });
                        scene = next;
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
                | ("Follows", _) => texts(value, |address| {
                    visit(Reference::Address(address, Within::Own))
                }),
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

/// The scene that is on top after a step, if that can be told.
fn scene_after<'a>(step: &'a Value, before: Option<&'a str>) -> Option<&'a str> {
    let inner = step.items().first();
    match (step.name()?, inner.and_then(Value::name)) {
        ("Do", Some("Go" | "Push" | "Reset")) => inner?.field("scene")?.as_str(),
        ("Expect", Some("Stack")) => inner?
            .items()
            .first()?
            .items()
            .last()?
            .items()
            .first()?
            .as_str(),
        ("Do", Some("Pop" | "Load" | "LoadWith"))
        | ("Click" | "Press" | "Hold" | "Relaunch", _) => None,
        _ => before,
    }
}
