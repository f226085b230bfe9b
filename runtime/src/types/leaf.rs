//! The types that are read in one go: literals, and the commonest vectors. Each has one line in [`Leaf::of`].

use std::any::TypeId;
use std::borrow::Cow;

use bevy_math::Vec2;
use bevy_reflect::{PartialReflect, Reflect};
use segue_format::schema::{Meaning, Type};
use segue_format::{
    Address, AssetFile, Color, EntityId, FontPath, ImagePath, InputName, PrefabName, Reader,
    Result, SceneName, SoundPath, TransitionName, Value,
};

use super::decode::Decoder;
use crate::components::Region;
use crate::stage::Arrival;

/// How to read, write and describe one such type.
#[derive(Clone)]
pub(super) struct Leaf {
    pub ty: Type,
    pub blank: fn() -> Box<dyn PartialReflect>,
    pub read: fn(&mut Reader, &mut Decoder, &mut dyn PartialReflect) -> Result<()>,
    pub write: fn(&dyn PartialReflect) -> Value,
}

impl Leaf {
    pub fn of(id: TypeId) -> Option<Self> {
        macro_rules! leaf {
            ($rust:ty, $ty:expr, $read:expr, $write:expr) => {
                if id == TypeId::of::<$rust>() {
                    return Some(Self {
                        ty: $ty,
                        blank: || Box::new(<$rust>::default()),
                        read: |reader, decoder, target| {
                            put::<$rust>($read, reader, decoder, target)
                        },
                        write: |value| take::<$rust>($write, value),
                    });
                }
            };
        }
        macro_rules! integers {
            ($($rust:ty)*) => {$(leaf!(
                $rust,
                Type::Int(<$rust>::MIN as i128, <$rust>::MAX as i128),
                |reader, _| Ok(reader.integer(<$rust>::MIN as i128, <$rust>::MAX as i128)? as $rust),
                |number| Value::Int(*number as i128)
            );)*};
        }
        macro_rules! files {
            ($($rust:ty: $meaning:ident),*) => {$(leaf!(
                $rust,
                Type::Text(Meaning::$meaning),
                |reader, decoder| decoder.file(reader, Meaning::$meaning),
                quoted
            );)*};
        }
        let text = Type::Text;
        let vector = |labels: &[&str]| {
            Type::Vector(
                Type::Float.into(),
                labels.iter().copied().map(Into::into).collect(),
            )
        };
        leaf!(
            Vec2,
            vector(&["x", "y"]),
            |reader, _| floats(reader).map(Vec2::from),
            |vector| vector.to_array().into()
        );
        leaf!(
            Region,
            vector(&["x", "y", "width", "height"]),
            |reader, _| floats(reader).map(|[x, y, width, height]| Region {
                x,
                y,
                width,
                height
            }),
            |&Region {
                 x,
                 y,
                 width,
                 height,
             }| [x, y, width, height].into()
        );
        integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
        leaf!(f32, Type::Float, |reader, _| reader.float(), |number| {
            (*number).into()
        });
        leaf!(f64, Type::Float, |reader, _| reader.float(), |number| {
            (*number).into()
        });
        leaf!(bool, Type::Bool, |reader, _| reader.bool(), |flag| {
            Value::Bool(*flag)
        });
        leaf!(char, Type::Char, |reader, _| reader.char(), |character| {
            Value::Char(*character)
        });
        leaf!(String, text(Meaning::Words), name, quoted);
        leaf!(
            Cow<'static, str>,
            text(Meaning::Words),
            |r, d| name::<String>(r, d).map(Cow::Owned),
            quoted
        );
        leaf!(
            Color,
            text(Meaning::Color),
            |reader, _| Color::read(reader),
            quoted
        );
        leaf!(EntityId, text(Meaning::Words), name, quoted);
        leaf!(SceneName, text(Meaning::Scene), name, quoted);
        leaf!(TransitionName, text(Meaning::Transition), name, quoted);
        leaf!(InputName, text(Meaning::Input), name, quoted);
        leaf!(Arrival, text(Meaning::Arrival), name, |arrival| quoted(
            &arrival.0
        ));
        files!(ImagePath: Image, SoundPath: Sound, FontPath: Font, AssetFile: Asset, PrefabName: Prefab);
        leaf!(
            Address,
            text(Meaning::Address),
            |reader, decoder| decoder.address(reader),
            quoted
        );
        leaf!(
            Value,
            Type::Component,
            |reader, _| Value::read(reader),
            Value::clone
        );
        None
    }
}

#[inline]
fn put<T: Reflect>(
    read: impl Fn(&mut Reader, &mut Decoder) -> Result<T>,
    reader: &mut Reader,
    decoder: &mut Decoder,
    target: &mut dyn PartialReflect,
) -> Result<()> {
    *target
        .try_downcast_mut()
        .expect("a value has the type of its form") = read(reader, decoder)?;
    Ok(())
}

fn take<T: Reflect>(write: impl Fn(&T) -> Value, value: &dyn PartialReflect) -> Value {
    write(
        value
            .try_downcast_ref()
            .expect("a value has the type of its form"),
    )
}

fn name<T: for<'a> From<&'a str>>(reader: &mut Reader, _: &mut Decoder) -> Result<T> {
    Ok(T::from(&reader.string()?))
}

/// Most of a scene's numbers are in vectors, which this reads without reflection.
#[inline]
fn floats<const N: usize>(reader: &mut Reader) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    reader.positions(N, true, |reader, index| {
        numbers[index] = reader.float()?;
        Ok(())
    })?;
    Ok(numbers)
}

fn quoted(value: &impl ToString) -> Value {
    Value::Text(value.to_string())
}
