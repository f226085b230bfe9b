//! Bevy sorts by `z` alone. This breaks its ties as the editor does, and no `z` is touched.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::render::render_phase::{ViewSortedRenderPhases, sort_phase_system};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use segue::DrawOrder;
use segue::draw::{self, Layout};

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
    layout: draw::Ranks,
    /// Each entity's order, whose look it shows, and its place among that one's looks.
    entities: EntityHashMap<(Option<DrawOrder>, Entity, i8)>,
}

type Ranked<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        Option<&'static DrawOrder>,
        Option<(&'static ExtraLook, &'static ChildOf)>,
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
    ranks.layout.clone_from(&layout.ranks);
    for entity in lost_order.read().chain(lost_look.read()) {
        ranks.entities.remove(&entity);
    }
    for (entity, order, look) in &changed {
        let (shown, look) = look.map_or((entity, 0), |(&look, child)| (child.parent(), look as i8));
        ranks.entities.insert(entity, (order.copied(), shown, look));
    }
}

/// The items are mostly in last frame's order, which a stable sort sees in one pass.
fn break_ties(ranks: Res<Ranks>, mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>) {
    let rank = |item: &Transparent2d| {
        let entity = *item.entity.1;
        let (order, shown, look) = ranks
            .entities
            .get(&entity)
            .copied()
            .unwrap_or((None, entity, 0));
        (ranks.layout.of(shown, order), look)
    };
    for phase in phases.values_mut() {
        phase.items.sort_by(|_, a, _, b| {
            a.sort_key
                .cmp(&b.sort_key)
                .then_with(|| rank(a).cmp(&rank(b)))
        });
    }
}
