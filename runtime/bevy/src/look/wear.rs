//! Decides which entity wears each of an entity's looks, and puts them on and takes them off.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::VisibilityClass;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::{Allow, QueryData};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::sprite_render::SpriteMeshMaterial;
use bevy::text::{ComputedTextBlock, TextLayoutInfo};
use segue::DrawOrder;
use segue::components as built_in;

use super::shape::Shapes;
use super::text::Typeface;

/// A child that shows something for its parent. They are drawn in this order, and the parent's own
/// look between the first and the second.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform, Visibility)]
pub(crate) enum Helper {
    Shape = -1,
    Text = 1,
    Ring = 2,
}

/// Who wears an entity's text and its shape.
#[derive(Component, Clone, Copy, Default)]
pub(super) struct Wearers {
    text: Option<Entity>,
    shape: Option<Entity>,
}

#[derive(QueryData)]
pub(super) struct Looks {
    has_sprite: Has<built_in::Sprite>,
    text: Option<Ref<'static, built_in::Text>>,
    shape: Option<Ref<'static, built_in::Shape>>,
    wearers: Option<&'static Wearers>,
    order: Option<&'static DrawOrder>,
}

/// The entities whose looks have changed.
#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    changed: Query<
        'w,
        's,
        Entity,
        Or<(
            Changed<built_in::Text>,
            Changed<built_in::Shape>,
            (Added<built_in::Sprite>, With<Wearers>),
        )>,
    >,
    lost_sprite: RemovedComponents<'w, 's, built_in::Sprite>,
    lost_text: RemovedComponents<'w, 's, built_in::Text>,
    lost_shape: RemovedComponents<'w, 's, built_in::Shape>,
}

pub(super) fn dress(
    mut changes: Changes,
    entities: Query<Looks, Allow<Disabled>>,
    (typeface, mut shapes): (Res<Typeface>, Shapes),
    mut commands: Commands,
) {
    let mut due = Vec::from_iter(&changes.changed);
    for entity in changes.lost_sprite.read() {
        if entities.get(entity).is_ok_and(|looks| !looks.has_sprite) {
            let mut entity = commands.entity(entity);
            strip::<(Sprite, Mesh2d, MeshMaterial2d<SpriteMeshMaterial>)>(&mut entity);
            due.push(entity.id());
        }
    }
    due.extend(changes.lost_text.read().chain(changes.lost_shape.read()));
    due.sort_unstable();
    due.dedup();
    for entity in due {
        let Ok(looks) = entities.get(entity) else {
            continue;
        };
        let old = looks.wearers.copied().unwrap_or_default();
        let mut tailor = Tailor {
            commands: commands.reborrow(),
            entity,
            order: looks.order.copied(),
        };
        let text_spot = looks
            .text
            .as_ref()
            .map(|_| looks.has_sprite.then_some(Helper::Text));
        let is_taken = looks.has_sprite || looks.text.is_some();
        let shape_spot = looks
            .shape
            .as_ref()
            .map(|_| is_taken.then_some(Helper::Shape));
        let new = Wearers {
            text: tailor.refit::<(Text2d, TextLayoutInfo, ComputedTextBlock)>(old.text, text_spot),
            shape: tailor.refit::<(Mesh2d, MeshMaterial2d<ColorMaterial>)>(old.shape, shape_spot),
        };
        if let Some((wearer, text)) = new.text.zip(looks.text)
            && (text.is_changed() || new.text != old.text)
        {
            commands.entity(wearer).try_insert(typeface.set(&text));
        }
        if let Some((wearer, shape)) = new.shape.zip(looks.shape)
            && (shape.is_changed() || new.shape != old.shape)
        {
            commands.entity(wearer).try_insert(shapes.paint(&shape));
        }
        commands.entity(entity).insert(new);
    }
}

struct Tailor<'w, 's> {
    commands: Commands<'w, 's>,
    entity: Entity,
    order: Option<DrawOrder>,
}

impl Tailor<'_, '_> {
    /// Finds a look its wearer: none, the entity itself, or a helper of that kind. If that is not
    /// the `old` one, `Worn` comes off the old one.
    fn refit<Worn: Bundle>(
        &mut self,
        old: Option<Entity>,
        spot: Option<Option<Helper>>,
    ) -> Option<Entity> {
        let old = old.filter(|&old| self.commands.get_spawned_entity(old).is_ok());
        if old.map(|old| old == self.entity) == spot.map(|helper| helper.is_none()) {
            return old;
        }
        match old {
            Some(old) if old == self.entity => strip::<Worn>(&mut self.commands.entity(old)),
            Some(helper) => self.commands.entity(helper).despawn(),
            None => {}
        }
        Some(spot?.map_or(self.entity, |helper| self.hire(helper)))
    }

    fn hire(&mut self, helper: Helper) -> Entity {
        let mut child = self.commands.spawn((helper, ChildOf(self.entity)));
        if let Some(order) = self.order {
            child.insert(order);
        }
        child.id()
    }
}

/// Takes off a look, and what Bevy derived from it.
fn strip<Worn: Bundle>(entity: &mut EntityCommands) {
    entity
        .remove::<(Worn, Aabb)>()
        .insert(VisibilityClass::default());
}

/// Moves the ring to the button that has the focus. Says whether it is on a new helper.
pub(crate) fn show_ring(
    In(wanted): In<Option<(Entity, built_in::Shape)>>,
    mut shown: Local<Option<((Entity, built_in::Shape), Entity)>>,
    orders: Query<&DrawOrder>,
    mut shapes: Shapes,
    mut commands: Commands,
) -> bool {
    if wanted.as_ref() == shown.as_ref().map(|(ring, _)| ring) {
        return false;
    }
    if let Some((_, helper)) = shown.take() {
        commands.entity(helper).try_despawn();
    }
    *shown = wanted.map(|(entity, ring)| {
        let order = orders.get(entity).ok().copied();
        let helper = Tailor {
            commands: commands.reborrow(),
            entity,
            order,
        }
        .hire(Helper::Ring);
        commands.entity(helper).insert(shapes.paint(&ring));
        ((entity, ring), helper)
    });
    shown.is_some()
}
