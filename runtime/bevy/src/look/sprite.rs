//! `Sprite` and `Flipbook`.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use segue::Loader;
use segue::components::{self as built_in, Flipbook, Page};
use segue::draw::PLACEHOLDER;
use segue::format::FileName;

use crate::files::Files;
use crate::types::to_bevy;

/// What the game has set on Bevy's sprite stays until the built-in one changes. Its atlas and its
/// modes, which the built-in one lacks, stay for good.
pub(super) fn mirror(
    mut sprites: Query<(&built_in::Sprite, &mut Sprite, &mut Anchor), Changed<built_in::Sprite>>,
    files: If<Res<Files>>,
) {
    let mut images = HashMap::new();
    for (ours, mut sprite, mut anchor) in &mut sprites {
        let part = ours.rect.map(Rect::from);
        let is_plain = ours.image.is_empty();
        let plain_size = || part.map_or(PLACEHOLDER.0, |part| part.size());
        sprite.image = images
            .entry(&ours.image)
            .or_insert_with(|| files.image(&ours.image))
            .clone();
        sprite.rect = part.filter(|_| !is_plain);
        sprite.custom_size = ours.size.map(Vec2::abs).or(is_plain.then(plain_size));
        sprite.color = to_bevy(ours.color);
        (sprite.flip_x, sprite.flip_y) = (ours.flip_x, ours.flip_y);
        anchor.0 = ours.anchor * ours.size.map_or(Vec2::ONE, Vec2::signum);
    }
}

pub(super) fn flip(
    mut sprites: Query<(&built_in::Sprite, Option<&Flipbook>, &Page, &mut Sprite)>,
    mut loader: ResMut<Loader>,
) {
    for (ours, book, page, sprite) in sprites
        .iter_mut()
        .filter(|(ours, ..)| !ours.image.is_empty())
    {
        if let Some(extent) = loader
            .file(FileName::Image(ours.image.clone()))
            .and_then(|image| image.extent())
        {
            let part = ours.part(extent, book.map(|book| (book, page)));
            sprite
                .map_unchanged(|sprite| &mut sprite.rect)
                .set_if_neq(Some(part));
        }
    }
}

/// The `rect` that the game gave its own sprite.
#[derive(Component)]
pub(super) struct FirstFrame(Option<Rect>);

pub(super) fn flip_games_own(
    mut sprites: Query<
        (Entity, &Flipbook, &Page, &mut Sprite, Option<&FirstFrame>),
        Without<built_in::Sprite>,
    >,
    images: Res<Assets<Image>>,
    mut commands: Commands,
) {
    for (entity, book, page, sprite, first) in &mut sprites {
        let Some(image) = images.get(&sprite.image) else {
            continue;
        };
        let first = first.map_or(sprite.rect, |first| first.0);
        commands.entity(entity).insert_if_new(FirstFrame(first));
        let part = book.part(page, image.size_f32(), first);
        sprite
            .map_unchanged(|sprite| &mut sprite.rect)
            .set_if_neq(Some(part));
    }
}
