//! References in a citation style, and the rewriting of a report's `[n]` marks as Markdown that the writers know.

mod item;
mod marks;
mod own_list;
mod report;
mod style;
mod wording;
mod writer;

pub use item::Item;
pub use report::{Form, Options, Output, Report, cite};
pub use style::{Reference, Style, Styler};
