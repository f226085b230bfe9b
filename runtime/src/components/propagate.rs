//! Keeps global transforms up to date.
//!
//! Bevy's own systems would do, but they walk up from every new entity to its root, which for
//! chains a thousand deep takes four times as long as all the rest of a load.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

/// As one cached system, however often and from wherever it runs, it handles each change once.
/// Says whether there was any.
pub(crate) fn propagate(world: &mut World) -> bool {
    world
        .run_system_cached(follow_changes)
        .expect("its parameters are always there")
}

type Moved = Or<(Changed<Transform>, Changed<ChildOf>)>;

fn follow_changes(
    moved: Query<(Entity, Option<&ChildOf>), (Moved, With<GlobalTransform>, With<Transform>)>,
    (shifted, adopted): (Query<(), Changed<Transform>>, Query<(), Changed<ChildOf>>),
    mut orphaned: RemovedComponents<ChildOf>,
    mut nodes: Query<(&Transform, &mut GlobalTransform, Option<&Children>)>,
    parents: Query<&ChildOf>,
    mut open: Local<Vec<(Entity, GlobalTransform)>>,
) -> bool {
    // Two plain scans take a quarter of the time of one for either change.
    if shifted.iter().count() + adopted.iter().count() == 0 && orphaned.is_empty() {
        return false;
    }
    let mut any = false;
    // An entity whose parent has moved too is reached from there.
    let highest = moved
        .iter()
        .filter(|(_, parent)| parent.is_none_or(|parent| !moved.contains(parent.parent())));
    for (top, parent) in highest.chain(
        orphaned
            .read()
            .map(|entity| (entity, parents.get(entity).ok())),
    ) {
        let above = parent.and_then(|parent| nodes.get(parent.parent()).ok());
        open.push((
            top,
            above.map_or(GlobalTransform::IDENTITY, |(_, global, _)| *global),
        ));
        while let Some((entity, above)) = open.pop() {
            if let Ok((&local, mut global, children)) = nodes.get_mut(entity) {
                *global = above * local;
                any = true;
                open.extend(
                    children
                        .into_iter()
                        .flatten()
                        .map(|&child| (child, *global)),
                );
            }
        }
    }
    any
}
