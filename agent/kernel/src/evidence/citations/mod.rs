//! Testing each `[n]` of an answer and its reports against the stored text of its source.

mod confirm;
mod findings;

pub use confirm::{confirm_citation, confirm_in};
