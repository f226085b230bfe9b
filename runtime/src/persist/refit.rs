//! Brings stored strays up to date with the files that wrote them.

use foldhash::HashSet;
use segue_format::{EntityId, SceneName};

use super::{Library, Misfit, Stray};

/// Those that their file has lost are dropped, and children that it has gained are added. `scene` is
/// where they are stored.
pub(crate) fn refit(
    strays: &mut Vec<Stray>,
    scene: &SceneName,
    library: &mut Library,
    misfits: &mut Vec<Misfit>,
) {
    let old = std::mem::take(strays);
    let known: HashSet<_> = old
        .iter()
        .flat_map(|stray| stray.without.iter().chain([&stray.id]))
        .collect();
    for tree in Stray::trees(&old) {
        // The depths of the ancestors that have been dropped. What the game put under one moves up.
        let mut dropped = Vec::new();
        for mut stray in tree.iter().cloned() {
            dropped.retain(|&depth| depth < stray.depth);
            if let Some(from) = stray.from.as_ref().filter(|from| library.covers(from)) {
                stray.authored = library.find(from, &stray.id);
                if stray.authored.is_none() {
                    if stray.depth == 0 || !stray.changes.is_empty() {
                        misfits.push(Misfit::new(
                            scene,
                            &stray.id,
                            format!("{} does not have it any more", from.file().path()),
                        ));
                    }
                    if stray.depth == 0 {
                        break;
                    }
                    dropped.push(stray.depth);
                    continue;
                }
            }
            stray.depth -= dropped.len() as u32;
            push_with_new_children(strays, stray, &known, library);
        }
    }
}

fn push_with_new_children(
    strays: &mut Vec<Stray>,
    root: Stray,
    known: &HashSet<&EntityId>,
    library: &mut Library,
) {
    let mut open = vec![root];
    while let Some(stray) = open.pop() {
        if let Some(authored) = &stray.authored {
            let new = authored
                .children
                .iter()
                .rev()
                .filter(|id| !known.contains(id));
            let new = new.filter_map(|id| library.find(&authored.birthplace, id));
            open.extend(new.map(|child| Stray::unchanged(child, stray.depth + 1)));
        }
        strays.push(stray);
    }
}
