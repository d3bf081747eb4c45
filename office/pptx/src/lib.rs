//! PowerPoint decks.

mod read;

pub use read::read;
