//! Decides which entity holds each of an entity's looks, and puts them on and takes them off.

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
use segue::host::Derived;

use super::shape::Shapes;
use super::text::Typeface;
use crate::files::Files;

/// On a child that shows one of its parent's looks. They are drawn in the order of these numbers,
/// and the parent itself at zero.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform, Visibility, Derived)]
pub(crate) enum ExtraLook {
    Track = -3,
    Fill = -2,
    Shape = -1,
    Text = 1,
    Ring = 2,
}

/// Who holds an entity's text and its shape: the entity, or a child.
#[derive(Component, Clone, Copy, Default)]
pub(super) struct Holders {
    text: Option<Entity>,
    shape: Option<Entity>,
}

/// Where a look belongs.
#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Nowhere,
    Own,
    Child(ExtraLook),
}

impl Spot {
    fn of(look: ExtraLook, is_there: bool, is_first: bool) -> Self {
        match (is_there, is_first) {
            (false, _) => Self::Nowhere,
            (true, true) => Self::Own,
            (true, false) => Self::Child(look),
        }
    }
}

#[derive(QueryData)]
pub(super) struct Looks {
    entity: Entity,
    has_sprite: Has<built_in::Sprite>,
    text: Option<Ref<'static, built_in::Text>>,
    shape: Option<Ref<'static, built_in::Shape>>,
    holders: Option<&'static Holders>,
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
            (Added<built_in::Sprite>, With<Holders>),
        )>,
    >,
    lost_sprite: RemovedComponents<'w, 's, built_in::Sprite>,
    lost_text: RemovedComponents<'w, 's, built_in::Text>,
    lost_shape: RemovedComponents<'w, 's, built_in::Shape>,
}

pub(super) fn mirror(
    mut changes: Changes,
    entities: Query<Looks, Allow<Disabled>>,
    (typeface, files, mut shapes): (Res<Typeface>, If<Res<Files>>, Shapes),
    mut commands: Commands,
) {
    let mut due = Vec::from_iter(&changes.changed);
    for looks in entities
        .iter_many(changes.lost_sprite.read())
        .flatten()
        .filter(|looks| !looks.has_sprite)
    {
        strip::<(Sprite, Mesh2d, MeshMaterial2d<SpriteMeshMaterial>)>(
            commands.entity(looks.entity),
        );
        due.push(looks.entity);
    }
    due.extend(changes.lost_text.read().chain(changes.lost_shape.read()));
    due.sort_unstable();
    due.dedup();
    for looks in entities.iter_many(due).flatten() {
        let old = looks.holders.copied().unwrap_or_default();
        let (has_text, has_shape) = (looks.text.is_some(), looks.shape.is_some());
        let text = Spot::of(ExtraLook::Text, has_text, !looks.has_sprite);
        let shape = Spot::of(ExtraLook::Shape, has_shape, !looks.has_sprite && !has_text);
        let new = Holders {
            text: find_holder::<(Text2d, TextLayoutInfo, ComputedTextBlock)>(
                &mut commands,
                &looks,
                old.text,
                text,
            ),
            shape: find_holder::<(Mesh2d, MeshMaterial2d<ColorMaterial>)>(
                &mut commands,
                &looks,
                old.shape,
                shape,
            ),
        };
        if let Some((holder, text)) = new.text.zip(looks.text)
            && (text.is_changed() || new.text != old.text)
        {
            commands
                .entity(holder)
                .try_insert(typeface.set(&text, &files));
        }
        if let Some((holder, shape)) = new.shape.zip(looks.shape)
            && (shape.is_changed() || new.shape != old.shape)
        {
            commands.entity(holder).try_insert(shapes.paint(&shape));
        }
        commands.entity(looks.entity).insert(new);
    }
}

/// The entity at `spot`. If that is not the `old` holder, `Look` comes off the old one.
fn find_holder<Look: Bundle>(
    commands: &mut Commands,
    looks: &LooksItem,
    old: Option<Entity>,
    spot: Spot,
) -> Option<Entity> {
    let (entity, old) = (
        looks.entity,
        old.filter(|&old| commands.get_spawned_entity(old).is_ok()),
    );
    match (old, spot) {
        (Some(old), Spot::Own) if old == entity => return Some(old),
        (Some(old), _) if old == entity => strip::<Look>(commands.entity(old)),
        (Some(child), Spot::Child(_)) => return Some(child),
        (Some(child), _) => commands.entity(child).despawn(),
        (None, _) => {}
    }
    match spot {
        Spot::Nowhere => None,
        Spot::Own => Some(entity),
        Spot::Child(look) => Some(spawn_child(commands, entity, looks.order, look)),
    }
}

pub(super) fn spawn_child(
    commands: &mut Commands,
    parent: Entity,
    order: Option<&DrawOrder>,
    look: ExtraLook,
) -> Entity {
    let mut child = commands.spawn((look, ChildOf(parent)));
    if let Some(&order) = order {
        child.insert(order);
    }
    child.id()
}

/// Takes off a look, and what Bevy derived from it.
fn strip<Look: Bundle>(mut entity: EntityCommands) {
    entity
        .remove::<(Look, Aabb)>()
        .insert(VisibilityClass::default());
}

/// Moves the ring to the button that has the focus. Says whether it is on a new child.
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
    if let Some((_, child)) = shown.take() {
        commands.entity(child).try_despawn();
    }
    *shown = wanted.map(|(button, ring)| {
        let child = spawn_child(
            &mut commands,
            button,
            orders.get(button).ok(),
            ExtraLook::Ring,
        );
        commands.entity(child).insert(shapes.paint(&ring));
        ((button, ring), child)
    });
    shown.is_some()
}
