//! `Sprite`.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use segue::components as built_in;
use segue::draw::PLACEHOLDER;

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
