//! Brings stored strays up to date with the files that wrote them.

use foldhash::{HashMap, HashSet};
use segue_format::{EntityId, SceneName};

use super::{Library, Misfit, Stray};

/// Those that their file has lost are dropped, children that it has gained are added, and those that it
/// has given another parent follow. `scene` is where they are stored.
pub(crate) fn refit(
    strays: &mut Vec<Stray>,
    scene: &SceneName,
    library: &mut Library,
    misfits: &mut Vec<Misfit>,
) {
    let old = std::mem::take(strays);
    let lost = old
        .iter()
        .flat_map(|stray| &stray.lost)
        .map(|child| &child.id);
    let known: HashSet<_> = old.iter().map(|stray| &stray.id).chain(lost).collect();
    for tree in Stray::trees(&old) {
        let mut tree = Tree::new(tree);
        let mut skip = |stray: &Stray, reason: &str| {
            if let Some(from) = stray
                .from
                .as_ref()
                .filter(|_| stray.depth == 0 || stray.moved || !stray.changes.is_empty())
            {
                misfits.push(Misfit::new(
                    scene,
                    &stray.id,
                    format!("{} {reason}", from.file().path()),
                ));
            }
        };
        tree.look_up(library, |stray| skip(stray, "does not have it any more"));
        tree.grow(&known, library);
        tree.follow_parents(|stray| skip(stray, "has it elsewhere now"));
        tree.flatten(strays);
    }
}

/// The first is the root.
struct Tree(Vec<Node>);

struct Node {
    stray: Stray,
    parent: usize,
    is_dropped: bool,
}

impl Tree {
    fn new(strays: &[Stray]) -> Self {
        let mut lineage = Vec::new();
        let node = |(index, stray): (usize, &Stray)| {
            lineage.truncate(stray.depth as usize);
            let parent = lineage.last().copied().unwrap_or(0);
            lineage.push(index);
            Node {
                stray: stray.clone(),
                parent,
                is_dropped: false,
            }
        };
        Self(strays.iter().enumerate().map(node).collect())
    }

    fn look_up(&mut self, library: &mut Library, mut skip: impl FnMut(&Stray)) {
        for Node {
            stray, is_dropped, ..
        } in &mut self.0
        {
            if let Some(from) = stray.from.as_ref().filter(|from| library.covers(from)) {
                stray.authored = library.find(from, &stray.id);
                *is_dropped = stray.authored.is_none();
            }
            if *is_dropped {
                skip(stray);
            }
        }
    }

    fn grow(&mut self, known: &HashSet<&EntityId>, library: &mut Library) {
        let mut parent = 0;
        while let Some(node) = self.0.get(parent) {
            if let Some(authored) = node.stray.authored.clone() {
                let new = authored
                    .children
                    .iter()
                    .filter(|child| !known.contains(&child.id));
                let new = new.filter_map(|child| library.find(&authored.birthplace, &child.id));
                self.0.extend(new.map(|child| Node {
                    stray: Stray::unchanged(child),
                    parent,
                    is_dropped: false,
                }));
            }
            parent += 1;
        }
    }

    /// One that its file has taken out of the tree is that file's to spawn, unless it is flagged.
    fn follow_parents(&mut self, mut skip: impl FnMut(&Stray)) {
        let places: HashMap<_, _> = self
            .0
            .iter()
            .enumerate()
            .rev()
            .map(|(index, node)| (node.stray.id.clone(), index))
            .collect();
        let mut has_moved = Vec::new();
        let mut leaving = Vec::new();
        for (index, node) in self
            .0
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, node)| !node.stray.moved)
        {
            let Some(wanted) = node
                .stray
                .authored
                .as_ref()
                .map(|authored| authored.parent.as_ref())
            else {
                continue;
            };
            match wanted.and_then(|id| places.get(id)) {
                _ if wanted == Some(&self.0[node.parent].stray.id) => {}
                Some(&parent) => has_moved.push((index, parent)),
                None => leaving.push(index),
            }
        }
        has_moved
            .iter()
            .for_each(|&(index, _)| self.0[index].parent = 0);
        for (index, parent) in has_moved {
            if self.lineage(parent).all(|above| above != index) {
                self.0[index].parent = parent;
            }
        }
        leaving.retain(|&index| !self.0[index].stray.keep);
        while let Some(index) = leaving.pop() {
            self.0[index].is_dropped = true;
            skip(&self.0[index].stray);
            let is_written_under = |node: &Node| {
                node.parent == index
                    && !node.stray.moved
                    && !node.stray.keep
                    && node.stray.authored.is_some()
            };
            leaving.extend((1..self.0.len()).filter(|&child| is_written_under(&self.0[child])));
        }
    }

    /// A node, and then its ancestors but the root.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| Some(self.0[index].parent))
            .take_while(|&index| index > 0)
    }

    /// What the game put under a dropped one moves up. Nothing is left without the root.
    fn flatten(self, strays: &mut Vec<Stray>) {
        let mut children = vec![Vec::new(); self.0.len()];
        self.0
            .iter()
            .enumerate()
            .skip(1)
            .for_each(|(index, node)| children[node.parent].push(index));
        let mut open = Vec::from_iter((!self.0[0].is_dropped).then_some((0, 0)));
        while let Some((index, depth)) = open.pop() {
            let Node {
                stray, is_dropped, ..
            } = &self.0[index];
            strays.extend((!is_dropped).then(|| Stray {
                depth,
                ..stray.clone()
            }));
            open.extend(
                children[index]
                    .iter()
                    .rev()
                    .map(|&child| (child, depth + u32::from(!is_dropped))),
            );
        }
    }
}
