//! Word documents: read as Markdown, and written from it.

mod read;
mod write;

pub use read::read;
pub use write::{Options, Paper, language_tag, write};
