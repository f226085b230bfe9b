//! The project's files as a list of rows. Folders of the same name among the scenes and the assets are one.

use foldhash::HashSet;
use segue_format::FileName;
use smol_str::SmolStr;

use crate::editing::{Editor, Subject};
use crate::ui::widgets::matcher;

#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<Line>,
    closed: HashSet<SmolStr>,
    /// The revision of the editor's files, and the search that the lines are for.
    made_for: Option<(u64, String)>,
}

#[derive(Clone)]
pub(super) struct Line {
    pub subject: Subject,
    pub depth: usize,
    pub is_open: bool,
}

impl std::ops::Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines
    }
}

impl Lines {
    /// Says whether they have been made anew.
    pub fn follow(&mut self, editor: &Editor, search: &str) -> bool {
        let wanted = Some((editor.files_revision(), search.to_owned()));
        if std::mem::replace(&mut self.made_for, wanted) == self.made_for {
            return false;
        }
        let is_found = matcher(search);
        let mut files = Vec::from_iter(editor.file_names().filter(|file| is_found(&file.path())));
        files.sort_by_cached_key(|file| order(file));
        let mut seen = HashSet::default();
        self.lines.clear();
        'files: for file in files {
            let folders = file
                .name()
                .match_indices('/')
                .map(|(end, _)| &file.name()[..end]);
            for (depth, folder) in folders.clone().enumerate() {
                let is_open = !search.is_empty() || !self.closed.contains(folder);
                self.lines.extend(seen.insert(folder).then(|| Line {
                    subject: Subject::Folder(folder.into()),
                    depth,
                    is_open,
                }));
                if !is_open {
                    continue 'files;
                }
            }
            self.lines.push(Line {
                subject: Subject::File(file.clone()),
                depth: folders.count(),
                is_open: false,
            });
        }
        true
    }

    pub fn toggle(&mut self, folder: &SmolStr) {
        if !self.closed.remove(folder) {
            self.closed.insert(folder.clone());
        }
        self.made_for = None;
    }
}

/// In each folder: its scenes, its folders, and then the other kinds. Numbers count as numbers.
fn order(file: &FileName) -> Vec<(u8, String, u64, &str)> {
    let kind = match file {
        FileName::Scene(_) => 0,
        FileName::Prefab(_) => 2,
        FileName::Image(_) => 3,
        _ => 4,
    };
    let count = file.name().split('/').count();
    let key = |(part, number): (_, usize)| {
        let stem = str::split(part, '.').next().unwrap_or_default();
        let words = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        (
            if number == count { kind } else { 1 },
            words.to_lowercase(),
            stem[words.len()..].parse().unwrap_or(0),
            part,
        )
    };
    file.name().split('/').zip(1..).map(key).collect()
}
