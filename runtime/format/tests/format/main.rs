//! The format's tests: text in, text out.

mod check;
mod document;
mod generate;
mod prefab;
mod reader;
mod schema;
mod transition;
