//! Puts decoded components into a parcel.

use bevy_transform::components::Transform;
use segue_format::{EntityId, SceneName};

use super::bundle::Parcel;
use crate::components::Placement;
use crate::data::Data;
use crate::load::Part;
use crate::persist::{Changes, Keep, Misfit, Outcome, Remember};
use crate::types::Types;

impl Parcel<'_> {
    /// Pushes copies of components, except the transform, which is returned.
    #[inline]
    pub fn push_parts<'a>(
        &mut self,
        types: &Types,
        parts: impl Iterator<Item = &'a Part>,
    ) -> Transform {
        let mut transform = Transform::IDENTITY;
        let mut data = Vec::new();
        for part in parts {
            match part {
                Part::Typed(ty, value) => match value.downcast_ref::<Placement>() {
                    Some(placement) => transform = placement.into(),
                    None => self.push_boxed(types.copy(*ty, &**value)),
                },
                Part::Data(component) => data.push((**component).clone()),
                Part::Broken => {}
            }
        }
        if !data.is_empty() {
            self.push(Data(data));
        }
        transform
    }

    /// The same with changes made first, so that no observer sees the file's values. They were stored
    /// for `id` in `scene`.
    pub fn push_changed<'a>(
        &mut self,
        types: &Types,
        parts: impl Iterator<Item = &'a Part>,
        changes: &Changes,
        scene: &SceneName,
        id: &EntityId,
    ) -> Transform {
        let mut outcome = self.resource_mut::<Outcome>();
        let parts = changes.apply(types, parts, |reason| {
            outcome.misfits.push(Misfit::new(scene, id, reason))
        });
        self.push_parts(types, parts.iter())
    }

    pub fn push_flags(&mut self, keep: bool, remember: Option<Remember>) {
        if keep {
            self.push(Keep);
        }
        if let Some(remember) = remember {
            self.push(remember);
        }
    }
}
