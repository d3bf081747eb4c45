//! Markdown: parsed into a tree for the writers, and printed by the readers.

mod document;
mod emphasis;
mod inline;
mod parse;
pub mod print;

pub use document::{Block, Content, Document, Span, Style, Table, plain_text};
pub use parse::{parse, parse_passage};
