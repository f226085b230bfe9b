//! Which layer each entity is drawn in, and through which view.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};
use segue_format::Color;

use super::feet::{Feet, Sorted};
use crate::components::{Button, Drift, Focus, Pin, Shape, Views};
use crate::directory::Directory;
use crate::scene::{Activity, DrawOrder, Owner};

/// How the shown levels are arranged on the screen.
#[derive(Resource, Clone, Debug, Default)]
pub struct Layout {
    /// The size of the screen in pixels.
    pub screen: Vec2,
    /// The levels that are shown, back to front: the game, then its overlays.
    pub levels: Vec<Shown>,
    /// The entities that are pinned to the screen, in front of their level's world.
    pub pins: EntityHashMap<Pin>,
    /// The entities that scroll at another rate than their level's camera, unless they are pinned.
    pub drifts: EntityHashMap<Drift>,
    /// How entities of equal `z` are ordered.
    pub ranks: Ranks,
    /// The button that has the focus, and the ring to draw on it.
    pub ring: Option<(Entity, Shape)>,
    owners: EntityHashMap<usize>,
}

/// One level of a [`Layout`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Shown {
    /// A colour to lay over the whole screen first.
    pub background: Option<Color>,
    /// From its world to the screen, whose pixels count from its middle with Y up.
    pub view: Affine2,
}

/// Of two entities of equal `z` in one layer, the one of higher rank is in front.
#[derive(Clone, Debug, Default)]
pub struct Ranks {
    /// Where the file order of the game's main scene starts.
    first_order: u64,
    sorted: EntityHashMap<Sorted>,
}

impl Layout {
    /// The index in [`levels`](Self::levels) at which a scene's entities are drawn, if they are.
    #[inline]
    pub fn level_of(&self, owner: Owner) -> Option<usize> {
        self.owners.get(&owner.0).copied()
    }
}

impl Shown {
    /// The point of its world that is in the middle of the screen.
    pub fn eye(&self) -> Vec2 {
        self.view.inverse().translation
    }
}

impl Ranks {
    /// An entity's rank. What was kept from an earlier scene, or spawned from code, goes over this
    /// one's floor.
    #[inline]
    pub fn of(&self, entity: Entity, order: Option<DrawOrder>) -> (u64, u32) {
        let (order, place) = self.sorted.get(&entity).copied().unwrap_or((order, 0));
        let rank = match order {
            Some(DrawOrder(order)) if order >= self.first_order => order,
            Some(DrawOrder(order)) => order + u64::MAX / 2,
            None => u64::MAX,
        };
        (rank, place)
    }
}

/// How the stage is arranged now.
pub fn layout(world: &mut World) -> Layout {
    world
        .run_system_cached(arrange)
        .expect("the runtime is installed")
}

fn arrange(
    views: Views,
    directory: Res<Directory>,
    mut feet: Feet,
    focus: Res<Focus>,
    buttons: Query<&Button>,
) -> Layout {
    let ring = |button| Some((button, ring_around(buttons.get(button).ok()?)));
    let mut layout = Layout {
        screen: views.settings.screen(),
        pins: views.pins(),
        drifts: views.drifts(),
        ring: focus.shown().and_then(ring),
        ..Layout::default()
    };
    layout.ranks.sorted = feet.sort();
    let shown = |scene| {
        let scene = views.scenes.get(scene).ok();
        scene.filter(|scene| scene.activity != Activity::Hidden)
    };
    let mains = (0..).map_while(|level| directory.level(level).next());
    for main in mains.filter(|main| shown(main.entity).is_some()) {
        let has_keeper = shown(directory.keeper).is_some_and(|keeper| keeper.level == main.level);
        let scenes = directory.level(main.level).map(|scene| scene.entity);
        let owners = scenes.chain(has_keeper.then_some(directory.keeper));
        layout
            .owners
            .extend(owners.map(|owner| (owner, layout.levels.len())));
        if has_keeper {
            layout.ranks.first_order = main.first_order;
        }
        layout.levels.push(Shown {
            background: main.template.header().background,
            view: views.of_level(main.level),
        });
    }
    layout
}

fn ring_around(button: &Button) -> Shape {
    Shape {
        size: button.size.abs() + 4.0,
        fill: Color::CLEAR,
        outline: Color::WHITE,
        thickness: 1.0,
        ..Shape::default()
    }
}
