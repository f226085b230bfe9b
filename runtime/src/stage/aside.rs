//! What streaming and hot reload, which make no requests, do to the stack.

use bevy_math::Vec2;
use segue_format::SceneName;

use super::{Action, Handle, Stage, Status};

impl Stage {
    /// A handle to the load of a room, which [`newest_request`](Self::newest_request) gives out.
    pub(crate) fn track_room(&mut self, scene: &SceneName, offset: Vec2) -> Handle {
        let request = Handle::new(
            Action::Add {
                scene: scene.clone(),
                offset,
                hold: false,
            },
            None,
        );
        request.advance(Status::Loading);
        self.newest.insert(scene.clone(), request.clone());
        request
    }

    /// So that a long walk piles up no handles.
    pub(crate) fn lose_track_of(&mut self, scene: &SceneName) {
        if self.newest.get(scene).is_some_and(Handle::is_finished) {
            self.newest.remove(scene);
        }
    }

    /// Lists a scene in a level, and says whether it was not there yet.
    pub(crate) fn attach(&mut self, level: usize, scene: &SceneName) -> bool {
        let scenes = &mut self.machine.stack.levels[level].scenes;
        let is_new = !scenes.contains(scene);
        scenes.extend(is_new.then(|| scene.clone()));
        is_new
    }

    pub(crate) fn detach(&mut self, level: usize, scene: &SceneName) {
        self.machine.stack.levels[level]
            .scenes
            .retain(|other| other != scene);
        self.lose_track_of(scene);
    }

    /// It takes effect at the start of the next frame.
    pub(crate) fn set_overlay(&mut self, level: usize, overlay: bool) {
        self.machine.stack.levels[level].overlay = overlay;
        self.machine.stack.share_out_activity();
    }
}
