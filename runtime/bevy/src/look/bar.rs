//! `LoadBar`, as two plain sprites on children.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use segue::DrawOrder;
use segue::components::{Filled, LoadBar};

use super::ExtraLook;
use super::holders::spawn_child;
use crate::types::to_bevy;

#[derive(Component, Clone, Copy)]
pub(super) struct Boxes([Entity; 2]);

pub(super) fn mirror(
    bars: Query<
        (
            Entity,
            &LoadBar,
            &Filled,
            Option<&Boxes>,
            Option<&DrawOrder>,
        ),
        Or<(Changed<LoadBar>, Changed<Filled>)>,
    >,
    gone: Query<(Entity, &Boxes), (Without<LoadBar>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    for (entity, bar, &filled, boxes, order) in &bars {
        let new = || {
            Boxes(
                [ExtraLook::Track, ExtraLook::Fill]
                    .map(|look| spawn_child(&mut commands, entity, order, look)),
            )
        };
        let boxes = boxes.copied().unwrap_or_else(new);
        for (child, (rect, color)) in boxes.0.into_iter().zip(bar.boxes(filled)) {
            let place = Transform::from_translation(rect.center().extend(0.0));
            commands
                .entity(child)
                .try_insert((Sprite::from_color(to_bevy(color), rect.size()), place));
        }
        commands.entity(entity).insert(boxes);
    }
    for (entity, boxes) in &gone {
        boxes
            .0
            .into_iter()
            .for_each(|child| commands.entity(child).try_despawn());
        commands.entity(entity).remove::<Boxes>();
    }
}
