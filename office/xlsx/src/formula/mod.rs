//! Formulas as text: what they refer to, and how they are rewritten. Computing them is the job of `calc`.

pub mod adjust;
mod reference;
mod scope;
mod stored;
mod structured;
mod tokens;

pub use reference::Reference;
pub use scope::{DefinedName, Expanded, Scope, TableShape};
pub use stored::{as_shown, as_stored};
pub use structured::Selector;
pub use tokens::{Kind, Token, rewrite, tokens};
