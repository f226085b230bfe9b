//! Keeps the view of the current file, and those of the scenes around it, up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use segue::{Draft, Drafter, Failure, Image, Segue};
use segue_format::{Document, FileName, ImagePath, SceneName, TextFile};

use super::view::Studio;
use super::{Editor, Marks, Refusal, View};

pub(super) struct Scenery {
    studio: Studio,
    view: View,
    /// What the view is of.
    file: Option<FileName>,
    /// Its document then, unless it was unreadable or something that it uses has changed since.
    document: Option<Document>,
    is_stale: bool,
    failure: Option<Failure>,
    /// One that cannot be read has none.
    neighbours: HashMap<SceneName, Option<View>>,
    marks: BTreeMap<FileName, Marks>,
}

impl Scenery {
    pub fn new(segue: &Segue) -> Self {
        let (view, file, document, failure, neighbours, marks) = Default::default();
        Self {
            studio: Studio::new(segue, 0),
            view,
            file,
            document,
            is_stale: false,
            failure,
            neighbours,
            marks,
        }
    }

    /// For when the project's settings have changed.
    pub fn start_over(&mut self, segue: &Segue) {
        self.studio = Studio::new(segue, self.studio.structures);
        self.forget(&FileName::Project);
    }

    pub fn forget(&mut self, file: &FileName) {
        if let FileName::Scene(scene) = file {
            self.neighbours.remove(scene);
        } else {
            self.studio.drafter.forget(file);
            self.neighbours.clear();
            self.document = None;
        }
        self.is_stale |= self.document.is_none() || self.file.as_ref() == Some(file);
    }

    fn show(&mut self, file: Option<&FileName>, document: Option<&Document>) {
        let old = std::mem::replace(&mut self.document, document.cloned())
            .filter(|_| self.file.as_ref() == file);
        if self.file.as_ref() != file {
            self.neighbours.clear();
        }
        (self.file, self.is_stale, self.failure) = (file.cloned(), false, None);
        let is_patched = file
            .zip(old.as_ref().zip(document))
            .is_some_and(|(file, (old, new))| self.patch(file, old, new));
        if !is_patched {
            let marks = file
                .and_then(|file| self.marks.get(file))
                .cloned()
                .unwrap_or_default();
            let draft = file.and_then(|file| {
                self.studio
                    .drafter
                    .file(file)
                    .map_err(|failure| self.failure = Some(failure))
                    .ok()
            });
            self.document.take_if(|_| draft.is_none());
            self.view = draft
                .map(|draft| View::of(draft, document, marks, &mut self.studio))
                .unwrap_or_default();
        }
        self.frame_companions();
    }

    fn patch(&mut self, file: &FileName, old: &Document, new: &Document) -> bool {
        let changed = new.changed_since(old);
        let excerpt = || {
            self.studio
                .drafter
                .text(TextFile::new(&file.path(), new.excerpt(&changed)))
                .ok()
        };
        // Past about half of the file, making the view anew is quicker.
        let excerpt = (changed.len() <= 64.max(self.view.count() / 2))
            .then(excerpt)
            .flatten();
        excerpt.is_some_and(|excerpt| {
            self.view
                .patch(&changed, excerpt, new, &mut self.studio)
                .is_ok()
        })
    }

    /// What a companion pins to the screen is shown in the current scene's frame.
    fn frame_companions(&mut self) {
        for name in self
            .view
            .header()
            .into_iter()
            .flat_map(|header| &header.with)
        {
            if let Some(Some(companion)) = self.neighbours.get_mut(&name.value) {
                companion.follow_host(self.view.frame(), &mut self.studio);
            }
        }
    }
}

impl Editor {
    pub(super) fn refresh_view(&mut self) {
        if self.scenery.is_stale || self.scenery.file != self.current {
            let document = self.document().cloned();
            self.scenery.show(self.current.as_ref(), document.as_ref());
            self.revision += 1;
            let view = &self.scenery.view;
            if !self.selection.iter().all(|id| view.key(id).is_some()) {
                let kept = Vec::from_iter(
                    self.selection
                        .iter()
                        .filter(|id| view.key(id).is_some())
                        .cloned(),
                );
                self.select(kept);
            }
        }
    }

    /// Has the view be of the current file, though perhaps from before the newest edits.
    pub(super) fn show_current(&mut self) {
        if self.scenery.file != self.current {
            self.refresh_view();
        }
    }

    /// The current file as it is shown.
    pub fn view(&self) -> &View {
        &self.scenery.view
    }

    /// Why the current file cannot be shown.
    pub fn failure(&self) -> Option<&Failure> {
        self.scenery.failure.as_ref()
    }

    /// A scene that has been [glimpsed](Self::glimpse). One that cannot be read has no view.
    pub fn neighbour(&self, scene: &SceneName) -> Option<Option<&View>> {
        self.scenery.neighbours.get(scene).map(Option::as_ref)
    }

    /// Readies another scene to be shown beside the current file.
    pub fn glimpse(&mut self, scene: SceneName) {
        let view = self.view_of(&FileName::Scene(scene.clone()));
        self.scenery.neighbours.insert(scene, view);
        self.scenery.frame_companions();
    }

    /// A view of any scene or prefab as it is now.
    pub fn view_of(&mut self, file: &FileName) -> Option<View> {
        let draft = self.drafter().file(file).ok()?;
        Some(View::of(
            draft,
            None,
            Marks::default(),
            &mut self.scenery.studio,
        ))
    }

    /// The entities of a scene that differ from `before`: as they were, and as they are.
    pub fn excerpts(&self, file: &FileName, before: &Document) -> Option<[Draft; 2]> {
        let now = self.open_document(file)?;
        let changed = now.changed_since(before);
        let draft = |document: &Document| {
            self.drafter()
                .text(TextFile::new(&file.path(), document.excerpt(&changed)))
                .ok()
        };
        Some([draft(before)?, draft(now)?])
    }

    /// One of the project's images.
    pub fn image(&self, path: &ImagePath) -> Option<Arc<Image>> {
        self.drafter().image(path)
    }

    /// What is hidden and locked in each file.
    pub fn marks(&self) -> &BTreeMap<FileName, Marks> {
        &self.scenery.marks
    }

    pub(super) fn mark(&mut self, file: FileName, marks: Marks) {
        if self.scenery.file.as_ref() == Some(&file) {
            self.scenery
                .view
                .mark(marks.clone(), &mut self.scenery.studio);
        }
        self.scenery.marks.insert(file, marks);
        self.revision += 1;
    }

    pub(super) fn draft_of(&self, file: &FileName) -> Result<Draft, Refusal> {
        self.drafter()
            .file(file)
            .map_err(|failure| Refusal::because(failure.to_string()))
    }

    pub(super) fn drafter(&self) -> &Drafter {
        &self.scenery.studio.drafter
    }
}
