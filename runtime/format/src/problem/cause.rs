//! Everything that can be wrong with a file, each with its message, code and suggested mend.

use smol_str::SmolStr;

use super::{Error, Severity};
use crate::limits;
use crate::names::{EntityId, FileName};
use crate::syntax::Span;

/// What is wrong. The variants' fields are the words of their messages.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is its variant's description")]
pub enum Cause {
    #[error("expected {what}, found {found}")]
    Expected { what: String, found: String },
    #[error("this {0} is never closed")]
    Unclosed(&'static str),
    #[error("`{0}` is not a value")]
    BadLiteral(String),
    #[error("this text cannot be read: {0}")]
    BadString(String),
    #[error("this file has an unresolved merge conflict")]
    ConflictMarker,
    #[error("this file is not UTF-8 text")]
    NotUtf8,
    #[error("this file's lines end in CR alone, so a `//` comment runs to its end")]
    LoneReturns,
    #[error("this file cannot be read: {0}")]
    Unreadable(String),
    #[error("{0}")]
    Invalid(String),
    #[error("this file is of version {0}, and this Segue reads up to version {v}", v = crate::VERSION)]
    NewerVersion(u32),
    #[error("the {noun} `{name}` is written twice")]
    Repeated { noun: Noun, name: SmolStr },
    #[error("no {noun} is named \"{name}\"")]
    Unknown {
        noun: Noun,
        name: SmolStr,
        nearest: Option<SmolStr>,
    },
    #[error("{owner} has no {noun} `{name}`")]
    UnknownMember {
        owner: SmolStr,
        noun: Noun,
        name: SmolStr,
        nearest: Option<SmolStr>,
    },
    #[error("`{name}` is not a known component, so it is kept as data")]
    NearComponent { name: SmolStr, nearest: SmolStr },
    #[error("\"{0}\" cannot be an id")]
    BadId(EntityId),
    #[error("\"{path}\" {reason}")]
    BadPath { path: SmolStr, reason: &'static str },
    #[error("\"{0}\" is not a colour")]
    BadColor(String),
    #[error("this number is meant to be {}", range(*min, *max))]
    OutOfRange { min: f64, max: f64 },
    #[error("this {noun} contains itself: {}", chain.join(" > "))]
    Cycle { noun: Noun, chain: Vec<String> },
    #[error("this override has no effect, because the prefab has no \"{name}\"")]
    OrphanOverride {
        name: String,
        nearest: Option<SmolStr>,
    },
    #[error("\"{address}\" matches no entity in its scene, and no kept one")]
    UnboundAddress {
        address: String,
        nearest: Option<SmolStr>,
    },
    #[error("\"{0}\" is streamed twice here, and only one of the two can be loaded at a time")]
    StreamedTwice(String),
    #[error("stored state of {of} is skipped: {reason}")]
    Misfit { of: String, reason: String },
    #[error("this file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error(
        "this value is nested deeper than the limit of {}",
        limits::VALUE_DEPTH
    )]
    TooDeep,
    #[error("prefabs are nested deeper than the limit of {}", limits::PREFAB_DEPTH)]
    TooManyPrefabs,
    #[error("parents are nested deeper than the limit of {}", limits::PARENT_DEPTH)]
    TooManyParents,
    #[error("this expands to more than the limit of {} entities", limits::ENTITIES)]
    TooManyEntities,
}

/// The kinds of thing that a file can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Noun {
    Scene,
    Prefab,
    Entity,
    Image,
    Sound,
    Font,
    File,
    Save,
    Transition,
    Key,
    Component,
    Field,
    Variant,
    Type,
}

impl std::fmt::Display for Noun {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

fn range(min: f64, max: f64) -> String {
    match max.is_finite() {
        true => format!("from {min} to {max}"),
        false => format!("{min} or more"),
    }
}

impl Cause {
    /// This cause at a place in a text.
    #[cold]
    pub fn at(self, span: Span) -> Error {
        Error(Box::new((self, span)))
    }

    /// Nothing among `known` is called `name`.
    pub fn unknown(noun: Noun, name: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let nearest = nearest(name, known);
        Self::Unknown {
            noun,
            name: name.into(),
            nearest,
        }
    }

    /// There is no such file among `known`.
    pub fn unknown_file<'a>(
        file: &FileName,
        known: impl IntoIterator<Item = &'a FileName>,
    ) -> Self {
        let alike = known
            .into_iter()
            .filter(|other| other.noun() == file.noun());
        Self::unknown(file.noun(), file.name(), alike.map(FileName::name))
    }

    /// `owner` has the fields or variants `known`, and `name` is not one.
    pub fn unknown_member(
        owner: &str,
        noun: Noun,
        name: &str,
        known: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let nearest = nearest(name, known);
        Self::UnknownMember {
            owner: owner.into(),
            noun,
            name: name.into(),
            nearest,
        }
    }

    /// `name` is written where it may stand only once.
    pub fn repeated(noun: Noun, name: &str) -> Self {
        Self::Repeated {
            noun,
            name: name.into(),
        }
    }

