//! Types that are written in files as some other type, such as an engine's colour or its handle to
//! an image.

use std::any::TypeId;
use std::sync::Arc;

use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{CreateTypeData, GetTypeRegistration, PartialReflect, Reflect, Typed};

use super::Types;
use super::form::{Form, FormId, Shape};

/// The form of what is written, and the ways to it and back.
#[derive(Clone)]
pub(super) struct StandIn {
    pub form: FormId,
    pub written: Arc<dyn Fn(&dyn PartialReflect) -> Option<Box<dyn Reflect>> + Send + Sync>,
    pub assign: Arc<dyn Fn(&mut dyn PartialReflect, &dyn PartialReflect) + Send + Sync>,
}

impl Types {
    /// Has fields of the type `T` written as a `W`, in the components that are added from now on.
    /// A value for which `write` gives nothing is not remembered.
    pub fn write_as<T, W>(
        &mut self,
        write: impl Fn(&T) -> Option<W> + Send + Sync + 'static,
        read: impl Fn(&W) -> T + Send + Sync + 'static,
    ) where
        T: Reflect + Typed + Default,
        W: Reflect + Typed + GetTypeRegistration + Default,
    {
        const TYPED: &str = "a value has the type of its form";
        let stand_in = StandIn {
            form: self.describe::<W>(),
            written: Arc::new(move |value| {
                Some(Box::new(write(value.try_downcast_ref().expect(TYPED))?))
            }),
            assign: Arc::new(move |target, written| {
                *target.try_downcast_mut().expect(TYPED) =
                    read(written.try_downcast_ref().expect(TYPED));
            }),
        };
        let form = Form {
            info: Some(T::type_info()),
            shape: Shape::StandIn(stand_in),
            from_reflect: None,
            default: Some(<ReflectDefault as CreateTypeData<T>>::create_type_data(())),
        };
        self.forms.insert(TypeId::of::<T>(), form);
    }
}
