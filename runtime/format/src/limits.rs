//! The sizes past which a file is refused.

/// Bytes in a file.
pub const FILE_BYTES: usize = 512 << 20;
/// Levels of nesting in a value.
pub const VALUE_DEPTH: usize = 64;
/// Brackets open at once: a value's own, and those of the scene and entity around it.
pub(crate) const NESTING: usize = VALUE_DEPTH + 6;
/// Prefabs inside prefabs.
pub const PREFAB_DEPTH: usize = 64;
/// Entities in a scene, once its prefabs are expanded.
pub const ENTITIES: usize = 5_000_000;
/// Parents above an entity.
pub const PARENT_DEPTH: usize = 1024;
/// Pixels on an image's side.
pub const IMAGE_SIDE: u32 = 16_384;
