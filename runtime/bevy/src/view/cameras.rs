//! The cameras that the plugin stacks over the game's: they come and go with what they show.

use std::collections::{BTreeMap, BTreeSet};

use bevy::camera::{CompositingSpace, MsaaWriteback, RenderTarget};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use segue::draw::Layout;
use segue::{Stage, Unowned};

use super::lens::{Depth, look_through};
use super::{Layer, Picture};

/// Leaves room for the game's further cameras, such as a minimap, under the plugin's.
const FIRST_ORDER: isize = 1000;

/// On each camera, or other such entity, that the plugin has spawned.
#[derive(Component, Default)]
#[require(Unowned)]
pub(super) struct Ours;

/// The parts of a level, back to front.
#[derive(Clone, Copy)]
pub(super) enum Tier {
    World,
    Pinned,
    Ui,
}

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LayerCamera(Layer);

/// On a camera that starts from the picture so far, with more laid over it. That is how it
/// blends as the editor does, whatever kind of camera came before.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Underlay {
    /// Whether the transition comes first: this is a loading screen's, which is above that.
    pub has_transition: bool,
    pub background: Option<segue::Color>,
}

/// The plugin's entities of one kind, each known by its `Key`.
#[derive(SystemParam)]
pub(super) struct Keyed<'w, 's, Key: Component> {
    existing: Query<'w, 's, (&'static Key, Entity)>,
    pub commands: Commands<'w, 's>,
}

impl<Key: Component + Ord + Copy> Keyed<'_, '_, Key> {
    /// Has an entity for each of `wanted`, and no other. One that is new is still bare.
    pub fn keep(&mut self, wanted: BTreeSet<Key>) -> BTreeMap<Key, Entity> {
        let existing = self.existing.iter().map(|(&key, entity)| (key, entity));
        let (mut kept, spare): (BTreeMap<_, _>, _) =
            existing.partition(|(key, _)| wanted.contains(key));
        for entity in spare.into_values() {
            self.commands.entity(entity).despawn();
        }
        for key in wanted {
            let spawn = || {
                self.commands
                    .spawn((key, Ours, Name::new(ShortName::of::<Key>().to_string())))
                    .id()
            };
            kept.entry(key).or_insert_with(spawn);
        }
        kept
    }
}

/// Makes an entity a camera that draws this part of a shown level over the picture.
pub(super) fn stack_on(
    picture: &Picture,
    (level, tier): (usize, Tier),
    finish: impl FnOnce(&mut Camera) + Send + 'static,
) -> impl EntityCommand {
    let picture = picture.clone();
    let step = level * (Tier::Ui as usize + 1) + tier as usize;
    move |mut entity: EntityWorldMut| {
        let base = entity.world().entity(picture.base);
        let target = base.get::<RenderTarget>().cloned().unwrap_or_default();
        let order = base.get::<Camera>().map_or(0, |base| base.order) + FIRST_ORDER + step as isize;
        entity
            .insert_if_new(Camera2d)
            .insert((target, picture.msaa));
        if let Some(mut camera) = entity.get_mut::<Camera>() {
            camera.order = order;
            camera.viewport = Some(picture.viewport());
            camera.msaa_writeback = MsaaWriteback::Off;
            finish(&mut camera);
        }
    }
}

/// Gives each overlay, and each level's pinned entities, a camera.
pub(super) fn stack(
    (picture, layout, depth): (If<Res<Picture>>, Res<Layout>, Res<Depth>),
    stage: Res<Stage>,
    occupied: Query<&Layer>,
    mut cameras: Keyed<LayerCamera>,
) {
    let overlays = (1..layout.levels.len()).map(|level| Layer {
        level,
        pinned: false,
    });
    let wanted = overlays.chain(occupied.iter().copied()).map(LayerCamera);
    for (LayerCamera(layer), entity) in cameras.keep(wanted.collect()) {
        let shown = layer.shown(&layout);
        let tier = if layer.pinned {
            Tier::Pinned
        } else {
            Tier::World
        };
        let is_top_world = !layer.pinned && layer.level + 1 == layout.levels.len();
        let keep_underlay = |camera: &mut Camera| camera.clear_color = ClearColorConfig::None;
        cameras
            .commands
            .entity(entity)
            .insert((
                layer.render_layers(),
                CompositingSpace::Srgb,
                Underlay {
                    has_transition: is_top_world && stage.loading_screen().is_some(),
                    background: shown.background,
                },
            ))
            .queue(stack_on(&picture, (layer.level, tier), keep_underlay))
            .insert(look_through(shown.view, &picture, *depth));
    }
}
