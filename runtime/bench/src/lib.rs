//! The benchmark's entities, and Segue's files for them. The plugin's benchmark loads them too.

#![expect(missing_docs, reason = "only the two benchmarks use it")]

pub mod ours;
pub mod workload;

/// Whatever went wrong.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
