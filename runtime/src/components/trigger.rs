//! Boxes that notice travelers.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use super::Requests;
use super::walker::{Solid, footprint};
use crate::clock::Clocks;
use crate::input::Input;
use crate::scene::Owner;
use crate::stage::Action;

/// A box that acts when a traveler moves into or out of it. Arriving in it does not count.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Inside)]
pub struct Trigger {
    /// Its width and height.
    pub size: Vec2,
    /// What happens when a traveler walks in.
    pub on_enter: Vec<Action>,
    /// What happens when a traveler walks out.
    pub on_exit: Vec<Action>,
    /// What happens when the "use" input, such as Space, is pressed with a traveler inside.
    pub on_use: Vec<Action>,
}

impl Default for Trigger {
    fn default() -> Self {
        Self {
            size: Vec2::splat(16.0),
            on_enter: Vec::new(),
            on_exit: Vec::new(),
            on_use: Vec::new(),
        }
    }
}

/// Sets off triggers, and is moved by a request's `at`. It is its solid box, or else a point.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Traveler;

/// The travelers in a trigger.
#[derive(Component, Default)]
pub(super) struct Inside(Vec<Entity>);

/// Notes who is inside each trigger. A trigger that is new, and a [`Traveler`] that is new or is
/// marked as changed, has been put where it is, and sets nothing off.
pub(super) fn cross(
    mut triggers: Query<(Entity, Ref<Trigger>, &mut Inside, &GlobalTransform, &Owner)>,
    travelers: Query<(
        Entity,
        Ref<Traveler>,
        Option<&Solid>,
        &GlobalTransform,
        &Owner,
    )>,
    clocks: Clocks,
    mut requests: Requests,
) {
    let body = |(entity, traveler, solid, global, owner): (
        _,
        Ref<Traveler>,
        Option<&Solid>,
        _,
        &Owner,
    )| {
        let size = solid.map_or(Vec2::ZERO, |solid| solid.size);
        (
            entity,
            footprint(size, global),
            !traveler.is_changed() && clocks.is_running(*owner),
        )
    };
    let bodies: Vec<_> = travelers.iter().map(body).collect();
    for (entity, trigger, mut inside, global, &owner) in &mut triggers {
        let area = footprint(trigger.size, global);
        let watching = !trigger.is_added() && clocks.is_running(owner);
        let was_inside = std::mem::take(&mut inside.0);
        for &(traveler, body, moved) in &bodies {
            let is_inside = touches(body, area);
            inside.0.extend(is_inside.then_some(traveler));
            if watching && moved && is_inside != was_inside.contains(&traveler) {
                requests.make(
                    entity,
                    if is_inside {
                        &trigger.on_enter
                    } else {
                        &trigger.on_exit
                    },
                );
            }
        }
    }
}

pub(super) fn on_use(
    triggers: Query<(Entity, &Trigger, &Inside, &Owner)>,
    travelers: Query<&Owner, With<Traveler>>,
    (input, clocks): (Res<Input>, Clocks),
    mut requests: Requests,
) {
    if !input.was_pressed("use") {
        return;
    }
    for (entity, trigger, inside, &owner) in &triggers {
        let awake = |&traveler: &Entity| {
            travelers
                .get(traveler)
                .is_ok_and(|&owner| clocks.is_running(owner))
        };
        if clocks.is_running(owner) && inside.0.iter().any(awake) {
            requests.make(entity, &trigger.on_use);
        }
    }
}

/// Edges count, so that a door that is solid too can be walked into.
fn touches(a: Rect, b: Rect) -> bool {
    const SLACK: f32 = 1e-3;
    (a.min - SLACK).cmple(b.max).all() && (b.min - SLACK).cmple(a.max).all()
}