    /// Whether the file is wrong, or merely suspect. A field like no known one may be another
    /// program's; one that is nearly a known one is a typing mistake.
    pub fn severity(&self) -> Severity {
        match self {
            Self::UnknownMember {
                noun: Noun::Field,
                nearest: None,
                ..
            }
            | Self::NearComponent { .. }
            | Self::OutOfRange { .. }
            | Self::Misfit { .. }
            | Self::StreamedTwice(_)
            | Self::UnboundAddress { .. }
            | Self::OrphanOverride { .. } => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// A stable name for this kind of problem, for tools.
    pub fn code(&self) -> String {
        let code = match self {
            Self::Repeated { noun, .. } => return format!("repeated-{noun}"),
            Self::Cycle { noun, .. } => return format!("{noun}-cycle"),
            Self::Unknown { noun, .. } | Self::UnknownMember { noun, .. } => {
                return format!("unknown-{noun}");
            }
            Self::Expected { .. } => "unexpected",
            Self::Unclosed(_) | Self::BadLiteral(_) | Self::BadString(_) => "syntax",
            Self::ConflictMarker => "conflict",
            Self::NotUtf8 | Self::LoneReturns | Self::Unreadable(_) => "unreadable",
            Self::Invalid(_) | Self::BadColor(_) => "bad-value",
            Self::NewerVersion(_) => "newer-version",
            Self::NearComponent { .. } => "unknown-component",
            Self::OutOfRange { .. } => "out-of-range",
            Self::BadId(_) => "bad-id",
            Self::Misfit { .. } => "misfit",
            Self::StreamedTwice(_) => "streamed-twice",
            Self::BadPath { .. } => "bad-path",
            Self::OrphanOverride { .. } => "orphan-override",
            Self::UnboundAddress { .. } => "unbound-address",
            Self::TooLarge
            | Self::TooDeep
            | Self::TooManyPrefabs
            | Self::TooManyParents
            | Self::TooManyEntities => "limit",
        };
        code.to_owned()
    }

    /// What is wrong and, where that can be guessed, how to mend it.
    pub fn message(&self) -> String {
        match self.help() {
            Some(help) => format!("{self}; {help}"),
            None => self.to_string(),
        }
    }

    /// How to mend it, where that can be guessed.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unknown {
                noun: Noun::Key,
                nearest: None,
                ..
            } => r#"keys are named like "A", "Space", "Left" and "PadSouth""#,
            Self::Unknown {
                noun: Noun::Font,
                nearest: None,
                ..
            } => "write the path of a .ttf or .otf file in the assets folder",
            Self::Unknown { nearest, .. }
            | Self::UnboundAddress { nearest, .. }
            | Self::OrphanOverride { nearest, .. } => {
                return Some(format!("did you mean \"{}\"?", nearest.as_ref()?));
            }
            Self::UnknownMember {
                nearest: Some(nearest),
                ..
            }
            | Self::NearComponent { nearest, .. } => {
                return Some(format!("did you mean `{nearest}`?"));
            }
            Self::UnknownMember {
                noun: Noun::Field, ..
            } => "it stays in the file, and is ignored",
            Self::BadString(_) => "write `/` in a path, and `\\\\` for a backslash",
            Self::ConflictMarker => "keep one side and delete the marker lines",
            Self::NotUtf8 => "save it again with the encoding UTF-8",
            Self::LoneReturns => "save it again with LF or CRLF line ends",
            Self::NewerVersion(_) => "open it with a newer Segue",
            Self::Repeated {
                noun: Noun::Entity, ..
            } => "give one of them another id",
            Self::Repeated { .. } => "keep one of them",
            Self::Misfit { .. } => "after a rename, add it to the project's `renames`",
            Self::StreamedTwice(_) => "give each room a scene of its own; they can share prefabs",
            Self::BadId(_) => "an id is not empty or \".\", and holds no `/` or `:`",
            Self::BadColor(_) => "write \"#rrggbb\" or \"#rrggbbaa\"",
            _ => return None,
        };
        Some(help.to_owned())
    }
}

/// `known`, or nothing once a file has had many errors. A suggestion costs a pass over all the ids,
/// which thousands of errors cannot afford.
pub(crate) fn suggestible<I: Iterator>(errors_so_far: usize, known: I) -> std::iter::Take<I> {
    known.take(if errors_so_far < 20 { usize::MAX } else { 0 })
}

/// The one of `known` that `name` is most likely a slip for. Letter case, a missing folder and a
/// missing ending are forgiven.
pub fn nearest(name: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Option<SmolStr> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3)
        .clamp(1, 3)
        .min(name.len().saturating_sub(1));
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if candidate
            .strip_suffix(&name)
            .is_some_and(|folder| folder.ends_with('/'))
        {
            return Some(1);
        }
        if name.len() >= 3 && candidate.starts_with(&name) {
            return Some((candidate.len() - name.len()).min(allowed));
        }
        let comparable = candidate.len().abs_diff(name.len()) <= 4 * allowed;
        comparable.then(|| strsim::osa_distance(&name, &candidate))
    };
    known
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate.as_ref().into())
}
