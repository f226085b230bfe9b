//! The tree as a list of rows. It is made again only when the tree, its folds or the search change.

use foldhash::{HashMap, HashSet};
use segue_format::EntityId;

use crate::editing::{Editor, Key, View};
use crate::ui::widgets::matcher;

#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<Line>,
    /// The branches that have been opened or closed by hand.
    opened: HashMap<EntityId, bool>,
    /// The view's structure and the search that the lines are for. A search also depends on the revision.
    made_for: Option<(u64, String, Option<u64>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub key: Key,
    pub depth: u16,
    /// Whether its children are shown, if it has any.
    pub open: Option<bool>,
    /// Whether it is shown only because a search has found something under it.
    pub is_context: bool,
}

impl std::ops::Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines
    }
}

impl Lines {
    pub fn follow(&mut self, editor: &Editor, search: &str) {
        let (view, search) = (editor.view(), search.trim());
        let wanted = Some((
            view.structure(),
            search.to_owned(),
            (!search.is_empty()).then(|| editor.revision()),
        ));
        let is_dragging = editor.in_gesture()
            && self
                .made_for
                .as_ref()
                .is_some_and(|old| old.0 == view.structure() && old.1 == search);
        if self.made_for != wanted && !is_dragging {
            self.made_for = wanted;
            self.lines = if search.is_empty() {
                self.unfold(view)
            } else {
                found(view, search)
            };
        }
    }

    pub fn position(&self, key: Key) -> Option<usize> {
        self.lines.iter().position(|line| line.key == key)
    }

    pub fn found(&self) -> impl Iterator<Item = Key> {
        self.lines
            .iter()
            .filter(|line| !line.is_context)
            .map(|line| line.key)
    }

    pub fn set_open(&mut self, id: &EntityId, open: bool) {
        self.opened.insert(id.clone(), open);
        self.made_for = None;
    }

    pub fn open_above(&mut self, view: &View, key: Key) {
        let closed = Vec::from_iter(
            view.lineage(key)
                .skip(1)
                .filter(|&above| !self.is_open(view, above)),
        );
        closed
            .into_iter()
            .for_each(|above| self.set_open(&view[above].id, true));
    }

    /// A branch starts open, unless it is a prefab instance.
    fn is_open(&self, view: &View, key: Key) -> bool {
        let node = &view[key];
        self.opened
            .get(&node.id)
            .copied()
            .unwrap_or_else(|| !node.is_instance() || node.id.is_root())
    }

    fn unfold(&self, view: &View) -> Vec<Line> {
        walk(view, |key, depth| {
            Some(Line {
                key,
                depth,
                open: view[key].has_children().then(|| self.is_open(view, key)),
                is_context: false,
            })
        })
    }
}

/// The entities whose name, id or components hold the words, with their ancestors.
fn found(view: &View, search: &str) -> Vec<Line> {
    let is_found = matcher(search);
    let mut text = String::new();
    let mut is_match = |&key: &Key| {
        text.clear();
        text.extend(
            [view[key].label(), &view[key].id]
                .into_iter()
                .chain(view[key].component_names())
                .flat_map(|part| [part, " "]),
        );
        is_found(&text)
    };
    let matches: HashSet<_> = view.all().filter(|key| is_match(key)).collect();
    let mut above = HashSet::default();
    for &key in &matches {
        view.lineage(key)
            .skip(1)
            .take_while(|&key| above.insert(key))
            .for_each(drop);
    }
    walk(view, |key, depth| {
        let (is_above, is_match) = (above.contains(&key), matches.contains(&key));
        (is_above || is_match).then_some(Line {
            key,
            depth,
            open: is_above.then_some(true),
            is_context: !is_match,
        })
    })
}

fn walk(view: &View, line: impl Fn(Key, u16) -> Option<Line>) -> Vec<Line> {
    let (mut lines, mut open) = (Vec::new(), vec![view.children(None)]);
    while let Some(siblings) = open.last_mut() {
        let Some(key) = siblings.next() else {
            open.pop();
            continue;
        };
        let line = line(key, open.len() as u16 - 1);
        open.extend(
            line.filter(|line| line.open == Some(true))
                .map(|_| view.children(Some(key))),
        );
        lines.extend(line);
    }
    lines
}
