//! Ownership: every entity belongs to one scene, or is kept.
//!
//! A loaded scene is itself an entity, which holds its [`Scene`], its clock and its scoped state.
//! Kept entities belong to one more such entity, which stands for the stage and never unloads.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;
use segue_format::{EntityId, SceneName};

/// A loaded scene, or the owner of the kept entities.
#[derive(Component, Debug)]
#[require(Members)]
pub struct Scene {
    pub(crate) name: Option<SceneName>,
    pub(crate) level: usize,
    pub(crate) activity: Activity,
}

impl Scene {
    /// Its name. The owner of the kept entities has none.
    pub fn name(&self) -> Option<&SceneName> {
        self.name.as_ref()
    }

    /// Its level in the stack, from zero at the bottom.
    pub fn level(&self) -> usize {
        self.level
    }

    /// Whether it runs and is drawn.
    pub fn activity(&self) -> Activity {
        self.activity
    }
}

/// What a scene is doing, which follows from its place in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// In the top level: it has time and input.
    Running,
    /// Under an overlay: drawn, but its time stands still.
    Paused,
    /// Under a full scene: paused, not drawn, and out of every ordinary query.
    Hidden,
}

/// The [`Scene`] entity that this entity belongs to, and goes with.
///
/// Insert it to spawn into a scene from code. A child takes its parent's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = enrol)]
pub struct Owner(pub Entity);

/// The id that an entity has in its file.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Id(pub EntityId);

/// Marks an entity that outlives its scene, or a child of one.
#[derive(Component, Clone, Debug)]
pub struct Kept {
    /// The scene that spawned it, where its addresses are looked up.
    pub source: SceneName,
    /// Whether it is kept by its own flag, and so stays kept under any parent.
    pub(crate) flagged: bool,
}

/// An entity's place among those of equal `z`: file order, and later scenes above earlier ones.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawOrder(pub u64);

/// The entities that have joined a scene, oldest first.
///
/// This is not a Bevy relationship, since leaving one costs a search. Those that have left are
/// weeded out when the list would have to grow.
#[derive(Component, Default)]
pub(crate) struct Members(Vec<Entity>);

fn enrol(mut world: DeferredWorld, context: HookContext) {
    let Some(&owner) = world.get::<Owner>(context.entity) else {
        return;
    };
    let Some(mut members) = world.get_mut::<Members>(owner.0) else {
        return;
    };
    if members.0.len() < members.0.capacity() {
        return members.0.push(context.entity);
    }
    let mut list = Members::of(&world, owner.0);
    list.reserve(list.len() + 8);
    list.push(context.entity);
    if let Some(mut members) = world.get_mut::<Members>(owner.0) {
        members.0 = list;
    }
}

impl Members {
    /// The entities that a scene owns now. One that left and came back may be listed twice.
    pub fn of(world: &World, scene: Entity) -> Vec<Entity> {
        let joined = world
            .get::<Self>(scene)
            .map_or(&[][..], |members| &members.0);
        joined
            .iter()
            .copied()
            .filter(|&entity| world.get(entity) == Some(&Owner(scene)))
            .collect()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }
}

/// Gives a new child, and all under it, to its parent's owner.
pub(crate) fn follow_parent(
    inserted: On<Insert<ChildOf>>,
    entities: Query<(Option<&ChildOf>, Option<&Owner>, Option<&Kept>), Allow<Disabled>>,
    children: Query<&Children, Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok((Some(parent), ..)) = entities.get(inserted.entity) else {
        return;
    };
    let Ok((_, Some(&owner), _)) = entities.get(parent.parent()) else {
        return;
    };
    let mut open = Vec::new();
    let mut next = Some(inserted.entity);
    while let Some(entity) = next {
        if let Ok((_, own, kept)) = entities.get(entity)
            && own != Some(&owner)
            && !kept.is_some_and(|kept| kept.flagged)
        {
            commands.entity(entity).try_insert(owner);
            open.extend(children.get(entity).into_iter().flatten());
        }
        next = open.pop();
    }
}

/// Marks what the stage disabled, so that what the game disabled stays so.
#[derive(Component)]
struct HiddenByStage;

/// Changes what a scene is doing. A hidden one's entities are disabled.
pub(crate) fn set_activity(world: &mut World, scene: Entity, activity: Activity) {
    let Some(mut state) = world.get_mut::<Scene>(scene) else {
        return;
    };
    let was_hidden = std::mem::replace(&mut state.activity, activity) == Activity::Hidden;
    if was_hidden == (activity == Activity::Hidden) {
        return;
    }
    for entity in Members::of(world, scene).into_iter().chain([scene]) {
        let Ok(mut entity) = world.get_entity_mut(entity) else {
            continue;
        };
        if !was_hidden && !entity.contains::<Disabled>() {
            entity.insert((Disabled, HiddenByStage));
        } else if was_hidden && entity.contains::<HiddenByStage>() {
            entity.remove::<(Disabled, HiddenByStage)>();
            // Propagation did not see what happened to it while it was hidden.
            entity
                .get_mut::<Transform>()
                .iter_mut()
                .for_each(Mut::set_changed);
        }
    }
}

/// The length of this frame in seconds of real time.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct FrameTime(pub f32);

/// Tells a system whether an entity's scene is running, and how much time has passed for it.
///
/// ```
/// # use segue::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_transform::components::Transform;
/// fn fall(clocks: Clocks, mut bodies: Query<(&mut Transform, &Owner)>) {
///     for (mut body, &owner) in &mut bodies {
///         body.translation.y -= 90.0 * clocks.delta(owner);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Clocks<'w, 's> {
    time: Res<'w, FrameTime>,
    scenes: Query<'w, 's, &'static Scene>,
}

impl Clocks<'_, '_> {
    /// Whether the scene has time and input.
    pub fn is_running(&self, owner: Owner) -> bool {
        self.scenes
            .get(owner.0)
            .is_ok_and(|scene| scene.activity == Activity::Running)
    }

    /// The seconds that this frame lasts for the scene: zero while it is paused.
    pub fn delta(&self, owner: Owner) -> f32 {
        if self.is_running(owner) {
            self.time.0
        } else {
            0.0
        }
    }
}
