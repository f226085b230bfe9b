//! Components that have no Rust type in this program.

use bevy_ecs::component::Component;
use bytestring::ByteString;
use segue_format::{Reader, Value};

/// An entity's components that no registered type matches, kept as the text that was written.
#[derive(Component, Clone, Debug, Default)]
pub struct Data(pub(crate) Vec<DataComponent>);

/// One component's text, which is valid RON and starts with a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DataComponent(ByteString);

impl DataComponent {
    pub fn new(text: ByteString) -> Self {
        Self(text)
    }

    pub fn value(&self) -> Option<Value> {
        self.0.parse().ok()
    }

    pub fn name(&self) -> &str {
        Reader::new(&self.0, 0).name().unwrap_or_default()
    }
}

impl From<&Value> for DataComponent {
    fn from(component: &Value) -> Self {
        Self(component.to_string().into())
    }
}

impl Data {
    /// The names of the components.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(DataComponent::name)
    }

    /// The component of this name.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.0
            .iter()
            .find(|component| component.name() == name)?
            .value()
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.retain(|component| component.name() != name);
    }

    /// Puts a component in place of any of the same name.
    pub(crate) fn set(&mut self, component: &Value) {
        let new = DataComponent::from(component);
        match self.0.iter_mut().find(|old| old.name() == new.name()) {
            Some(old) => *old = new,
            None => self.0.push(new),
        }
    }
}
