//! The entities that both loaders load.

use std::hash::BuildHasher;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue::components::{Placement, Region, Sprite};

/// A game's component: four fields, one an enum.
#[derive(Component, Reflect, Default, Debug)]
#[reflect(Component, Default)]
pub struct Monster {
    pub health: u32,
    pub speed: f32,
    pub awake: bool,
    pub mood: Mood,
}

#[derive(Reflect, Default, Debug, Clone, Copy)]
pub enum Mood {
    #[default]
    Calm,
    Wary,
    Angry(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    EveryFifthAChild,
    /// As `EveryFifthAChild`, but Segue's file says it with instances of one prefab.
    Instances,
    OneParent,
    Chains,
    ParentsLast,
}

pub struct Workload {
    pub count: usize,
    pub layout: Layout,
}

impl Workload {
    pub const fn new(count: usize, layout: Layout) -> Self {
        Self { count, layout }
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        match self.layout {
            Layout::EveryFifthAChild | Layout::Instances => (index % 5 == 4).then(|| index - 1),
            Layout::OneParent => (index > 0).then_some(0),
            Layout::Chains => (!index.is_multiple_of(1000)).then(|| index - 1),
            Layout::ParentsLast => index.is_multiple_of(5).then_some(self.count - 1 - index),
        }
    }

    pub fn components(index: usize) -> (Name, Placement, Sprite, Monster) {
        let position = Vec2::new(
            (index % 317) as f32 * 16.5,
            (index / 317) as f32 * 12.25 - 80.0,
        );
        let rect = Region {
            x: (index % 8) as f32 * 16.0,
            y: 32.0,
            width: 16.0,
            height: 16.0,
        };
        let mood = [Mood::Calm, Mood::Wary, Mood::Angry(index as u8)][index % 3];
        (
            Name::new(format!("Monster {index}")),
            Placement {
                position,
                z: (index % 4) as f32,
                ..Placement::default()
            },
            Sprite {
                image: "sheet.png".into(),
                rect: Some(rect),
                ..Sprite::default()
            },
            Monster {
                health: index as u32 % 1000,
                speed: 1.5,
                awake: index.is_multiple_of(2),
                mood,
            },
        )
    }

    pub fn world(&self) -> World {
        let mut world = World::new();
        let spawn = |index| {
            let (name, placement, sprite, monster) = Self::components(index);
            world
                .spawn((name, Transform::from(&placement), sprite, monster))
                .id()
        };
        let entities: Vec<_> = (0..self.count).map(spawn).collect();
        for (index, &entity) in entities.iter().enumerate() {
            if let Some(parent) = self.parent(index) {
                world.entity_mut(entity).insert(ChildOf(entities[parent]));
            }
        }
        world
    }
}

/// A hash of every monster's components and family, whatever their order.
pub fn digest(world: &mut World) -> u64 {
    let mut query = world.query::<(
        &Name,
        &Transform,
        &Sprite,
        &Monster,
        Option<&ChildOf>,
        Option<&Children>,
    )>();
    let hashes = query
        .iter(world)
        .map(|(name, transform, sprite, monster, parent, children)| {
            let parent = parent.and_then(|parent| world.get::<Name>(parent.parent()));
            let children = children.map(|children| children.len());
            let text =
                format!("{name} {transform:?} {sprite:?} {monster:?} {parent:?} {children:?}");
            foldhash::quality::FixedState::default().hash_one(text)
        });
    hashes.fold(0, u64::wrapping_add)
}
