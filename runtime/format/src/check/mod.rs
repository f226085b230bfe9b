//! Finds what is wrong with a project, without running it.

mod project;
mod types;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::types::{Mention, TypeCheck};
use crate::names::{Address, EntityId, FileName};
use crate::outline::{Outline, Persist};
use crate::prefab::{Node, Resolved};
use crate::problem::{Cause, Error, Noun, Problem, Severity, nearest, suggestible};
use crate::project::Project;
use crate::schema::{Meaning, Schema};
use crate::syntax::{Reader, Spanned};
use crate::text::TextFile;

/// Everything in a project.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The project file, the scenes and the prefabs, or why one could not be read.
    pub texts: BTreeMap<FileName, Result<TextFile, Problem>>,
    /// The files in the assets folder.
    pub assets: BTreeSet<FileName>,
}

/// Every error and warning in a project, by file and then by place.
///
/// `try_asset` says why an asset that a file names cannot be used. It is asked once for each.
pub fn check(
    contents: &Contents,
    schema: &Schema,
    try_asset: &dyn Fn(&FileName) -> Result<(), Cause>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut project = None;
    let mut outlines = BTreeMap::new();
    for (name, text) in &contents.texts {
        let read = text.clone().and_then(|text| {
            match name {
                FileName::Project => project = Some((Project::read(&text)?, text)),
                _ => _ = outlines.insert(name.clone(), Arc::new(Outline::read(text)?)),
            }
            Ok(())
        });
        problems.extend(read.err());
    }
    let mut checker = Checker::new(
        contents,
        project.as_ref().map(|(project, _)| project),
        &outlines,
        try_asset,
    );
    problems.extend(project.iter().flat_map(|(_, file)| {
        file.locate_all(project::errors(file, &|scene| checker.scene(scene)))
    }));
    let walked: Vec<_> = checker
        .resolved
        .values()
        .map(|file| TypeCheck::of(file.outline(), schema))
        .collect();
    checker.admit_carried(&walked);
    for (resolved, types) in checker.resolved.values().zip(walked) {
        problems.extend(checker.file(resolved, types));
    }
    problems.sort_by(|a, b| (&a.file, a.span).cmp(&(&b.file, b.span)));
    problems.dedup_by(|a, b| (&a.file, a.span, &a.cause) == (&b.file, b.span, &b.cause));
    problems
}

/// What is wrong with the types in one component's text. What it refers to is not looked at.
pub fn check_component(text: &str, schema: &Schema) -> Vec<Error> {
    let mut types = TypeCheck::new(schema);
    types.component(Reader::new(text, 0));
    types.errors
}

/// Whether any of these must be mended.
pub fn has_errors(problems: &[Problem]) -> bool {
    problems
        .iter()
        .any(|problem| problem.cause.severity() == Severity::Error)
}

struct Checker<'a> {
    contents: &'a Contents,
    /// Absent if the project file is broken. What depends on it is then given the benefit of doubt.
    project: Option<&'a Project>,
    resolved: BTreeMap<FileName, Resolved>,
    /// The ids that may turn up in any scene: those that one keeps or carries, and those inside them.
    kept: BTreeSet<EntityId>,
    try_asset: &'a dyn Fn(&FileName) -> Result<(), Cause>,
    tried: RefCell<BTreeMap<FileName, Result<(), Cause>>>,
    /// How many entities have been looked for in vain.
    misses: Cell<usize>,
}

impl<'a> Checker<'a> {
    fn new(
        contents: &'a Contents,
        project: Option<&'a Project>,
        outlines: &BTreeMap<FileName, Arc<Outline>>,
        try_asset: &'a dyn Fn(&FileName) -> Result<(), Cause>,
    ) -> Self {
        let prefab = |name: &_| outlines.get(&FileName::Prefab(Clone::clone(name))).cloned();
        let resolve = |(name, outline): (&FileName, &Arc<Outline>)| {
            (name.clone(), Resolved::new(outline.clone(), prefab))
        };
        let resolved: BTreeMap<_, _> = outlines.iter().map(resolve).collect();
        let mut kept = BTreeSet::new();
        for scene in resolved.values().filter(|file| !file.outline().is_prefab()) {
            kept.extend(ids_at_or_under(scene, |_, node| {
                node.persist == Some(Persist::Keep)
            }));
        }
        Self {
            contents,
            project,
            resolved,
            kept,
            try_asset,
            tried: RefCell::default(),
            misses: Cell::new(0),
        }
    }

    /// `walked` has one for each file.
    fn admit_carried(&mut self, walked: &[TypeCheck]) {
        for (file, types) in self.resolved.values().zip(walked) {
            let carried = types.mentions.iter().filter(|mention| mention.is_carried);
            let carried: BTreeSet<_> = carried
                .filter_map(|mention| file.nodes().get_index_of(&Address::from(&*mention.text).id))
                .collect();
            self.kept
                .extend(ids_at_or_under(file, |index, _| carried.contains(&index)));
        }
    }

