//! Has the addresses in a whole project follow entities that get other ids.

use segue_format::schema::{Reference, Within};
use segue_format::{Address, EntityId, FileName, Schema};

use super::references::{Documents, Finding, Rewritten, first_part};
use super::remap::Remap;
use super::{Refusal, Usage};

/// Entities that get other ids, in the files that write them.
pub(super) struct Redirect<'a> {
    pub documents: &'a Documents,
    pub homes: &'a [FileName],
    pub remap: &'a Remap,
}

impl Redirect<'_> {
    pub fn run(&self, schema: &Schema) -> Result<Rewritten, Refusal> {
        let ids = self.remap.0.iter().flat_map(|(old, new)| [old, new]);
        let needles = Vec::from_iter(ids.filter_map(|id| id.rsplit('/').next()));
        let mut outcome = Ok(());
        let rewritten = self
            .documents
            .rewrite(schema, &needles, |at, reference| match reference {
                Reference::Override(target) => {
                    let instance = at.file.name().zip(at.entity.as_ref());
                    let prefab = instance.and_then(|(file, id)| self.documents.prefab_of(file, id));
                    let new = prefab.and_then(|prefab| self.follow(&prefab, target));
                    new.into_iter().for_each(|new| *target = new.to_string());
                    Finding::Settled
                }
                Reference::Address(text, within) => {
                    self.address(at, text, within).unwrap_or_else(|refusal| {
                        outcome = Err(refusal);
                        Finding::Settled
                    })
                }
                Reference::Untyped(text) if self.is_mentioned(text) => Finding::Doubtful,
                _ => Finding::Settled,
            });
        outcome.and(rewritten)
    }

    /// An address follows if all the entities that it could mean get the same id.
    fn address(&self, at: &Usage, text: &mut String, within: Within) -> Result<Finding, Refusal> {
        let Address { scene, id } = text.as_str().into();
        let named = scene.as_deref().map_or(within, Within::Scene);
        let origin = match named {
            Within::Own => at.file.name().cloned(),
            Within::Scene(scene) => Some(FileName::Scene(scene.into())),
            Within::Untold => None,
        };
        let is_near = |id: &str| {
            origin
                .as_ref()
                .is_some_and(|file| self.documents.writer(file, first_part(id)).is_some())
        };
        let files = match is_near(&id) {
            true => Vec::from_iter(origin.clone()),
            false if scene.is_some() => Vec::new(),
            false => self.far(
                origin.as_ref().filter(|_| at.file.has_entities()),
                first_part(&id),
            ),
        };
        let ids = Vec::from_iter(files.iter().map(|file| self.follow(file, &id)));
        let captured = |file: &FileName, id: &str| {
            Err(Refusal::Captured(id.to_owned(), file.name().to_owned()))
        };
        match (ids.first(), &origin) {
            _ if ids.windows(2).any(|pair| pair[0] != pair[1]) => Ok(Finding::Doubtful),
            (Some(Some(new)), Some(origin))
                if !is_near(&id) && is_near(new) && !self.homes.contains(origin) =>
            {
                captured(origin, new)
            }
            (Some(Some(new)), _) => {
                *text = Address {
                    scene,
                    id: new.clone(),
                }
                .to_string();
                Ok(Finding::Settled)
            }
            (Some(None), Some(origin)) if !is_near(&id) && self.takes_over(origin, &id) => {
                captured(&self.homes[0], &id)
            }
            // It may be a part of an instance that the game spawns.
            (None, _)
                if id
                    .split_once('/')
                    .is_some_and(|(_, inner)| self.is_mentioned(inner)) =>
            {
                Ok(Finding::Doubtful)
            }
            _ => Ok(Finding::Settled),
        }
    }

    /// The scenes whose entity an id can mean in a file that does not have it: those that keep it, and
    /// those in which that file is placed. With no file, it can mean any scene's.
    fn far(&self, from: Option<&FileName>, id: &str) -> Vec<FileName> {
        let documents = self.documents;
        let scenes = documents
            .named()
            .filter(|(file, scene)| matches!(file, FileName::Scene(_)) && scene.contains(id));
        let is_in_reach = |scene: &&FileName| match from {
            None => true,
            Some(_) if documents.is_kept(scene, &id.into()) => true,
            Some(from) => matches!(from, FileName::Prefab(_)) && documents.holds(scene, from),
        };
        scenes
            .map(|(file, _)| file)
            .filter(is_in_reach)
            .cloned()
            .collect()
    }

    /// Whether an id that `file` uses for a far entity would come to mean a nearer one.
    fn takes_over(&self, file: &FileName, id: &str) -> bool {
        let is_nearer = |home: &FileName| match home {
            FileName::Scene(_) => self.documents.holds(home, file),
            _ => self.documents.bases(file).any(|base| base == *home),
        };
        self.remap.0.values().any(|new| **new == *first_part(id))
            && self.homes.iter().any(is_nearer)
    }

    /// Whether some text, or a string that it quotes, has an old id as one of its parts.
    fn is_mentioned(&self, text: &str) -> bool {
        text.split(['/', ':', '"'])
            .any(|part| self.remap.0.contains_key(part))
    }

    /// What an id in `file` becomes, going down through its instances to a part that one of the homes writes.
    fn follow(&self, file: &FileName, id: &str) -> Option<EntityId> {
        let part = EntityId::from(first_part(id));
        let writer = self.documents.writer(file, &part)?;
        let inner = || {
            let prefab = self.documents.prefab_of(&writer, &part)?;
            Some(part.join(&self.follow(&prefab, id.get(part.len() + 1..)?)?))
        };
        self.homes
            .contains(&writer)
            .then(|| self.remap.of(id))
            .flatten()
            .or_else(inner)
    }
}
