//! One component, decoded and ready to be copied onto entities.

use bevy_reflect::Reflect;
use segue_format::Value;

use crate::data::DataComponent;
use crate::types::{ComponentIndex, Types};

#[derive(Default)]
pub(crate) enum Part {
    Typed(ComponentIndex, Box<dyn Reflect>),
    Data(Box<DataComponent>),
    /// One that could not be read.
    #[default]
    Broken,
}

impl Part {
    pub fn name<'a>(&'a self, types: &Types) -> &'a str {
        match self {
            Self::Typed(ty, _) => types.get(*ty).name,
            Self::Data(component) => component.name(),
            Self::Broken => "",
        }
    }

    pub fn downcast_ref<T: Reflect>(&self) -> Option<&T> {
        match self {
            Self::Typed(_, value) => value.downcast_ref(),
            _ => None,
        }
    }

    pub fn copy(&self, types: &Types) -> Self {
        match self {
            Self::Typed(ty, value) => Self::Typed(*ty, types.copy(*ty, &**value)),
            Self::Data(component) => Self::Data(component.clone()),
            Self::Broken => Self::Broken,
        }
    }

    /// Whether they are sure to be equal, without writing either out.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Typed(_, ours), Self::Typed(_, theirs)) => {
                ours.reflect_partial_eq(&**theirs) == Some(true)
            }
            (Self::Data(ours), Self::Data(theirs)) => ours == theirs,
            _ => false,
        }
    }

    /// As a live entity would show it.
    pub fn value(&self, types: &Types) -> Option<Value> {
        match self {
            Self::Typed(ty, value) => Some(types.encode_as_spawned(*ty, &**value)),
            Self::Data(component) => component.value().map(|data| types.complete(data)),
            Self::Broken => None,
        }
    }
}