    fn file(&self, resolved: &Resolved, types: TypeCheck) -> Vec<Problem> {
        let outline = resolved.outline();
        let TypeCheck {
            mut errors,
            mentions,
            ..
        } = types;
        errors.extend(outline.warnings.iter().cloned());
        let mut note = |span, checked: Result<(), Cause>| {
            errors.extend(checked.err().map(|cause| cause.at(span)))
        };
        for mention in &mentions {
            note(mention.span, self.mention(mention, resolved));
        }
        for Spanned { value, span } in outline.header.with.iter().chain(&outline.header.preload) {
            note(*span, self.scene(value));
        }
        for Spanned { value, span } in &outline.header.needs {
            note(*span, self.exists(FileName::asset(value)));
        }
        if let Some(Spanned { value, span }) = &outline.header.transition {
            note(*span, self.transition(value));
        }
        for Spanned { value, span } in outline.prefabs() {
            note(*span, self.exists(FileName::Prefab(value.clone())));
        }
        // Resolving cannot tell a missing prefab from a broken one, nor suggest a name.
        let ours = |problem: &&Problem| {
            problem.file == outline.file.path
                && !matches!(
                    *problem.cause,
                    Cause::Unknown {
                        noun: Noun::Prefab,
                        ..
                    }
                )
        };
        let mut problems = outline.file.locate_all(errors);
        problems.extend(resolved.problems.iter().filter(ours).cloned());
        problems
    }

    fn mention(&self, mention: &Mention, within: &Resolved) -> Result<(), Cause> {
        let text = mention.text.as_str();
        match mention.meaning {
            meaning if meaning.is_asset() && text.is_empty() => Ok(()),
            Meaning::Transition => self.transition(text),
            Meaning::Input => {
                let Some(project) = self.project else {
                    return Ok(());
                };
                among(Noun::Key, text, project.input_names())
            }
            Meaning::Address => self.address(&text.into(), within),
            Meaning::Arrival => {
                self.arrival(&text.into(), mention.scene.as_deref().unwrap_or_default())
            }
            meaning => meaning.file(text).map_or(Ok(()), |file| self.exists(file)),
        }
    }

    fn asset(&self, file: &FileName) -> Result<(), Cause> {
        file.validate()?;
        // Some systems would open a path in the wrong letter case, and others not.
        let listed = &self.contents.assets;
        let lower = |file: &FileName| file.name().to_lowercase();
        let miscased = !listed.contains(&FileName::asset(file.name()))
            && listed.iter().any(|other| lower(other) == lower(file));
        let tried = (self.try_asset)(file);
        match miscased || matches!(tried, Err(Cause::Unknown { .. })) {
            true => Err(Cause::unknown_file(file, listed)),
            false => tried,
        }
    }

    /// Counts a miss, and returns the ids to suggest for it.
    fn missed<I: Iterator>(&self, ids: I) -> std::iter::Take<I> {
        suggestible(self.misses.replace(self.misses.get() + 1), ids)
    }

    fn scene(&self, name: &str) -> Result<(), Cause> {
        self.exists(FileName::Scene(name.into()))
    }

    fn exists(&self, file: FileName) -> Result<(), Cause> {
        if file.is_asset() {
            let mut tried = self.tried.borrow_mut();
            return tried
                .entry(file)
                .or_insert_with_key(|file| self.asset(file))
                .clone();
        } else if self.contents.texts.contains_key(&file) {
            return Ok(());
        }
        file.validate()?;
        Err(Cause::unknown_file(&file, self.contents.texts.keys()))
    }

    fn transition(&self, name: &str) -> Result<(), Cause> {
        let Some(project) = self.project else {
            return Ok(());
        };
        among(
            Noun::Transition,
            name,
            project.transitions.keys().map(|name| &**name),
        )
    }

    fn address(&self, address: &Address, within: &Resolved) -> Result<(), Cause> {
        let scene = match &address.scene {
            Some(scene) => self
                .scene(scene)
                .map(|()| self.resolved.get(&FileName::Scene(scene.clone())))?,
            // What a prefab does not hold itself may be in any scene that uses it.
            None if within.outline().is_prefab() || self.kept.contains(&address.id) => None,
            None => Some(within),
        };
        let id = &address.id;
        match scene.map(Resolved::nodes) {
            Some(nodes) if !(id.is_empty() || id.is_root() || nodes.contains_key(id)) => {
                let nearest = nearest(id, self.missed(nodes.keys().chain(&self.kept)));
                Err(Cause::UnboundAddress {
                    address: address.to_string(),
                    nearest,
                })
            }
            _ => Ok(()),
        }
    }

    fn arrival(&self, at: &Address, entered: &str) -> Result<(), Cause> {
        let scene = FileName::Scene(at.scene.clone().unwrap_or_else(|| entered.into()));
        match self.resolved.get(&scene).map(Resolved::nodes) {
            Some(nodes) if !nodes.contains_key(&at.id) => {
                let (owner, known) = (
                    format!("the scene \"{}\"", scene.name()),
                    self.missed(nodes.keys()),
                );
                Err(Cause::unknown_member(&owner, Noun::Entity, &at.id, known))
            }
            None if at.scene.is_some() => self.exists(scene),
            _ => Ok(()),
        }
    }
}

fn ids_at_or_under(
    file: &Resolved,
    test: impl Fn(usize, &Node) -> bool,
) -> impl Iterator<Item = EntityId> {
    let ids = file.nodes().keys().zip(file.at_or_under(test));
    ids.filter(|(_, passes)| *passes).map(|(id, _)| id.clone())
}

fn among<'a>(
    noun: Noun,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Cause> {
    match known.clone().any(|known| known == name) {
        true => Ok(()),
        false => Err(Cause::unknown(noun, name, known)),
    }
}
