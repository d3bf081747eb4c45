//! Searching and reading in background tabs, which never become the tab that is worked on.

mod article;
mod gather;
pub mod leave;
pub mod provenance;
mod search;
mod slots;
mod visit;

pub use gather::gather;
pub use search::search;
