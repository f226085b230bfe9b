//! Bevy sorts by `z` alone. This breaks its ties as the editor does, and no `z` is touched.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::render::render_phase::{ViewSortedRenderPhases, sort_phase_system};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use segue::DrawOrder;
use segue::draw::{Layout, Shown};

use crate::look::ExtraLook;

pub(super) fn plugin(app: &mut App) {
    let sort = break_ties
        .in_set(RenderSystems::PhaseSort)
        .after(sort_phase_system::<Transparent2d>);
    app.sub_app_mut(RenderApp)
        .init_resource::<Ranks>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, sort);
}

#[derive(Resource, Default)]
struct Ranks {
    /// The game's level, in which kept entities are drawn.
    level: Shown,
    /// Each entity's order, and its place among its parent's looks.
    entities: EntityHashMap<(Option<DrawOrder>, i8)>,
}

type Ranked<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        Option<&'static DrawOrder>,
        Option<&'static ExtraLook>,
    ),
    (Or<(Changed<DrawOrder>, Added<ExtraLook>)>, Allow<Disabled>),
>;

fn extract(
    mut ranks: ResMut<Ranks>,
    layout: Extract<Res<Layout>>,
    changed: Extract<Ranked>,
    mut lost_order: Extract<RemovedComponents<DrawOrder>>,
    mut lost_look: Extract<RemovedComponents<ExtraLook>>,
) {
    ranks.level = layout.levels.first().copied().unwrap_or_default();
    for entity in lost_order.read().chain(lost_look.read()) {
        ranks.entities.remove(&entity);
    }
    let rank = |(entity, order, look): (_, Option<&DrawOrder>, Option<&ExtraLook>)| {
        (entity, (order.copied(), look.map_or(0, |&look| look as i8)))
    };
    ranks.entities.extend(changed.iter().map(rank));
}

/// The items are mostly in last frame's order, which a stable sort sees in one pass.
fn break_ties(ranks: Res<Ranks>, mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>) {
    let rank = |item: &Transparent2d| {
        let (order, look) = ranks
            .entities
            .get(&*item.entity.1)
            .copied()
            .unwrap_or_default();
        (ranks.level.rank(order), look)
    };
    for phase in phases.values_mut() {
        phase.items.sort_by(|_, a, _, b| {
            a.sort_key
                .cmp(&b.sort_key)
                .then_with(|| rank(a).cmp(&rank(b)))
        });
    }
}
